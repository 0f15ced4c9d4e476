# The tests of Trace Event JSON, of spans and chains, and of the trace builder.

check_LTLIBRARIES += tests/libtraceevents.la
tests_libtraceevents_la_SOURCES = tests/support/trace_events.c tests/support/trace_events.h
CHROME_TEST_LDADD = tests/libtraceevents.la $(SHELL_TEST_LDADD)

check_PROGRAMS += tests/test_chrome
tests_test_chrome_LDADD = $(CHROME_TEST_LDADD)

check_PROGRAMS += tests/test_chrome_files
tests_test_chrome_files_LDADD = $(CHROME_TEST_LDADD)

check_PROGRAMS += tests/test_chrome_stream
tests_test_chrome_stream_LDADD = $(CHROME_TEST_LDADD)

check_PROGRAMS += tests/test_chains
tests_test_chains_LDADD = $(CHROME_TEST_LDADD)

check_PROGRAMS += tests/test_spans
tests_test_spans_LDADD = $(CHROME_TEST_LDADD)

check_PROGRAMS += tests/test_chrome_export
tests_test_chrome_export_LDADD = $(CHROME_TEST_LDADD)
EXTRA_tests_test_chrome_export_DEPENDENCIES = docs/examples/build_trace

EXTRA_PROGRAMS += docs/examples/build_trace
MOSTLYCLEANFILES += docs/examples/build_trace
docs_examples_build_trace_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_build_trace_LDADD = lib/libschedview.la

tests_bench_bench_SOURCES += tests/bench/chrome.c
