# Tests of the explanations, the public interface and the program; and the manual's examples.

check_LTLIBRARIES += tests/libshell.la
tests_libshell_la_CPPFLAGS = $(TEST_CPPFLAGS) -DBUILD_FOLDER='"$(abs_top_builddir)"'
tests_libshell_la_SOURCES = tests/support/script.h tests/support/shell.c tests/support/shell.h
SHELL_TEST_LDADD = tests/libshell.la $(TEST_LDADD)

check_PROGRAMS += tests/test_causes
check_PROGRAMS += tests/test_explanations
check_PROGRAMS += tests/test_api
check_PROGRAMS += tests/test_library_manual
check_PROGRAMS += tests/test_summary
check_PROGRAMS += tests/test_tables
check_PROGRAMS += tests/test_selection
check_PROGRAMS += tests/test_statuses
check_PROGRAMS += tests/test_batches
check_PROGRAMS += tests/test_gate
check_PROGRAMS += tests/test_exports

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
