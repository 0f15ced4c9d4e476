lib_libcore_la_SOURCES += \
	lib/formats/linux/reader.c lib/formats/linux/reader.h
