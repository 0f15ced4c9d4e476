#include "analysis/explain/evidence.h"

#include "analysis/causes/handlers.h"
#include "analysis/causes/history.h"
#include "analysis/causes/job_walk.h"
#include "analysis/metrics/stats.h"
#include "analysis/sampling.h"

#include <math.h>
#include <stdlib.h>

enum {
	FEW_JOBS = 512 /* whose median is quick to find when it is needed */
};

/* What the explanations of one task's jobs share, worked out when the first needs it. */
struct baseline {
	bool has_median;
	struct sv_stats running;
	/* By job index: */
	uint32_t *first_in_backlog;
	uint8_t *causes;
};

struct sv_explainer {
	SV_ARRAY(struct baseline) tasks;
	struct sv_wait_analysis waits;
	struct sv_interferers interferers;
	struct sv_blame blame;
	bool has_handlers, has_stalls;
	uint32_t prepared_tasks;
};

static struct sv_explainer *new_explainer(const struct sv_run *run)
{
	struct sv_explainer *explainer = calloc(1, sizeof(*explainer));

	if (!explainer)
		return NULL;
	explainer->has_handlers = sv_has_handlers(run);
	for (uint32_t cpu = 0; cpu < run->registry.processors.count; cpu++)
		explainer->has_stalls |= sv_run_cpu(run, cpu)->stalled.points.count > 0;
	return explainer;
}

static struct baseline *baseline_of(struct sv_run *run, uint32_t task)
{
	if (!run->explainer)
		run->explainer = new_explainer(run);
	return run->explainer && SV_EXTEND(run->explainer->tasks, run->registry.tasks.count)
		       ? &run->explainer->tasks.items[task]
		       : NULL;
}

static bool find_median(const struct sv_run *run, uint32_t index, struct baseline *baseline)
{
	const struct sv_stored_task *task = sv_run_task(run, index);
	const struct sv_sampling sampling = sv_sampling_for_median(run, index);
	struct sv_times times = { 0 };
	bool ok = true;

	if (baseline->has_median)
		return true;
	for (size_t nth = 0; ok && nth < sampling.count; nth++) {
		const struct sv_job job = sv_stored_job(task, sv_sampled_index(sampling, nth));

		ok = job.status != SV_JOB_FINISHED ||
		     SV_APPEND(times.list, run->registry.info.hides_running
						   ? job.end_ns - job.release_ns
						   : job.running_ns);
	}
	baseline->has_median = ok && sv_times_stats(&times, &baseline->running);
	sv_times_free(&times);
	return baseline->has_median;
}

static bool prepare_task(struct sv_run *run, uint32_t task)
{
	struct sv_history *history = sv_history_of(run, task, true);

	return history && sv_history_usual(history, SV_LOCAL(sv_usual)) &&
	       find_median(run, task, &run->explainer->tasks.items[task]);
}

bool sv_prepare_causes(struct sv_run *run, bool *ready)
{
	*ready = !run->registry.tasks.count;
	if (*ready || !baseline_of(run, 0))
		return *ready;
	for (uint32_t *task = &run->explainer->prepared_tasks; *task < run->registry.tasks.count;
	     ++*task)
		if (!run->explainer->tasks.items[*task].has_median &&
		    !run->registry.tasks.items[*task].jobs_are_spans &&
		    sv_run_task(run, *task)->jobs.count > FEW_JOBS)
			return prepare_task(run, *task);
	*ready = true;
	return true;
}

static bool measure_parts(struct sv_run *run, struct sv_evidence *evidence)
{
	struct sv_shares shares;

	/* The walk is needed only for what handlers and stalls took of the wait. */
	shares.interrupted_idle_ns = shares.interrupted_busy_ns = shares.stalled_ns = 0;
	if (!(run->explainer->has_handlers || run->explainer->has_stalls
		      ? sv_share_out(run, evidence->job, &evidence->excess, &shares)
		      : sv_find_excess(run, evidence->job, &evidence->excess)))
		return false;
	evidence->interrupted_ns = evidence->excess.work.interrupted_ns +
				   shares.interrupted_idle_ns + shares.interrupted_busy_ns;
	evidence->release_delay_ns = sv_release_delay_ns(run, evidence->job);
	evidence->stalled_ns = shares.stalled_ns;
	evidence->idle_ns = sv_max(0, evidence->waits->idle_ns - shares.interrupted_idle_ns);
	evidence->behind_ns = sv_max(0, evidence->waits->behind_ns - shares.interrupted_busy_ns -
						shares.stalled_ns);
	return true;
}

