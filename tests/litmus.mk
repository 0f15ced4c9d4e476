# The tests of the litmus format.

tests_libsupport_la_SOURCES += tests/support/recording.c tests/support/recording.h
tests_bench_bench_SOURCES += tests/bench/litmus.c

check_PROGRAMS += tests/test_litmus
tests_test_litmus_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_litmus_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_litmus_damage
tests_test_litmus_damage_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_litmus_damage_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_litmus_simulated
tests_test_litmus_simulated_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_litmus_simulated_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_litmus_program
tests_test_litmus_program_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_litmus_program_LDADD = $(SHELL_TEST_LDADD)
