tests_libsupport_a_SOURCES += tests/support/perf_data.c tests/support/perf_data.h
tests_test_linux_SOURCES += \
	tests/formats/perf/damage.c \
	tests/formats/perf/events.c \
	tests/formats/perf/samples.c
