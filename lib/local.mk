include_HEADERS = lib/schedview.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = schedview.pc

# The program and the tests link all of the library. The installed one exports only schedview.h.
noinst_LTLIBRARIES += lib/libcore.la
lib_libcore_la_LIBADD = $(LIBRARY_LIBS)
lib_libcore_la_SOURCES = \
	lib/base/array.c lib/base/array.h \
	lib/base/clock.h \
	lib/base/decimal.c lib/base/decimal.h \
	lib/base/error.c lib/base/error.h \
	lib/base/idmap.c lib/base/idmap.h \
	lib/base/names.c lib/base/names.h \
	lib/base/packed.c lib/base/packed.h \
	lib/base/runner.c lib/base/runner.h \
	lib/base/output_file.c lib/base/output_file.h \
	lib/base/string_list.c lib/base/string_list.h \
	lib/base/text.c lib/base/text.h \
	lib/base/unicode.c lib/base/unicode.h \
	lib/base/units.c lib/base/units.h \
	lib/input/codec.c lib/input/codec.h \
	lib/input/input.c lib/input/input.h \
	lib/input/json.c lib/input/json.h \
	lib/input/json_file.c lib/input/json_file.h \
	lib/input/json_list.c lib/input/json_list.h \
	lib/input/json_object.c lib/input/json_object.h \
	lib/input/json_phrases.c lib/input/json_phrases.h \
	lib/input/relay.c lib/input/relay.h \
	lib/input/simd.h \
	lib/input/source.c lib/input/source.h \
	lib/input/spool.c lib/input/spool.h \
	lib/input/tail.c lib/input/tail.h \
	lib/input/watch.c lib/input/watch.h \
	lib/model/book.c lib/model/book.h \
	lib/model/lane.c lib/model/lane.h \
	lib/model/nesting.c \
	lib/model/plan.c lib/model/plan.h \
	lib/model/record.c lib/model/record.h \
	lib/model/record_log.c lib/model/record_log.h \
	lib/model/roster.c lib/model/roster.h \
	lib/model/series.c lib/model/series.h \
	lib/model/sink.h \
	lib/model/store.c lib/model/store.h \
	lib/model/store_forget.c \
	lib/model/time_sort.c lib/model/time_sort.h \
	lib/model/tracker.c lib/model/tracker.h \
	lib/formats/faults.c lib/formats/faults.h \
	lib/formats/format.c lib/formats/format.h \
	lib/formats/span_deadlines.c lib/formats/span_deadlines.h \
	lib/formats/schedsim/decode.c lib/formats/schedsim/decode.h \
	lib/formats/schedsim/encode.c lib/formats/schedsim/encode.h \
	lib/formats/schedsim/entries.c lib/formats/schedsim/entries.h \
	lib/formats/schedsim/reader.c lib/formats/schedsim/reader.h \
	lib/formats/schedsim/translate.c lib/formats/schedsim/translate.h \
	lib/analysis/blame.c lib/analysis/blame.h \
	lib/analysis/blame_words.c \
	lib/analysis/causes.c lib/analysis/causes.h \
	lib/analysis/comparison.c lib/analysis/comparison.h \
	lib/analysis/deadlines.c lib/analysis/deadlines.h \
	lib/analysis/doubts.c lib/analysis/doubts.h \
	lib/analysis/drawn_tracks.c lib/analysis/drawn_tracks.h \
	lib/analysis/explain.c lib/analysis/explain.h \
	lib/analysis/intervals.c lib/analysis/intervals.h \
	lib/analysis/metrics.c lib/analysis/metrics.h \
	lib/analysis/misses.c lib/analysis/misses.h \
	lib/analysis/parting.c lib/analysis/parting.h \
	lib/analysis/range_study.c lib/analysis/range_study.h \
	lib/analysis/run.c lib/analysis/run.h \
	lib/analysis/selection.c lib/analysis/selection.h \
	lib/analysis/sentences.c lib/analysis/sentences.h \
	lib/analysis/span_fold.c lib/analysis/span_fold.h \
	lib/analysis/span_growth.c lib/analysis/span_growth.h \
	lib/analysis/span_jobs.c lib/analysis/span_jobs.h \
	lib/analysis/span_metrics.c lib/analysis/span_metrics.h \
	lib/analysis/span_parting.c lib/analysis/span_parting.h \
	lib/analysis/stats.c lib/analysis/stats.h \
	lib/analysis/tally.c lib/analysis/tally.h \
	lib/analysis/waits.c lib/analysis/waits.h \
	lib/load/alarm.c lib/load/alarm.h \
	lib/load/file_sets.c lib/load/file_sets.h \
	lib/load/follow.c lib/load/follow.h \
	lib/load/keeping.c lib/load/keeping.h \
	lib/load/options.c lib/load/options.h \
	lib/load/plan_files.c lib/load/plan_files.h \
	lib/load/preview.c lib/load/preview.h \
	lib/load/public.c \
	lib/load/reader.c lib/load/reader.h \
	lib/load/trace.c lib/load/trace.h \
	lib/output/batch.c \
	lib/output/changes.c \
	lib/output/comparison.h \
	lib/output/comparison_data.c \
	lib/output/comparison_text.c \
	lib/output/events.c lib/output/events.h \
	lib/output/explanations.c lib/output/explanations.h \
	lib/output/page.h \
	lib/output/page_tables.c \
	lib/output/page_totals.c \
	lib/output/prose.c lib/output/prose.h \
	lib/output/span_tables.c lib/output/span_tables.h \
	lib/output/summary.h \
	lib/output/summary_data.c \
	lib/output/summary_text.c \
	lib/output/table.c lib/output/table.h \
	lib/output/tables.c lib/output/tables.h \
	lib/output/totals.c lib/output/totals.h \
	lib/output/value.c lib/output/value.h

lib_LTLIBRARIES = lib/libschedview.la
lib_libschedview_la_SOURCES =
lib_libschedview_la_LIBADD = lib/libcore.la
lib_libschedview_la_LDFLAGS = -version-info 0:0:0 -no-undefined -export-symbols-regex '^sv_'
