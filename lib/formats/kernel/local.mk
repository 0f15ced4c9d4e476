lib_libcore_la_SOURCES += \
	lib/formats/kernel/batch.c lib/formats/kernel/batch.h \
	lib/formats/kernel/decoder.h \
	lib/formats/kernel/reader.c lib/formats/kernel/reader.h
