# The library: likeness::likeness.

find_package(hwy REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
if(LIKENESS_TBB)
  find_package(TBB REQUIRED)
elseif(LIKENESS_PROGRAM OR LIKENESS_TESTS)
  message(FATAL_ERROR "LIKENESS_TBB=OFF builds only the library: "
                      "set LIKENESS_PROGRAM=OFF and LIKENESS_TESTS=OFF")
endif()

add_library(likeness_library STATIC)
add_library(likeness::likeness ALIAS likeness_library)
set_target_properties(likeness_library PROPERTIES OUTPUT_NAME likeness EXPORT_NAME likeness)
likeness_add_sources(likeness_library src/engine)
likeness_add_unity_group(src/engine/evolution)
target_link_libraries(likeness_library PRIVATE hwy::hwy)

# A target of its own, so that the fuzzers' coverage instrumentation does not slow the engine.
add_library(likeness_formats OBJECT)
likeness_add_sources(likeness_formats src/formats)
likeness_add_unity_group(src/formats/settings)
likeness_add_unity_group(src/formats/settings/sources)
target_sources(likeness_library PRIVATE $<TARGET_OBJECTS:likeness_formats>)
if(LIKENESS_HAS_FUZZERS)
  target_compile_options(likeness_formats PRIVATE -fsanitize=fuzzer-no-link)
endif()

foreach(target likeness_library likeness_formats)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PRIVATE
    fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
  if(LIKENESS_TBB)
    target_link_libraries(${target} PRIVATE TBB::tbb)
  else()
    target_compile_definitions(${target} PRIVATE LIKENESS_SERIAL)
  endif()
endforeach()

# Every header in src/engine/geometry/kinds is a shape kind.
file(GLOB kinds CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/engine/geometry/kinds/*.hpp)
list(LENGTH kinds kind_count)
list(TRANSFORM kinds REPLACE ".+" "#include \"\\0\"")
list(JOIN kinds "\n" kind_includes)
file(CONFIGURE OUTPUT generated/engine/geometry/kind_list.hpp CONTENT [[
#pragma once
@kind_includes@

namespace likeness::engine {
inline constexpr int kind_count = @kind_count@;
}
]] @ONLY)

include(${PROJECT_SOURCE_DIR}/cuda/cuda.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/kernels.cmake)
