find_package(Catch2 REQUIRED)

add_library(likeness_test_support STATIC)
likeness_add_sources(likeness_test_support support)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(likeness_test_support PUBLIC .)
target_link_libraries(likeness_test_support PUBLIC likeness::likeness Catch2::Catch2)
# Test code is slow to optimise, and spends its time in the library.
target_compile_options(likeness_test_support PUBLIC -O0
  $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>)  # Catch2 uses __COUNTER__.

set(lsan_options suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0)
# ctest starts these first, so that none is left to run alone at the end.
set(slow_suites cli docs engine library window)

# Adds the test program `NAME_tests` from this directory, linked to the libraries in ARGN.
# ctest runs it as NAME, and its [gpu] tests, if it has any, as NAME-gpu.
function(likeness_add_test_suite name)
  add_executable(${name}_tests)
  likeness_add_sources(${name}_tests .)
  target_link_libraries(${name}_tests PRIVATE likeness_test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_tests "~[gpu]")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT LSAN_OPTIONS=${lsan_options})
  if(name IN_LIST slow_suites)
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()

  file(GENERATE OUTPUT gpu_tests.cmake CONTENT "
    set(program [[$<TARGET_FILE:${name}_tests>]])
    execute_process(COMMAND \${program} --list-tags OUTPUT_VARIABLE tags)
    if(tags MATCHES [=[\\[gpu\\]]=])
      add_test(${name}-gpu \${program} [gpu])
      set_tests_properties(${name}-gpu PROPERTIES SKIP_RETURN_CODE 77)
    endif()")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES
    ${CMAKE_CURRENT_BINARY_DIR}/gpu_tests.cmake)
endfunction()

if(LIKENESS_PROGRAM)
  file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
else()
  file(GLOB suites engine/CMakeLists.txt measure/CMakeLists.txt library/CMakeLists.txt)
endif()
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
