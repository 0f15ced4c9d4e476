#include "analysis/causes/work.h"

#include "analysis/causes/handlers.h"
#include "analysis/metrics/intervals.h"
#include "analysis/metrics/stats.h"

#include <math.h>

/* A job that takes just its WCET may seem to take more, since both times were rounded. */
static const double wcet_rounding = 1.001;

/* Walks a job's running time in pieces, each at one frequency. */
struct running {
	const struct sv_run *run;
	const struct sv_job *job;
	size_t slice;
	struct sv_range piece;
	int64_t net_ns; /* without handlers */
	double mhz, top_mhz;
	bool spins; /* and so does no work */
};

bool sv_cut_at_spin(const struct sv_stored_task *task, struct sv_range *range)
{
	struct sv_series_walk walk = sv_series_walk_from(&task->counters[SV_COUNTER_BLOCKED],
							 range->from_ns, SV_NOT_BLOCKED);
	const bool spins = walk.value == SV_SPINNING;

	while (walk.until_ns < range->to_ns) {
		const int64_t change_ns = walk.until_ns;

		sv_series_walk_on(&walk);
		if ((walk.value == SV_SPINNING) != spins)
			range->to_ns = change_ns;
	}
	return spins;
}

static struct running walk_running(const struct sv_run *run, const struct sv_job *job)
{
	const int64_t eligible_ns = job->release_ns + job->backlog_ns;

	return (struct running){ run, job,
				 sv_lane_seek(&sv_run_task(run, job->task)->lane, eligible_ns),
				 .piece.to_ns = eligible_ns };
}

static void take_piece(struct running *walk, const struct sv_lane_slice *slice)
{
	const struct sv_run *run = walk->run;
	const uint32_t cluster = sv_registry_cluster_of(&run->registry, slice->who);

	walk->piece = (struct sv_range){ sv_max(slice->start_ns, walk->piece.to_ns),
					 sv_min(slice->stop_ns, walk->job->end_ns) };
	walk->mhz = walk->top_mhz = NAN;
	if (cluster != SV_NONE) {
		const struct sv_series *frequency = &sv_run_cluster(run, cluster)->frequency.series;

		walk->mhz = sv_series_at(frequency, walk->piece.from_ns);
		walk->top_mhz = sv_top_mhz(run, cluster);
		walk->piece.to_ns = sv_min(walk->piece.to_ns,
					   sv_series_next_change(frequency, walk->piece.from_ns));
	}
	walk->spins = sv_cut_at_spin(sv_run_task(run, walk->job->task), &walk->piece);
	walk->net_ns = walk->spins ? 0
				   : sv_range_length(walk->piece) -
					     sv_handlers_ns(run, slice->who, walk->piece);
}

static bool next_piece(struct running *walk)
{
	const struct sv_job *job = walk->job;
	const struct sv_lane *lane = &sv_run_task(walk->run, job->task)->lane;

	for (; walk->slice < lane->slices.count && walk->piece.to_ns < job->end_ns; walk->slice++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, walk->slice);

		if (slice.start_ns >= job->end_ns)
			break;
		if (slice.stop_ns > walk->piece.to_ns &&
		    (job->number == SV_NO_JOB || slice.job == job->number)) {
			take_piece(walk, &slice);
			return true;
		}
	}
	return false;
}

int64_t sv_count_points(const struct sv_stored_task *task, enum sv_point_kind kind,
			struct sv_range range)
{
	int64_t count = 0;

	for (size_t i = sv_point_events_seek(&task->points, range.from_ns);
	     i < task->points.list.count && sv_stored_point(&task->points, i).time_ns < range.to_ns;
	     i++)
		count += sv_stored_point(&task->points, i).kind == kind;
	return count;
}

/* A tracer may record a block before its task has left the processor. */
int64_t sv_blocked_ns(const struct sv_stored_task *task, struct sv_range range)
{
	int64_t total_ns = 0;

	for (struct sv_series_walk walk = sv_series_walk_from(&task->counters[SV_COUNTER_BLOCKED],
							      range.from_ns, SV_NOT_BLOCKED);
	     ; sv_series_walk_on(&walk)) {
		const struct sv_range step = { range.from_ns, sv_min(range.to_ns, walk.until_ns) };

		if (walk.value > 0 && step.from_ns < step.to_ns)
			total_ns += sv_range_length(step) - sv_lane_busy_ns(&task->lane, step);
		if (walk.until_ns >= range.to_ns)
			return total_ns;
		range.from_ns = walk.until_ns;
	}
}

struct sv_job sv_job_of_stretch(const struct sv_run *run, uint32_t task, struct sv_range range,
				int64_t eligible_ns)
{
	const struct sv_stored_task *stored = sv_run_task(run, task);
	const struct sv_range own = { sv_clamp(eligible_ns, range.from_ns, range.to_ns),
				      range.to_ns };
	const size_t first = sv_lane_seek(&stored->lane, own.from_ns);
	const int64_t start_ns =
		first < stored->lane.slices.count
			? sv_max(own.from_ns, sv_lane_slice(&stored->lane, first).start_ns)
			: INT64_MAX;

	return (struct sv_job){
		.release_ns = range.from_ns,
		.end_ns = range.to_ns,
		.deadline_ns = SV_UNKNOWN,
		.start_ns = start_ns <= range.to_ns ? start_ns : SV_UNKNOWN,
		.reported_ns = SV_UNKNOWN,
		.running_ns = sv_lane_busy_ns(&stored->lane, own),
		.backlog_ns = own.from_ns - range.from_ns,
		.blocked_ns = sv_blocked_ns(stored, own),
		.task = task,
		.number = SV_NO_JOB,
		.status =
			range.to_ns < run->registry.info.end_ns ? SV_JOB_FINISHED : SV_JOB_PENDING,
	};
}

