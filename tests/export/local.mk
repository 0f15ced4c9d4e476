tests_test_lib_SOURCES += \
	tests/export/chrome.c \
	tests/export/schedsim.c \
	tests/export/svg_appearance.c \
	tests/export/svg_lanes.c \
	tests/export/svg_reader.c tests/export/svg_reader.h
