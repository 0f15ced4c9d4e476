nobase_dist_doc_DATA = README.md NEWS \
	docs/screen.svg \
	docs/formats/btf.md \
	docs/formats/chrome.md \
	docs/formats/ctf.md \
	docs/formats/index.md \
	docs/formats/linux.md \
	docs/formats/litmus.md \
	docs/formats/perf.md \
	docs/formats/perfetto.md \
	docs/formats/qemu.md \
	docs/formats/recordings.md \
	docs/formats/schedsim.md \
	docs/formats/tracedat.md \
	docs/guide/accuracy.md \
	docs/guide/batches.md \
	docs/guide/comparing.md \
	docs/guide/explanations.md \
	docs/guide/exports.md \
	docs/guide/findings.md \
	docs/guide/following.md \
	docs/guide/gating.md \
	docs/guide/install.md \
	docs/guide/keys.md \
	docs/guide/late-thread.md \
	docs/guide/library.md \
	docs/guide/limits.md \
	docs/guide/linux-jobs.md \
	docs/guide/metrics.md \
	docs/guide/moving.md \
	docs/guide/plots.md \
	docs/guide/policies.md \
	docs/guide/queries.md \
	docs/guide/recording.md \
	docs/guide/reports.md \
	docs/guide/tables.md \
	docs/guide/tour.md \
	docs/guide/viewer.md \
	docs/guide/views.md \
	docs/internals/architecture.md \
	docs/internals/developing.md \
	docs/internals/layouts.md \
	docs/internals/methods.md \
	docs/internals/performance.md \
	docs/internals/readers.md \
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
