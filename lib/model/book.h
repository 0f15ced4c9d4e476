/* What a trace holds beside its schedule: spans, instants, counters and flows, on tracks.
 * A reader adds them in any order, and they are sorted and nested once it has ended. */
#ifndef SV_MODEL_BOOK_H
#define SV_MODEL_BOOK_H

#include "base/error.h"
#include "base/names.h"

enum {
	SV_TRACK_LIMIT = 1000000
};

enum sv_track_kind {
	SV_TRACK_THREAD,     /* its spans nest */
	SV_TRACK_REQUESTS,   /* spans made from pairs of events; they overlap freely */
	SV_TRACK_ASYNC,      /* likewise, but counted apart from other spans */
	SV_TRACK_CHAINS,     /* a span's number is how many events it holds */
	SV_TRACK_INTERRUPTS, /* of the processor that owns it; they nest */
	SV_TRACK_INVERSIONS, /* of the task that owns it; a span's number is its job's */
	SV_TRACK_COUNTER,    /* readings only */
	SV_TRACK_DENSITY,    /* moments only, too many to be drawn one by one; not counted */
	SV_TRACK_LOSSES,     /* moments at which the tracer dropped events; not counted */
};

/* Names are indices in the book's `names`, and places are records' (see sv_record_note). */
struct sv_span {
	int64_t start_ns;
	int64_t stop_ns; /* SV_UNKNOWN if it was never closed */
	int64_t self_ns; /* set by arranging */
	int64_t place;   /* of the record that began it */
	uint32_t name;
	union {
		uint32_t depth; /* set by arranging, where spans nest */
		uint32_t number;
	};
};

struct sv_moment {
	int64_t time_ns, place;
	uint32_t name;
};

struct sv_reading {
	int64_t time_ns, place;
	double value;
};

/* What groups and tracks are known by. */
struct sv_heading {
	char *id;
	char *name;    /* NULL until it is given one */
	int64_t order; /* low first; ties go by id */
};

struct sv_track {
	struct sv_heading heading;
	enum sv_track_kind kind;
	uint32_t group; /* or SV_NONE */
	uint32_t owner; /* a task, or for interrupts a processor; or SV_NONE */
	bool uncounted; /* it is drawn and listed, but left out of the figures */
	/* Once arranged: by start, then the longer first, then by place. */
	SV_ARRAY(struct sv_span) spans;
	SV_ARRAY(struct sv_moment) moments;
	SV_ARRAY(struct sv_reading) readings;
};

struct sv_span_ref {
	uint32_t track, span;
};

/* An arrow between two spans of an arranged book. */
struct sv_flow {
	struct sv_span_ref from, to;
	int64_t from_ns, to_ns;
	uint32_t name;
};

/* A zeroed book is empty. */
struct sv_book {
	SV_ARRAY(struct sv_heading) groups; /* processes, as a rule */
	SV_ARRAY(struct sv_track) tracks;
	SV_ARRAY(struct sv_flow) flows;
	struct sv_names names;
	struct sv_names group_keys, track_keys;
	bool arranged;
};

/* These find or add an entry, and return SV_NONE on failure. A track is known by its group, its
 * kind and its id together. They are not quick: remember what they return. */
uint32_t sv_book_group(struct sv_book *book, const char *id, struct sv_error *error);
uint32_t sv_book_track(struct sv_book *book, uint32_t group, enum sv_track_kind kind,
		       const char *id, struct sv_error *error);
bool sv_heading_rename(struct sv_heading *heading, const char *name, struct sv_error *error);

/* Sorts each track and nests its spans, unless the book is marked as arranged; add a span after
 * that only with the mark cleared. False when memory runs out. */
bool sv_book_arrange(struct sv_book *book);
/* Adds to every time, for a reader that learns its origin last. */
void sv_book_shift(struct sv_book *book, int64_t by_ns);
void sv_book_free(struct sv_book *book);

static inline const char *sv_heading_label(const struct sv_heading *heading)
{
	return heading->name ? heading->name : heading->id;
}

static inline bool sv_track_nests(const struct sv_track *track)
{
	return track->kind == SV_TRACK_THREAD || track->kind == SV_TRACK_INTERRUPTS;
}

static inline const struct sv_span *sv_book_span(const struct sv_book *book, struct sv_span_ref ref)
{
	return &book->tracks.items[ref.track].spans.items[ref.span];
}

/* A span that was never closed lasts to the end of the trace. */
static inline int64_t sv_span_end(const struct sv_span *span, int64_t trace_end_ns)
{
	return span->stop_ns == SV_UNKNOWN ? sv_max(span->start_ns, trace_end_ns) : span->stop_ns;
}

#endif
