tests_test_linux_SOURCES += \
	tests/jobs/inference.c
