/* Decides, by a thread's rhythm, which of its waits part two jobs and when each job was released.
 * docs/guide/linux-jobs.md gives the rules. */
#ifndef SV_JOBS_SPLITTER_H
#define SV_JOBS_SPLITTER_H

#include "jobs/rhythm.h"

/* Why a thread's waits have a second reading. */
enum sv_ambiguity {
	SV_UNAMBIGUOUS,
	SV_AMBIGUOUS_TIMER,  /* a timer may have been due earlier than it seems */
	SV_AMBIGUOUS_WAKEUP, /* a wake-up may have continued a job */
	SV_AMBIGUOUS_YIELD,  /* a yield may have been a spent budget */
	SV_AMBIGUOUS_END,    /* the thread may be stuck in its last wait */
	SV_AMBIGUITIES,
};

enum sv_job_extent {
	SV_NO_JOB_OPEN,
	SV_STARTING_UP, /* the thread is new, and has yet to enter its loop */
	SV_PARTIAL_JOB, /* its release was some time before, so it counts only if it is late anyway
			 */
	SV_WHOLE_JOB,
};

struct sv_inferred_job {
	enum sv_job_extent extent;
	int64_t release_ns;
	bool recorded; /* the release is a timer's recorded expiry */
	/* On the second reading, if there is one, it was released then. */
	enum sv_ambiguity ambiguity;
	int64_t earliest_ns;
};

/* A zeroed splitter has seen no waits. */
struct sv_splitter {
	bool is_new;  /* the thread began in the trace, and has shown no rhythm yet */
	bool in_loop; /* it has been released on its rhythm, and no events were lost since */
	struct sv_inferred_job job; /* the open one */
	int64_t due_ns;             /* that job's release by the rhythm */
	int64_t woken_ns;           /* when the wait before that job ended */
	int64_t work_ns;            /* the thread's running time before that job */
};

/* Returns whether the wait ends the open job, and then `job` is the next. `next` is the following
 * wait that may end a job; it may be NULL if this one is plainly a release. `later` has all the
 * waits after this one that are known. */
bool sv_split(struct sv_splitter *splitter, const struct sv_rhythm *rhythm,
	      const struct sv_wait *wait, const struct sv_wait *next, struct sv_waits later);

#endif
