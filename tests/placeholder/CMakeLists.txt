likeness_add_test_suite(placeholder likeness_app fmt::fmt)
