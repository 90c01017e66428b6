likeness_add_test_suite(options likeness_app fmt::fmt)
add_dependencies(options_tests likeness_manual)
target_compile_definitions(options_tests PRIVATE
  LIKENESS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LIKENESS_BINARY_DIR="${PROJECT_BINARY_DIR}")
