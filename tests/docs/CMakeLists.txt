likeness_add_test_suite(docs)
add_dependencies(docs_tests likeness)
target_compile_definitions(docs_tests PRIVATE
  LIKENESS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LIKENESS_PROGRAM="$<TARGET_FILE:likeness>")
