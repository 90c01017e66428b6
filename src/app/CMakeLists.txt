# The application. likeness_app is the code that the program, window and manual generator share.

set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)  # cli/module links what window finds.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(cxxopts REQUIRED)
pkg_check_modules(media REQUIRED IMPORTED_TARGET GLOBAL
  vips-cpp gmodule-no-export-2.0 gio-2.0 lcms2>=2.14 libpng libtiff-4>=4.5 librsvg-2.0>=2.52
  cgif imagequant libwebp libwebpmux)
# Headers only: libvips' modules load these libraries on demand.
pkg_check_modules(codecs REQUIRED libheif>=1.15 libjxl)
pkg_get_variable(vips_libdir vips libdir)

add_library(likeness_app STATIC)
likeness_add_sources(likeness_app io media job settings)
likeness_add_unity_group(media/decoding)
target_link_libraries(likeness_app
  PUBLIC likeness::likeness
  PRIVATE PkgConfig::media TBB::tbb fmt::fmt nlohmann_json::nlohmann_json cxxopts::cxxopts
          Threads::Threads)
target_include_directories(likeness_app SYSTEM PRIVATE ${codecs_INCLUDE_DIRS})
# cxxopts' regular expressions slow every start, and overflow the stack on a long argument.
target_compile_definitions(likeness_app PRIVATE VIPS_LIBRARIES="${vips_libdir}" CXXOPTS_NO_REGEX)

# `--config forza` looks beside the program, so a build directory gets the checkout's configs there.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/likeness)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/share/likeness/configs SYMBOLIC)

add_subdirectory(manual)
add_subdirectory(window)
add_subdirectory(cli)
