tests_libsupport_a_SOURCES += tests/support/perfetto.c tests/support/perfetto.h
tests_test_linux_SOURCES += \
	tests/formats/perfetto/damage.c \
	tests/formats/perfetto/frames.c \
	tests/formats/perfetto/kernel.c \
	tests/formats/perfetto/saved.h \
	tests/formats/perfetto/tracks.c
