/* A tracker of one thread's own. It runs behind the trace, as far as the thread's jobs have been
 * told apart, and works out their figures. */
#ifndef SV_JOBS_JOB_TRACKER_H
#define SV_JOBS_JOB_TRACKER_H

#include "jobs/event.h"
#include "model/tracker.h"

/* Where job_trackers put their jobs, not yet numbered, for sv_linux_collect_jobs() to take. */
struct sv_jobs_output {
	struct sv_tracker
		*tracker; /* the trace's: it gets the marks, and is told if memory runs out */
	SV_ARRAY(struct sv_job) jobs;
};

struct sv_jobs_tracker {
	struct sv_tracker tracker;
	struct sv_jobs_output *output;
	uint32_t task;
	int64_t counts_from_ns; /* earlier migrations were counted by the trace's tracker */

	uint32_t opened; /* jobs so far */
	struct sv_release latest;
	bool open, due; /* the latest has not ended; nor has it been released */
	bool spoilt;    /* it is to be left out */
	bool asleep;
	int64_t skipped;       /* releases that the thread slept through before the latest job */
	int64_t slept_through; /* their sum, for the jobs that were kept */

	/* How much earlier the phase has been moved in all; and had been at the latest release. A
	 * job that was in time would not have been with a phase moved by more than the margin. */
	int64_t moved_ns, moved_before_ns, margin_ns;
};

/* It may not move afterwards. */
void sv_jobs_tracker_start(struct sv_jobs_tracker *job_tracker, struct sv_jobs_output *output,
			   uint32_t task);
/* Free the copy even if memory runs out. */
bool sv_jobs_tracker_copy(struct sv_jobs_tracker *copy, const struct sv_jobs_tracker *job_tracker,
			  struct sv_jobs_output *output);

void sv_jobs_tracker_take(struct sv_jobs_tracker *job_tracker, const struct sv_jobs_event *step);
/* The release may be past or to come. The deadline is relative, or SV_UNKNOWN. */
void sv_jobs_tracker_open(struct sv_jobs_tracker *job_tracker, int64_t release_ns,
			  int64_t deadline_ns);
/* These do nothing if no job is open. A job ends no earlier than the last step. */
void sv_jobs_tracker_close(struct sv_jobs_tracker *job_tracker, int64_t time_ns);
void sv_jobs_tracker_drop(struct sv_jobs_tracker *job_tracker);
/* A job that is open, and has been released by then, is pending. */
void sv_jobs_tracker_end(struct sv_jobs_tracker *job_tracker, int64_t end_ns);

#endif
