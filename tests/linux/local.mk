tests_test_linux_SOURCES += \
	tests/linux/schedule.c
