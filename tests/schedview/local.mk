tests_test_schedview_SOURCES += \
	tests/schedview/batches.c \
	tests/schedview/gate.c \
	tests/schedview/option_matrix.c \
	tests/schedview/output_files.c \
	tests/schedview/statuses.c
