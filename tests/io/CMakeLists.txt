likeness_add_test_suite(io likeness_app fmt::fmt)
