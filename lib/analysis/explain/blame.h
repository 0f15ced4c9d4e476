/* Follows a blocked job's longest sleep to whoever woke it, and on to whoever woke that task. */
#ifndef SV_ANALYSIS_EXPLAIN_BLAME_H
#define SV_ANALYSIS_EXPLAIN_BLAME_H

#include "analysis/explain/interferers.h"

enum {
	SV_MOST_LINKS = 8,
	SV_LINK_INTERFERERS = 3,
};

struct sv_sleep {
	struct sv_range range; /* the part that is being explained */
	bool woken;            /* the trace shows the wake-up that ends it */
	uint32_t waker;        /* or SV_NONE */
};

/* What a waker did while the task before it in the chain slept. */
struct sv_blame_link {
	uint32_t task;
	double priority; /* its most urgent meanwhile, or NAN */
	bool boosted;
	bool unseen; /* events of a processor that it may use were lost meanwhile */
	int64_t running_ns, waiting_ns, blocked_ns;
	struct sv_interferer
		interferers[SV_LINK_INTERFERERS]; /* the longest of those that it waited behind */
	size_t interferer_count;
	struct sv_sleep sleep; /* its own longest */
};

struct sv_blame {
	int64_t sleeps;
	struct sv_sleep sleep; /* the job's longest */
	bool at_release;       /* that is the one that the job was released in */
	struct sv_blame_link links[SV_MOST_LINKS];
	size_t link_count;
};

/* `scratch` is used as sv_find_interferers() uses it. Both return false when memory runs out. */
bool sv_follow_task(const struct sv_run *run, uint32_t index, struct sv_range range,
		    struct sv_interferers *scratch, struct sv_blame_link *link);
bool sv_follow_blame(const struct sv_run *run, const struct sv_job *job,
		     struct sv_interferers *scratch, struct sv_blame *blame);

#endif
