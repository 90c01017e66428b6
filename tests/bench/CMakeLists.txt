# Debian's Python packages are installed for Debian's interpreter only.
add_test(NAME bench COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/bench_test.py)
set_property(TEST bench PROPERTY ENVIRONMENT LIKENESS=$<TARGET_FILE:likeness>
  LSAN_OPTIONS=${lsan_options})
add_custom_target(bench_tests DEPENDS likeness)
