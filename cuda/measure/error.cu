// error.cu: sums the error between two images, at the speed of the device's memory.
//
// The sum is layered: a thread adds 16 pixels, CUB adds a block's threads warp by warp, and one
// atomic a block adds to the 64-bit total. Integers make the order of all this irrelevant.
#include <cub/block/block_reduce.cuh>

#include "engine/core/pixel_layout.hpp"
#include "engine/measure/cuda.hpp"
#include "engine/measure/pixel_error.hpp"
#include "measure/resident_error.hpp"
#include "runtime/device.hpp"
#include "runtime/stream.hpp"

namespace likeness::cuda {
namespace {

// A quad is four pixels, each in the low bytes of a word.
constexpr int quad_pixels = 4;
constexpr int block_threads = 256;
constexpr int thread_quads = 4;  // Eight loads in flight hide the memory's latency.
constexpr int block_quads = block_threads * thread_quads;
static_assert(block_quads * quad_pixels <= max_pixels_per_sum);
static_assert(DeviceImage::pixel_multiple % quad_pixels == 0);

// A quad as it lies in memory is a uint3 for 3-byte pixels, and a uint4 for 4-byte ones.
__device__ uint4 unpack_quad(uint4 stored) { return stored; }
__device__ uint4 unpack_quad(uint3 stored) {
  return {stored.x, __funnelshift_r(stored.x, stored.y, 24),
          __funnelshift_r(stored.y, stored.z, 16), stored.z >> 8};
}

struct SquaredError {
  /// For __byte_perm: picks a pixel's red, green and blue, and then a zero.
  static unsigned make_selector(const PixelLayout& layout) {
    return static_cast<unsigned>(layout.r | layout.g << 4 | layout.b << 8 | 4 << 12);
  }

  __device__ std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
    const std::uint32_t rgb_a = __byte_perm(a, 0, selector_a);
    const std::uint32_t rgb_b = __byte_perm(b, 0, selector_b);
#if __CUDA_ARCH__ >= 610
    const std::uint32_t differences = __vabsdiffu4(rgb_a, rgb_b);
    return __dp4a(differences, differences, 0U);
#else
    return likeness::squared_error(unpack_color(rgb_a), unpack_color(rgb_b));
#endif
  }

  unsigned selector_a;
  unsigned selector_b;
};

struct TwiceCompositedError {
  __device__ std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
    return likeness::twice_composited_error(unpack_color(a), unpack_color(b));
  }
};

template <class StoredA, class StoredB, class PixelError>
__global__ void __launch_bounds__(block_threads)
    sum_error(const StoredA* __restrict__ a, const StoredB* __restrict__ b, std::size_t quads,
              PixelError error, unsigned long long* total) {
  // Every load is issued before any is used. Past the end both sides are zero, which is no error.
  StoredA from_a[thread_quads] = {};
  StoredB from_b[thread_quads] = {};
  const std::size_t first = std::size_t{blockIdx.x} * block_quads + threadIdx.x;
#pragma unroll
  for (int i = 0; i < thread_quads; ++i) {
    const std::size_t quad = first + i * block_threads;
    if (quad < quads) {
      from_a[i] = a[quad];
      from_b[i] = b[quad];
    }
  }

  std::uint32_t sum = 0;
#pragma unroll
  for (int i = 0; i < thread_quads; ++i) {
    const uint4 p = unpack_quad(from_a[i]);
    const uint4 q = unpack_quad(from_b[i]);
    sum += error(p.x, q.x) + error(p.y, q.y) + error(p.z, q.z) + error(p.w, q.w);
  }

  using Reduction = cub::BlockReduce<std::uint32_t, block_threads>;
  __shared__ typename Reduction::TempStorage scratch;
  sum = Reduction(scratch).Sum(sum);
  if (threadIdx.x == 0) atomicAdd(total, static_cast<unsigned long long>(sum));
}

template <class StoredA, class StoredB, class PixelError>
void launch(const DeviceImage& a, const DeviceImage& b, PixelError error, std::uint64_t* total,
            cudaStream_t stream) {
  check_same_size(a.view().size, b.view().size);
  const std::size_t quads = (a.view().size.area() + quad_pixels - 1) / quad_pixels;
  const auto blocks = static_cast<unsigned>((quads + block_quads - 1) / block_quads);
  sum_error<<<blocks, block_threads, 0, stream>>>(
      static_cast<const StoredA*>(a.view().pixels), static_cast<const StoredB*>(b.view().pixels),
      quads, error, reinterpret_cast<unsigned long long*>(total));
  check_launch();
}

void add_twice_composited_error(const DeviceImage& a, const DeviceImage& b, std::uint64_t* total,
                                cudaStream_t stream) {
  launch<uint4, uint4>(a, b, TwiceCompositedError{}, total, stream);
}

/// Takes two of the host's images to a device, and brings back what `add_error` makes of them.
std::uint64_t measure_on_device(const ImageView& a, const ImageView& b, int index,
                                decltype(add_squared_error) add_error) {
  set_device(index);
  const Stream stream;
  const DeviceImage resident_a(a, stream);
  const DeviceImage resident_b(b, stream);
  DeviceBuffer<std::uint64_t> total(1);
  total.clear(stream);
  add_error(resident_a, resident_b, total.data(), stream);
  std::uint64_t result = 0;
  total.download({&result, 1}, stream);
  stream.synchronize();
  return result;
}

}  // namespace

void add_squared_error(const DeviceImage& a, const DeviceImage& b, std::uint64_t* total,
                       cudaStream_t stream) {
  const PixelLayout layout_a = get_checked_layout(a.view());
  const PixelLayout layout_b = get_checked_layout(b.view());
  const SquaredError error{SquaredError::make_selector(layout_a),
                           SquaredError::make_selector(layout_b)};
  if (layout_a.bytes < layout_b.bytes) return add_squared_error(b, a, total, stream);
  if (layout_b.bytes == 4) return launch<uint4, uint4>(a, b, error, total, stream);
  if (layout_a.bytes == 4) return launch<uint4, uint3>(a, b, error, total, stream);
  launch<uint3, uint3>(a, b, error, total, stream);
}

std::uint64_t squared_error(const ImageView& a, const ImageView& b, int index) {
  return measure_on_device(a, b, index, add_squared_error);
}

std::uint64_t twice_composited_error(const Image& a, const Image& b, int index) {
  return measure_on_device(a.view(), b.view(), index, add_twice_composited_error);
}

}  // namespace likeness::cuda
