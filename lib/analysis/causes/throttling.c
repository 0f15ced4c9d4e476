#include "analysis/causes/throttling.h"

#include "analysis/causes/handlers.h"

#include <math.h>

enum {
	MOST_JOBS_BACK = 64,
	MOST_SLICES_BACK = 1024,
	MOST_PREEMPTERS = 8,
	RT_PERIOD_NS = 1000000000, /* the kernel's default sched_rt_period_us */
	/* A processor leaves idle, and a thread moves to another, in less than this. */
	DISPATCH_NS = 1000000,
	/* A wait this long on an idle processor is likelier a quota's than a stall. */
	LONGEST_STALL_NS = 5000000,
};

static bool was_behind(const struct sv_run *run, const struct sv_job *job)
{
	return job->backlog_ns || sv_was_postponed(run, job, job->release_ns) ||
	       (!sv_has_server(run, job->task) && sv_job_waiting_ns(job) > DISPATCH_NS);
}

/* Finds the largest overrun among the jobs since the task last started with a fresh budget. */
static bool find_earlier_overrun(const struct sv_attribution *attribution, uint32_t *number)
{
	const uint32_t index = attribution->history
				       ? sv_history_index(attribution->history, attribution->job)
				       : SV_NONE;
	int64_t most_ns = 0;

	for (uint32_t back = 1; index != SV_NONE && back <= index && back <= MOST_JOBS_BACK;
	     back++) {
		const struct sv_job job = sv_history_job(attribution->history, index - back);
		const struct sv_excess excess =
			sv_measure_excess(attribution->run, &job, attribution->excess->usual);

		if (excess.overran && excess.extra_ns > most_ns) {
			most_ns = excess.extra_ns;
			*number = job.number;
		}
		if (!was_behind(attribution->run, &job))
			break;
	}
	return most_ns > 0;
}

/* The server deadline that a job has if no budget runs out. The margin is for rounding. */
static double first_deadline_ns(const struct sv_run *run, const struct sv_job *job)
{
	const int64_t period_ns = run->params.items[job->task].period_ns;

	return period_ns == SV_UNKNOWN ? NAN : (double)job->release_ns + (double)period_ns + 2;
}

int64_t sv_server_deadline_at(const struct sv_run *run, uint32_t task, int64_t time_ns)
{
	const double deadline = sv_counter_at(run, task, SV_COUNTER_SERVER_DEADLINE, time_ns);

	return isnan(deadline) ? SV_UNKNOWN : (int64_t)deadline;
}

bool sv_was_postponed(const struct sv_run *run, const struct sv_job *job, int64_t time_ns)
{
	return sv_counter_at(run, job->task, SV_COUNTER_SERVER_DEADLINE, time_ns) >
	       first_deadline_ns(run, job);
}

/* A thread of the deadline class waits for a lesser one only if it is out of budget, or if that one
 * cannot be preempted. In the second case the wait is short of any other switch. */
static bool is_out_of_budget(const struct sv_attribution *attribution, struct sv_range wait,
			     const struct sv_lane_slice *slice)
{
	const struct sv_run *run = attribution->run;

	if (slice && sv_class_at(run, slice->who, sv_max(slice->start_ns, wait.from_ns)) ==
			     SV_CLASS_DEADLINE)
		return false;
	if (sv_lane_holds(&sv_run_task(run, attribution->job->task)->lane, wait.from_ns - 1))
		return true;
	return sv_range_length(wait) > DISPATCH_NS &&
	       (!slice || slice->start_ns > wait.from_ns || slice->stop_ns < wait.to_ns);
}

