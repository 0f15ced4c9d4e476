tests_test_lib_SOURCES += \
	tests/base/decimal.c \
	tests/base/output_file.c \
	tests/base/packed.c \
	tests/base/text.c \
	tests/base/threads.c \
	tests/base/ticks.c \
	tests/base/time_sort.c \
	tests/base/units.c
