tests_test_linux_SOURCES += \
	tests/formats/ftrace/damage.c \
	tests/formats/ftrace/events.c \
	tests/formats/ftrace/markers.c \
	tests/formats/ftrace/stream.c \
	tests/formats/ftrace/text.c
