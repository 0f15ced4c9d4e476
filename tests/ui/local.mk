tests_test_ui_SOURCES += \
	tests/ui/first_screen.c \
	tests/ui/fixtures.c tests/ui/fixtures.h \
	tests/ui/lanes.c \
	tests/ui/large.c \
	tests/ui/load_steps.c \
	tests/ui/miss.c \
	tests/ui/properties.c \
	tests/ui/screens.c \
	tests/ui/terminal_exits.c \
	tests/ui/terminal_link.c \
	tests/ui/terminal_tmux.c \
	tests/ui/terminal_types.c \
	tests/ui/themes.c \
	tests/ui/tracks.c \
	tests/ui/viewer.c
