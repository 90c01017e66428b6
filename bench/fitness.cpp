// fitness.cpp: the fitness kernels' bandwidth relative to a memory copy, on resident 8K images.
// A copy's bandwidth counts bytes read plus bytes written; a kernel's counts both input images.
#include "likeness/fitness.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstring>
#include <random>

#include "engine/core/pixel_layout.hpp"
#include "likeness/error.hpp"

#ifdef LIKENESS_HAS_CUDA
#include "measure/resident_error.hpp"
#include "runtime/device.hpp"
#include "runtime/stream.hpp"
#endif

namespace likeness {
namespace {

constexpr Size image_size{7680, 4320};
constexpr std::size_t image_byte_count = sizeof(Color) * image_size.area();

struct PixelOrderPair {
  const char* name;
  PixelOrder a;
  PixelOrder b;
};
constexpr std::array<PixelOrderPair, 5> order_pairs{
    {{"rgba, rgba", PixelOrder::rgba, PixelOrder::rgba},
     {"rgba, xbgr", PixelOrder::rgba, PixelOrder::xbgr},
     {"rgb, rgb", PixelOrder::rgb, PixelOrder::rgb},
     {"rgb, bgr", PixelOrder::rgb, PixelOrder::bgr},
     {"bgra, rgb", PixelOrder::bgra, PixelOrder::rgb}}};

Image make_noise_image(unsigned seed) {
  std::mt19937 generator(seed);
  Image image(image_size);
  for (Color& pixel : image.pixels) {
    pixel = std::bit_cast<Color>(static_cast<std::uint32_t>(generator()));
  }
  return image;
}

/// Reinterprets the leading bytes of `image` as unpadded rows in channel order `order`.
ImageView make_view(const Image& image, PixelOrder order) {
  ImageView view = image.view();
  view.order = order;
  view.pitch = Size{get_checked_layout(view).bytes, image_size.width}.area();
  return view;
}

std::size_t count_bytes(const ImageView& a, const ImageView& b) {
  return (a.pitch + b.pitch) * image_size.height;
}

/// The median of 15 timings, which excludes the cold-cache first run.
template <class Function>
double measure_seconds(Function function) {
  std::array<double, 15> timings{};
  for (double& timing : timings) {
    const auto start = std::chrono::steady_clock::now();
    function();
    timing = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(timings);
  return timings[timings.size() / 2];
}

void print_row(std::string_view name, std::size_t bytes, double seconds, double copy_seconds) {
  const double bandwidth = static_cast<double>(bytes) / seconds;
  fmt::print("  {:<22}{:9.3f} ms{:8.0f} GB/s{:6.0f}% of the copy\n", name, 1e3 * seconds,
             bandwidth / 1e9, 100 * bandwidth * copy_seconds / (2 * image_byte_count));
}

void measure_cpu(const Image& a, const Image& b) {
  fmt::print("cpu: {}\n", describe({Device::Kind::cpu}).description);
  Image copy(image_size);
  // One chunk per thread, because memcpy is fastest on large blocks.
  const int chunk_count = tbb::this_task_arena::max_concurrency();
  const double copy_seconds = measure_seconds([&] {
    tbb::parallel_for(0, chunk_count, [&](int chunk) {
      const std::size_t begin = image_size.area() * chunk / chunk_count;
      const std::size_t end = image_size.area() * (chunk + 1) / chunk_count;
      std::memcpy(&copy.pixels[begin], &a.pixels[begin], (end - begin) * sizeof(Color));
    });
  });
  print_row("memcpy, all threads", 2 * image_byte_count, copy_seconds, copy_seconds);
  for (const PixelOrderPair& pair : order_pairs) {
    const ImageView view_a = make_view(a, pair.a);
    const ImageView view_b = make_view(b, pair.b);
    print_row(pair.name, count_bytes(view_a, view_b),
              measure_seconds([&] { return squared_error(view_a, view_b); }), copy_seconds);
  }
  print_row("composited", 2 * image_byte_count,
            measure_seconds([&] { return composited_error(a, b); }), copy_seconds);
}

#ifdef LIKENESS_HAS_CUDA
constexpr int launch_count = 50;

/// Seconds per launch. Enqueues `launch_count` launches per synchronization to amortize its cost.
template <class Enqueue>
double measure_seconds(const cuda::Stream& stream, Enqueue enqueue) {
  const auto run_batch = [&] {
    for (int launch = 0; launch < launch_count; ++launch) enqueue(launch);
    stream.synchronize();
  };
  return measure_seconds(run_batch) / launch_count;
}

/// Alternates between two copies of the pair, so that neither stays in the device's L2 cache.
double measure_kernel_seconds(const ImageView& view_a, const ImageView& view_b,
                              const cuda::Stream& stream) {
  const std::array<cuda::DeviceImage, 2> left{{{view_a, stream}, {view_a, stream}}};
  const std::array<cuda::DeviceImage, 2> right{{{view_b, stream}, {view_b, stream}}};
  cuda::DeviceBuffer<std::uint64_t> total(1);
  const double seconds = measure_seconds(stream, [&](int launch) {
    if (launch == 0) total.clear(stream);
    cuda::add_squared_error(left[launch % 2], right[launch % 2], total.data(), stream);
  });
  std::uint64_t sum = 0;
  total.download({&sum, 1}, stream);
  stream.synchronize();
  const std::uint64_t expected = launch_count * squared_error(view_a, view_b);
  if (sum != expected) {
    throw Error(fmt::format("GPU squared error sum is {}; expected {}", sum, expected));
  }
  return seconds;
}

void measure_gpu(const Image& a, const Image& b, const DeviceInfo& info) {
  cuda::set_device(info.device.index);
  // The clock rate is in kHz and the bus width in bits; the memory is double data rate.
  const double peak_bandwidth = 2e3 * cuda::get_device_attribute(cudaDevAttrMemoryClockRate) *
                                cuda::get_device_attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
  fmt::print("{}: {}, rated at {:.0f} GB/s\n", name_of(info.device), info.description,
             peak_bandwidth / 1e9);

  const cuda::Stream stream;
  const cuda::DeviceBuffer<Color> source(a.pixels, stream);
  const cuda::DeviceBuffer<Color> copy(source.size());
  const double copy_seconds = measure_seconds(stream, [&](int) {
    cuda::check(cudaMemcpyAsync(copy.data(), source.data(), image_byte_count,
                                cudaMemcpyDeviceToDevice, stream));
  });
  print_row("device-to-device copy", 2 * image_byte_count, copy_seconds, copy_seconds);
  for (const PixelOrderPair& pair : order_pairs) {
    const ImageView view_a = make_view(a, pair.a);
    const ImageView view_b = make_view(b, pair.b);
    print_row(pair.name, count_bytes(view_a, view_b),
              measure_kernel_seconds(view_a, view_b, stream), copy_seconds);
  }
}
#endif

void run_benchmarks() {
  const Image a = make_noise_image(1);
  const Image b = make_noise_image(2);
  measure_cpu(a, b);
#ifdef LIKENESS_HAS_CUDA
  for (const DeviceInfo& info : list_devices()) {
    if (info.device.kind == Device::Kind::cuda) measure_gpu(a, b, info);
  }
#endif
  if (const std::string reason = why_no_gpu(); !reason.empty()) fmt::print("no GPU: {}\n", reason);
}

}  // namespace
}  // namespace likeness

int main() try { likeness::run_benchmarks(); } catch (const std::exception& error) {
  std::fprintf(stderr, "fitness_bench: %s\n", error.what());
  return 1;
}
