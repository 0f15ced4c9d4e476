/* The CPU quotas of the cgroups that threads are in, and how long each was throttled. */
#ifndef SV_RECORD_CGROUPS_H
#define SV_RECORD_CGROUPS_H

#include "base/names.h"
#include "base/text.h"

/* Times are SV_UNKNOWN where there is no quota, or nothing to compare with yet. */
struct sv_cgroup {
	int64_t id;      /* the kernel's; 0 once the cgroup has gone */
	uint32_t parent; /* or SV_NONE */
	bool is_v1, has_threads;
	int64_t quota_us, period_us;
	int64_t total_us, recent_us; /* throttled: ever, and between the last two polls */

	/* As last stated, with what its ancestors add. */
	struct sv_quota {
		int64_t quota_us, period_us, throttled_us;
	} stated;
};

/* Zero it, and set the root, which comes before every path. */
struct sv_cgroups {
	const char *root;
	struct sv_names folders;
	SV_ARRAY(struct sv_cgroup) list; /* by folder */
	unsigned polls;
	struct sv_text file;
	bool out_of_memory;
};

/* Adds the fields of the thread's cgroup to its fact, if that can be found. */
void sv_cgroups_describe_thread(struct sv_cgroups *cgroups, int64_t tid, struct sv_text *fact);
void sv_cgroups_poll(struct sv_cgroups *cgroups);
/* Adds a fact for each cgroup of which the last poll found something new. */
void sv_cgroups_state(struct sv_cgroups *cgroups, struct sv_text *facts);
/* Forgets the cgroups, and stays ready. */
void sv_cgroups_clear(struct sv_cgroups *cgroups);

#endif
