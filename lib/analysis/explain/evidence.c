#include "analysis/explain/evidence.h"

#include "analysis/metrics/intervals.h"
#include "analysis/metrics/stats.h"

#include <math.h>
#include <stdlib.h>

/* A job that takes just its WCET may seem to take more, since both times were rounded. */
static const double wcet_rounding = 1.001;

enum {
	JOBS_A_STEP = 8192
};

/* What the explanations of one task's jobs share, worked out when the first needs it. */
struct baseline {
	bool has_medians;
	struct sv_stats running, work;
	/* By job index: */
	uint32_t *first_in_backlog;
	uint8_t *causes;
};

struct sv_explainer {
	SV_ARRAY(struct baseline) tasks;
	struct sv_waits waits;
	struct sv_blame blame;
	/* Of the task whose medians are being worked out, and that many of its jobs. */
	uint32_t timed_task;
	size_t timed_jobs;
	struct sv_times running, work;
	uint32_t prepared_tasks;
};

static struct baseline *baseline_of(struct sv_run *run, uint32_t task)
{
	if (!run->explainer)
		run->explainer = calloc(1, sizeof(*run->explainer));
	return run->explainer && SV_EXTEND(run->explainer->tasks, run->registry.tasks.count)
		       ? &run->explainer->tasks.items[task]
		       : NULL;
}

static struct sv_speed measure_speed(const struct sv_run *run, const struct sv_job *job)
{
	const struct sv_speed unknown = { NAN, NAN, NAN, NAN, SV_UNKNOWN };
	const struct sv_lane *lane = &sv_run_task(run, job->task)->lane;
	struct sv_speed speed = unknown;
	double cycles = 0, lost_ns = 0;

	for (size_t i = sv_lane_seek(lane, job->release_ns + job->backlog_ns);
	     i < lane->slices.count && lane->slices.items[i].start_ns < job->end_ns; i++) {
		const struct sv_lane_slice *slice = &lane->slices.items[i];
		const uint32_t cluster = sv_registry_cluster_of(&run->registry, slice->who);
		const int64_t stop_ns =
			slice->job == job->number ? sv_min(slice->stop_ns, job->end_ns) : INT64_MIN;

		for (int64_t at_ns = sv_max(slice->start_ns, job->release_ns), until_ns;
		     at_ns < stop_ns; at_ns = until_ns) {
			const struct sv_series *frequency =
				cluster == SV_NONE
					? NULL
					: &sv_run_cluster(run, cluster)->frequency.series;
			const double mhz = frequency ? sv_series_at(frequency, at_ns) : NAN;

			if (!(mhz > 0))
				return unknown;
			until_ns = sv_min(stop_ns, sv_series_next_change(frequency, at_ns));
			cycles += mhz * (double)(until_ns - at_ns);
			lost_ns +=
				(1 - mhz / sv_top_mhz(run, cluster)) * (double)(until_ns - at_ns);
			speed.lowest_mhz = fmin(speed.lowest_mhz, mhz);
			speed.highest_mhz = fmax(speed.highest_mhz, mhz);
			speed.top_mhz = fmax(speed.top_mhz, sv_top_mhz(run, cluster));
		}
	}
	if (cycles == 0 || job->running_ns == 0)
		return unknown;
	speed.mean_mhz = cycles / (double)job->running_ns;
	speed.at_top_ns = job->running_ns - sv_clamp(llround(lost_ns), 0, job->running_ns);
	return speed;
}

static int64_t work_of(const struct sv_job *job, const struct sv_speed *speed)
{
	return speed->at_top_ns != SV_UNKNOWN ? speed->at_top_ns : job->running_ns;
}

/* Takes up to that many more of the task's jobs; after the last, it has its medians. */
static bool time_jobs(struct sv_run *run, uint32_t index, size_t most)
{
	const struct sv_stored_task *task = sv_run_task(run, index);
	struct sv_explainer *explainer = run->explainer;
	struct baseline *baseline = &explainer->tasks.items[index];

	if (explainer->timed_task != index) {
		explainer->timed_task = index;
		explainer->timed_jobs = explainer->running.list.count = explainer->work.list.count =
			0;
	}
	for (; most && explainer->timed_jobs < task->jobs.count; most--) {
		const struct sv_job *job = &task->jobs.items[explainer->timed_jobs++];
		const struct sv_speed speed = measure_speed(run, job);
		/* Where running is hidden, responses are all there is to compare. */
		const bool hidden = run->registry.info.hides_running;
		const int64_t response_ns = job->end_ns - job->release_ns;

		if (job->status == SV_JOB_FINISHED &&
		    (!SV_APPEND(explainer->running.list, hidden ? response_ns : job->running_ns) ||
		     !SV_APPEND(explainer->work.list,
				hidden ? response_ns : work_of(job, &speed)))) {
			explainer->timed_task = SV_NONE;
			return false;
		}
	}
	if (explainer->timed_jobs < task->jobs.count)
		return true;
	baseline->has_medians = sv_times_stats(&explainer->running, &baseline->running) &&
				sv_times_stats(&explainer->work, &baseline->work);
	return baseline->has_medians;
}

bool sv_prepare_causes(struct sv_run *run, bool *ready)
{
	*ready = !run->registry.tasks.count;
	if (*ready || !baseline_of(run, 0))
		return *ready;
	for (uint32_t *task = &run->explainer->prepared_tasks; *task < run->registry.tasks.count;
	     ++*task)
		if (!run->explainer->tasks.items[*task].has_medians &&
		    !run->registry.tasks.items[*task].jobs_are_spans &&
		    sv_run_task(run, *task)->jobs.count > JOBS_A_STEP / 16)
			return time_jobs(run, *task, JOBS_A_STEP);
	*ready = true;
	return true;
}

