lib_libcore_la_SOURCES += \
	lib/formats/schedsim/decode.c lib/formats/schedsim/decode.h \
	lib/formats/schedsim/encode.c lib/formats/schedsim/encode.h \
	lib/formats/schedsim/entries.c lib/formats/schedsim/entries.h \
	lib/formats/schedsim/plan_files.c lib/formats/plan_files.h \
	lib/formats/schedsim/reader.c lib/formats/schedsim/reader.h \
	lib/formats/schedsim/translate.c lib/formats/schedsim/translate.h