struct sv_work sv_measure_work(const struct sv_run *run, const struct sv_job *job)
{
	const struct sv_speed unknown = { NAN, NAN, NAN, NAN };
	const struct sv_stored_task *task = sv_run_task(run, job->task);
	struct sv_work work = { .speed = unknown };
	double cycles = 0, slowed_ns = 0;
	int64_t net_ns = 0;

	for (struct running walk = walk_running(run, job); next_piece(&walk);) {
		net_ns += walk.net_ns;
		*(walk.spins ? &work.spun_ns : &work.interrupted_ns) +=
			sv_range_length(walk.piece) - walk.net_ns;
		cycles += (walk.mhz > 0 ? walk.mhz : NAN) * (double)walk.net_ns;
		slowed_ns += (1 - walk.mhz / walk.top_mhz) * (double)walk.net_ns;
		work.speed.lowest_mhz = fmin(work.speed.lowest_mhz, walk.mhz);
		work.speed.highest_mhz = fmax(work.speed.highest_mhz, walk.mhz);
		work.speed.top_mhz = fmax(work.speed.top_mhz, walk.top_mhz);
	}
	work.work_ns = sv_max(0, job->running_ns - work.interrupted_ns - work.spun_ns);
	if (cycles > 0) {
		work.speed.mean_mhz = cycles / (double)net_ns;
		work.slowed_ns = sv_clamp(llround(slowed_ns), 0, work.work_ns);
		work.work_ns -= work.slowed_ns;
	} else {
		work.speed = unknown;
	}
	if (job->start_ns == SV_UNKNOWN)
		return work;

	const struct sv_range started = { job->start_ns, job->end_ns };

	work.asleep_ns = work.spun_ns + (job->blocked_ns ? sv_blocked_ns(task, started) : 0);
	work.faults = sv_count_points(task, SV_POINT_PAGE_FAULT, started);
	return work;
}

int64_t sv_time_of_work(const struct sv_run *run, const struct sv_job *job, int64_t work_ns)
{
	double left_ns = (double)work_ns;

	for (struct running walk = walk_running(run, job); next_piece(&walk);) {
		const double done_ns =
			(double)walk.net_ns * (walk.mhz > 0 ? walk.mhz / walk.top_mhz : 1);

		if (done_ns >= left_ns && done_ns > 0)
			return walk.piece.from_ns +
			       llround((double)sv_range_length(walk.piece) * left_ns / done_ns);
		left_ns -= done_ns;
	}
	return INT64_MAX;
}

/* A WCET is stated for the platform's full speed, and the highest frequency seen may be below it.
 */
static bool is_at_full_speed(const struct sv_run *run, const struct sv_job *job,
			     const struct sv_speed *speed)
{
	const size_t clusters = run->registry.clusters.count;
	double full_mhz = NAN;

	/* With no frequencies to go by, the time that a job ran is all that its WCET can mean. */
	if (run->registry.info.hides_frequency)
		return true;
	for (size_t i = 0; i < clusters; i++)
		full_mhz = fmax(full_mhz, run->registry.clusters.items[i].top_mhz);
	/* Clusters may differ in more than frequency; a spent budget vouches for this one. */
	if (speed->top_mhz == full_mhz)
		return clusters == 1 ||
		       sv_count_points(
			       sv_run_task(run, job->task), SV_POINT_THROTTLED,
			       (struct sv_range){ job->release_ns + job->backlog_ns, job->end_ns });
	if (clusters != 1)
		return clusters == 0;
	return sv_series_next_change(&sv_run_cluster(run, 0)->frequency.series, 0) == INT64_MAX;
}

int64_t sv_comparable_wcet_ns(const struct sv_run *run, const struct sv_job *job,
			      const struct sv_work *work)
{
	const int64_t wcet_ns = run->params.items[job->task].wcet_ns;

	return wcet_ns != SV_UNKNOWN && job->number != SV_NO_JOB &&
			       is_at_full_speed(run, job, &work->speed)
		       ? wcet_ns
		       : SV_UNKNOWN;
}

struct sv_excess sv_measure_excess(const struct sv_run *run, const struct sv_job *job,
				   struct sv_usual usual)
{
	struct sv_excess excess = { sv_measure_work(run, job), usual, .wcet_ns = SV_UNKNOWN };
	const int64_t work_ns = excess.work.work_ns,
		      wcet_ns = sv_comparable_wcet_ns(run, job, &excess.work);

	excess.due_ns = usual.count ? sv_min(work_ns, usual.work_ns) : work_ns;
	if (wcet_ns != SV_UNKNOWN && (double)work_ns > wcet_rounding * (double)wcet_ns) {
		excess.wcet_ns = wcet_ns;
		excess.due_ns = sv_min(excess.due_ns, wcet_ns);
	}
	if (work_ns)
		excess.extra_ns = llround((double)(work_ns + excess.work.slowed_ns) *
					  (double)(work_ns - excess.due_ns) / (double)work_ns);
	/* A job that keeps within its WCET has not overrun, however short the others are. */
	excess.overran = wcet_ns != SV_UNKNOWN
				 ? excess.wcet_ns != SV_UNKNOWN
				 : (double)work_ns > SV_USUAL_VARIATION * (double)excess.due_ns;
	return excess;
}
