# The documents generated from the settings table. The program does not link it.

add_executable(write_manual)
likeness_add_sources(write_manual .)
target_link_libraries(write_manual PRIVATE likeness_app fmt::fmt)
target_compile_options(write_manual PRIVATE -O0)  # It runs once per build.
target_compile_definitions(write_manual PRIVATE LIKENESS_VERSION="${PROJECT_VERSION}")

set(page ${PROJECT_SOURCE_DIR}/docs/settings.md)
set(generated likeness.1 likeness.bash settings.md)
list(TRANSFORM generated PREPEND ${PROJECT_BINARY_DIR}/)
file(GLOB configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.toml)
add_custom_command(OUTPUT ${generated}
  COMMAND write_manual ${page} ${PROJECT_BINARY_DIR}
  DEPENDS write_manual ${page} ${configs}
  VERBATIM)
add_custom_target(likeness_manual ALL DEPENDS ${generated})
