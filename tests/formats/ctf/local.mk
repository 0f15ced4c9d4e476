tests_libsupport_a_SOURCES += tests/support/ctf.c tests/support/ctf.h
if HAVE_BABELTRACE
tests_test_formats_SOURCES += \
	tests/formats/ctf/damage.c \
	tests/formats/ctf/folders.c \
	tests/formats/ctf/lttng.c \
	tests/formats/ctf/other.c \
	tests/formats/ctf/ros2.c \
	tests/formats/ctf/zephyr.c
endif
