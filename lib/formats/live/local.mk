lib_libcore_la_SOURCES += \
	lib/formats/live/frames.h \
	lib/formats/live/reader.c lib/formats/live/reader.h
