# The window's code and its third-party libraries. The program exports the rest.
add_library(likeness_window_module MODULE $<TARGET_OBJECTS:likeness_window>)
likeness_add_sources(likeness_window_module .)
get_target_property(libraries likeness_window LINK_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX ^likeness)
target_link_libraries(likeness_window_module PRIVATE ${libraries})
target_include_directories(likeness_window_module PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(likeness_window_module PROPERTIES PREFIX "" OUTPUT_NAME ${module_name}
  LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:likeness>)
add_dependencies(likeness likeness_window_module)
install(TARGETS likeness_window_module DESTINATION ${private_directory} COMPONENT program)
