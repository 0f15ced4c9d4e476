# The tests of the linux format.

tests_libsupport_la_SOURCES += tests/support/kernel.c tests/support/kernel.h
tests_bench_bench_SOURCES += tests/bench/linux.c

check_PROGRAMS += tests/test_linux_text
check_PROGRAMS += tests/test_linux_schedule
check_PROGRAMS += tests/test_linux_jobs
check_PROGRAMS += tests/test_linux_dat
check_PROGRAMS += tests/test_blame
check_PROGRAMS += tests/test_linux_stream
