lib_libcore_la_SOURCES += \
	lib/base/array.c lib/base/array.h \
	lib/base/clock.h \
	lib/base/decimal.c lib/base/decimal.h \
	lib/base/error.c lib/base/error.h \
	lib/base/idmap.c lib/base/idmap.h \
	lib/base/names.c lib/base/names.h \
	lib/base/output_file.c lib/base/output_file.h \
	lib/base/packed.c lib/base/packed.h \
	lib/base/parallel.c lib/base/parallel.h \
	lib/base/portable.h \
	lib/base/runner.c lib/base/runner.h \
	lib/base/string_list.c lib/base/string_list.h \
	lib/base/substring.h \
	lib/base/text.c lib/base/text.h \
	lib/base/time_sort.c lib/base/time_sort.h \
	lib/base/unicode.c lib/base/unicode.h \
	lib/base/units.c lib/base/units.h \
	lib/base/warnings.c lib/base/warnings.h
