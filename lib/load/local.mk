lib_libcore_la_SOURCES += \
	lib/load/file_sets.c lib/load/file_sets.h \
	lib/load/given_params.c lib/load/given_params.h \
	lib/load/options.c lib/load/options.h \
	lib/load/public.c \
	lib/load/reader.c lib/load/reader.h \
	lib/load/resume.c lib/load/resume.h \
	lib/load/second_pass.c lib/load/second_pass.h \
	lib/load/trace.c lib/load/trace.h
