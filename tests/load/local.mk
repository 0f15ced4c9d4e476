tests_test_lib_SOURCES += \
	tests/load/api.c \
	tests/load/limits.c \
	tests/load/resume.c \
	tests/load/warnings.c
