/* What a trace holds beside its schedule: spans, instants, counters and flows, on tracks.
 * A reader appends them in any order, and arranging sorts and nests what is new. */
#ifndef SV_MODEL_TRACK_STORE_H
#define SV_MODEL_TRACK_STORE_H

#include "base/error.h"
#include "base/names.h"
#include "base/packed.h"

enum {
	SV_TRACK_LIMIT = 1000000
};

enum sv_track_kind {
	SV_TRACK_THREAD,   /* its spans nest */
	SV_TRACK_REQUESTS, /* spans made from pairs of events; they overlap freely */
	SV_TRACK_ASYNC,    /* likewise, but counted apart from other spans */
	SV_TRACK_CHAINS,
	SV_TRACK_JOBS,       /* see job_tracks.h; a span's number is an index in `job_timings` */
	SV_TRACK_INTERRUPTS, /* of the processor that owns it; they nest */
	SV_TRACK_INVERSIONS, /* of the task that owns it; a span's number is its job's */
	SV_TRACK_COUNTER,    /* samples only */
	SV_TRACK_DENSITY,    /* instants only, too many to be drawn one by one; not counted */
	SV_TRACK_LOSSES,     /* instants at which the tracer dropped events; not counted */
};

/* Names are indices in the track store's `names`, and positions are records' (see sv_record_note).
 */
struct sv_span {
	int64_t start_ns;
	int64_t stop_ns;  /* SV_UNKNOWN if it was never closed */
	int64_t self_ns;  /* set by arranging, if it is closed */
	int64_t position; /* of the record that began it */
	uint32_t name;
	union {
		uint32_t depth; /* set by arranging, where spans nest */
		uint32_t number;
		struct { /* of a chain */
			uint32_t events : 31;
			uint32_t estimated : 1; /* its start or its end is inferred */
		};
	};
};

static const struct sv_packing sv_span_packing = SV_PACKING(
	sv_span, SV_PACKED_COLUMN(sv_span, start_ns, SV_AS_IS),
	SV_PACKED_COLUMN(sv_span, stop_ns, SV_RELATIVE_OR_UNKNOWN),
	SV_PACKED_COLUMN(sv_span, self_ns, SV_AS_IS), SV_PACKED_COLUMN(sv_span, position, SV_AS_IS),
	SV_PACKED_COLUMN(sv_span, name, SV_AS_IS), SV_PACKED_COLUMN(sv_span, depth, SV_AS_IS));

/* What a trace records of a job besides its span. Times count from its release, or are unknown. */
struct sv_job_timing {
	int64_t start_ns, deadline_ns;
	uint32_t remark; /* a name, or SV_NONE */
	bool reported_late, estimated;
};

struct sv_instant {
	int64_t time_ns, position;
	uint32_t name;
};

static const struct sv_packing sv_instant_packing =
	SV_PACKING(sv_instant, SV_PACKED_COLUMN(sv_instant, time_ns, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_instant, position, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_instant, name, SV_AS_IS));

struct sv_counter_sample {
	int64_t time_ns, position;
	double value;
};

static const struct sv_packing sv_counter_packing =
	SV_PACKING(sv_counter_sample, SV_PACKED_COLUMN(sv_counter_sample, time_ns, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_counter_sample, position, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_counter_sample, value, SV_AS_IS));

/* What groups and tracks are known by. */
struct sv_heading {
	char *id;
	char *name;    /* NULL until it is given one */
	int64_t order; /* low first; ties go by id */
};

/* Time that forgotten spans covered. It gives a parent that comes later the right self time. */
struct sv_coverage {
	int64_t start_ns, stop_ns, covered_ns;
};

struct sv_track {
	struct sv_heading heading;
	enum sv_track_kind kind;
	uint32_t group;    /* or SV_NONE */
	uint32_t owner;    /* a task, or for interrupts a processor; or SV_NONE */
	bool uncounted;    /* it is drawn and listed, but left out of the figures */
	int64_t period_ns; /* on a track of jobs; or SV_UNKNOWN */
	/* Once arranged: by start, then the longer first, then by position. */
	struct sv_packed spans, instants, samples;

	/* The rest is the track store's own. */
	size_t seen_spans, seen_instants, seen_samples; /* at the last arranging */
	size_t sorted_spans;                            /* of those, up to one that has changed */
	/* How many are unchanged since they were drawn. The drawer raises these. */
	size_t drawn_spans, drawn_samples;
	size_t spared_spans;     /* by the last forgetting */
	size_t checkpoint_spans; /* their count at the last checkpoint */
	SV_ARRAY(struct sv_coverage) forgotten;
	int64_t changed_ns;      /* the earliest start that the last arranging found changed */
	bool self_times_unknown; /* a span came that cuts into forgotten ones */
	bool has_late_spans;     /* one came after another that began later */
};

