// cuda_backend.cu: compiles the operators for the GPU, with a kernel for each of their lambdas.
#include <bit>

#include "engine/backend/batched_backend.hpp"
#include "runtime/device.hpp"
#include "search/cuda_executor.hpp"
#include "search/warp.cuh"

namespace likeness::engine::gpu {

inline constexpr int for_each_threads = 64;
inline constexpr int max_sort_threads = 1024;
inline constexpr int max_shared_sort_entries = 4096;

template <class Function>
__global__ __launch_bounds__(for_each_threads) void for_each_kernel(int batch_size, int count,
                                                                    Function function) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const auto genome = static_cast<int>(index / count);
  if (genome < batch_size) function(genome, static_cast<int>(index % count));
}

template <class Function>
__global__ __launch_bounds__(for_each_threads) void for_each_team_kernel(int count,
                                                                         Function function) {
  if (get_warp_index() < count)
    function(static_cast<int>(blockIdx.y), get_warp_index(), Team{get_lane_index(), warp_lanes});
}

/// By the whole block. `count` is a power of two.
__device__ __forceinline__ void sort_bitonic(std::uint64_t* entries, int count) {
  for (int run = 2; run <= count; run *= 2) {
    for (int distance = run / 2; distance > 0; distance /= 2) {
      for (int pair = static_cast<int>(threadIdx.x); pair < count / 2;
           pair += static_cast<int>(blockDim.x)) {
        const int low = 2 * pair - (pair & (distance - 1));
        const std::uint64_t a = entries[low];
        const std::uint64_t b = entries[low + distance];
        if ((a > b) != ((low & run) == 0)) continue;
        entries[low] = b;
        entries[low + distance] = a;
      }
      __syncthreads();
    }
  }
}

/// A block sorts one genome's entries: in shared memory, or in `spill` if that is not null.
template <class Key, class Emit>
__global__ __launch_bounds__(max_sort_threads) void sort_kernel(int count, int capacity,
                                                                std::uint64_t* spill, Key get_key,
                                                                Emit emit) {
  extern __shared__ std::uint64_t shared_entries[];
  __shared__ int ranked_count;
  const auto genome = static_cast<int>(blockIdx.x);
  const auto thread = static_cast<int>(threadIdx.x);
  const auto thread_count = static_cast<int>(blockDim.x);
  std::uint64_t* entries =
      spill == nullptr ? shared_entries : spill + std::size_t{blockIdx.x} * capacity;
  if (thread == 0) ranked_count = 0;
  __syncthreads();
  // Entries are unique, so the order in which they are appended does not matter.
  for (int i = thread; i < count; i += thread_count) {
    const std::uint64_t key = get_key(genome, i);
    if (key != excluded_key) entries[atomicAdd(&ranked_count, 1)] = (key << sort_index_bits) | i;
  }
  __syncthreads();
  const auto padded_count = static_cast<int>(std::bit_ceil(static_cast<unsigned>(ranked_count)));
  for (int i = ranked_count + thread; i < padded_count; i += thread_count)
    entries[i] = excluded_key;
  __syncthreads();
  // Separate calls let the compiler use the shared-memory instructions.
  spill == nullptr ? sort_bitonic(shared_entries, padded_count)
                   : sort_bitonic(entries, padded_count);
  for (int rank = thread; rank < ranked_count; rank += thread_count) {
    emit(genome, rank, static_cast<int>(entries[rank] % (1U << sort_index_bits)), ranked_count);
  }
}

/// See operators/executor.hpp.
class CudaExecutor : public CudaExecutorBase {
 public:
  using CudaExecutorBase::CudaExecutorBase;

  template <class Function>
  void for_each(int batch_size, int count, const Function& function) const {
    // One item per genome is a long chain of branches, so few of them share a warp if few exist.
    const unsigned threads =
        count == 1 ? std::clamp(batch_size / 256, 1, for_each_threads) : for_each_threads;
    const auto blocks =
        static_cast<unsigned>((Size{batch_size, count}.area() + threads - 1) / threads);
    for_each_kernel<<<blocks, threads, 0, get_stream()>>>(batch_size, count, function);
    cuda::check_launch();
  }

  template <class Function>
  void for_each_team(int batch_size, int count, const Function& function) const {
    const dim3 blocks(ceil_div(count, for_each_threads / warp_lanes), batch_size);
    for_each_team_kernel<<<blocks, for_each_threads, 0, get_stream()>>>(count, function);
    cuda::check_launch();
  }

  template <class Key, class Emit>
  void sort(int batch_size, int count, const Key& get_key, const Emit& emit) {
    const auto capacity = static_cast<int>(std::bit_ceil(static_cast<unsigned>(count)));
    const bool spills = capacity > max_shared_sort_entries;
    std::uint64_t* spill =
        spills ? reserve(sort_entries_, Size{batch_size, capacity}.area()) : nullptr;
    const int threads = std::clamp(capacity / 2, warp_lanes, max_sort_threads);
    const std::size_t shared_bytes = spills ? 0 : capacity * sizeof(std::uint64_t);
    sort_kernel<<<batch_size, threads, shared_bytes, get_stream()>>>(count, capacity, spill,
                                                                     get_key, emit);
    cuda::check_launch();
  }

 private:
  Buffer<std::uint64_t> sort_entries_;
};

}  // namespace likeness::engine::gpu

namespace likeness::engine {

std::unique_ptr<Backend> make_cuda_backend(const Problem& problem, PoolSize size,
                                           int device_index) {
  cuda::set_device(device_index);
  return std::make_unique<BatchedBackend<gpu::CudaExecutor>>(problem, size, device_index);
}

}  // namespace likeness::engine
