lib_libcore_la_SOURCES += \
	lib/formats/ftrace/body.c lib/formats/ftrace/body.h \
	lib/formats/ftrace/damage.c lib/formats/ftrace/damage.h \
	lib/formats/ftrace/decoder.c \
	lib/formats/ftrace/fields.c lib/formats/ftrace/fields.h \
	lib/formats/ftrace/head.c lib/formats/ftrace/head.h \
	lib/formats/ftrace/header.c lib/formats/ftrace/header.h \
	lib/formats/ftrace/lines.c lib/formats/ftrace/lines.h \
	lib/formats/ftrace/reader.c lib/formats/ftrace/reader.h \
	lib/formats/ftrace/scan.c lib/formats/ftrace/scan.h \
	lib/formats/ftrace/state.c lib/formats/ftrace/state.h \
	lib/formats/ftrace/style.c lib/formats/ftrace/style.h \
	lib/formats/ftrace/systrace.c lib/formats/ftrace/systrace.h \
	lib/formats/ftrace/types.c lib/formats/ftrace/types.h
