tests_test_schedview_SOURCES += \
	tests/plot/plots.c
