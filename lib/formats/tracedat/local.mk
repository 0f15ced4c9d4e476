lib_libcore_la_SOURCES += \
	lib/formats/tracedat/clock.c lib/formats/tracedat/clock.h \
	lib/formats/tracedat/file.c lib/formats/tracedat/file.h \
	lib/formats/tracedat/headers.c lib/formats/tracedat/headers.h \
	lib/formats/tracedat/index.c lib/formats/tracedat/index.h \
	lib/formats/tracedat/reader.c lib/formats/tracedat/reader.h \
	lib/formats/tracedat/records.c lib/formats/tracedat/records.h \
	lib/formats/tracedat/stream.c lib/formats/tracedat/stream.h
