/* A tracker for one thread alone. It runs behind the trace, as far as the thread's jobs have been
 * told apart, and works out their figures. */
#ifndef SV_JOBS_JOB_TRACKER_H
#define SV_JOBS_JOB_TRACKER_H

#include "jobs/event.h"
#include "model/tracker.h"

/* Where threads' jobs are put, not yet numbered, for the owner of the threads to take. */
struct sv_job_output {
	/* The trace's own, which gets the point events and is told if memory runs out. */
	struct sv_tracker *tracker;
	SV_ARRAY(struct sv_job) jobs;
	SV_ARRAY(struct sv_range) responses; /* see SV_SAMPLE_RESPONSE */
};

struct sv_job_tracker {
	struct sv_tracker tracker;
	struct sv_job_output *output;
	uint32_t task;
	int64_t counts_from_ns; /* earlier migrations were counted by the trace's tracker */

	enum {
		SV_JOB_TRACKER_IDLE,
		SV_JOB_TRACKER_AWAITING, /* the latest job's release is still to come */
		SV_JOB_TRACKER_IN_JOB,
	} state;
	struct sv_release latest;
	bool keeps_job;
	bool asleep;
};

/* These two return NULL when memory runs out. */
struct sv_job_tracker *sv_job_tracker_new(struct sv_job_output *output, uint32_t task);
struct sv_job_tracker *sv_job_tracker_copy(const struct sv_job_tracker *jobs,
					   struct sv_job_output *output);
void sv_job_tracker_free(struct sv_job_tracker *jobs);

void sv_job_tracker_take(struct sv_job_tracker *jobs, const struct sv_thread_event *event);
/* The release may be past or to come. The deadline is relative, or SV_UNKNOWN. */
void sv_job_tracker_open(struct sv_job_tracker *jobs, int64_t release_ns, int64_t deadline_ns,
			 bool estimated);
/* Ends the open job, if there is one, no earlier than the last event. It goes to the output only
 * with `keep`. */
void sv_job_tracker_close(struct sv_job_tracker *jobs, int64_t time_ns, enum sv_job_status status,
			  bool keep);

#endif
