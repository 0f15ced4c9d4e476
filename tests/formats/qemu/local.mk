tests_test_formats_SOURCES += \
	tests/formats/qemu/log.c \
	tests/formats/qemu/program.c \
	tests/formats/qemu/timeline.c
