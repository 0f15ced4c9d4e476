#include "analysis/explain/blame.h"

#include "analysis/causes/work.h"

#include <math.h>

enum {
	/* What took less than this part of a sleep does not explain it. */
	SMALL_PART = 10
};

static void find_waker(const struct sv_stored_task *task, struct sv_sleep *sleep)
{
	const struct sv_point_events *points = &task->points;

	for (size_t i = sv_point_events_seek(points, sleep->range.to_ns);
	     i < points->list.count && sv_stored_point(points, i).time_ns == sleep->range.to_ns;
	     i++) {
		if (sv_stored_point(points, i).kind == SV_POINT_WOKEN) {
			sleep->woken = true;
			sleep->waker = sv_stored_point(points, i).where;
			return;
		}
	}
}

/* Returns how many sleeps the range has. */
static int64_t find_longest_sleep(const struct sv_stored_task *task, struct sv_range range,
				  struct sv_sleep *longest)
{
	const struct sv_series *blocked = &task->counters[SV_COUNTER_BLOCKED];
	int64_t count = 0;

	*longest = (struct sv_sleep){ .waker = SV_NONE };
	for (struct sv_range part = { .to_ns = range.from_ns }; part.to_ns < range.to_ns;) {
		part = (struct sv_range){
			part.to_ns, sv_min(range.to_ns, sv_series_next_change(blocked, part.to_ns))
		};
		if (!(sv_series_at(blocked, part.from_ns) > 0))
			continue;
		count++;
		if (sv_range_length(part) > sv_range_length(longest->range))
			longest->range = part;
	}
	if (count)
		find_waker(task, longest);
	return count;
}

static double most_urgent(const struct sv_stored_task *task, struct sv_range range)
{
	const struct sv_series *priorities = &task->counters[SV_COUNTER_PRIORITY];
	double priority = NAN;

	for (int64_t at_ns = range.from_ns; at_ns < range.to_ns;
	     at_ns = sv_series_next_change(priorities, at_ns))
		priority = fmin(priority, sv_series_at(priorities, at_ns));
	return priority;
}

static bool is_unseen(const struct sv_run *run, uint32_t task, struct sv_range range)
{
	const int64_t affinity = sv_run_affinity(run, task, range.from_ns);

	for (uint32_t cpu = sv_next_allowed_cpu(run, affinity, 0); cpu != SV_NONE;
	     cpu = sv_next_allowed_cpu(run, affinity, cpu + 1))
		if (sv_series_any(&sv_run_cpu(run, cpu)->lost, range))
			return true;
	return false;
}

bool sv_follow_task(const struct sv_run *run, uint32_t index, struct sv_range range,
		    struct sv_interferers *scratch, struct sv_blame_link *link)
{
	const struct sv_stored_task *task = sv_run_task(run, index);
	const struct sv_job stretch = { range.from_ns, range.to_ns, .task = index,
					.number = SV_NO_JOB };

	*link = (struct sv_blame_link){
		.task = index,
		.priority = most_urgent(task, range),
		.boosted = sv_series_any(&task->counters[SV_COUNTER_BOOSTED], range),
		.unseen = is_unseen(run, index, range),
		.running_ns = sv_lane_busy_ns(&task->lane, range),
	};
	link->blocked_ns = sv_blocked_ns(task, range);
	find_longest_sleep(task, range, &link->sleep);
	link->waiting_ns = sv_range_length(range) - link->running_ns - link->blocked_ns;
	if (!sv_find_interferers(run, &stretch, SV_NAMED_INTERFERERS, scratch))
		return false;
	/* Beside one that matters, the brief ones are noise. */
	while (link->interferer_count < SV_LINK_INTERFERERS &&
	       link->interferer_count < scratch->list.count &&
	       scratch->list.items[link->interferer_count].held_ns >=
		       scratch->list.items[0].held_ns / SMALL_PART) {
		link->interferers[link->interferer_count] =
			scratch->list.items[link->interferer_count];
		link->interferer_count++;
	}
	return true;
}

bool sv_follow_blame(const struct sv_run *run, const struct sv_job *job,
		     struct sv_interferers *scratch, struct sv_blame *blame)
{
	const struct sv_stored_task *task = sv_run_task(run, job->task);
	const struct sv_range life = { job->release_ns + job->backlog_ns, job->end_ns };
	const struct sv_sleep *sleep = &blame->sleep;

	*blame = (struct sv_blame){ 0 };
	blame->sleeps = find_longest_sleep(task, life, &blame->sleep);
	blame->at_release = sleep->range.from_ns == job->release_ns;
	while (sleep->waker != SV_NONE && blame->link_count < SV_MOST_LINKS) {
		struct sv_blame_link *link = &blame->links[blame->link_count++];

		if (!sv_follow_task(run, sleep->waker, sleep->range, scratch, link))
			return false;
		if (link->unseen ||
		    link->blocked_ns <= sv_range_length(blame->sleep.range) / SMALL_PART) {
			link->sleep = (struct sv_sleep){ .waker = SV_NONE };
			break;
		}
		sleep = &link->sleep;
	}
	return true;
}
