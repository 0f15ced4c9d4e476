# The tests that hold the manual, --help and the completions to the program.

check_PROGRAMS += tests/test_docs
EXTRA_tests_test_docs_DEPENDENCIES = $(EXAMPLES) docs/examples/build_trace docs/examples/qemu_writes

check_PROGRAMS += tests/test_option_pages
tests_test_option_pages_LDADD = schedview/option_table.$(OBJEXT) $(LDADD)
