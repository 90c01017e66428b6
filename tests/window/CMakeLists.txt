find_package(X11 REQUIRED COMPONENTS Xtst)

likeness_add_test_suite(window likeness_window X11::X11 X11::Xtst)
# Xlib defines macros with common names, such as None.
set_source_files_properties(virtual_desktop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(window_tests PRIVATE LIKENESS_PROGRAM="$<TARGET_FILE:likeness>")
add_dependencies(window_tests likeness)

# The benchmark shares the tests' X11 driver.
add_executable(window_bench
  virtual_desktop.cpp window_process.cpp
  ../support/process.cpp ../support/temporary_directory.cpp)
target_include_directories(window_bench PRIVATE ..)
likeness_add_sources(window_bench ${PROJECT_SOURCE_DIR}/bench/window)
target_link_libraries(window_bench PRIVATE
  likeness_window X11::X11 X11::Xtst fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(window_bench PRIVATE LIKENESS_PROGRAM="$<TARGET_FILE:likeness>")
add_dependencies(window_bench likeness)
if(LIKENESS_SANITIZE)  # No test runs it.
  set_target_properties(window_bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
