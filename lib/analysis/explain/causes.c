#include "analysis/explain/causes.h"

#include "analysis/explain/span_growth.h"
#include "analysis/metrics/intervals.h"
#include "analysis/metrics/stats.h"

#include <math.h>
#include <stdlib.h>

/* A job that takes just its WCET may seem to take more, since both times were rounded. */
static const double wcet_rounding = 1.001;

enum {
	JOBS_A_STEP = 8192
};

/* What explanations of one task share, worked out when the first needs it. */
struct habits {
	bool has_medians;
	struct sv_stats running, work;
	/* By job index: */
	uint32_t *first_in_run;
	uint8_t *causes; /* one more than each that is known */
};

struct sv_explainer {
	SV_ARRAY(struct habits) tasks;
	struct sv_waits waits;
	struct sv_blame blame;
	/* Of the task whose medians are being worked out, and that many of its jobs. */
	uint32_t timed_task;
	size_t timed_jobs;
	struct sv_times running, work;
	uint32_t prepared_tasks;
};

static struct habits *habits_of(struct sv_run *run, uint32_t task)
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
					: &run->store->clusters.items[cluster].frequency.series;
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
	struct habits *habits = &explainer->tasks.items[index];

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
	habits->has_medians = sv_times_stats(&explainer->running, &habits->running) &&
			      sv_times_stats(&explainer->work, &habits->work);
	return habits->has_medians;
}

