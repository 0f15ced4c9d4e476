ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -include config.h -I$(top_srcdir) -I$(top_srcdir)/lib $(LIBRARY_CFLAGS) $(CMOCKA_CFLAGS)
# C11, with typeof.
AM_CFLAGS = -std=gnu11 -pthread -fvisibility=hidden $(WARNINGS)

noinst_LTLIBRARIES =
EXTRA_DIST =
CLEANFILES =

include lib/local.mk
include lib/formats/litmus/local.mk
include lib/formats/chrome/local.mk
include lib/formats/qemu/local.mk
include lib/formats/linux/local.mk
include lib/export/local.mk
include ui/local.mk
include schedview/local.mk
include themes/local.mk
include packaging/local.mk
include tests/local.mk
include tests/terminal.mk
include tests/cli.mk
include tests/ui.mk
include tests/linux.mk
include tests/qemu.mk
include tests/chrome.mk
include tests/litmus.mk
include tests/follow.mk
include tests/hardening.mk
include tests/docs.mk

sampledir = $(pkgdatadir)/traces
dist_sample_DATA = traces/README traces/biglittle.json traces/biglittle.scenario.json \
	traces/biglittle.platform.json traces/backlog.json traces/backlog.scenario.json \
	traces/dropped.json.gz traces/stopped.json traces/legacy.json.gz

nobase_dist_doc_DATA = README NEWS \
	docs/architecture.md docs/batches.md docs/chrome.md docs/comparing.md docs/developing.md \
	docs/explanations.md docs/exports.md docs/following.md docs/formats.md docs/install.md \
	docs/keys.md docs/layouts.md docs/library.md docs/limits.md docs/linux.md docs/litmus.md \
	docs/metrics.md docs/moving.md docs/performance.md docs/qemu.md docs/reports.md \
	docs/schedsim.md docs/tables.md docs/tour.md docs/viewer.md \
	docs/examples/build_trace.c docs/examples/count_records.c docs/examples/emit_records.c \
	docs/examples/explain_misses.c docs/examples/qemu_writes.c
EXTRA_DIST += dev scripts .clang-format .clang-tidy
CLEANFILES += $(EXTRA_PROGRAMS)

lint-flags:
	@echo -std=gnu11 $(WARNINGS) -I$(abs_top_builddir) -I. -Ilib $(AM_CPPFLAGS) $(CURSES_CFLAGS) \
		$(TRACECMD_CFLAGS) "-DSV_DATA_FOLDER=__FILE__" "-DSOURCE_FOLDER=__FILE__"

.PHONY: lint-flags
