/* Watches a followed trace for misses. It trips at the first that is certain, even if the job is
 * still open, and lists each missed job once no later record can change its figures. */
#ifndef SV_FOLLOW_MISS_GATE_H
#define SV_FOLLOW_MISS_GATE_H

#include "follow/miss_list.h"
#include "load/trace.h"

/* How far reading has got. Bytes that are there but unread may show that the records are out of
 * order, so misses wait for them, unless their detail would be lost meanwhile. */
enum sv_gate_moment {
	SV_GATE_BEHIND,
	SV_GATE_PAST_LIMIT, /* behind, but the trace has begun to forget */
	SV_GATE_CAUGHT_UP,
	SV_GATE_LAST, /* nothing will follow, so every miss that is left is listed */
};

/* Zero it, and give the list a taker if it is wanted. */
struct sv_miss_gate {
	struct sv_miss_list list;

	bool tripped;
	uint32_t task, job;      /* that tripped it; the job may be SV_NO_JOB */
	const char *held_back;   /* why a job that ended late is not listed yet, or NULL */
	size_t provisional_rows; /* that SV_GATE_LAST listed, though they were not final */

	SV_ARRAY(struct sv_miss_candidate) candidates;
	size_t sifted; /* the first, which are known to be selected misses */
	int64_t lone_misses;
};

/* For the trace's listener. */
struct sv_sink sv_miss_gate_sink(struct sv_miss_gate *gate);
/* The input is about to be read from its start. */
void sv_miss_gate_restart(struct sv_miss_gate *gate);
/* Call it after each step of the trace. Fails if the misses listed so far prove wrong. */
bool sv_miss_gate_check(struct sv_miss_gate *gate, struct sv_trace *trace,
			enum sv_gate_moment moment, struct sv_error *error);
void sv_miss_gate_free(struct sv_miss_gate *gate);

#endif
