#include "analysis/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *sv_run_label(const struct sv_run *run, uint32_t task)
{
	return run->shared_labels.items[task] ? run->shared_labels.items[task]
					      : run->registry.tasks.items[task].name;
}

int64_t sv_run_origin(const struct sv_run *run)
{
	return run->selection->absolute ? run->registry.info.origin_ns : 0;
}

struct sv_clock sv_run_clock(const struct sv_run *run, int64_t span_ns)
{
	return sv_clock_for(sv_run_origin(run), run->registry.info.end_ns,
			    span_ns ? span_ns : INT64_MAX);
}

const struct sv_job *sv_run_job_at(const struct sv_run *run, uint32_t task, uint32_t index,
				   struct sv_job *copy)
{
	if (index == SV_NONE)
		return NULL;
	*copy = sv_stored_job(sv_run_task(run, task), index);
	return copy;
}

const struct sv_job *sv_run_job(const struct sv_run *run, uint32_t task, int64_t number,
				struct sv_job *copy)
{
	return sv_run_job_at(run, task, sv_stored_job_index(sv_run_task(run, task), number), copy);
}

uint32_t sv_run_task_named(const struct sv_run *run, const char *selector, struct sv_error *error)
{
	bool *chosen = sv_allocate(run->registry.tasks.count + 1, error);
	uint32_t found = SV_NONE;
	size_t count = 0;

	if (chosen && sv_choose_tasks(&run->registry, selector, chosen, error)) {
		for (uint32_t task = 0; task < run->registry.tasks.count; task++) {
			found = chosen[task] ? task : found;
			count += chosen[task];
		}
	}
	free(chosen);
	if (count > 1)
		sv_error_set(error, SV_ERROR_ARGUMENT, "'%s' matches %zu tasks: give the id of one",
			     selector, count);
	return count == 1 ? found : SV_NONE;
}

const struct sv_job *sv_run_job_named(const struct sv_run *run, const char *text,
				      struct sv_error *error, struct sv_job *copy)
{
	const char *colon = strrchr(text, ':');
	int64_t number;

	if (!colon || !sv_decimal_to_integer(colon + 1, strlen(colon + 1), &number)) {
		sv_error_set(
			error, SV_ERROR_ARGUMENT,
			"'%s' is not TASK:JOB: give a task's id or name and a job's number, such as 2:12",
			text);
		return NULL;
	}

	char *selector = strndup(text, (size_t)(colon - text));
	const uint32_t task = selector || sv_fail_memory(error)
				      ? sv_run_task_named(run, selector, error)
				      : SV_NONE;

	free(selector);
	if (task == SV_NONE)
		return NULL;

	const struct sv_stored_task *stored = sv_run_task(run, task);
	const struct sv_job *job = sv_run_job(run, task, number, copy);

	if (!stored->jobs.count)
		sv_error_set(error, SV_ERROR_ARGUMENT, "%s has no jobs", sv_run_label(run, task));
	else if (!job)
		sv_error_set(error, SV_ERROR_ARGUMENT,
			     "%s has no job %" PRId64 ": its jobs are %" PRIu32 " to %" PRIu32,
			     sv_run_label(run, task), number, sv_stored_job(stored, 0).number,
			     sv_stored_job(stored, stored->jobs.count - 1).number);
	return job;
}

struct sv_job_info sv_run_job_info(const struct sv_run *run, const struct sv_job *job)
{
	const struct sv_task *task = &run->registry.tasks.items[job->task];
	const struct sv_verdict verdict = sv_run_judge(run, job);
	const bool finished = job->status == SV_JOB_FINISHED,
		   hidden = sv_run_hides_running(run, job->task);

	return (struct sv_job_info){
		.task = task->id,
		.name = task->name,
		.job = job->number,
		.status = job->status,
		.release_ns = job->release_ns,
		.deadline_ns = verdict.deadline_ns,
		.start_ns = job->start_ns,
		.finish_ns = finished ? job->end_ns : SV_UNKNOWN,
		.end_ns = job->end_ns,
		.response_ns = finished ? job->end_ns - job->release_ns : SV_UNKNOWN,
		.lateness_ns = verdict.lateness_ns,
		.running_ns = hidden ? SV_UNKNOWN : job->running_ns,
		.backlog_ns = job->backlog_ns,
		.waiting_ns = hidden ? SV_UNKNOWN : sv_job_waiting_ns(job),
		.blocked_ns = hidden ? SV_UNKNOWN : job->blocked_ns,
		.preemptions = hidden ? SV_UNKNOWN : job->preemptions,
		.migrations = hidden ? SV_UNKNOWN : job->migrations,
		.missed = verdict.missed,
		.estimated = job->estimated,
		.forced = job->forced,
	};
}

void sv_run_walk_jobs(const struct sv_run *run, sv_job_visitor *visit, void *context)
{
	for (size_t i = 0; i < run->order.tasks.count; i++) {
		const struct sv_stored_task *task = sv_run_task(run, run->order.tasks.items[i]);

		if (!sv_chosen(&run->scope.tasks, run->order.tasks.items[i]))
			continue;
		for (size_t job = sv_stored_job_seek(task, run->scope.window.from_ns),
			    last = sv_stored_job_seek(task, run->scope.window.to_ns);
		     job < last; job++) {
			const struct sv_job_info info =
				sv_run_job_info(run, SV_COPIED(sv_stored_job(task, job)));

			if (!visit(&info, context))
				return;
		}
	}
}

int64_t sv_run_affinity(const struct sv_run *run, uint32_t task, int64_t time_ns)
{
	const struct sv_series *counters = sv_run_task(run, task)->counters;
	const uint32_t cpu =
		(uint32_t)sv_series_at_or(&counters[SV_COUNTER_PINNED_CPU], time_ns, SV_NONE);

	return cpu != SV_NONE ? -1 - (int64_t)cpu
			      : (uint32_t)sv_series_at_or(&counters[SV_COUNTER_PINNED_CLUSTER],
							  time_ns, SV_NONE);
}

bool sv_run_may_use(const struct sv_run *run, uint32_t task, uint32_t cpu, int64_t time_ns)
{
	return sv_affinity_has_cpu(run, sv_run_affinity(run, task, time_ns), cpu);
}
