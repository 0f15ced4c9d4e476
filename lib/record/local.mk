# Only the program records, so the installed library does not depend on libtracefs.
noinst_LTLIBRARIES += lib/librecord.la
lib_librecord_la_CPPFLAGS = $(AM_CPPFLAGS) $(TRACEFS_CFLAGS)
lib_librecord_la_LIBADD = $(TRACEFS_LIBS)
lib_librecord_la_SOURCES = \
	lib/record/cgroups.c lib/record/cgroups.h \
	lib/record/description.c lib/record/description.h \
	lib/record/facts.c lib/record/facts.h \
	lib/record/header.c lib/record/header.h \
	lib/record/instance.h \
	lib/record/page_file.c lib/record/page_file.h \
	lib/record/recorder.c lib/record/recorder.h \
	lib/record/stream.c lib/record/stream.h \
	lib/record/system_file.c lib/record/system_file.h

if HAVE_TRACEFS
lib_librecord_la_SOURCES += lib/record/instance.c
else
lib_librecord_la_SOURCES += lib/record/no_instance.c
endif
