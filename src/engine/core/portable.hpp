// portable.hpp: marks code that is compiled for the host and for the device.
#pragma once

#ifdef __CUDACC__
#define LIKENESS_PORTABLE __host__ __device__ __forceinline__
#define LIKENESS_PORTABLE_LARGE __host__ __device__ __noinline__ inline
// Follows the capture list of a lambda that an executor runs.
#define LIKENESS_KERNEL __device__
// Precedes a host and device template that may be instantiated with device-only code.
#define LIKENESS_CALLS_ANY _Pragma("nv_exec_check_disable")
#else
// An inlined function is compiled for its caller's instruction set. An out-of-line copy would be
// shared by callers with and without FMA, which changes results.
#define LIKENESS_PORTABLE __attribute__((always_inline)) inline
// For scalar code that dispatches on every shape kind, and is too large to inline at each call.
#define LIKENESS_PORTABLE_LARGE inline
#define LIKENESS_KERNEL
#define LIKENESS_CALLS_ANY
#endif

#ifdef __CUDA_ARCH__
#define LIKENESS_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define LIKENESS_UNROLL
#else
#define LIKENESS_UNROLL _Pragma("GCC unroll 16")
#endif
