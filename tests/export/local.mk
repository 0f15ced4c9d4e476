tests_test_lib_SOURCES += \
	tests/export/chrome.c \
	tests/export/svg_and_schedsim.c
