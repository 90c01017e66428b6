# A project that builds the library from source.
cmake_minimum_required(VERSION 4.4)
project(fetches_likeness LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(likeness SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
FetchContent_MakeAvailable(likeness)

add_executable(evolve_example ${likeness_SOURCE_DIR}/examples/evolve.cpp)
target_link_libraries(evolve_example PRIVATE likeness::likeness)
