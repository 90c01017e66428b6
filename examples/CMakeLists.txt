cmake_minimum_required(VERSION 4.4)
project(likeness_examples LANGUAGES CXX)

if(NOT TARGET likeness::likeness)
  find_package(likeness 0.1 REQUIRED)
endif()

add_executable(evolve_example evolve.cpp)
target_link_libraries(evolve_example PRIVATE likeness::likeness)

find_package(SDL2 QUIET)
if(SDL2_FOUND)
  add_executable(score_surfaces_example score_surfaces.cpp)
  target_link_libraries(score_surfaces_example PRIVATE likeness::likeness SDL2::SDL2)
endif()
