nobase_dist_doc_DATA = README NEWS \
	docs/architecture.md \
	docs/batches.md \
	docs/chrome.md \
	docs/comparing.md \
	docs/developing.md \
	docs/explanations.md \
	docs/exports.md \
	docs/following.md \
	docs/formats.md \
	docs/install.md \
	docs/keys.md \
	docs/layouts.md \
	docs/library.md \
	docs/limits.md \
	docs/linux.md \
	docs/litmus.md \
	docs/metrics.md \
	docs/moving.md \
	docs/performance.md \
	docs/qemu.md \
	docs/reports.md \
	docs/schedsim.md \
	docs/tables.md \
	docs/tour.md \
	docs/viewer.md \
	docs/examples/build_trace.c \
	docs/examples/count_records.c \
	docs/examples/emit_records.c \
	docs/examples/explain_misses.c \
	docs/examples/qemu_writes.c

# The examples see what a user's program would: the header and the shared library.
EXAMPLES = \
	docs/examples/build_trace \
	docs/examples/count_records \
	docs/examples/emit_records \
	docs/examples/explain_misses \
	docs/examples/qemu_writes
EXTRA_PROGRAMS = \
	docs/examples/build_trace \
	docs/examples/count_records \
	docs/examples/emit_records \
	docs/examples/explain_misses \
	docs/examples/qemu_writes
MOSTLYCLEANFILES = $(EXAMPLES)
docs_examples_build_trace_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_build_trace_LDADD = lib/libschedview.la
docs_examples_count_records_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_count_records_LDADD = lib/libschedview.la
docs_examples_emit_records_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_emit_records_LDADD = lib/libschedview.la
docs_examples_explain_misses_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_explain_misses_LDADD = lib/libschedview.la
docs_examples_qemu_writes_CPPFLAGS = -I$(top_srcdir)/lib
docs_examples_qemu_writes_LDADD = lib/libschedview.la
