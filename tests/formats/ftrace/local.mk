tests_test_linux_SOURCES += \
	tests/formats/ftrace/events.c \
	tests/formats/ftrace/stream.c \
	tests/formats/ftrace/text.c
