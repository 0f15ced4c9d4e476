# The tests of the qemu format.

tests_libsupport_la_SOURCES += tests/support/qemu_log.c tests/support/qemu_log.h \
	tests/support/qemu_load.h
tests_bench_bench_SOURCES += tests/bench/qemu.c

check_PROGRAMS += tests/test_qemu_log
check_PROGRAMS += tests/test_qemu_timeline

check_PROGRAMS += tests/test_qemu_program
EXTRA_tests_test_qemu_program_DEPENDENCIES = docs/examples/qemu_writes

EXTRA_PROGRAMS += docs/examples/qemu_writes
MOSTLYCLEANFILES += docs/examples/qemu_writes
docs_examples_qemu_writes_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_qemu_writes_LDADD = lib/libschedview.la
