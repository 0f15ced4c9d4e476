# Each folder's local.mk adds its files to one of these programs.
check_PROGRAMS = tests/test_follow tests/test_robustness tests/test_ui tests/test_formats \
	tests/test_lib tests/test_linux tests/test_schedview
tests_test_follow_SOURCES = tests/support/main.c
tests_test_formats_SOURCES = tests/support/main.c
tests_test_lib_SOURCES = tests/support/main.c
tests_test_linux_SOURCES = tests/support/main.c
tests_test_robustness_SOURCES = tests/support/main.c
tests_test_schedview_SOURCES = tests/support/main.c
tests_test_ui_SOURCES = tests/support/main.c
TESTS = $(check_PROGRAMS)

LDADD = tests/libsupport.a ui/libui.la lib/libcore.la $(CMOCKA_LIBS)
tests_test_robustness_LDADD = tests/liballocations.a $(LDADD)
tests_test_schedview_LDADD = schedview/option_table.$(OBJEXT) $(LDADD)
EXTRA_tests_test_formats_DEPENDENCIES = $(EXAMPLES)
EXTRA_tests_test_lib_DEPENDENCIES = $(EXAMPLES)
EXTRA_tests_test_schedview_DEPENDENCIES = $(EXAMPLES)
EXTRA_DIST += tests/screens

include tests/support/local.mk
include tests/analysis/local.mk
include tests/base/local.mk
include tests/docs/local.mk
include tests/export/local.mk
include tests/follow/local.mk
include tests/formats/btf/local.mk
include tests/formats/chrome/local.mk
include tests/formats/ctf/local.mk
include tests/formats/ftrace/local.mk
include tests/formats/litmus/local.mk
include tests/formats/perf/local.mk
include tests/formats/perfetto/local.mk
include tests/formats/qemu/local.mk
include tests/formats/schedsim/local.mk
include tests/formats/tracedat/local.mk
include tests/guest/local.mk
include tests/input/local.mk
include tests/jobs/local.mk
include tests/linux/local.mk
include tests/load/local.mk
include tests/model/local.mk
include tests/output/local.mk
include tests/plot/local.mk
include tests/record/local.mk
include tests/robustness/local.mk
include tests/schedview/local.mk
include tests/sql/local.mk
include tests/tables/local.mk
include tests/ui/local.mk
include tests/ui/views/local.mk

# These two need only the C library, so that `./dev neon` can build them for Arm.
check_PROGRAMS += tests/test_simd tests/test_json_phrases
tests_test_simd_SOURCES = tests/input/simd.c
tests_test_simd_LDADD =
tests_test_json_phrases_SOURCES = tests/input/json_phrases.c
tests_test_json_phrases_LDADD = lib/libcore.la

# These two test the code for processors without vectors. The scanner replaces the library's.
check_PROGRAMS += tests/test_simd_portable tests/test_json_portable
tests_test_simd_portable_SOURCES = tests/input/simd.c
tests_test_simd_portable_CPPFLAGS = $(AM_CPPFLAGS) -DSV_PORTABLE
tests_test_simd_portable_LDADD =
tests_test_json_portable_SOURCES = tests/support/main.c tests/input/json.c lib/input/json.c
tests_test_json_portable_CPPFLAGS = $(AM_CPPFLAGS) -DSV_PORTABLE

EXTRA_PROGRAMS += tests/bench/bench
tests_bench_bench_SOURCES = \
	tests/bench/batch.c \
	tests/bench/btf.c \
	tests/bench/chrome.c \
	tests/bench/ctf.c \
	tests/bench/directions.c \
	tests/bench/follow.c \
	tests/bench/link.c \
	tests/bench/linux.c \
	tests/bench/litmus.c \
	tests/bench/main.c \
	tests/bench/measure.c tests/bench/measure.h \
	tests/bench/perfetto.c \
	tests/bench/qemu.c \
	tests/bench/query.c \
	tests/bench/recordings.c \
	tests/bench/scale.c \
	tests/bench/schedsim.c \
	tests/bench/sections.h \
	tests/bench/tour.c tests/bench/tour.h \
	tests/bench/workload.h

# tests/fuzz/run builds this with clang.
EXTRA_PROGRAMS += tests/fuzz/fuzz
EXTRA_DIST += tests/fuzz/run tests/fuzz/words
tests_fuzz_fuzz_LDFLAGS = -Wc,-fsanitize=fuzzer
tests_fuzz_fuzz_SOURCES = \
	tests/fuzz/ctf_wire.c tests/fuzz/ctf_wire.h \
	tests/fuzz/fuzz.h \
	tests/fuzz/main.c \
	tests/fuzz/mutate.c \
	tests/fuzz/seeds.c \
	tests/fuzz/targets.c

if !HAVE_CMOCKA
# Through a variable, so that automake keeps its own rule and this runs before it.
BUILD_AND_RUN_TESTS = check-am
$(BUILD_AND_RUN_TESTS): need-cmocka
need-cmocka:
	@echo "The tests need cmocka: install it (Debian: libcmocka-dev) and run configure again." >&2
	@exit 1
endif
