likeness_tests(job likeness_app)
