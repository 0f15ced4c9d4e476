lib_libcore_la_SOURCES += \
	lib/formats/perfetto/bundle.c lib/formats/perfetto/bundle.h \
	lib/formats/perfetto/clocks.c lib/formats/perfetto/clocks.h \
	lib/formats/perfetto/drawings.c lib/formats/perfetto/drawings.h \
	lib/formats/perfetto/entries.c lib/formats/perfetto/entries.h \
	lib/formats/perfetto/frames.c lib/formats/perfetto/frames.h \
	lib/formats/perfetto/ftrace.c lib/formats/perfetto/ftrace.h \
	lib/formats/perfetto/index.c lib/formats/perfetto/index.h \
	lib/formats/perfetto/packets.c lib/formats/perfetto/packets.h \
	lib/formats/perfetto/prescan.c lib/formats/perfetto/prescan.h \
	lib/formats/perfetto/reader.c lib/formats/perfetto/reader.h \
	lib/formats/perfetto/sequences.c lib/formats/perfetto/sequences.h \
	lib/formats/perfetto/tracepoints.c lib/formats/perfetto/tracepoints.h \
	lib/formats/perfetto/tracks.c lib/formats/perfetto/tracks.h \
	lib/formats/perfetto/wire.h

perfettotracesdir = $(pkgdatadir)/traces/perfetto
dist_perfettotraces_DATA = traces/perfetto/README traces/perfetto/app.perfetto-trace
