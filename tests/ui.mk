check_LTLIBRARIES += tests/libscreen.la
tests_libscreen_la_SOURCES = tests/support/screen.c tests/support/screen.h
SCREEN_LDADD = tests/libscreen.la ui/libui.la $(TEST_LDADD)
EXTRA_DIST += tests/screens

check_PROGRAMS += tests/test_screens
check_PROGRAMS += tests/test_viewer
check_PROGRAMS += tests/test_viewer_properties
check_PROGRAMS += tests/test_themes
check_PROGRAMS += tests/test_viewer_tracks
check_PROGRAMS += tests/test_comparison
check_PROGRAMS += tests/test_large
