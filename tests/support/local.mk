check_LIBRARIES = tests/libsupport.a tests/liballocations.a
tests_libsupport_a_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_FOLDER='"$(abs_top_srcdir)"' \
	-DBUILD_FOLDER='"$(abs_top_builddir)"' \
	-DBUILT_PROGRAM='"$(abs_top_builddir)/schedview/schedview"'
tests_libsupport_a_SOURCES = \
	tests/support/exercise.c tests/support/exercise.h \
	tests/support/feed.c tests/support/feed.h \
	tests/support/fixture.c tests/support/fixture.h \
	tests/support/following.c tests/support/following.h \
	tests/support/kernel.c tests/support/kernel.h \
	tests/support/large.c tests/support/large.h \
	tests/support/loops.c tests/support/loops.h \
	tests/support/process.c tests/support/process.h \
	tests/support/pty.c tests/support/pty.h \
	tests/support/qemu_load.h \
	tests/support/qemu_log.c tests/support/qemu_log.h \
	tests/support/questions.c tests/support/questions.h \
	tests/support/random.h \
	tests/support/recording.c tests/support/recording.h \
	tests/support/sanitizer.h \
	tests/support/saved.c tests/support/saved.h \
	tests/support/screen.c tests/support/screen.h \
	tests/support/script.h \
	tests/support/shell.c tests/support/shell.h \
	tests/support/simulator.c tests/support/simulator.h \
	tests/support/sketch.c tests/support/sketch.h \
	tests/support/small_traces.c tests/support/small_traces.h \
	tests/support/support.c tests/support/support.h \
	tests/support/tmux.c tests/support/tmux.h \
	tests/support/trace_events.c tests/support/trace_events.h \
	tests/support/unit.h

# Without -fno-builtin the compiler takes malloc for the C library's, and calloc may call itself.
tests_liballocations_a_CPPFLAGS = $(AM_CPPFLAGS) -fno-builtin
tests_liballocations_a_SOURCES = tests/support/allocations.c tests/support/allocations.h
