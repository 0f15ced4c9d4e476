tests_test_formats_SOURCES += \
	tests/formats/litmus/damage.c \
	tests/formats/litmus/program.c \
	tests/formats/litmus/reader.c \
	tests/formats/litmus/simulated.c \
	tests/formats/litmus/stream.c
