#include "jobs/job_tracker.h"

enum {
	ONLY_TASK = 0
};

static bool take_job(void *self, const struct sv_job *job)
{
	struct sv_jobs_tracker *job_tracker = self;
	struct sv_job found = *job;

	if (job_tracker->spoilt)
		return true;
	found.task = job_tracker->task;
	job_tracker->slept_through += job_tracker->skipped;
	if (job->deadline_ns != SV_UNKNOWN && job->end_ns <= job->deadline_ns)
		job_tracker->margin_ns =
			sv_min(job_tracker->margin_ns,
			       job->deadline_ns - job->end_ns + job_tracker->moved_before_ns);
	return SV_APPEND(job_tracker->output->jobs, found);
}

static bool take_mark(void *self, const struct sv_point_event *mark)
{
	const struct sv_jobs_tracker *job_tracker = self;

	if (mark->kind == SV_POINT_MIGRATION && mark->time_ns >= job_tracker->counts_from_ns)
		sv_tracker_point_event_since(job_tracker->output->tracker, mark->time_ns,
					     mark->kind, job_tracker->task, mark->where);
	return true;
}

static struct sv_sink sink_of(struct sv_jobs_tracker *job_tracker)
{
	return (struct sv_sink){ job_tracker, .job = take_job, .point = take_mark };
}

void sv_jobs_tracker_start(struct sv_jobs_tracker *job_tracker, struct sv_jobs_output *output,
			   uint32_t task)
{
	*job_tracker = (struct sv_jobs_tracker){
		.tracker = { .sinks = { sink_of(job_tracker) },
			     .sink_count = 1,
			     .now_ns = INT64_MIN },
		.output = output,
		.task = task,
		.counts_from_ns = output->tracker->now_ns,
		.latest.time_ns = INT64_MIN,
		.margin_ns = INT64_MAX,
	};
	sv_tracker_expect_whole_jobs(output->tracker, task);
}

bool sv_jobs_tracker_copy(struct sv_jobs_tracker *copy, const struct sv_jobs_tracker *job_tracker,
			  struct sv_jobs_output *output)
{
	const struct sv_sink sink = sink_of(copy);

	*copy = *job_tracker;
	copy->output = output;
	return sv_tracker_copy(&copy->tracker, &job_tracker->tracker, &sink);
}

static void pass_time(struct sv_jobs_tracker *job_tracker, int64_t time_ns)
{
	struct sv_tracker *tracker = &job_tracker->tracker;

	if (job_tracker->due && job_tracker->latest.time_ns <= sv_max(time_ns, tracker->now_ns)) {
		tracker->now_ns = sv_max(tracker->now_ns, job_tracker->latest.time_ns);
		sv_tracker_release(tracker, ONLY_TASK, &job_tracker->latest);
		sv_tracker_run_on(tracker, ONLY_TASK, job_tracker->opened);
		job_tracker->due = false;
	}
	tracker->now_ns = sv_max(tracker->now_ns, time_ns);
}

void sv_jobs_tracker_take(struct sv_jobs_tracker *job_tracker, const struct sv_jobs_event *step)
{
	struct sv_tracker *tracker = &job_tracker->tracker;

	pass_time(job_tracker, step->time_ns);
	switch (step->kind) {
	case SV_JOBS_WOKEN:
		if (job_tracker->asleep)
			pass_time(job_tracker, step->time_ns + step->delay_ns);
		sv_tracker_ready(tracker, ONLY_TASK);
		break;
	case SV_JOBS_RAN:
		sv_tracker_run(tracker, ONLY_TASK, step->processor,
			       job_tracker->open && !job_tracker->due ? job_tracker->opened
								      : SV_NO_JOB);
		break;
	case SV_JOBS_SLEPT:
	case SV_JOBS_STALLED:
		sv_tracker_stop(tracker, ONLY_TASK, SV_STOP_OTHER);
		sv_tracker_block(tracker, ONLY_TASK);
		break;
	case SV_JOBS_LEFT:
	case SV_JOBS_YIELDED:
		sv_tracker_stop(tracker, ONLY_TASK, SV_STOP_PREEMPTED);
		break;
	case SV_JOBS_VANISHED:
		sv_tracker_stop(tracker, ONLY_TASK, SV_STOP_OTHER);
		sv_tracker_ready(tracker, ONLY_TASK);
		job_tracker->spoilt = true;
		break;
	case SV_JOBS_CALLED:
		break;
	}
	job_tracker->asleep = sv_jobs_is_sleep(step);
	job_tracker->output->tracker->out_of_memory |= tracker->out_of_memory;
}

void sv_jobs_tracker_open(struct sv_jobs_tracker *job_tracker, int64_t release_ns,
			  int64_t deadline_ns)
{
	release_ns = sv_max(release_ns, job_tracker->latest.time_ns);
	job_tracker->latest = (struct sv_release){
		release_ns, deadline_ns == SV_UNKNOWN ? SV_UNKNOWN : release_ns + deadline_ns,
		++job_tracker->opened, true
	};
	job_tracker->open = job_tracker->due = true;
	job_tracker->spoilt = false;
	job_tracker->skipped = 0;
	job_tracker->moved_before_ns = job_tracker->moved_ns;
}

void sv_jobs_tracker_close(struct sv_jobs_tracker *job_tracker, int64_t time_ns)
{
	if (!job_tracker->open)
		return;
	pass_time(job_tracker, sv_max(time_ns, job_tracker->latest.time_ns));
	sv_tracker_end(&job_tracker->tracker, ONLY_TASK, job_tracker->opened, SV_JOB_FINISHED,
		       false);
	sv_tracker_run_on(&job_tracker->tracker, ONLY_TASK, SV_NO_JOB);
	job_tracker->open = false;
	job_tracker->output->tracker->out_of_memory |= job_tracker->tracker.out_of_memory;
}

void sv_jobs_tracker_drop(struct sv_jobs_tracker *job_tracker)
{
	job_tracker->spoilt = true;
	if (job_tracker->due)
		job_tracker->open = job_tracker->due = false;
	sv_jobs_tracker_close(job_tracker, INT64_MIN);
}

void sv_jobs_tracker_end(struct sv_jobs_tracker *job_tracker, int64_t end_ns)
{
	pass_time(job_tracker, end_ns);
	sv_tracker_finish(&job_tracker->tracker);
	job_tracker->open = job_tracker->due = false;
	job_tracker->output->tracker->out_of_memory |= job_tracker->tracker.out_of_memory;
}
