lib_libcore_la_SOURCES += \
	lib/formats/linux/acts.h \
	lib/formats/linux/body.c \
	lib/formats/linux/careers.c lib/formats/linux/careers.h \
	lib/formats/linux/dat.c lib/formats/linux/dat.h \
	lib/formats/linux/domains.c lib/formats/linux/domains.h \
	lib/formats/linux/doubts.c lib/formats/linux/doubts.h \
	lib/formats/linux/fields.c \
	lib/formats/linux/head.c \
	lib/formats/linux/jobs.c lib/formats/linux/jobs.h \
	lib/formats/linux/ledger.c lib/formats/linux/ledger.h \
	lib/formats/linux/line.h \
	lib/formats/linux/losses.c lib/formats/linux/losses.h \
	lib/formats/linux/machine.c lib/formats/linux/machine.h \
	lib/formats/linux/markers.c lib/formats/linux/markers.h \
	lib/formats/linux/periods.c lib/formats/linux/periods.h \
	lib/formats/linux/reader.c lib/formats/linux/reader.h \
	lib/formats/linux/sorter.c lib/formats/linux/sorter.h \
	lib/formats/linux/study.c lib/formats/linux/study.h \
	lib/formats/linux/text.c lib/formats/linux/text.h \
	lib/formats/linux/threads.c lib/formats/linux/threads.h \
	lib/formats/linux/translate.c lib/formats/linux/translate.h

if HAVE_LIBTRACECMD
lib_libcore_la_SOURCES += lib/formats/linux/dat_child.c lib/formats/linux/dat_chunks.c
endif

linuxsampledir = $(sampledir)/linux
dist_linuxsample_DATA = traces/linux/README traces/linux/inversion.txt.gz \
	traces/linux/inversion.dat traces/linux/inversion.scenario.json traces/linux/lost.dat.gz
