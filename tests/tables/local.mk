tests_test_lib_SOURCES += \
	tests/tables/cursors.c
