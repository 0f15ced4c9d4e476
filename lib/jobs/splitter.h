/* The rules that cut a thread's steps into jobs. docs/guide/linux-jobs.md gives them. */
#ifndef SV_JOBS_SPLITTER_H
#define SV_JOBS_SPLITTER_H

#include "jobs/job_tracker.h"
#include "jobs/period.h"

enum sv_jobs_rule {
	SV_JOBS_NO_RULE,
	SV_JOBS_EVERY_WAKEUP,
	SV_JOBS_INTERRUPT_WAKEUPS,
	SV_JOBS_PERIODIC,
	SV_JOBS_YIELD_LOOP,
	SV_JOBS_CALLS,
};

struct sv_jobs_splitter {
	enum sv_jobs_rule rule;
	struct sv_jobs_grid grid; /* with a period of 0 for the rules that have none */
	int64_t deadline_ns;      /* relative, or SV_UNKNOWN */
	int64_t index;            /* on the grid, of the latest job */
	bool on_grid;             /* there has been such a job */
	bool early;               /* it was opened at a call, before the wake-up that follows */
	struct sv_jobs_tracker job_tracker;
};

/* The steps that are known. The first is the next to be cut. */
struct sv_jobs_events {
	const struct sv_jobs_event *next, *end;
	bool last; /* none will follow */
};

/* Cuts the next step; or returns false, if that depends on later ones. */
bool sv_jobs_split(struct sv_jobs_splitter *splitter, struct sv_jobs_events steps);
/* Whether it is a wake-up that starts a job. */
bool sv_jobs_starts_job(const struct sv_jobs_splitter *splitter, const struct sv_jobs_event *step);
/* The open job has finished if its thread is asleep, and is otherwise left out. */
void sv_jobs_stop_splitting(struct sv_jobs_splitter *splitter);
/* At the end of the trace. */
void sv_jobs_end_splitting(struct sv_jobs_splitter *splitter, int64_t end_ns);

/* The rule that suits a thread with these steps, on that grid. */
enum sv_jobs_rule sv_jobs_choose_rule(struct sv_jobs_grid grid, struct sv_jobs_events steps);
const char *sv_jobs_rule_words(enum sv_jobs_rule rule);

#endif
