ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -include config.h -I$(top_srcdir) -I$(top_srcdir)/lib $(LIBRARY_CFLAGS)
# C11, with typeof.
AM_CFLAGS = -std=gnu11 -pthread -fvisibility=hidden $(WARNINGS)

noinst_LTLIBRARIES =
EXTRA_DIST =

include lib/local.mk

lint-flags:
	@echo -std=gnu11 -I$(abs_top_builddir) -I. -Ilib $(AM_CPPFLAGS) $(CURSES_CFLAGS) $(CMOCKA_CFLAGS)

.PHONY: lint-flags
