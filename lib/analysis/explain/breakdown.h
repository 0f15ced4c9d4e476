/* Where a job's time went, in a few parts by cause, beside the same for its task's usual job. */
#ifndef SV_ANALYSIS_EXPLAIN_BREAKDOWN_H
#define SV_ANALYSIS_EXPLAIN_BREAKDOWN_H

#include "analysis/causes/root.h"

enum sv_part_kind {
	SV_PART_WORK,
	SV_PART_DELAY,
	SV_PART_ROOT, /* the root cause's, or a backlog that leads to it */
};

/* Its strings are static, or the run's. */
struct sv_part {
	enum sv_part_kind kind;
	int64_t time_ns;
	const char *what; /* "preempted", or a child span's name */
	const char *who;  /* the culprit, or NULL */
};

enum {
	SV_MOST_PARTS = SV_MOST_SHARES + 4
};

/* The parts add up to the length. Each sums up one cause, and stands where that cause's longest
 * stretch came. */
struct sv_parts {
	int64_t length_ns;  /* 0 if there is no such job */
	int64_t allowed_ns; /* or SV_UNKNOWN */
	uint32_t job;       /* its number, or SV_NO_JOB */
	size_t count;
	struct sv_part list[SV_MOST_PARTS];
};

struct sv_breakdown {
	struct sv_parts own;
	struct sv_parts origin; /* of the earlier job whose backlog it inherited */
	struct sv_parts usual;  /* of the task's median work, in its usual response time */
};

/* These return false when memory runs out. */
bool sv_break_down_job(struct sv_run *run, const struct sv_job *job, const struct sv_root *root,
		       struct sv_breakdown *breakdown);
/* Against a typical span of its name, or NULL. */
bool sv_break_down_span(struct sv_run *run, struct sv_span_ref span,
			const struct sv_span_ref *typical, int64_t allowed_ns,
			struct sv_breakdown *breakdown);

#endif
