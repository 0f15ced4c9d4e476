tests_test_lib_SOURCES += \
	tests/sql/energy.c \
	tests/sql/queries.c
tests_test_schedview_SOURCES += \
	tests/sql/commands.c
