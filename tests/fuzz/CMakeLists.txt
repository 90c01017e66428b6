# One libFuzzer program for each .cpp file. See README.md.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_custom_target(fuzz_tests)

foreach(source ${sources})
  cmake_path(GET source STEM name)
  if(LIKENESS_HAS_FUZZERS)
    add_executable(fuzz_${name} ${source})
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzz_tests fuzz_${name})

    set(seed_directories ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
    if(name STREQUAL "settings")
      list(APPEND seed_directories ${PROJECT_SOURCE_DIR}/configs)
    endif()
    # libFuzzer writes the inputs that it finds to its first directory.
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
    add_test(NAME fuzz-${name} COMMAND fuzz_${name} -seed=1 -max_total_time=3 -timeout=60
      corpus/${name} ${seed_directories})
  else()
    # Never built: this only gives clang-tidy a compile command.
    add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${source})
  endif()
  likeness_add_sources(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE likeness::likeness fmt::fmt)
endforeach()
