/* Cuts a thread's history into jobs. docs/linux.md gives the rules. */
#ifndef SV_LINUX_JOBS_H
#define SV_LINUX_JOBS_H

#include "formats/linux/periods.h"

enum sv_linux_rule {
	SV_LINUX_NO_RULE,
	SV_LINUX_EVERY_WAKEUP,
	SV_LINUX_INTERRUPT_WAKEUPS,
	SV_LINUX_PERIODIC,
	SV_LINUX_YIELD_LOOP,
	SV_LINUX_CALLS,
};

struct sv_linux_job {
	int64_t release_ns;
	int64_t end_ns;    /* INT64_MAX if it is pending */
	bool ends_running; /* its thread stays on the processor */
};

/* Releases and ends both rise from job to job. */
struct sv_linux_plan {
	enum sv_linux_rule rule;
	SV_ARRAY(struct sv_linux_job) jobs;
	int64_t slept_through; /* releases that passed with the thread asleep */
};

/* Stretches in which a thread's events may have been dropped: in order, and apart. */
struct sv_linux_gaps {
	SV_ARRAY(struct sv_range) list;
};

struct sv_linux_evidence {
	const struct sv_linux_history *history;
	const struct sv_linux_gaps *gaps; /* a job that touches one is left out */
	int64_t end_ns;                   /* of the trace */
};

/* These fill a zeroed plan, and return false when memory runs out. */
bool sv_linux_plan_by_wakeups(const struct sv_linux_evidence *evidence, enum sv_linux_rule rule,
			      struct sv_linux_plan *plan);
bool sv_linux_plan_by_period(const struct sv_linux_evidence *evidence, double period_ns,
			     struct sv_linux_plan *plan);

const char *sv_linux_rule_words(enum sv_linux_rule rule);

#endif
