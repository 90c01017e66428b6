likeness_add_test_suite(engine hwy::hwy)
target_compile_definitions(engine_tests PRIVATE LIKENESS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
