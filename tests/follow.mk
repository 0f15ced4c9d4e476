# Tests of following a trace while it is written.
check_PROGRAMS += tests/test_follow
tests_test_follow_SOURCES = tests/test_follow.c tests/support/following.c tests/support/following.h

check_PROGRAMS += tests/test_follow_limit
tests_test_follow_limit_SOURCES = tests/test_follow_limit.c tests/support/following.c

check_PROGRAMS += tests/test_follow_reports
check_PROGRAMS += tests/test_follow_viewer
check_PROGRAMS += tests/test_follow_walk
