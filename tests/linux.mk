# The tests of the linux format.

tests_libsupport_la_SOURCES += tests/support/kernel.c tests/support/kernel.h
tests_bench_bench_SOURCES += tests/bench/linux.c

check_PROGRAMS += tests/test_linux_text
tests_test_linux_text_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_linux_text_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_linux_schedule
tests_test_linux_schedule_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_linux_schedule_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_linux_jobs
tests_test_linux_jobs_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_linux_jobs_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_linux_dat
tests_test_linux_dat_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_linux_dat_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_blame
tests_test_blame_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_blame_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_linux_stream
tests_test_linux_stream_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_linux_stream_LDADD = $(SHELL_TEST_LDADD)
