check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS = $(check_PROGRAMS)

TEST_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
TEST_LDADD = tests/libsupport.la lib/libcore.la $(CMOCKA_LIBS)
# What a test links unless it says otherwise.
LDADD = tests/libterminal.la tests/libshell.la $(SCREEN_LDADD)

check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_FOLDER='"$(abs_top_srcdir)"'
tests_libsupport_la_SOURCES = \
	tests/support/random.h \
	tests/support/saved.c tests/support/saved.h \
	tests/support/simulator.c tests/support/simulator.h \
	tests/support/sketch.c tests/support/sketch.h \
	tests/support/support.c tests/support/support.h \
	tests/support/unit.h

if !HAVE_CMOCKA
# Through a variable, so that automake keeps its own rule and this runs before it.
BUILD_AND_RUN_TESTS = check-am
$(BUILD_AND_RUN_TESTS): need-cmocka
need-cmocka:
	@echo "The tests need cmocka: install it (Debian: libcmocka-dev) and run configure again." >&2
	@exit 1
endif

check_PROGRAMS += tests/test_simd tests/test_simd_portable
tests_test_simd_portable_SOURCES = tests/test_simd.c
tests_test_simd_portable_CPPFLAGS = $(AM_CPPFLAGS) -DSV_PORTABLE

check_PROGRAMS += tests/test_json_phrases
tests_test_json_phrases_LDADD = lib/libcore.la

check_PROGRAMS += tests/test_decimal
check_PROGRAMS += tests/test_units
check_PROGRAMS += tests/test_text
check_PROGRAMS += tests/test_json

# Its own copy of the scanner takes the place of the library's.
check_PROGRAMS += tests/test_json_portable
tests_test_json_portable_SOURCES = tests/test_json.c lib/input/json.c
tests_test_json_portable_CPPFLAGS = $(TEST_CPPFLAGS) -DSV_PORTABLE
tests_test_json_portable_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_input
check_PROGRAMS += tests/test_tracker
check_PROGRAMS += tests/test_ranges
check_PROGRAMS += tests/test_stats
check_PROGRAMS += tests/test_schedsim
check_PROGRAMS += tests/test_schedsim_files
check_PROGRAMS += tests/test_terms
check_PROGRAMS += tests/test_simulated

EXTRA_PROGRAMS += tests/bench/bench
tests_bench_bench_LDADD = tests/libterminal.la tests/libsupport.la lib/libcore.la
tests_bench_bench_SOURCES = \
	tests/bench/batch.c \
	tests/bench/directions.c \
	tests/bench/follow.c \
	tests/bench/link.c \
	tests/bench/main.c \
	tests/bench/measure.c tests/bench/measure.h \
	tests/bench/scale.c \
	tests/bench/schedsim.c \
	tests/bench/sections.h \
	tests/bench/tour.c tests/bench/tour.h \
	tests/bench/workload.h

check_PROGRAMS += tests/test_relay
check_PROGRAMS += tests/test_packed
