noinst_LTLIBRARIES += ui/libui.la
ui_libui_la_CPPFLAGS = $(AM_CPPFLAGS) $(UI_CPPFLAGS)
ui_libui_la_LIBADD = $(CURSES_LIBS)
UI_CPPFLAGS = $(CURSES_CFLAGS) -DSV_DATA_FOLDER='"$(pkgdatadir)"'
ui_libui_la_SOURCES = \
	ui/control/actions.c ui/control/actions.h \
	ui/control/comparing.c \
	ui/control/completion.c ui/control/completion.h \
	ui/control/configuration.c ui/control/configuration.h \
	ui/control/filter.c ui/control/filter.h \
	ui/control/handlers.h \
	ui/control/input.c ui/control/input.h \
	ui/control/judging.c \
	ui/control/key_list.c ui/control/key_list.h \
	ui/control/keymap.c ui/control/keymap.h \
	ui/control/links.c \
	ui/control/marks.c \
	ui/control/moving.c \
	ui/control/prompt.c ui/control/prompt.h \
	ui/control/search.c ui/control/search.h \
	ui/control/sharing.c \
	ui/control/showing.c \
	ui/foot.c ui/foot.h \
	ui/frame.c ui/frame.h \
	ui/header.c ui/header.h \
	ui/layout.c ui/layout.h \
	ui/live.c ui/live.h \
	ui/loading.c \
	ui/position.c ui/position.h \
	ui/print.c ui/print.h \
	ui/screen/glyphs.c ui/screen/glyphs.h \
	ui/screen/grid.c ui/screen/grid.h \
	ui/screen/keys.c ui/screen/keys.h \
	ui/screen/look.c ui/screen/look.h \
	ui/screen/signals.c ui/screen/signals.h \
	ui/screen/stored.c ui/screen/stored.h \
	ui/screen/terminal.c ui/screen/terminal.h \
	ui/screen/terminfo.h \
	ui/screen/theme.c ui/screen/theme.h \
	ui/session.c ui/session.h \
	ui/settings.h \
	ui/timeline/arrange.c \
	ui/timeline/detail.c ui/timeline/detail.h \
	ui/timeline/lanes.c ui/timeline/lanes.h \
	ui/timeline/legend.c ui/timeline/legend.h \
	ui/timeline/paint.h \
	ui/timeline/pair_pane.c ui/timeline/pair_pane.h \
	ui/timeline/processors.c \
	ui/timeline/rulers.c ui/timeline/rulers.h \
	ui/timeline/span_pane.c ui/timeline/span_pane.h \
	ui/timeline/spans.c \
	ui/timeline/strips.c \
	ui/timeline/tasks.c \
	ui/timeline/timeline.c \
	ui/twin.c ui/twin.h \
	ui/viewer.c ui/viewer.h \
	ui/views/columns.c ui/views/columns.h \
	ui/views/events.c \
	ui/views/figures.c ui/views/figures.h \
	ui/views/help.c \
	ui/views/histogram.c ui/views/histogram.h \
	ui/views/job_pane.c ui/views/job_pane.h \
	ui/views/metrics.c \
	ui/views/misses.c \
	ui/views/subjects.c ui/views/subjects.h \
	ui/views/tasks.c \
	ui/views/view.c ui/views/view.h \
	ui/wakeups.c ui/wakeups.h