struct sv_span_ref {
	uint32_t track, span;
};

/* An arrow between two spans of an arranged track store. */
struct sv_flow {
	struct sv_span_ref from, to;
	int64_t from_ns, to_ns;
	uint32_t name;
};

/* A flow as a reader gives it: with copies of its closed spans, which may move or be forgotten. */
struct sv_span_link_end {
	struct sv_span span;
	int64_t time_ns;
	uint32_t track;
	uint32_t index; /* the track store's own: where the span was last found */
};

struct sv_span_link {
	struct sv_span_link_end from, to;
	uint32_t name;
};

/* A zeroed track store is empty. */
struct sv_track_store {
	SV_ARRAY(struct sv_heading) groups; /* processes, as a rule */
	SV_ARRAY(struct sv_track) tracks;
	SV_ARRAY(struct sv_span_link) links;
	SV_ARRAY(struct sv_flow) flows; /* the links whose spans are both kept */
	SV_ARRAY(struct sv_job_timing) job_timings;
	struct sv_names names;
	struct sv_names group_keys, track_keys;

	/* A reader sets these two. With `grows`, it keeps no index into a track between its steps,
	 * so that the track store may be arranged, shown and folded there. */
	bool grows;
	bool needs_all; /* spans may not be folded merely to save memory */

	bool arranged;
	bool folded;             /* some of it is now only counts and durations */
	bool forgets;            /* and that is for --keep, which leaves only sums */
	bool self_times_unknown; /* a span came that cuts into folded ones */
	int64_t kept_from_ns;    /* if it forgets */
	/* No span that starts earlier has changed since sv_update_span_jobs() reset this. */
	int64_t unchanged_ns;
	/* By handle. A free one has no track, and its `span` is like `free_handle`. */
	SV_ARRAY(struct sv_span_ref) begun;
	uint32_t free_handle; /* one more than the first unused, or 0 */
};

/* These find or add an entry, and return SV_NONE on failure. A track is known by its group, its
 * kind and its id together. They are not quick: remember what they return. */
uint32_t sv_track_store_group(struct sv_track_store *track_store, const char *id,
			      struct sv_error *error);
uint32_t sv_track_store_track(struct sv_track_store *track_store, uint32_t group,
			      enum sv_track_kind kind, const char *id, struct sv_error *error);
bool sv_heading_rename(struct sv_heading *heading, const char *name, struct sv_error *error);

/* The track of the thread with that id, in that group or, for SV_NONE, in any; or NULL. */
const struct sv_track *sv_thread_track(const struct sv_track_store *track_store, uint32_t group,
				       uint32_t id);

/* Adds a span whose end is yet to come, and which counts as unclosed until then. Returns a handle
 * that lasts until the span is ended or cancelled, or SV_NONE when memory runs out. */
uint32_t sv_track_store_begin(struct sv_track_store *track_store, uint32_t track,
			      struct sv_span span);
/* Its start and its self time may not be changed. */
struct sv_span *sv_track_store_begun(struct sv_track_store *track_store, uint32_t handle);
/* With SV_UNKNOWN, it stays unclosed. */
void sv_track_store_end(struct sv_track_store *track_store, uint32_t handle, int64_t stop_ns);
/* A cancelled span goes at the next arranging. */
void sv_track_store_cancel(struct sv_track_store *track_store, uint32_t handle);
/* At the end of the trace: no span that was begun will be ended now. */
void sv_track_store_leave_unclosed(struct sv_track_store *track_store);

static inline struct sv_span_link_end sv_link_end_shifted(struct sv_span_link_end end,
							  int64_t by_ns)
{
	end.time_ns += by_ns;
	end.span.start_ns += by_ns;
	end.span.stop_ns += by_ns;
	return end;
}

static inline bool sv_track_store_link(struct sv_track_store *track_store,
				       const struct sv_span_link *link)
{
	return SV_APPEND(track_store->links, *link);
}

/* Sorts and nests each track from the earliest thing that is new in it, and makes the flows. Call
 * it before reading a track store that has grown. False when memory runs out. */
bool sv_track_store_arrange(struct sv_track_store *track_store);

/* Packs an arranged track store that has no checkpoint. It leaves out what a reader may still
 * change: async spans, and those of a track from the first that is begun. */
bool sv_track_store_pack(struct sv_track_store *track_store);

/* Only closed spans may be added after a checkpoint. They must stop at or after `time_ns`, and all
 * earlier spans before it, since that is how rolling back finds and cancels them. */
