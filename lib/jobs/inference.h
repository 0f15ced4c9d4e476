/* Infers one thread's jobs from its events, in one pass and bounded memory.
 *
 *   events -> waits.h -> lookahead.h (rhythm.h) -> splitter.h -> job_tracker.h -> jobs
 *
 * A job is never revised, so a file gives the same jobs as a stream. Running out of memory
 * shows in the output's tracker. */
#ifndef SV_JOBS_INFERENCE_H
#define SV_JOBS_INFERENCE_H

#include "jobs/job_tracker.h"
#include "jobs/lookahead.h"
#include "jobs/splitter.h"

/* What the user asks of a thread. */
struct sv_job_request {
	bool wanted;         /* without this, only its rhythm is found */
	bool implicit;       /* it has jobs only while it has a period, which is their deadline */
	int64_t period_ns;   /* SV_UNKNOWN; or 0, if every wake-up is to be a release */
	int64_t deadline_ns; /* relative, or SV_UNKNOWN */
	int64_t chain_deadline_ns; /* the shortest of the chains that start with it, or SV_UNKNOWN
				    */
	bool reported;             /* otherwise its jobs serve only to follow chains */
};

struct sv_inference {
	struct sv_job_output *output;
	uint32_t task;
	int64_t start_ns;  /* of the trace */
	bool keeps_events; /* its jobs are wanted, or may yet be */
	struct sv_job_request request;

	struct sv_wait_finder finder;
	SV_ARRAY(struct sv_thread_event) events; /* the latest */
	size_t replayed;                         /* of those, to the job tracker */
	struct sv_lookahead lookahead;
	struct sv_splitter splitter;
	struct sv_inferred_job job;     /* the open one, as the request has it */
	int64_t deadline_ns;            /* relative, of that job */
	int64_t last_release_ns;        /* of a job that was given */
	struct sv_job_tracker *tracker; /* from when jobs are first wanted */

	/* The first reason why a job that is in time may really have missed. */
	enum sv_ambiguity ambiguity;
	int64_t ambiguous_ns;
	bool has_recorded_releases;
	bool had_unwanted_jobs;
};

/* `start_ns` is the start of the trace. */
struct sv_inference sv_inference_begin(struct sv_job_output *output, uint32_t task,
				       int64_t start_ns, bool keeps_events);
/* Into a new inference, which is to be freed even if memory runs out. */
bool sv_inference_copy(struct sv_inference *copy, const struct sv_inference *inference,
		       struct sv_job_output *output);
void sv_inference_free(struct sv_inference *inference);

/* It applies to the waits that are held, and to those to come. */
void sv_inference_request(struct sv_inference *inference, struct sv_job_request request);
/* The thread has just been created or named, so it has no jobs until it shows a rhythm. */
void sv_inference_start_up(struct sv_inference *inference);
/* An event's time is taken to be no earlier than the last one's. */
void sv_inference_add(struct sv_inference *inference, const struct sv_thread_event *event);
/* These give the last jobs. After an exit, further events are those of a new thread. */
void sv_inference_exit(struct sv_inference *inference, int64_t time_ns);
void sv_inference_end(struct sv_inference *inference, int64_t time_ns);

/* From the thread's last wake-up until it has been at work for too long, however its waits are
 * split. The end is INT64_MAX if it is between jobs, or may be. */
struct sv_range sv_inference_time_allowed(const struct sv_inference *inference);
/* Static words for how its jobs were told apart, or NULL. */
const char *sv_inference_rule_words(const struct sv_inference *inference);

#endif