bool sv_gather_evidence(struct sv_run *run, const struct sv_job *job, struct sv_evidence *evidence)
{
	struct baseline *baseline = baseline_of(run, job->task);

	if (!baseline || !sv_analyse_waits(run, job, &run->explainer->waits) ||
	    !find_median(run, job->task, baseline))
		return false;
	*evidence = (struct sv_evidence){
		.run = run,
		.job = job,
		.finished_jobs = baseline->running.count,
		.median_ns = baseline->running.median_ns,
		.allowed_ns = sv_allowed_ns(run, job),
		.has_handlers = run->explainer->has_handlers,
		.excess = { .work.speed = { NAN, NAN, NAN, NAN }, .wcet_ns = SV_UNKNOWN },
		.waits = &run->explainer->waits,
	};
	return run->registry.info.hides_running || measure_parts(run, evidence);
}

bool sv_gather_details(struct sv_run *run, struct sv_interferer_request request,
		       struct sv_evidence *evidence)
{
	struct sv_explainer *explainer = run->explainer;

	evidence->blame = &explainer->blame;
	evidence->interferers = &explainer->interferers;
	return sv_follow_blame(run, evidence->job, &explainer->interferers, &explainer->blame) &&
	       sv_find_interferers(run, evidence->job, request, &explainer->interferers);
}

uint8_t *sv_cached_cause(struct sv_run *run, const struct sv_job *job)
{
	const struct sv_stored_task *task = sv_run_task(run, job->task);
	struct baseline *baseline = baseline_of(run, job->task);

	if (baseline && !baseline->causes)
		baseline->causes = calloc(task->jobs.count, sizeof(*baseline->causes));
	return baseline && baseline->causes ? &baseline->causes[sv_run_job_index(run, job)] : NULL;
}

static uint32_t *find_backlogs(const struct sv_run *run, const struct sv_stored_task *task)
{
	uint32_t *first_in_backlog = calloc(task->jobs.count, sizeof(*first_in_backlog));
	uint32_t first = 0;
	bool first_is_late = false;

	for (uint32_t i = 0; first_in_backlog && i < task->jobs.count; i++) {
		const struct sv_job job = sv_stored_job(task, i);
		const bool late = sv_run_judge(run, &job).missed;

		first_in_backlog[i] = job.backlog_ns ? first : i;
		if (!job.backlog_ns || (late && !first_is_late)) {
			first = i;
			first_is_late = late;
		}
	}
	return first_in_backlog;
}

bool sv_find_first_in_backlog(struct sv_run *run, const struct sv_job *job, struct sv_job *first)
{
	const struct sv_stored_task *task = sv_run_task(run, job->task);
	struct baseline *baseline = baseline_of(run, job->task);

	if (baseline && !baseline->first_in_backlog)
		baseline->first_in_backlog = find_backlogs(run, task);
	if (!baseline || !baseline->first_in_backlog)
		return false;
	*first = sv_stored_job(task, baseline->first_in_backlog[sv_run_job_index(run, job)]);
	return true;
}

void sv_explainer_free(struct sv_explainer *explainer)
{
	if (!explainer)
		return;
	for (size_t i = 0; i < explainer->tasks.count; i++) {
		free(explainer->tasks.items[i].first_in_backlog);
		free(explainer->tasks.items[i].causes);
	}
	free(explainer->tasks.items);
	sv_wait_analysis_free(&explainer->waits);
	sv_interferers_free(&explainer->interferers);
	free(explainer);
}
