tests_test_lib_SOURCES += \
	tests/input/chunks.c \
	tests/input/input.c \
	tests/input/json.c \
	tests/input/pipeline.c \
	tests/input/sorter.c
