/* Trace Event JSON for tests, written with ' for " to spare the backslashes. */
#ifndef TESTS_TRACE_EVENTS_H
#define TESTS_TRACE_EVENTS_H

#include "analysis/metrics/metrics.h"
#include "tests/support/unit.h"

/* The text with its quotes put right. It lasts until the process exits, as do the texts below. */
const char *quoted(const char *text);
struct sv_trace *load_events(const char *text, const struct sv_options *options);

/* Adds a --chain, and returns the options; for NULL, new ones. */
struct sv_options *with_chain(struct sv_options *options, const char *text);

/* Of every track of a kind, in order: "name start-stop", in microseconds on the recorded clock,
 * with "/self@depth" for threads. Spaces part spans and " | " parts tracks. */
const char *spans_of(const struct sv_trace *trace, enum sv_track_kind kind);
/* "from>to", by the names of the spans. */
const char *flows_of(const struct sv_trace *trace);
/* "pid/label", for every track. */
const char *tracks_of(const struct sv_trace *trace);

/* Loads the events, and holds one of those descriptions of them to the expected text. */
#define check_events(text, expected, describe, ...)                                                \
	do {                                                                                       \
		struct sv_trace *checked = load_events(text, NULL);                                \
                                                                                                   \
		assert_string_equal(describe(checked, ##__VA_ARGS__), expected);                   \
		sv_trace_free(checked);                                                            \
	} while (0)

#define check_threads(text, expected) check_events(text, expected, spans_of, SV_TRACK_THREAD)

/* A file of events of every kind, unsorted, overlapping and with awkward ids. */
const char *random_events(struct random *random, size_t count);

#endif
