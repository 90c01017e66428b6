add_executable(likeness)
likeness_add_sources(likeness .)
set_source_files_properties(module/entry.cpp PROPERTIES HEADER_FILE_ONLY ON)

# The window's module resolves these libraries' symbols in the program, which exports them all.
set(layers likeness_app likeness_library)
target_link_libraries(likeness PRIVATE ${layers} fmt::fmt TBB::tbb ${CMAKE_DL_LIBS})
list(JOIN layers , layers)
set_target_properties(likeness PROPERTIES
  ENABLE_EXPORTS ON LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,${layers})
target_link_options(likeness PRIVATE LINKER:--as-needed)

set(module_name likeness-window)
target_compile_definitions(likeness PRIVATE LIKENESS_VERSION="${PROJECT_VERSION}"
  LIKENESS_MODULE="${module_name}.so" LIKENESS_MODULE_DIRECTORY="${private_directory_from_bindir}")

add_subdirectory(module)
