lib_libcore_la_SOURCES += \
	lib/formats/chrome/chains.c lib/formats/chrome/chains.h \
	lib/formats/chrome/collect.c lib/formats/chrome/collect.h \
	lib/formats/chrome/decode.c lib/formats/chrome/decode.h \
	lib/formats/chrome/document.c lib/formats/chrome/document.h \
	lib/formats/chrome/edges.c lib/formats/chrome/edges.h \
	lib/formats/chrome/file.c lib/formats/chrome/file.h \
	lib/formats/chrome/flows.c lib/formats/chrome/flows.h \
	lib/formats/chrome/kernel.c lib/formats/chrome/kernel.h \
	lib/formats/chrome/keys.c lib/formats/chrome/keys.h \
	lib/formats/chrome/layouts.c lib/formats/chrome/layouts.h \
	lib/formats/chrome/match.c \
	lib/formats/chrome/notes.c lib/formats/chrome/notes.h \
	lib/formats/chrome/pattern.c lib/formats/chrome/pattern.h \
	lib/formats/chrome/probe.c lib/formats/chrome/probe.h \
	lib/formats/chrome/reader.c lib/formats/chrome/reader.h \
	lib/formats/chrome/records.c lib/formats/chrome/records.h \
	lib/formats/chrome/resync.c lib/formats/chrome/resync.h \
	lib/formats/chrome/strays.c lib/formats/chrome/strays.h \
	lib/formats/chrome/threads.c lib/formats/chrome/threads.h


chrometracesdir = $(pkgdatadir)/traces/chrome
dist_chrometraces_DATA = \
	traces/chrome/README \
	traces/chrome/compile.json.gz \
	traces/chrome/control-loop.json