void sv_track_store_checkpoint(struct sv_track_store *track_store);
void sv_track_store_rollback(struct sv_track_store *track_store, int64_t time_ns);

struct sv_track_cut {
	int64_t spans_ns;  /* spans that are past at this time go; it is after every forgotten range
			    */
	int64_t points_ns; /* instants and samples before this time go */
	/* Neighbouring forgotten ranges are joined, so a late parent must cover all of them or
	 * none. */
	bool coalesces;
};

/* Of an arranged track. Arrange the track store again for its flows. False when memory runs out. */
bool sv_track_store_forget(struct sv_track_store *track_store, uint32_t track,
			   struct sv_track_cut cut);
/* Adds to every time, for a reader that learns its origin last. */
void sv_track_store_shift(struct sv_track_store *track_store, int64_t by_ns);
/* The size of what forgetting could drop. */
size_t sv_track_store_bytes(const struct sv_track_store *track_store);
void sv_track_store_free(struct sv_track_store *track_store);

static inline const char *sv_heading_label(const struct sv_heading *heading)
{
	return heading->name ? heading->name : heading->id;
}

static inline bool sv_track_nests(const struct sv_track *track)
{
	return track->kind == SV_TRACK_THREAD || track->kind == SV_TRACK_INTERRUPTS;
}

SV_ALWAYS_INLINE struct sv_span sv_track_span(const struct sv_track *track, size_t index)
{
	return SV_PACKED_ROW(sv_span, &track->spans, &sv_span_packing, index);
}

SV_ALWAYS_INLINE struct sv_instant sv_track_instant(const struct sv_track *track, size_t index)
{
	return SV_PACKED_ROW(sv_instant, &track->instants, &sv_instant_packing, index);
}

SV_ALWAYS_INLINE struct sv_span sv_track_store_span(const struct sv_track_store *track_store,
						    struct sv_span_ref ref)
{
	return sv_track_span(&track_store->tracks.items[ref.track], ref.span);
}

SV_ALWAYS_INLINE struct sv_counter_sample sv_track_sample(const struct sv_track *track,
							  size_t index)
{
	return SV_PACKED_ROW(sv_counter_sample, &track->samples, &sv_counter_packing, index);
}

/* The span must not be packed: see sv_track_store_pack(). */
static inline struct sv_span *sv_unsealed_span(struct sv_track *track, size_t index)
{
	return sv_unsealed_row(&track->spans, &sv_span_packing, index);
}

/* These three return false when memory runs out. */
static inline bool sv_track_add_span(struct sv_track *track, struct sv_span span)
{
	return sv_packed_push(&track->spans, &sv_span_packing, &span);
}

static inline bool sv_track_add_instant(struct sv_track *track, struct sv_instant instant)
{
	return sv_packed_push(&track->instants, &sv_instant_packing, &instant);
}

static inline bool sv_track_add_sample(struct sv_track *track, struct sv_counter_sample sample)
{
	return sv_packed_push(&track->samples, &sv_counter_packing, &sample);
}

/* The first span that starts, or instant that lies, at or after a time; or the count. */
static inline size_t sv_span_seek(const struct sv_track *track, int64_t time_ns)
{
	return sv_packed_count_below(&track->spans, &sv_span_packing, time_ns);
}

/* The first span of that name from an index on, or the count. */
static inline uint32_t sv_find_span_named(const struct sv_track *track, uint32_t from,
					  uint32_t name)
{
	while (from < track->spans.count && sv_track_span(track, from).name != name)
		from++;
	return from;
}

static inline size_t sv_instant_seek(const struct sv_track *track, int64_t time_ns)
{
	return sv_packed_count_below(&track->instants, &sv_instant_packing, time_ns);
}

/* Whether the span awaits sv_track_store_end(). Until then, its `self_ns` holds its handle. */
static inline bool sv_span_is_begun(const struct sv_span *span)
{
	return span->stop_ns == SV_UNKNOWN && span->self_ns > SV_UNKNOWN &&
	       span->self_ns <= SV_UNKNOWN + SV_NONE;
}

static inline bool sv_span_is_past(const struct sv_span *span, int64_t time_ns)
{
	return !sv_span_is_begun(span) && sv_max(span->start_ns, span->stop_ns) < time_ns;
}

/* A span that was never closed lasts to the end of the trace. */
static inline int64_t sv_span_end(const struct sv_span *span, int64_t trace_end_ns)
{
	return span->stop_ns == SV_UNKNOWN ? sv_max(span->start_ns, trace_end_ns) : span->stop_ns;
}

#endif
