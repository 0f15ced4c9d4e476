# The tests of the qemu format.

tests_libsupport_la_SOURCES += tests/support/qemu_log.c tests/support/qemu_log.h \
	tests/support/qemu_load.h
tests_bench_bench_SOURCES += tests/bench/qemu.c

check_PROGRAMS += tests/test_qemu_log
tests_test_qemu_log_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_qemu_log_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_qemu_timeline
tests_test_qemu_timeline_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_qemu_timeline_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_qemu_program
tests_test_qemu_program_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_qemu_program_LDADD = $(SHELL_TEST_LDADD)
EXTRA_tests_test_qemu_program_DEPENDENCIES = docs/examples/qemu_writes

EXTRA_PROGRAMS += docs/examples/qemu_writes
MOSTLYCLEANFILES += docs/examples/qemu_writes
docs_examples_qemu_writes_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_qemu_writes_LDADD = lib/libschedview.la