/* Whether the job would have been running then, had no budget run out. */
static bool waits_for_budget(const struct sv_attribution *attribution, struct sv_range wait,
			     const struct sv_lane_slice *slice, int64_t now_ns)
{
	const struct sv_run *run = attribution->run;
	const struct sv_job *job = attribution->job;

	if (sv_has_server(run, job->task))
		return slice && sv_was_postponed(run, job, now_ns) &&
		       sv_counter_at(run, slice->who, SV_COUNTER_SERVER_DEADLINE, now_ns) >
			       first_deadline_ns(run, job);
	if (sv_class_at(run, job->task, now_ns) == SV_CLASS_DEADLINE)
		return is_out_of_budget(attribution, wait, slice);
	return sv_count_points(sv_run_task(run, job->task), SV_POINT_THROTTLED,
			       (struct sv_range){ wait.from_ns, wait.from_ns + 1 });
}

bool sv_blame_budget(const struct sv_attribution *attribution, const struct sv_task_stretch *wait,
		     const struct sv_lane_slice *slice, struct sv_share *share)
{
	if (wait->depth ||
	    !waits_for_budget(attribution, wait->range, slice, share->longest.from_ns))
		return false;

	const int64_t budget_ns = attribution->run->registry.tasks.items[wait->task].budget_ns;
	/* Where usual jobs cannot keep up on the budget, no one overrun is to blame. */
	const bool never_fits = budget_ns ? attribution->excess->usual.work_ns > budget_ns
					  : attribution->excess->usual.falls_behind;

	share->job = attribution->job->number;
	share->by_earlier_job = share->longest.from_ns < attribution->overran_at_ns;
	if (!never_fits &&
	    (!share->by_earlier_job || find_earlier_overrun(attribution, &share->job))) {
		share->cause = SV_ROOT_OVERRUN;
		share->task = wait->task;
	} else {
		share->cause = SV_ROOT_BUDGET;
	}
	return true;
}

static bool is_real_time(const struct sv_run *run, const struct sv_lane_slice *slice)
{
	return sv_class_at(run, slice->who, slice->stop_ns - 1) == SV_CLASS_REAL_TIME;
}

/* Whether a task was left runnable at the end of the lane's slice, and still real-time, with
 * nowhere else to run. It is that slice's, or one that it had preempted before it went to sleep. */
static bool gave_way(const struct sv_run *run, const struct sv_lane *lane, size_t last)
{
	const int64_t stop_ns = sv_lane_slice(lane, last).stop_ns;

	for (size_t back = 0; back <= last && back < MOST_PREEMPTERS; back++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, last - back);

		if (!is_real_time(run, &slice))
			break;
		if (!(sv_counter_at(run, slice.who, SV_COUNTER_BLOCKED, stop_ns) > 0) &&
		    !(sv_counter_at(run, slice.who, SV_COUNTER_BLOCKED, slice.stop_ns) > 0) &&
		    sv_class_at(run, slice.who, stop_ns) == SV_CLASS_REAL_TIME &&
		    !sv_lane_busy_ns(&sv_run_task(run, slice.who)->lane,
				     (struct sv_range){ slice.stop_ns, stop_ns + DISPATCH_NS }))
			return true;
	}
	return false;
}

bool sv_blame_rt_throttling(const struct sv_run *run, uint32_t task,
			    const struct sv_lane_slice *slice, struct sv_share *share)
{
	const int64_t now_ns = share->longest.from_ns;

	if (sv_class_at(run, task, now_ns) != SV_CLASS_REAL_TIME ||
	    (slice && sv_class_at(run, slice->who, now_ns) != SV_CLASS_NORMAL))
		return false;

	const struct sv_lane *lane = &sv_run_cpu(run, share->cpu)->lane;
	const size_t next = sv_lane_seek(lane, now_ns);
	size_t last = next;

	while (last > 0 && next - last < MOST_SLICES_BACK &&
	       !is_real_time(run, SV_COPIED(sv_lane_slice(lane, last - 1))))
		last--;
	if (!last || !gave_way(run, lane, last - 1))
		return false;

	const int64_t throttled_ns = sv_lane_slice(lane, last - 1).stop_ns;
	const struct sv_scheduler_traits *limit = &run->registry.info.scheduler;
	const int64_t period_ns =
		limit->real_time_period_ns ? limit->real_time_period_ns : RT_PERIOD_NS;
	const struct sv_range period = {
		sv_max(throttled_ns - period_ns, sv_lane_slice(lane, 0).start_ns), throttled_ns
	};
	const uint32_t spender = sv_lane_leader(lane, period);
	const int64_t busy_ns = sv_lane_busy_ns(lane, period);
	const bool reached_limit =
		limit->real_time_period_ns &&
		(double)busy_ns >= 0.9 * limit->real_time_share * (double)sv_range_length(period);

	if (now_ns - throttled_ns > period_ns ||
	    (!reached_limit && busy_ns <= sv_range_length(period) / 2))
		return false;
	share->cause = SV_ROOT_RT_THROTTLING;
	share->task =
		spender != SV_NONE && sv_class_at(run, spender, throttled_ns) == SV_CLASS_REAL_TIME
			? spender
			: sv_lane_slice(lane, last - 1).who;
	share->certain = reached_limit;
	return true;
}

