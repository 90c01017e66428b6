likeness_add_test_suite(measure hwy::hwy)
if(LIKENESS_HAS_CUDA)
  likeness_use_cuda(measure_tests)
endif()
