find_package(SDL2 REQUIRED)
find_package(SDL2_ttf REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(X11 REQUIRED)

add_library(likeness_window STATIC)
likeness_add_sources(likeness_window .)
target_link_libraries(likeness_window
  PUBLIC likeness_app
  PRIVATE SDL2::SDL2 SDL2_ttf::SDL2_ttf Fontconfig::Fontconfig X11::X11 TBB::tbb fmt::fmt)
