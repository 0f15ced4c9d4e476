lib_libcore_la_SOURCES += \
	lib/formats/perf/ending.c lib/formats/perf/ending.h \
	lib/formats/perf/event.c lib/formats/perf/event.h \
	lib/formats/perf/headers.c lib/formats/perf/headers.h \
	lib/formats/perf/names.c lib/formats/perf/names.h \
	lib/formats/perf/order.c lib/formats/perf/order.h \
	lib/formats/perf/reader.c lib/formats/perf/reader.h \
	lib/formats/perf/record.c lib/formats/perf/record.h \
	lib/formats/perf/stream.c lib/formats/perf/stream.h

dist_linuxsample_DATA += traces/linux/hog.data traces/linux/hog.txt.gz
