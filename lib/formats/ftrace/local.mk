lib_libcore_la_SOURCES += \
	lib/formats/ftrace/body.c \
	lib/formats/ftrace/fields.c \
	lib/formats/ftrace/head.c \
	lib/formats/ftrace/line.h \
	lib/formats/ftrace/reader.c lib/formats/ftrace/reader.h \
	lib/formats/ftrace/text.c lib/formats/ftrace/text.h
