include_HEADERS = lib/schedview.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = schedview.pc

# The program and the tests link all of the library. The installed one exports only schedview.h.
noinst_LTLIBRARIES += lib/libcore.la
lib_libcore_la_LIBADD = $(LIBRARY_LIBS)
lib_libcore_la_SOURCES =

lib_LTLIBRARIES = lib/libschedview.la
lib_libschedview_la_SOURCES =
lib_libschedview_la_LIBADD = lib/libcore.la
lib_libschedview_la_LDFLAGS = -version-info 0:0:0 -no-undefined -export-symbols-regex '^sv_'
