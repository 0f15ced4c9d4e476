#include "jobs/job_tracker.h"

#include <stdlib.h>

enum {
	ONLY_TASK = 0
};

static bool take_job(void *self, const struct sv_job *job)
{
	const struct sv_job_tracker *jobs = self;
	struct sv_job found = *job;

	found.task = jobs->task;
	return !jobs->keeps_job || SV_APPEND(jobs->output->jobs, found);
}

static bool take_point(void *self, const struct sv_point_event *point)
{
	const struct sv_job_tracker *jobs = self;

	if (point->kind == SV_POINT_MIGRATION && point->time_ns >= jobs->counts_from_ns)
		sv_tracker_point_event_since(jobs->output->tracker, point->time_ns, point->kind,
					     jobs->task, point->where);
	return true;
}

static struct sv_sink sink_of(struct sv_job_tracker *jobs)
{
	return (struct sv_sink){ jobs, .job = take_job, .point = take_point };
}

struct sv_job_tracker *sv_job_tracker_new(struct sv_job_output *output, uint32_t task)
{
	struct sv_job_tracker *jobs = malloc(sizeof(*jobs));

	if (!jobs)
		return NULL;
	*jobs = (struct sv_job_tracker){
		.tracker = { .now_ns = INT64_MIN },
		.output = output,
		.task = task,
		.counts_from_ns = output->tracker->now_ns,
	};

	const struct sv_sink sink = sink_of(jobs);

	sv_tracker_set_sinks(&jobs->tracker, &sink, 1);
	sv_tracker_expect_whole_jobs(output->tracker, task);
	return jobs;
}

struct sv_job_tracker *sv_job_tracker_copy(const struct sv_job_tracker *jobs,
					   struct sv_job_output *output)
{
	struct sv_job_tracker *copy = malloc(sizeof(*copy));

	if (!copy)
		return NULL;

	const struct sv_sink sink = sink_of(copy);

	*copy = *jobs;
	copy->output = output;
	if (sv_tracker_copy(&copy->tracker, &jobs->tracker, &sink))
		return copy;
	sv_job_tracker_free(copy);
	return NULL;
}

void sv_job_tracker_free(struct sv_job_tracker *jobs)
{
	if (jobs)
		sv_tracker_free(&jobs->tracker);
	free(jobs);
}

static void pass_time(struct sv_job_tracker *jobs, int64_t time_ns)
{
	struct sv_tracker *tracker = &jobs->tracker;

	if (jobs->state == SV_JOB_TRACKER_AWAITING &&
	    jobs->latest.time_ns <= sv_max(time_ns, tracker->now_ns)) {
		tracker->now_ns = sv_max(tracker->now_ns, jobs->latest.time_ns);
		sv_tracker_release(tracker, ONLY_TASK, &jobs->latest);
		sv_tracker_run_on(tracker, ONLY_TASK, jobs->latest.job);
		jobs->state = SV_JOB_TRACKER_IN_JOB;
	}
	tracker->now_ns = sv_max(tracker->now_ns, time_ns);
}

void sv_job_tracker_take(struct sv_job_tracker *jobs, const struct sv_thread_event *event)
{
	struct sv_tracker *tracker = &jobs->tracker;

	pass_time(jobs, event->time_ns);

	const bool in_job = jobs->state == SV_JOB_TRACKER_IN_JOB;

	switch (event->kind) {
	case SV_THREAD_WOKEN:
		if (jobs->asleep)
			pass_time(jobs, event->time_ns + event->delay_ns);
		sv_tracker_ready(tracker, ONLY_TASK);
		break;
	case SV_THREAD_RUNS:
		sv_tracker_run(tracker, ONLY_TASK, event->cpu,
			       in_job ? jobs->latest.job : SV_NO_JOB);
		break;
	case SV_THREAD_SLEEPS:
	case SV_THREAD_BLOCKS:
		sv_tracker_stop(tracker, ONLY_TASK, SV_STOP_OTHER);
		sv_tracker_block(tracker, ONLY_TASK, SV_BLOCKED);
		break;
	case SV_THREAD_PREEMPTED:
	case SV_THREAD_THROTTLED:
		if (event->kind == SV_THREAD_THROTTLED && in_job)
			sv_tracker_point_event_since(jobs->output->tracker, event->time_ns,
						     SV_POINT_THROTTLED, jobs->task, SV_NONE);
		sv_tracker_stop(tracker, ONLY_TASK, SV_STOP_PREEMPTED);
		break;
	case SV_THREAD_LOST:
		sv_tracker_stop(tracker, ONLY_TASK, SV_STOP_OTHER);
		sv_tracker_ready(tracker, ONLY_TASK);
		break;
	case SV_THREAD_CALLS_SLEEP:
	case SV_THREAD_CALLS_YIELD:
		break;
	}
	jobs->asleep = event->kind == SV_THREAD_SLEEPS || event->kind == SV_THREAD_BLOCKS;
	jobs->output->tracker->out_of_memory |= tracker->out_of_memory;
}

void sv_job_tracker_open(struct sv_job_tracker *jobs, int64_t release_ns, int64_t deadline_ns,
			 bool estimated)
{
	jobs->latest = (struct sv_release){ release_ns,
					    deadline_ns == SV_UNKNOWN ? SV_UNKNOWN
								      : release_ns + deadline_ns,
					    jobs->latest.job + 1, estimated };
	jobs->state = SV_JOB_TRACKER_AWAITING;
}

void sv_job_tracker_close(struct sv_job_tracker *jobs, int64_t time_ns, enum sv_job_status status,
			  bool keep)
{
	pass_time(jobs, time_ns);
	jobs->keeps_job = keep;
	if (jobs->state == SV_JOB_TRACKER_IN_JOB)
		sv_tracker_end(&jobs->tracker, ONLY_TASK, jobs->latest.job, status, false);
	sv_tracker_run_on(&jobs->tracker, ONLY_TASK, SV_NO_JOB);
	jobs->state = SV_JOB_TRACKER_IDLE;
	jobs->output->tracker->out_of_memory |= jobs->tracker.out_of_memory;
}
