# A sanitized library links only into sanitized programs, and is not what gets installed.
if(LIKENESS_SANITIZE)
  return()
endif()

# The tests build the examples as a user would. This gives clang-tidy their compile commands.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)

likeness_add_test_suite(library)
target_compile_definitions(library_tests PRIVATE
  LIKENESS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LIKENESS_BINARY_DIR="${PROJECT_BINARY_DIR}"
  CMAKE_PROGRAM="${CMAKE_COMMAND}" CPACK_PROGRAM="${CMAKE_CPACK_COMMAND}"
  CMAKE_GENERATOR="${CMAKE_GENERATOR}" CXX_COMPILER="${CMAKE_CXX_COMPILER}"
  LIKENESS_VERSION="${PROJECT_VERSION}")
if(LIKENESS_PROGRAM)
  target_compile_definitions(library_tests PRIVATE HAS_PROGRAM)
  add_dependencies(library_tests likeness likeness_manual)
endif()
