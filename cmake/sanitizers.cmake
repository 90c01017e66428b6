# Builds every target under the sanitizer that LIKENESS_SANITIZE names.

if(NOT LIKENESS_SANITIZE)
  return()
elseif(LIKENESS_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_definitions($<$<COMPILE_LANGUAGE:CXX>:_GLIBCXX_ASSERTIONS>)
  string(COMPARE EQUAL ${CMAKE_CXX_COMPILER_ID} Clang LIKENESS_HAS_FUZZERS)
elseif(LIKENESS_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
else()
  message(FATAL_ERROR "LIKENESS_SANITIZE must be address or thread; got '${LIKENESS_SANITIZE}'")
endif()

# Instrumented SIMD code takes several times as long to compile above -O1.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-O1;-g1;-fno-omit-frame-pointer;-UNDEBUG>")
add_link_options(${sanitizers})
