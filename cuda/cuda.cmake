# Adds the CUDA back end to likeness_library, and sets LIKENESS_HAS_CUDA, if a suitable nvcc is found.

set(LIKENESS_HAS_CUDA OFF)
if(NOT LIKENESS_CUDA)
  return()
endif()

# No nvcc accepts GCC 16 as its host compiler, so an older g++ may be needed.
function(likeness_validate_cuda_host result host_compiler)
  execute_process(
    COMMAND ${nvcc} -ccbin ${host_compiler} -std=c++20 -x cu -c /dev/null -o ${PROJECT_BINARY_DIR}/probe.o
    RESULT_VARIABLE exit_code OUTPUT_QUIET ERROR_QUIET)
  file(REMOVE ${PROJECT_BINARY_DIR}/probe.o)
  if(NOT exit_code EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# A failed search is not cached, so a toolkit that is installed later is found.
if(NOT CMAKE_CUDA_COMPILER)
  find_program(nvcc NAMES $ENV{CUDACXX} nvcc HINTS /usr/local/cuda/bin NO_CACHE)
  if(NOT nvcc)
    message(STATUS "likeness: building without CUDA, because there is no nvcc")
    return()
  endif()
  find_program(cuda_host NO_CACHE VALIDATOR likeness_validate_cuda_host
    NAMES ${CMAKE_CUDA_HOST_COMPILER} $ENV{CUDAHOSTCXX} g++ g++-15 g++-14 g++-13 g++-12)
  if(NOT cuda_host)
    message(STATUS "likeness: building without CUDA, because ${nvcc} compiles C++20 with no "
                   "installed g++. It needs CUDA 12 or later and a g++ that nvcc supports.")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "The CUDA compiler" FORCE)
  set(CMAKE_CUDA_HOST_COMPILER ${cuda_host} CACHE FILEPATH "The compiler that nvcc calls" FORCE)
endif()

if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  enable_language(CUDA)
else()
  # The driver compiles PTX of the oldest architecture for any device that the toolkit supports.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch
    OUTPUT_VARIABLE architectures COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL [0-9]+ architectures ${architectures})
  list(SORT architectures COMPARE NATURAL)
  list(GET architectures 0 oldest_architecture)
  set(CMAKE_CUDA_ARCHITECTURES ${oldest_architecture}-virtual)
  enable_language(CUDA)
  if(NOT LIKENESS_NATIVE)
    set(CMAKE_CUDA_ARCHITECTURES all-major)
  elseif(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")  # Without a GPU it is an error message.
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
endif()
find_package(CUDAToolkit 12 REQUIRED)
set(LIKENESS_HAS_CUDA ON)
# Programs link to the standard library of the C++ compiler, not to that of nvcc's older one.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX /gcc/)

# Lets `target` hold CUDA code and include headers from this directory, as "runtime/buffer.hpp".
function(likeness_use_cuda target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cuda)
  target_compile_definitions(${target} PRIVATE LIKENESS_HAS_CUDA)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr --extended-lambda -Xcompiler=-Wall,-Wextra>)
  # The static runtime looks for the driver when it is first used, so one build runs anywhere.
  target_link_libraries(${target} PRIVATE CUDA::cudart_static)
  # nvcc supports at most C++20, which therefore limits every header that a .cu file includes.
  set_target_properties(${target} PROPERTIES
    CUDA_STANDARD 20 CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
endfunction()

file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS
  ${CMAKE_CURRENT_LIST_DIR}/*.cu ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
target_sources(likeness_library PRIVATE ${cuda_sources})
likeness_use_cuda(likeness_library)
