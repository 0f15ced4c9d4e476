lib_libcore_la_SOURCES += \
	lib/formats/qemu/reader.c lib/formats/qemu/reader.h
