tests_test_ui_SOURCES += \
	tests/ui/views/charts.c \
	tests/ui/views/events.c \
	tests/ui/views/metrics.c \
	tests/ui/views/misses.c \
	tests/ui/views/query.c \
	tests/ui/views/screens.c \
	tests/ui/views/tasks.c
