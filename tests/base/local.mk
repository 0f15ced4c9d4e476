tests_test_lib_SOURCES += \
	tests/base/decimal.c \
	tests/base/output_file.c \
	tests/base/packed.c \
	tests/base/text.c \
	tests/base/ticks.c \
	tests/base/units.c
