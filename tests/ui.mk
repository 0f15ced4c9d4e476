check_LTLIBRARIES += tests/libscreen.la
tests_libscreen_la_SOURCES = tests/support/screen.c tests/support/screen.h
SCREEN_LDADD = tests/libscreen.la ui/libui.la $(TEST_LDADD)
EXTRA_DIST += tests/screens

check_PROGRAMS += tests/test_screens
tests_test_screens_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_screens_LDADD = $(SCREEN_LDADD)

check_PROGRAMS += tests/test_viewer
tests_test_viewer_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_viewer_LDADD = $(SCREEN_LDADD)

check_PROGRAMS += tests/test_viewer_properties
tests_test_viewer_properties_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_viewer_properties_LDADD = $(SCREEN_LDADD)

check_PROGRAMS += tests/test_themes
tests_test_themes_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_themes_LDADD = $(SCREEN_LDADD)

check_PROGRAMS += tests/test_viewer_tracks
tests_test_viewer_tracks_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_viewer_tracks_LDADD = tests/libshell.la $(SCREEN_LDADD)

check_PROGRAMS += tests/test_comparison
tests_test_comparison_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_comparison_LDADD = tests/libshell.la $(SCREEN_LDADD)

check_PROGRAMS += tests/test_large
tests_test_large_CPPFLAGS = $(TEST_CPPFLAGS)
tests_test_large_LDADD = $(SCREEN_LDADD)
