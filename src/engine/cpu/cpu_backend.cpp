// cpu_backend.cpp: compiles the operators for the CPU.
#include "engine/backend/batched_backend.hpp"
#include "engine/cpu/cpu_executor.hpp"

namespace likeness::engine {

std::unique_ptr<Backend> make_cpu_backend(const Problem& problem, PoolSize size) {
  return std::make_unique<BatchedBackend<cpu::CpuExecutor>>(problem, size);
}

}  // namespace likeness::engine
