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

TERMINAL_LDADD = tests/libterminal.la $(TEST_LDADD)

check_PROGRAMS += tests/test_terminal_types
tests_test_terminal_types_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_terminal_types_LDADD = $(TERMINAL_LDADD)

check_PROGRAMS += tests/test_terminal_exits
tests_test_terminal_exits_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_terminal_exits_LDADD = $(TERMINAL_LDADD)

check_PROGRAMS += tests/test_terminal_link
tests_test_terminal_link_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_terminal_link_LDADD = $(TERMINAL_LDADD)

check_PROGRAMS += tests/test_terminal_tmux
tests_test_terminal_tmux_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_terminal_tmux_LDADD = $(TERMINAL_LDADD)
