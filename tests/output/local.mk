tests_test_lib_SOURCES += \
	tests/output/summary.c \
	tests/output/tables.c
