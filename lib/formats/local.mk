lib_libcore_la_SOURCES += \
	lib/formats/format.c lib/formats/format.h \
	lib/formats/pairing.c lib/formats/pairing.h \
	lib/formats/pairs.c lib/formats/pairs.h \
	lib/formats/refusals.c lib/formats/refusals.h \
	lib/formats/self_times.c lib/formats/self_times.h \
	lib/formats/span_deadlines.c lib/formats/span_deadlines.h \
	lib/formats/warnings.c lib/formats/warnings.h