/* The longest part of the range in which the processor ran no task, and no handler for most. */
static struct sv_range find_longest_idle(const struct sv_run *run, uint32_t cpu,
					 struct sv_range range)
{
	const struct sv_lane *lane = &sv_run_cpu(run, cpu)->lane;
	const size_t first = sv_lane_seek(lane, range.from_ns);
	struct sv_range longest = { 0 }, gap = range;

	for (size_t i = first; gap.from_ns < range.to_ns && i - first < MOST_SLICES_BACK; i++) {
		const bool has_slice = i < lane->slices.count;

		gap.to_ns = has_slice ? sv_min(range.to_ns, sv_lane_slice(lane, i).start_ns)
				      : range.to_ns;
		if (gap.to_ns - gap.from_ns > sv_max(DISPATCH_NS, sv_range_length(longest)) &&
		    sv_handlers_ns(run, cpu, gap) < sv_range_length(gap) / 2)
			longest = gap;
		gap.from_ns = has_slice ? sv_lane_slice(lane, i).stop_ns : range.to_ns;
	}
	return longest;
}

static bool left_processor_idle(const struct sv_run *run, struct sv_range wait, uint32_t from_cpu,
				uint32_t to_cpu)
{
	const struct sv_stored_cpu *cpu = sv_run_cpu(run, to_cpu);
	const struct sv_range idle = find_longest_idle(run, to_cpu, wait);
	const bool chose_idle =
		idle.from_ns > wait.from_ns || sv_lane_holds(&cpu->lane, wait.from_ns - 1);

	/* A thread that waits for one busy processor leaves the others idle. */
	return sv_range_length(idle) > (chose_idle ? DISPATCH_NS : LONGEST_STALL_NS) &&
	       !sv_series_any(&cpu->lost, wait) &&
	       sv_lane_busy_ns(&sv_run_cpu(run, from_cpu)->lane, idle) < sv_range_length(idle) / 2;
}

enum sv_likelihood sv_is_quota_wait(const struct sv_run *run, uint32_t task, struct sv_range wait,
				    uint32_t from_cpu, uint32_t to_cpu)
{
	if (sv_range_length(wait) <= DISPATCH_NS ||
	    sv_class_at(run, task, wait.from_ns) != SV_CLASS_NORMAL)
		return SV_UNLIKELY;

	/* A throttling is counted when it ends, a little before the task runs. */
	const double throttled_ns =
		fmax(sv_counter_at(run, task, SV_COUNTER_QUOTA_WAIT, wait.to_ns - DISPATCH_NS),
		     sv_counter_at(run, task, SV_COUNTER_QUOTA_WAIT, wait.to_ns));

	if (throttled_ns == SV_NO_QUOTA)
		return SV_UNLIKELY;
	if (left_processor_idle(run, wait, from_cpu, to_cpu))
		return throttled_ns > 0 ? SV_CERTAIN : SV_LIKELY;
	return sv_range_length(wait) > LONGEST_STALL_NS &&
			       throttled_ns >= (double)sv_range_length(wait) / 2
		       ? SV_LIKELY
		       : SV_UNLIKELY;
}
