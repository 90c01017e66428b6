# The compile options of the CPU kernels in likeness_library.

# Highway includes each of these files again for every instruction set.
file(GLOB backend_sources CONFIGURE_DEPENDS src/engine/cpu/*.cpp)
file(GLOB measure_sources CONFIGURE_DEPENDS src/engine/measure/cpu_*.cpp)
set_source_files_properties(${backend_sources} ${measure_sources} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

# The lane type has a fixed width, which rules out scalable vectors. SSSE3 has no rounding
# instruction, and the later AVX-512 extensions add nothing that the kernels use.
target_compile_definitions(likeness_library PRIVATE
  "HWY_DISABLED_TARGETS=((HWY_AVX3-1)|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# These loops rely on auto-vectorization, which -O2 restricts.
set_source_files_properties(${measure_sources} PROPERTIES COMPILE_OPTIONS -ftree-vectorize)

# The back end relies on unrolling and fused multiply-adds. No vector crosses an ABI boundary.
set(is_checked_build "$<OR:$<CONFIG:Debug>,$<BOOL:${LIKENESS_SANITIZE}>>")
set_source_files_properties(${backend_sources} PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:${is_checked_build}>:-O3>;-ffp-contract=fast;-Wno-psabi")

if(LIKENESS_NATIVE)
  # Compiles only the instruction set that run-time dispatch would select. -march=native would also
  # fuse multiply-adds in the scalar code, and so change the results.
  try_run(exit_code is_compiled
    SOURCE_FROM_CONTENT supported_targets.cpp [[
      #include <hwy/targets.h>
      #include <cstdio>
      int main() { std::printf("%lld", static_cast<long long>(hwy::SupportedTargets())); }]]
    NO_CACHE LINK_LIBRARIES hwy::hwy
    COMPILE_OUTPUT_VARIABLE compile_log RUN_OUTPUT_STDOUT_VARIABLE target_mask)
  if(NOT is_compiled OR NOT exit_code EQUAL 0)
    message(FATAL_ERROR "LIKENESS_NATIVE: cannot query this CPU's instruction sets:\n${compile_log}")
  endif()
  set_source_files_properties(${backend_sources} PROPERTIES
    COMPILE_DEFINITIONS "HWY_COMPILE_ONLY_STATIC;HWY_BASELINE_TARGETS=${target_mask}LL")
endif()

if(LIKENESS_SANITIZE STREQUAL "address")
  # These checks force every inlined temporary into memory, and a kernel then takes many minutes
  # to compile. Its loads and stores are still checked.
  set_property(SOURCE ${backend_sources} APPEND PROPERTY COMPILE_OPTIONS
    -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr)
endif()