/* A WCET is stated for the platform's full speed, so it is compared only with work that is known
 * to be measured at that speed. The highest frequency seen may be below it. */
static bool wcet_applies(const struct sv_run *run, const struct sv_evidence *evidence)
{
	const size_t clusters = run->registry.clusters.count;
	double full_mhz = NAN;

	/* With no frequencies to go by, the time that a job ran is all that its WCET can mean. */
	if (run->registry.info.hides_frequency)
		return true;
	for (size_t i = 0; i < clusters; i++)
		full_mhz = fmax(full_mhz, run->registry.clusters.items[i].top_mhz);
	/* Clusters may differ in more than frequency; a spent budget vouches for this one. */
	if (evidence->speed.top_mhz == full_mhz)
		return clusters == 1 || evidence->waits->exhaustions;
	if (clusters != 1)
		return clusters == 0;

	const struct sv_series *frequency = &sv_run_cluster(run, 0)->frequency.series;

	return sv_series_next_change(frequency, 0) == INT64_MAX;
}

static int64_t allowed_time(const struct sv_run *run, const struct sv_job *job)
{
	const int64_t deadline_ns = sv_run_judge(run, job).deadline_ns,
		      limit_ns = deadline_ns != SV_UNKNOWN ? deadline_ns : job->reported_ns;

	return limit_ns == SV_UNKNOWN ? SV_UNKNOWN : sv_max(0, limit_ns - job->release_ns);
}

static void measure_work(const struct sv_run *run, struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;
	const int64_t wcet_ns = run->params.items[job->task].wcet_ns, work_ns = evidence->work_ns;
	int64_t usual_ns = evidence->median_work_ns == SV_UNKNOWN
				   ? work_ns
				   : sv_min(work_ns, evidence->median_work_ns);

	evidence->past_wcet = wcet_ns != SV_UNKNOWN &&
			      (double)work_ns > wcet_rounding * (double)wcet_ns &&
			      wcet_applies(run, evidence);
	if (evidence->past_wcet)
		usual_ns = sv_min(usual_ns, wcet_ns);
	evidence->usual_work_ns = usual_ns;
	evidence->extra_ns = work_ns ? llround((double)job->running_ns *
					       (double)(work_ns - usual_ns) / (double)work_ns)
				     : 0;
	evidence->overran =
		evidence->past_wcet || (double)work_ns > SV_USUAL_VARIATION * (double)usual_ns;
}

bool sv_gather_evidence(struct sv_run *run, const struct sv_job *job, enum sv_depth depth,
			struct sv_evidence *evidence)
{
	struct baseline *baseline = baseline_of(run, job->task);

	if (!baseline ||
	    (depth >= SV_WITH_BLAME &&
	     !sv_follow_blame(run, job, &run->explainer->waits, &run->explainer->blame)) ||
	    !sv_analyse_waits(run, job, depth == SV_WITH_INTERFERERS, &run->explainer->waits) ||
	    (!baseline->has_medians && !time_jobs(run, job->task, SIZE_MAX)))
		return false;
	*evidence = (struct sv_evidence){
		.run = run,
		.depth = depth,
		.job = job,
		.speed = measure_speed(run, job),
		.median_work_ns = baseline->work.median_ns,
		.median_running_ns = baseline->running.median_ns,
		.finished_jobs = baseline->running.count,
		.allowed_ns = allowed_time(run, job),
		.waits = &run->explainer->waits,
		.blame = depth >= SV_WITH_BLAME ? &run->explainer->blame : NULL,
	};
	evidence->work_ns = work_of(job, &evidence->speed);
	if (run->registry.info.hides_running) {
		evidence->median_response_ns = evidence->median_running_ns;
		evidence->median_running_ns = SV_UNKNOWN;
	} else {
		measure_work(run, evidence);
	}
	return true;
}

uint8_t *sv_cached_cause(struct sv_run *run, const struct sv_job *job)
{
	const struct sv_stored_task *task = sv_run_task(run, job->task);
	struct baseline *baseline = baseline_of(run, job->task);

	if (baseline && !baseline->causes)
		baseline->causes = calloc(task->jobs.count, sizeof(*baseline->causes));
	return baseline && baseline->causes ? &baseline->causes[job - task->jobs.items] : NULL;
}

static uint32_t *find_backlogs(const struct sv_run *run, const struct sv_stored_task *task)
{
	uint32_t *first_in_backlog = calloc(task->jobs.count, sizeof(*first_in_backlog));
	uint32_t first = 0;
	bool first_is_late = false;

	for (uint32_t i = 0; first_in_backlog && i < task->jobs.count; i++) {
		const struct sv_job *job = &task->jobs.items[i];
		const bool late = sv_run_judge(run, job).missed;

		first_in_backlog[i] = job->backlog_ns ? first : i;
		if (!job->backlog_ns || (late && !first_is_late)) {
			first = i;
			first_is_late = late;
		}
	}
	return first_in_backlog;
}

bool sv_find_first_in_backlog(struct sv_run *run, const struct sv_job *job,
			      const struct sv_job **first)
{
	const struct sv_stored_task *task = sv_run_task(run, job->task);
	struct baseline *baseline = baseline_of(run, job->task);

	if (baseline && !baseline->first_in_backlog)
		baseline->first_in_backlog = find_backlogs(run, task);
	if (!baseline || !baseline->first_in_backlog)
		return false;
	*first = &task->jobs.items[baseline->first_in_backlog[job - task->jobs.items]];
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
	sv_waits_free(&explainer->waits);
	sv_times_free(&explainer->running);
	sv_times_free(&explainer->work);
	free(explainer);
}
