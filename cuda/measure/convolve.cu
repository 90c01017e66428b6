// convolve.cu: convolution, a thread to a sample. Neighbours share their reads through the cache.
#include "engine/measure/cuda.hpp"
#include "runtime/buffer.hpp"
#include "runtime/device.hpp"
#include "runtime/stream.hpp"

namespace likeness::cuda {
namespace {

constexpr int block_threads = 256;

__global__ void __launch_bounds__(block_threads)
    convolve_samples(const Sample* __restrict__ samples, Size size,
                     const std::int32_t* __restrict__ taps, Size taps_size,
                     Sample* __restrict__ responses) {
  const std::size_t index = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  if (index >= size.area()) return;
  const int x = static_cast<int>(index % size.width);
  const int y = static_cast<int>(index / size.width);

  std::int32_t sum = 0;
  for (int j = 0; j < taps_size.height; ++j) {
    const Sample* row =
        samples + Size{size.width, get_tap_source(y, j, taps_size.height, size.height)}.area();
    for (int i = 0; i < taps_size.width; ++i) {
      sum += *taps++ * row[get_tap_source(x, i, taps_size.width, size.width)];
    }
  }
  responses[index] = to_response(sum);
}

}  // namespace

Plane convolve(const Plane& plane, const FixedPointKernel& taps, int index) {
  Plane result(plane.size);
  set_device(index);
  const Stream stream;
  const DeviceBuffer<Sample> samples(plane.samples, stream);
  const DeviceBuffer<std::int32_t> values(taps.values, stream);
  const DeviceBuffer<Sample> responses(samples.size());
  const auto blocks = static_cast<unsigned>((samples.size() + block_threads - 1) / block_threads);
  convolve_samples<<<blocks, block_threads, 0, stream>>>(samples.data(), plane.size, values.data(),
                                                         taps.size, responses.data());
  check_launch();
  responses.download(result.samples, stream);
  stream.synchronize();
  return result;
}

}  // namespace likeness::cuda
