ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -include config.h -I$(top_srcdir) -I$(top_srcdir)/lib $(LIBRARY_CFLAGS) $(CMOCKA_CFLAGS) \
	-DSV_LIBEXEC_FOLDER='"$(pkglibexecdir)"'
# C11, with typeof.
AM_CFLAGS = -std=gnu11 -pthread -fvisibility=hidden $(WARNINGS)

noinst_LTLIBRARIES =
EXTRA_DIST =
CLEANFILES =

include lib/local.mk
include lib/base/local.mk
include lib/input/local.mk
include lib/model/local.mk
include lib/jobs/local.mk
include lib/linux/local.mk
include lib/formats/local.mk
include lib/formats/btf/local.mk
include lib/formats/chrome/local.mk
include lib/formats/ctf/local.mk
include lib/formats/ftrace/local.mk
include lib/formats/kernel/local.mk
include lib/formats/litmus/local.mk
include lib/formats/perf/local.mk
include lib/formats/perfetto/local.mk
include lib/formats/live/local.mk
include lib/formats/qemu/local.mk
include lib/formats/schedsim/local.mk
include lib/formats/tracedat/local.mk
include lib/formats/tracefs/local.mk
include lib/analysis/local.mk
include lib/load/local.mk
include lib/follow/local.mk
include lib/tables/local.mk
include lib/sql/local.mk
include lib/output/local.mk
include lib/export/local.mk
include lib/plot/local.mk
include lib/record/local.mk
include ui/local.mk
include ui/views/local.mk
include schedview/local.mk
include themes/local.mk
include packaging/local.mk
include docs/local.mk
include tests/local.mk

sampledir = $(pkgdatadir)/traces
dist_sample_DATA = traces/README traces/biglittle.json traces/biglittle.scenario.json \
	traces/biglittle.platform.json traces/backlog.json traces/backlog.scenario.json \
	traces/dropped.json.gz traces/stopped.json traces/legacy.json.gz

EXTRA_DIST += dev scripts .clang-format .clang-tidy
CLEANFILES += $(EXTRA_PROGRAMS)

lint-flags:
	@echo -std=gnu11 $(WARNINGS) -I$(abs_top_builddir) -I. -Ilib $(AM_CPPFLAGS) $(CURSES_CFLAGS) $(TRACEFS_CFLAGS) \
		"-DSV_DATA_FOLDER=__FILE__" "-DSOURCE_FOLDER=__FILE__"
	@echo -std=gnu11 $(WARNINGS) -I$(abs_top_builddir) -I. -Ilib $(AM_CPPFLAGS) $(CURSES_CFLAGS) \
		"-DSV_DATA_FOLDER=__FILE__" "-DSOURCE_FOLDER=__FILE__" $(BABELTRACE_CFLAGS)

.PHONY: lint-flags
