tests_test_lib_SOURCES += \
	tests/model/ranges.c \
	tests/model/tracker.c
