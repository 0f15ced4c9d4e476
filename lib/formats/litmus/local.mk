lib_libcore_la_SOURCES += \
	lib/formats/litmus/reader.c lib/formats/litmus/reader.h
