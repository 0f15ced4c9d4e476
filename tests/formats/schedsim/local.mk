tests_test_formats_SOURCES += \
	tests/formats/schedsim/files.c \
	tests/formats/schedsim/reader.c \
	tests/formats/schedsim/simulated.c
