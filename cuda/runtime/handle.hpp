// handle.hpp: unique ownership of a CUDA object.
#pragma once
#include <memory>
#include <type_traits>

#include "runtime/check.hpp"

namespace likeness::cuda {

template <auto Destroy>
struct HandleDeleter {
  void operator()(auto pointer) const noexcept { clear_error(Destroy(pointer)); }
};

/// For example `Handle<cudaGraph_t, cudaGraphDestroy>`.
template <class Pointer, auto Destroy>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, HandleDeleter<Destroy>>;

}  // namespace likeness::cuda
