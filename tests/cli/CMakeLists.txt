find_package(nlohmann_json REQUIRED)

likeness_add_test_suite(cli likeness_app nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE LIKENESS_PROGRAM="$<TARGET_FILE:likeness>")
add_dependencies(cli_tests likeness)
