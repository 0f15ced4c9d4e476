# Tests of bad input and scarce memory, and the fuzzer, which tests/fuzz/run builds.

check_LTLIBRARIES += tests/libexercise.la
tests_libexercise_la_SOURCES = tests/support/exercise.c tests/support/exercise.h \
	tests/support/small_traces.c tests/support/small_traces.h
EXERCISE_LDADD = tests/libexercise.la $(SCREEN_LDADD)

EXTRA_PROGRAMS += tests/fuzz/fuzz
EXTRA_DIST += tests/fuzz/run tests/fuzz/words
tests_fuzz_fuzz_LDFLAGS = -Wc,-fsanitize=fuzzer
tests_fuzz_fuzz_LDADD = tests/libtraceevents.la $(EXERCISE_LDADD)
tests_fuzz_fuzz_SOURCES = tests/fuzz/fuzz.h tests/fuzz/main.c tests/fuzz/mutate.c \
	tests/fuzz/seeds.c tests/fuzz/targets.c

# Without -fno-builtin the compiler takes malloc for the C library's, and calloc may call itself.
check_LTLIBRARIES += tests/liballocations.la
tests_liballocations_la_CPPFLAGS = $(AM_CPPFLAGS) -fno-builtin
tests_liballocations_la_SOURCES = tests/support/allocations.c tests/support/allocations.h
EXTRA_DIST += tests/support/sanitizer.h

check_PROGRAMS += tests/test_allocations
tests_test_allocations_LDADD = tests/liballocations.la $(EXERCISE_LDADD)

check_PROGRAMS += tests/test_cuts
tests_test_cuts_LDADD = $(EXERCISE_LDADD)

check_PROGRAMS += tests/test_edges
tests_test_edges_LDADD = tests/liballocations.la $(EXERCISE_LDADD)

check_PROGRAMS += tests/test_limits

check_PROGRAMS += tests/test_saved_files
tests_test_saved_files_LDADD = tests/libshell.la $(EXERCISE_LDADD)