bool sv_prepare_causes(struct sv_run *run, bool *ready)
{
	*ready = !run->registry.tasks.count;
	if (*ready || !habits_of(run, 0))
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
static bool wcet_applies(const struct sv_run *run, const struct sv_findings *findings)
{
	const size_t clusters = run->registry.clusters.count;
	double full_mhz = NAN;

	/* With no frequencies to go by, the time that a job ran is all that its WCET can mean. */
	if (run->registry.info.hides_frequency)
		return true;
	for (size_t i = 0; i < clusters; i++)
		full_mhz = fmax(full_mhz, run->registry.clusters.items[i].top_mhz);
	/* Clusters may differ in more than frequency; a spent budget vouches for this one. */
	if (findings->speed.top_mhz == full_mhz)
		return clusters == 1 || findings->waits->exhaustions;
	if (clusters != 1)
		return clusters == 0;

	const struct sv_series *frequency = &run->store->clusters.items[0].frequency.series;

	return sv_series_next_change(frequency, 0) == INT64_MAX;
}

static int64_t allowed_time(const struct sv_run *run, const struct sv_job *job)
{
	const int64_t deadline_ns = sv_run_judge(run, job).deadline_ns,
		      limit_ns = deadline_ns != SV_UNKNOWN ? deadline_ns : job->reported_ns;

	return limit_ns == SV_UNKNOWN ? SV_UNKNOWN : sv_max(0, limit_ns - job->release_ns);
}

static void weigh_running(const struct sv_run *run, struct sv_findings *findings)
{
	const struct sv_job *job = findings->job;
	const int64_t wcet_ns = run->params.items[job->task].wcet_ns, work_ns = findings->work_ns;
	int64_t usual_ns = findings->median_work_ns == SV_UNKNOWN
				   ? work_ns
				   : sv_min(work_ns, findings->median_work_ns);

	findings->past_wcet = wcet_ns != SV_UNKNOWN &&
			      (double)work_ns > wcet_rounding * (double)wcet_ns &&
			      wcet_applies(run, findings);
	if (findings->past_wcet)
		usual_ns = sv_min(usual_ns, wcet_ns);

	/* The extra work is charged at the speed that the job ran at. */
	const int64_t extra_ns = work_ns ? llround((double)job->running_ns *
						   (double)(work_ns - usual_ns) / (double)work_ns)
					 : 0;

	findings->overran =
		findings->past_wcet || (double)work_ns > SV_USUAL_VARIATION * (double)usual_ns;
	findings->cost_ns[findings->overran ? SV_CAUSE_OVERRUN : SV_CAUSE_OWN_WORK] = extra_ns;
	findings->cost_ns[SV_CAUSE_LOW_FREQUENCY] = job->running_ns - work_ns;
	if (findings->allowed_ns != SV_UNKNOWN)
		findings->cost_ns[SV_CAUSE_OWN_WORK] += sv_max(0, usual_ns - findings->allowed_ns);
}

static void weigh_waiting(struct sv_findings *findings)
{
	const struct sv_waits *waits = findings->waits;

	findings->cost_ns[SV_CAUSE_THROTTLED] = waits->throttled_ns;
	findings->cost_ns[SV_CAUSE_INTERFERENCE] = waits->behind_ns;
	findings->cost_ns[SV_CAUSE_UNDISPATCHED] =
		sv_job_waiting_ns(findings->job) - waits->throttled_ns - waits->behind_ns;
}

/* `except` has a bit for each cause to leave out. */
static enum sv_cause costliest(const int64_t *cost_ns, unsigned except)
{
	enum sv_cause best = SV_CAUSE_UNKNOWN;

	for (enum sv_cause cause = SV_CAUSE_OWN_WORK; (int)cause < SV_CAUSE_COUNT; cause++)
		if (!(except >> cause & 1) && cost_ns[cause] > cost_ns[best])
			best = cause;
	return best;
}

static void rank_causes(struct sv_findings *findings)
{
	const int64_t *cost_ns = findings->cost_ns;
	enum sv_cause first = costliest(cost_ns, 0);

	/* An overrun is what spent the budget, so the two count as one against the rest. */
	if (findings->overran &&
	    cost_ns[SV_CAUSE_OVERRUN] + cost_ns[SV_CAUSE_THROTTLED] > cost_ns[first])
		first = cost_ns[SV_CAUSE_THROTTLED] > cost_ns[SV_CAUSE_OVERRUN] ? SV_CAUSE_THROTTLED
										: SV_CAUSE_OVERRUN;

	/* The words for throttling name the overrun behind it. */
	const enum sv_cause second = costliest(
		cost_ns, 1U << first | (first == SV_CAUSE_THROTTLED ? 1U << SV_CAUSE_OVERRUN : 0));
	const bool never_fits =
		findings->allowed_ns != SV_UNKNOWN && findings->work_ns > findings->allowed_ns;

	findings->cause = first == SV_CAUSE_UNKNOWN ? SV_CAUSE_OWN_WORK : first;
	/* Ordinary work is worth a mention only where it could never have fitted. */
	if (second == SV_CAUSE_OWN_WORK ? never_fits : cost_ns[second] >= cost_ns[first] / 4)
		findings->second_cause = second;
}

bool sv_find_causes(struct sv_run *run, const struct sv_job *job, enum sv_depth depth,
		    struct sv_findings *findings)
{
	struct habits *habits = habits_of(run, job->task);

	if (run->registry.tasks.items[job->task].jobs_are_spans) {
		*findings = (struct sv_findings){ .job = job };
		return sv_find_span_cause(run, job, &findings->cause, &findings->median_running_ns);
	}
	if (!habits ||
	    (depth >= SV_WITH_BLAME &&
	     !sv_follow_blame(run, job, &run->explainer->waits, &run->explainer->blame)) ||
	    !sv_analyse_waits(run, job, depth == SV_WITH_HOLDS, &run->explainer->waits) ||
	    (!habits->has_medians && !time_jobs(run, job->task, SIZE_MAX)))
		return false;
	*findings = (struct sv_findings){
		.depth = depth,
		.job = job,
		.speed = measure_speed(run, job),
		.median_work_ns = habits->work.median_ns,
		.median_running_ns = habits->running.median_ns,
		.finished_jobs = habits->running.count,
		.allowed_ns = allowed_time(run, job),
		.waits = &run->explainer->waits,
		.blame = depth >= SV_WITH_BLAME ? &run->explainer->blame : NULL,
	};
	findings->work_ns = work_of(job, &findings->speed);
	findings->cost_ns[SV_CAUSE_BACKLOG] = job->backlog_ns;
	if (run->registry.info.hides_running) {
		findings->median_response_ns = findings->median_running_ns;
		findings->median_running_ns = SV_UNKNOWN;
		findings->cause = job->backlog_ns > job->end_ns - job->release_ns - job->backlog_ns
					  ? SV_CAUSE_BACKLOG
					  : SV_CAUSE_UNKNOWN;
		return true;
	}
	findings->cost_ns[SV_CAUSE_BLOCKED] = job->blocked_ns;
	weigh_running(run, findings);
	weigh_waiting(findings);
	rank_causes(findings);
	return true;
}

bool sv_find_largest_cause(struct sv_run *run, const struct sv_job *job, enum sv_cause *cause)
{
	const struct sv_stored_task *task = sv_run_task(run, job->task);
	struct habits *habits = habits_of(run, job->task);
	struct sv_findings findings;

	if (habits && !habits->causes)
		habits->causes = calloc(task->jobs.count, sizeof(*habits->causes));
	if (!habits || !habits->causes)
		return false;

	uint8_t *known = &habits->causes[job - task->jobs.items];

	if (!*known && sv_find_causes(run, job, SV_CAUSES_ONLY, &findings))
		*known = (uint8_t)(findings.cause + 1);
	*cause = *known ? (enum sv_cause)(*known - 1) : SV_CAUSE_UNKNOWN;
	return *known != 0;
}

static uint32_t *find_runs(const struct sv_run *run, const struct sv_stored_task *task)
{
	uint32_t *first_in_run = calloc(task->jobs.count, sizeof(*first_in_run));
	uint32_t first = 0;
	bool first_is_late = false;

	for (uint32_t i = 0; first_in_run && i < task->jobs.count; i++) {
		const struct sv_job *job = &task->jobs.items[i];
		const bool late = sv_run_judge(run, job).missed;

		first_in_run[i] = job->backlog_ns ? first : i;
		if (!job->backlog_ns || (late && !first_is_late)) {
			first = i;
			first_is_late = late;
		}
	}
	return first_in_run;
}

bool sv_find_first_in_run(struct sv_run *run, const struct sv_job *job, const struct sv_job **first)
{
	const struct sv_stored_task *task = sv_run_task(run, job->task);
	struct habits *habits = habits_of(run, job->task);

	if (habits && !habits->first_in_run)
		habits->first_in_run = find_runs(run, task);
	if (!habits || !habits->first_in_run)
		return false;
	*first = &task->jobs.items[habits->first_in_run[job - task->jobs.items]];
	return true;
}

const char *sv_cause_name(enum sv_cause cause)
{
	static const char *const names[SV_CAUSE_COUNT] = {
		[SV_CAUSE_UNKNOWN] = "unknown",
		[SV_CAUSE_OWN_WORK] = "own_work",
		[SV_CAUSE_OVERRUN] = "overrun",
		[SV_CAUSE_LOW_FREQUENCY] = "low_frequency",
		[SV_CAUSE_INTERFERENCE] = "interference",
		[SV_CAUSE_THROTTLED] = "throttled",
		[SV_CAUSE_UNDISPATCHED] = "undispatched",
		[SV_CAUSE_BACKLOG] = "backlog",
		[SV_CAUSE_BLOCKED] = "blocked",
	};

	return names[(unsigned)cause < SV_CAUSE_COUNT ? cause : SV_CAUSE_UNKNOWN];
}

void sv_explainer_free(struct sv_explainer *explainer)
{
	if (!explainer)
		return;
	for (size_t i = 0; i < explainer->tasks.count; i++) {
		free(explainer->tasks.items[i].first_in_run);
		free(explainer->tasks.items[i].causes);
	}
	free(explainer->tasks.items);
	sv_waits_free(&explainer->waits);
	sv_times_free(&explainer->running);
	sv_times_free(&explainer->work);
	free(explainer);
}
