cmake_minimum_required(VERSION 4.4)
project(likeness VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Evolves translucent shapes to approximate an image")

option(LIKENESS_CUDA "Build the CUDA back end, if nvcc is found" ON)
option(LIKENESS_PROGRAM "Build the program, which needs libvips and SDL2" ${PROJECT_IS_TOP_LEVEL})
option(LIKENESS_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LIKENESS_NATIVE "Compile the kernels for this machine's CPU and GPU only" OFF)
option(LIKENESS_TBB "Run the library in parallel with oneTBB" ON)
option(LIKENESS_WERROR "Treat warnings as errors" OFF)
set(LIKENESS_SANITIZE "" CACHE STRING "address (with undefined behaviour), thread, or empty")

include(GNUInstallDirs)
include(cmake/conventions.cmake)
include(cmake/sanitizers.cmake)

include(cmake/library.cmake)
if(LIKENESS_PROGRAM)
  add_subdirectory(src/app)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()

if(LIKENESS_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
