lib_libcore_la_SOURCES += \
	lib/formats/linux/agenda.c lib/formats/linux/agenda.h \
	lib/formats/linux/body.c \
	lib/formats/linux/dat.c lib/formats/linux/dat.h \
	lib/formats/linux/domains.c \
	lib/formats/linux/fields.c \
	lib/formats/linux/head.c \
	lib/formats/linux/history.h \
	lib/formats/linux/jobs.c lib/formats/linux/jobs.h \
	lib/formats/linux/line.h \
	lib/formats/linux/machine.c lib/formats/linux/machine.h \
	lib/formats/linux/markers.c lib/formats/linux/markers.h \
	lib/formats/linux/periods.c lib/formats/linux/periods.h \
	lib/formats/linux/reader.c lib/formats/linux/reader.h \
	lib/formats/linux/sorter.c lib/formats/linux/sorter.h \
	lib/formats/linux/survey.c lib/formats/linux/survey.h \
	lib/formats/linux/text.c lib/formats/linux/text.h \
	lib/formats/linux/threads.c lib/formats/linux/threads.h \
	lib/formats/linux/translate.c lib/formats/linux/translate.h

if HAVE_LIBTRACECMD
lib_libcore_la_SOURCES += lib/formats/linux/dat_child.c lib/formats/linux/dat_chunks.c
endif

linuxsampledir = $(sampledir)/linux
dist_linuxsample_DATA = traces/linux/README traces/linux/inversion.txt.gz \
	traces/linux/inversion.dat traces/linux/inversion.scenario.json traces/linux/lost.dat.gz
