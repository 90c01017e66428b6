# The settings and functions that all targets share.

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "likeness needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is version "
    "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to another (see \"Requirements\" in README.md) "
    "and delete ${CMAKE_BINARY_DIR}, which caches this one.")
endif()

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  # The kernels set -O3 themselves, and the rest compiles faster without it.
  string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

  find_program(LIKENESS_CCACHE ccache)
  if(LIKENESS_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    # Depend mode saves a preprocessor run on each cache miss.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 ${LIKENESS_CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${LIKENESS_CCACHE})
  endif()
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The install directory of the libraries that only the program loads.
set(private_directory ${CMAKE_INSTALL_LIBDIR}/likeness)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
  OUTPUT_VARIABLE private_directory_from_bindir)
cmake_path(APPEND private_directory_from_bindir likeness)

# Compiles the .cpp files under `directory` as one translation unit, apart from all others. Parsing
# the standard library's headers takes longer than compiling most files does.
function(likeness_add_unity_group directory)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  cmake_path(ABSOLUTE_PATH directory NORMALIZE)
  string(REGEX REPLACE /$ "" directory ${directory})
  cmake_path(GET directory FILENAME name)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
endfunction()

# Adds the project's flags to `target`, and each directory in ARGN as a unity group.
function(likeness_add_sources target)
  foreach(directory ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    likeness_add_unity_group(${directory})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -fno-math-errno>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${LIKENESS_WERROR})
endfunction()
