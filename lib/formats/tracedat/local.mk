lib_libcore_la_SOURCES += \
	lib/formats/tracedat/dat.c lib/formats/tracedat/dat.h \
	lib/formats/tracedat/reader.c lib/formats/tracedat/reader.h

if HAVE_LIBTRACECMD
lib_libcore_la_SOURCES += lib/formats/tracedat/dat_child.c lib/formats/tracedat/dat_chunks.c
endif
