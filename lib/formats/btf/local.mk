lib_libcore_la_SOURCES += \
	lib/formats/btf/entry.h \
	lib/formats/btf/decode.c lib/formats/btf/decode.h \
	lib/formats/btf/freertos.c lib/formats/btf/freertos.h \
	lib/formats/btf/line.c lib/formats/btf/line.h \
	lib/formats/btf/reader.c lib/formats/btf/reader.h \
	lib/formats/btf/system.c lib/formats/btf/system.h \
	lib/formats/btf/tracks.c lib/formats/btf/tracks.h \
	lib/formats/btf/translate.c lib/formats/btf/translate.h

btfsampledir = $(sampledir)/btf
dist_btfsample_DATA = traces/btf/README traces/btf/engine.btf
