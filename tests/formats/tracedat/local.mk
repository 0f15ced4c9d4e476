tests_libsupport_a_SOURCES += tests/support/trace_dat.c tests/support/trace_dat.h
tests_test_linux_SOURCES += \
	tests/formats/tracedat/buffers.c \
	tests/formats/tracedat/clocks.c \
	tests/formats/tracedat/damage.c \
	tests/formats/tracedat/decode.c tests/formats/tracedat/decode.h \
	tests/formats/tracedat/events.c \
	tests/formats/tracedat/samples.c
