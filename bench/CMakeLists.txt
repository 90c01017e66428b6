add_executable(fitness_bench fitness.cpp)
likeness_add_sources(fitness_bench)
target_link_libraries(fitness_bench PRIVATE likeness::likeness TBB::tbb fmt::fmt)
if(LIKENESS_HAS_CUDA)
  likeness_use_cuda(fitness_bench)
endif()
if(LIKENESS_SANITIZE)  # No test runs it.
  set_target_properties(fitness_bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_executable(library_bench library.cpp)
likeness_add_sources(library_bench)
target_link_libraries(library_bench PRIVATE likeness::likeness)
