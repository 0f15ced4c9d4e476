noinst_LTLIBRARIES += ui/libui.la
ui_libui_la_CPPFLAGS = $(AM_CPPFLAGS) $(UI_CPPFLAGS)
ui_libui_la_LIBADD = $(CURSES_LIBS)
UI_CPPFLAGS = $(CURSES_CFLAGS) -DSV_DATA_FOLDER='"$(pkgdatadir)"'
ui_libui_la_SOURCES = \
	ui/control/actions.c ui/control/actions.h \
	ui/control/completion.c ui/control/completion.h \
	ui/control/configuration.c ui/control/configuration.h \
	ui/control/copy.c \
	ui/control/deadlines.c \
	ui/control/diff.c \
	ui/control/export.c ui/control/export.h \
	ui/control/handlers.h \
	ui/control/help.c \
	ui/control/input.c ui/control/input.h \
	ui/control/key_list.c ui/control/key_list.h \
	ui/control/lanes.c \
	ui/control/links.c \
	ui/control/marks.c \
	ui/control/navigation.c \
	ui/control/query.c \
	ui/control/search.c ui/control/search.h \
	ui/control/views.c \
	ui/document/diff.c ui/document/diff.h \
	ui/document/document.c ui/document/document.h \
	ui/document/explained.c ui/document/explained.h \
	ui/document/finishing.c ui/document/finishing.h \
	ui/document/load.c ui/document/load.h \
	ui/document/lanes.c ui/document/lanes.h \
	ui/document/position.c ui/document/position.h \
	ui/document/scale.c ui/document/scale.h \
	ui/document/wakeups.c ui/document/wakeups.h \
	ui/frame.c ui/frame.h \
	ui/header.c ui/header.h \
	ui/host.h \
	ui/live.c ui/live.h \
	ui/loading.c ui/loading.h \
	ui/memory.c ui/memory.h \
	ui/print.c ui/print.h \
	ui/screen/glyphs.c ui/screen/glyphs.h \
	ui/screen/grid.c ui/screen/grid.h \
	ui/screen/keymap.c ui/screen/keymap.h \
	ui/screen/keys.c ui/screen/keys.h \
	ui/screen/palette.c ui/screen/palette.h \
	ui/screen/prompt.c ui/screen/prompt.h \
	ui/screen/signals.c ui/screen/signals.h \
	ui/screen/terminal.c ui/screen/terminal.h \
	ui/screen/terminfo.h \
	ui/screen/theme.c ui/screen/theme.h \
	ui/screen/user_files.c ui/screen/user_files.h \
	ui/session.c ui/session.h \
	ui/settings.h \
	ui/startup.c ui/startup.h \
	ui/status_line.c ui/status_line.h \
	ui/timeline/arrange.c \
	ui/timeline/arranger.c ui/timeline/arranger.h \
	ui/timeline/cursor_line.c \
	ui/timeline/detail.c \
	ui/timeline/diff_pane.c \
	ui/timeline/findings_pane.c \
	ui/timeline/focus.c \
	ui/timeline/legend.c ui/timeline/legend.h \
	ui/timeline/moves.c \
	ui/timeline/paint.h \
	ui/timeline/panes.h \
	ui/timeline/processors.c \
	ui/timeline/ranking.c \
	ui/timeline/rulers.c ui/timeline/rulers.h \
	ui/timeline/search.c \
	ui/timeline/span_pane.c \
	ui/timeline/spans.c \
	ui/timeline/strips.c \
	ui/timeline/tasks.c \
	ui/timeline/timeline.c ui/timeline/timeline.h \
	ui/viewer.c ui/viewer.h \
	ui/work.c ui/work.h
