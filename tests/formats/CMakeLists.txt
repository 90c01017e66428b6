likeness_add_test_suite(formats likeness_app fmt::fmt)
