# Tests of following a trace while it is written.
check_PROGRAMS += tests/test_follow
tests_test_follow_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_follow_LDADD = $(TEST_LDADD)

check_PROGRAMS += tests/test_follow_reports
tests_test_follow_reports_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_follow_reports_LDADD = $(SHELL_TEST_LDADD)

check_PROGRAMS += tests/test_follow_viewer
tests_test_follow_viewer_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_follow_viewer_LDADD = $(TERMINAL_LDADD)

check_PROGRAMS += tests/test_follow_walk
tests_test_follow_walk_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_follow_walk_LDADD = $(SCREEN_LDADD)
