tests_test_linux_SOURCES += \
	tests/formats/tracedat/reader.c
