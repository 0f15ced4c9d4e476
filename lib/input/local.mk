lib_libcore_la_SOURCES += \
	lib/input/chunks.c lib/input/chunks.h \
	lib/input/codec.c lib/input/codec.h \
	lib/input/folder.c lib/input/folder.h \
	lib/input/input.c lib/input/input.h \
	lib/input/json.c lib/input/json.h \
	lib/input/json_file.c lib/input/json_file.h \
	lib/input/json_list.c lib/input/json_list.h \
	lib/input/json_object.c lib/input/json_object.h \
	lib/input/json_phrases.c lib/input/json_phrases.h \
	lib/input/json_text.c lib/input/json_text.h \
	lib/input/merge.c lib/input/merge.h \
	lib/input/keywords.c lib/input/keywords.h \
	lib/input/pipeline.c lib/input/pipeline.h \
	lib/input/simd.h \
	lib/input/sorter.c lib/input/sorter.h \
	lib/input/source.c lib/input/source.h \
	lib/input/spool.c lib/input/spool.h \
	lib/input/window.c lib/input/window.h
