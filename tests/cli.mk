# Tests of the explanations, the public interface and the program; and the manual's examples.

check_LTLIBRARIES += tests/libshell.la
tests_libshell_la_CPPFLAGS = $(TEST_CPPFLAGS) -DBUILD_FOLDER='"$(abs_top_builddir)"'
tests_libshell_la_SOURCES = tests/support/script.h tests/support/shell.c tests/support/shell.h
SHELL_TEST_LDADD = tests/libshell.la $(TEST_LDADD)

check_PROGRAMS += tests/test_causes
tests_test_causes_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_causes_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_explanations
tests_test_explanations_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_explanations_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_api
tests_test_api_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_api_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_library_manual
tests_test_library_manual_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_library_manual_LDADD = $(SHELL_TEST_LDADD)

check_PROGRAMS += tests/test_summary
tests_test_summary_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_summary_LDADD = $(SHELL_TEST_LDADD)

check_PROGRAMS += tests/test_tables
tests_test_tables_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_tables_LDADD = $(SHELL_TEST_LDADD)

check_PROGRAMS += tests/test_selection
tests_test_selection_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_selection_LDADD = $(SHELL_TEST_LDADD)

check_PROGRAMS += tests/test_statuses
tests_test_statuses_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_statuses_LDADD = $(SHELL_TEST_LDADD)

check_PROGRAMS += tests/test_batches
tests_test_batches_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_batches_LDADD = $(SHELL_TEST_LDADD)

check_PROGRAMS += tests/test_gate
tests_test_gate_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_gate_LDADD = $(SHELL_TEST_LDADD)

check_PROGRAMS += tests/test_exports
tests_test_exports_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_exports_LDADD = $(SHELL_TEST_LDADD)

# The examples see what a user's program would: the header and the shared library.
EXAMPLES = docs/examples/count_records docs/examples/emit_records docs/examples/explain_misses
EXTRA_PROGRAMS += docs/examples/count_records docs/examples/emit_records \
	docs/examples/explain_misses
EXTRA_tests_test_library_manual_DEPENDENCIES = $(EXAMPLES)
MOSTLYCLEANFILES = $(EXAMPLES)

docs_examples_count_records_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_count_records_LDADD = lib/libschedview.la

docs_examples_emit_records_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_emit_records_LDADD = lib/libschedview.la

docs_examples_explain_misses_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_explain_misses_LDADD = lib/libschedview.la
