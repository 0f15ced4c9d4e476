# The tests of the litmus format.

tests_libsupport_la_SOURCES += tests/support/recording.c tests/support/recording.h
tests_bench_bench_SOURCES += tests/bench/litmus.c

check_PROGRAMS += tests/test_litmus
check_PROGRAMS += tests/test_litmus_damage
check_PROGRAMS += tests/test_litmus_simulated
check_PROGRAMS += tests/test_litmus_stream
check_PROGRAMS += tests/test_litmus_program
