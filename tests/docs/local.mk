tests_test_schedview_SOURCES += \
	tests/docs/library_manual.c \
	tests/docs/manual.c \
	tests/docs/option_pages.c \
	tests/docs/picture.c
