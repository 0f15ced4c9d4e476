/* A job's time, shared out among root causes. Each stretch of it goes to one share. */
#ifndef SV_ANALYSIS_CAUSES_SHARES_H
#define SV_ANALYSIS_CAUSES_SHARES_H

#include "analysis/causes/work.h"

enum {
	SV_ROOT_CAUSES = SV_ROOT_PAGE_FAULTS + 1,
	SV_MOST_SHARES = 24,
};

/* What the job itself was doing. */
enum sv_state {
	SV_STATE_RUNNING,
	SV_STATE_WAITING,
	SV_STATE_BLOCKED,
	SV_STATE_UNWOKEN, /* it was due, and still in the sleep before its release */
};

/* Indices are SV_NONE where they do not apply. */
struct sv_share {
	enum sv_root_cause cause;
	enum sv_state state;
	uint32_t task;       /* the culprit */
	uint32_t name;       /* in the track store: a handler, or what the job slept for */
	bool by_earlier_job; /* of its own task, which spent the budget */
	int64_t cost_ns;
	int64_t others_ns; /* of a largest share: what other culprits cost under its cause */

	/* The rest is of its longest stretch. */
	struct sv_range longest;
	uint32_t job;   /* the culprit's, or SV_NO_JOB */
	uint32_t waker; /* the task that it waited for, if that was the one delayed */
	uint32_t cpu;
	enum sv_point_kind named_by; /* what `name` is, for a sleep */
	bool certain;
};

struct sv_shares {
	int64_t by_cause_ns[SV_ROOT_CAUSES];
	size_t count;
	struct sv_share list[SV_MOST_SHARES]; /* when it is full, the smallest is replaced */
	bool sampled; /* a long wait was judged from a few instants, so costs are rough */

	/* Of the job's own waiting: */
	int64_t interrupted_idle_ns, interrupted_busy_ns, stalled_ns;
};

/* A certain share, of that stretch, with no culprit. */
struct sv_share sv_share_of(enum sv_root_cause cause, enum sv_state state, struct sv_range stretch);
void sv_add_share(struct sv_shares *shares, const struct sv_share *share);
/* The cause that cost the most, but for `except` and the job's own work; SV_ROOT_UNKNOWN if none
 * cost anything. */
enum sv_root_cause sv_costliest_cause(const struct sv_shares *shares, enum sv_root_cause except);
/* The largest share of the culprit that did the most under that cause. */
struct sv_share sv_largest_share(const struct sv_shares *shares, enum sv_root_cause cause);

#endif
