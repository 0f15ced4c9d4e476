#include "analysis/metrics/threads.h"

enum {
	/* Linux has 141. Any after this many, as in a damaged trace, are left out. */
	MOST_PRIORITIES = 160
};

struct priority_times {
	struct {
		int64_t priority, ran_ns;
	} list[MOST_PRIORITIES];
	size_t count, longest;
};

/* Of those that tie, as all do if the thread never ran, the last to be added is the longest. */
static void add_priority_time(struct priority_times *times, int64_t priority, int64_t ran_ns)
{
	size_t at = 0;

	while (at < times->count && times->list[at].priority != priority)
		at++;
	if (at == MOST_PRIORITIES)
		return;
	if (at == times->count)
		times->list[times->count++] = (typeof(*times->list)){ priority, 0 };
	times->list[at].ran_ns += ran_ns;
	if (times->list[at].ran_ns >= times->list[times->longest].ran_ns)
		times->longest = at;
}

int64_t sv_working_priority(const struct sv_stored_task *task)
{
	const struct sv_series *priorities = &task->counters[SV_COUNTER_PRIORITY];
	struct priority_times times;

	times.count = times.longest = 0;
	for (size_t i = 0; i < priorities->points.count; i++) {
		const struct sv_series_point point = sv_series_point(priorities, i);
		const struct sv_range held = { point.time_ns,
					       i + 1 < priorities->points.count
						       ? sv_series_point(priorities, i + 1).time_ns
						       : INT64_MAX };

		if (!(sv_series_at(&task->counters[SV_COUNTER_BOOSTED], point.time_ns) > 0))
			add_priority_time(&times, (int64_t)point.value,
					  sv_lane_busy_ns(&task->lane, held));
	}
	return times.count ? times.list[times.longest].priority : SV_UNKNOWN;
}

/* The first instant from that time on at which some processor's events are lost, or INT64_MAX. */
static int64_t next_loss_ns(const struct sv_store *store, int64_t time_ns)
{
	int64_t first_ns = INT64_MAX;

	for (size_t cpu = 0; cpu < store->cpus.count && first_ns > time_ns; cpu++) {
		struct sv_series_walk lost =
			sv_series_walk_from(&store->cpus.items[cpu].lost, time_ns, 0);

		first_ns = sv_min(first_ns, lost.value > 0 ? time_ns : lost.until_ns);
	}
	return first_ns;
}

/* From the thread's first sign of life to its last. Outside that it may not have existed. */
static struct sv_range lifetime_of(const struct sv_stored_task *task)
{
	const struct sv_series *blocked = &task->counters[SV_COUNTER_BLOCKED];
	struct sv_range life = { task->lane.slices.count ? sv_lane_slice(&task->lane, 0).start_ns
							 : INT64_MAX,
				 INT64_MAX };

	if (!blocked->points.count)
		return life;

	const struct sv_series_point first = sv_series_point(blocked, 0),
				     last = sv_series_point(blocked, blocked->points.count - 1);

	life.from_ns = sv_min(life.from_ns, first.value == SV_BLOCKED
						    ? sv_series_next_change(blocked, first.time_ns)
						    : first.time_ns);
	if (last.value == SV_BLOCKED)
		life.to_ns = last.time_ns;
	return life;
}

static bool has_wakeups(const struct sv_stored_task *task)
{
	for (size_t i = 0; i < task->points.list.count; i++)
		if (sv_stored_point(&task->points, i).kind == SV_POINT_WOKEN)
			return true;
	return false;
}

struct sv_state_times sv_time_in_states(const struct sv_run *run, uint32_t index,
					struct sv_range range)
{
	if (!run->registry.info.scheduler.has_run_queues || sv_run_hides_running(run, index))
		return SV_NO_STATE_TIMES;

	const struct sv_stored_task *task = sv_run_task(run, index);
	const struct sv_range life = lifetime_of(task);
	const int64_t from_ns = sv_max(sv_max(range.from_ns, life.from_ns),
				       run->store->forgets ? run->store->kept_from_ns : INT64_MIN),
		      to_ns = sv_min(range.to_ns, life.to_ns);
	struct sv_series_walk blocked =
		sv_series_walk_from(&task->counters[SV_COUNTER_BLOCKED], from_ns, SV_NOT_BLOCKED);
	struct sv_state_times times = { .running_ns = sv_lane_busy_ns(&task->lane, range) };
	int64_t loss_ns = INT64_MIN, awake_ns = 0, running_in_losses_ns = 0;
	bool woke = false;

	for (int64_t at_ns = from_ns; at_ns < to_ns;) {
		const struct sv_range held = { at_ns, sv_min(blocked.until_ns, to_ns) };

		if (loss_ns < at_ns)
			loss_ns = next_loss_ns(run->store, at_ns);
		if (loss_ns < held.to_ns || blocked.value == SV_UNRECORDED)
			running_in_losses_ns += sv_lane_busy_ns(&task->lane, held);
		else if (blocked.value == SV_NOT_BLOCKED)
			awake_ns += sv_range_length(held);
		else if (blocked.value == SV_BLOCKED)
			times.sleeping_ns += sv_range_length(held);
		else
			times.uninterruptible_ns += sv_range_length(held);
		at_ns = held.to_ns;
		if (at_ns < to_ns) {
			woke |= blocked.value != SV_NOT_BLOCKED;
			sv_series_walk_on(&blocked);
		}
	}
	times.runnable_ns = sv_max(0, awake_ns - (times.running_ns - running_in_losses_ns));
	/* Without its wake-ups, a sleep cannot be told from the wait that follows it. */
	if (woke && !has_wakeups(task))
		times.runnable_ns = times.sleeping_ns = times.uninterruptible_ns = SV_UNKNOWN;
	return times;
}
