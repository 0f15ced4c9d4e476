# Tests of the built program on a terminal.
check_LTLIBRARIES += tests/libterminal.la
tests_libterminal_la_CPPFLAGS = $(AM_CPPFLAGS) \
	-DBUILT_PROGRAM='"$(abs_top_builddir)/schedview/schedview"'
tests_libterminal_la_SOURCES = \
	tests/support/feed.c tests/support/feed.h \
	tests/support/fixture.c tests/support/fixture.h \
	tests/support/process.c tests/support/process.h \
	tests/support/pty.c tests/support/pty.h \
	tests/support/tmux.c tests/support/tmux.h

check_PROGRAMS += tests/test_terminal_types
check_PROGRAMS += tests/test_terminal_exits
check_PROGRAMS += tests/test_terminal_link
check_PROGRAMS += tests/test_terminal_tmux
