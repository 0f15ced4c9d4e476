tests_test_linux_SOURCES += \
	tests/jobs/chains.c \
	tests/jobs/inference.c \
	tests/jobs/properties.c
