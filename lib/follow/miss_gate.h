/* Picks out the misses of a followed trace that no later record can take back, each once. */
#ifndef SV_FOLLOW_MISS_GATE_H
#define SV_FOLLOW_MISS_GATE_H

#include "analysis/metrics/misses.h"
#include "follow/follower.h"

/* False if there is no point in going on. The miss has no processor. */
typedef bool sv_miss_taker(const struct sv_run *run, const struct sv_miss *miss, void *context);

/* Zero it, and set the first two, which may be NULL. The follower must note endings. */
struct sv_miss_gate {
	sv_miss_taker *take;
	void *context;

	bool rung;          /* a miss is certain, even if its job's figures are not */
	uint32_t task, job; /* of the first such */
	bool refused;       /* by the taker */
	bool provisional;   /* a miss was given only because nothing will follow */
	const char *holds;  /* why some miss has not been given yet, or NULL */
	bool outdated; /* a span that came late has changed the number or the times of one given */

	unsigned reruns, pass, cuts;
	struct sv_idmap last_job, last_lone; /* given, by task id */
	struct sv_idmap spans;            /* the job numbers given since the last cut, by place */
	int64_t last_position, origin_ns; /* of the spans given */
	bool rereads_forgotten;
};

/* Call it after each step of the follower. With `last`, nothing will follow, and every miss left
 * is given. Fails if those given so far prove wrong. */
bool sv_miss_gate_check(struct sv_miss_gate *miss_gate, const struct sv_follower *follower,
			struct sv_trace *trace, bool last, struct sv_error *error);
void sv_miss_gate_free(struct sv_miss_gate *miss_gate);

#endif
