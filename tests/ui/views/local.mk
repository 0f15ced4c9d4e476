tests_test_ui_SOURCES += \
	tests/ui/views/charts.c \
	tests/ui/views/events.c \
	tests/ui/views/screens.c \
	tests/ui/views/tasks.c
