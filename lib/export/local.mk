lib_libcore_la_SOURCES += \
	lib/export/appearance.c lib/export/appearance.h \
	lib/export/axis.c lib/export/axis.h \
	lib/export/canvas.c lib/export/canvas.h \
	lib/export/chrome/builder.c \
	lib/export/chrome/events.c lib/export/chrome/events.h \
	lib/export/chrome/export.c lib/export/chrome/export.h \
	lib/export/chrome/lanes.c lib/export/chrome/lanes.h \
	lib/export/chrome/tracks.c lib/export/chrome/tracks.h \
	lib/export/compare.c lib/export/compare.h \
	lib/export/identify.c lib/export/identify.h \
	lib/export/kinds.c lib/export/kinds.h \
	lib/export/overwrite.c lib/export/overwrite.h \
	lib/export/request.h \
	lib/export/schedsim/export.c lib/export/schedsim/export.h \
	lib/export/schedsim/retell.c lib/export/schedsim/retell.h \
	lib/export/schedsim/writer.c \
	lib/export/sqlite/export.c lib/export/sqlite/export.h \
	lib/export/svg/arrange.h \
	lib/export/svg/arrange_processors.c \
	lib/export/svg/arrange_tasks.c \
	lib/export/svg/arrange_tracks.c \
	lib/export/svg/bars.c lib/export/svg/bars.h \
	lib/export/svg/caption.c lib/export/svg/caption.h \
	lib/export/svg/export.c lib/export/svg/export.h \
	lib/export/svg/figure.h \
	lib/export/svg/lanes.c lib/export/svg/lanes.h \
	lib/export/svg/marks.c lib/export/svg/marks.h \
	lib/export/svg/rows.c lib/export/svg/rows.h \
	lib/export/svg/strips.c lib/export/svg/strips.h
