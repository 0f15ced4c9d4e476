tests_test_formats_SOURCES += \
	tests/formats/chrome/broken.c \
	tests/formats/chrome/chains.c \
	tests/formats/chrome/files.c \
	tests/formats/chrome/reader.c \
	tests/formats/chrome/stream.c
