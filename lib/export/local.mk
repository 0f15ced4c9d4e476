lib_libcore_la_SOURCES += \
	lib/export/chrome/builder.c \
	lib/export/chrome/events.c lib/export/chrome/events.h \
	lib/export/chrome/export.c lib/export/chrome/export.h \
	lib/export/chrome/lanes.c lib/export/chrome/lanes.h \
	lib/export/chrome/tracks.c lib/export/chrome/tracks.h \
	lib/export/compare.c lib/export/compare.h \
	lib/export/identify.c lib/export/identify.h \
	lib/export/kinds.c lib/export/kinds.h \
	lib/export/overwrite.c lib/export/overwrite.h \
	lib/export/schedsim/export.c lib/export/schedsim/export.h \
	lib/export/schedsim/retell.c lib/export/schedsim/retell.h \
	lib/export/schedsim/writer.c \
	lib/export/svg/export.c lib/export/svg/export.h \
	lib/export/svg/figure.c lib/export/svg/figure.h \
	lib/export/svg/schedule.c \
	lib/export/svg/tracks.c
