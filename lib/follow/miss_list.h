/* Hands each miss of a followed trace to a taker once, though it is offered again whenever the
 * input is read again or flushed on trial, and a span's whenever an earlier span comes. */
#ifndef SV_FOLLOW_MISS_LIST_H
#define SV_FOLLOW_MISS_LIST_H

#include "analysis/metrics/misses.h"

/* A job; or, with SV_NO_JOB for its number, a miss record that has none. */
struct sv_miss_candidate {
	struct sv_job job;
	/* What tells it from others when its number cannot: a span's position, or how many miss
	 * records without a job the trace has up to this one. */
	int64_t key;
};

enum sv_span_memory {
	SV_REMEMBERS_ALL,
	SV_REMEMBERS_KEPT,    /* the trace has been cut, and the spans that went are forgotten */
	SV_REREADS_FORGOTTEN, /* and those are being offered again */
};

/* Zero it, and set the first two. With no taker it does nothing. */
struct sv_miss_list {
	/* The miss has no processor. */
	void (*take)(const struct sv_run *run, const struct sv_miss *miss, void *context);
	void *context;

	size_t taken;
	bool renumbered; /* a late span has changed the number or the times of one that was taken */

	struct sv_idmap last_job; /* the number taken last, by task id */
	int64_t last_lone;        /* the key taken last, of a miss record without a job */
	struct sv_idmap spans, spans_before_cut; /* the numbers taken, by position */
	int64_t last_position, origin_ns;        /* of the spans taken */
	enum sv_span_memory memory;
};

/* A task's ended jobs come in order. One that is pending is always taken, so offer it only at the
 * end. False when memory runs out. */
bool sv_miss_list_offer(struct sv_miss_list *list, const struct sv_run *run,
			const struct sv_miss_candidate *candidate);
/* The trace has forgotten its older spans, and the rest will be offered again. */
void sv_miss_list_cut(struct sv_miss_list *list);
/* The same input begins to be read again, or reading has caught up. */
void sv_miss_list_set_rereading(struct sv_miss_list *list, bool rereading);
/* Frees what it remembers, and leaves it ready for another input. */
void sv_miss_list_clear(struct sv_miss_list *list);

#endif
