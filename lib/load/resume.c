#include "load/resume.h"

#include <stdlib.h>

enum {
	FEWEST_STEPS = 8, /* between two points */
	/* Copying this many tasks or open jobs takes about a hundredth of a step. */
	ENTRIES_A_STEP = 16,
};

static bool note_counter(void *self, const struct sv_counter *counter)
{
	struct sv_counters_so_far *counters = self;

	if (!SV_EXTEND(counters->of_kind[counter->kind], (size_t)counter->owner + 1))
		return false;

	struct sv_counter_so_far *so_far = &counters->of_kind[counter->kind].items[counter->owner];

	so_far->last = counter->value;
	so_far->highest = counter->value > so_far->highest ? counter->value : so_far->highest;
	so_far->is_set = true;
	return true;
}

struct sv_sink sv_resume_points_sink(struct sv_resume_points *points)
{
	return (struct sv_sink){ &points->counters, .counter = note_counter };
}

void sv_resume_counters(const struct sv_resume_point *point, struct sv_tracker *tracker)
{
	for (enum sv_counter_kind kind = 0; kind < SV_COUNT(point->counters.of_kind); kind++) {
		for (uint32_t owner = 0; owner < point->counters.of_kind[kind].count; owner++) {
			const struct sv_counter_so_far *so_far =
				&point->counters.of_kind[kind].items[owner];

			if (so_far->highest > so_far->last)
				sv_tracker_counter(tracker, kind, owner, so_far->highest);
			if (so_far->is_set)
				sv_tracker_counter(tracker, kind, owner, so_far->last);
		}
	}
}

static void free_counters(struct sv_counters_so_far *counters)
{
	for (size_t kind = 0; kind < SV_COUNT(counters->of_kind); kind++)
		free(counters->of_kind[kind].items);
}

static void free_point(struct sv_resume_point *point)
{
	sv_registry_free(&point->registry);
	sv_tracker_free(&point->tracker);
	free_counters(&point->counters);
	free(point->saved);
}

static void drop_every_other(struct sv_resume_points *points)
{
	for (size_t i = 0; i < points->list.count; i++) {
		if (i % 2)
			free_point(&points->list.items[i]);
		else
			points->list.items[i / 2] = points->list.items[i];
	}
	points->list.count /= 2;
	points->halvings++;
}

bool sv_resume_points_step(struct sv_resume_points *points, const struct sv_reader *reader,
			   const struct sv_tracker *tracker)
{
	const size_t entries = tracker->registry->tasks.count + tracker->jobs.count;

	if (++points->steps < (FEWEST_STEPS + entries / ENTRIES_A_STEP) << points->halvings)
		return true;

	struct sv_resume_point point = { .saved = reader->format->save(reader->state) };

	if (!point.saved)
		return true;
	points->steps = 0;
	if (points->list.count == SV_MOST_RESUME_POINTS)
		drop_every_other(points);

	bool ok = sv_registry_copy(&point.registry, tracker->registry) &&
		  sv_tracker_copy(&point.tracker, tracker, &(struct sv_sink){ 0 });

	for (size_t kind = 0; ok && kind < SV_COUNT(point.counters.of_kind); kind++)
		ok = SV_COPY(point.counters.of_kind[kind], points->counters.of_kind[kind]);
	if (ok && SV_APPEND(points->list, point))
		return true;
	free_point(&point);
	return false;
}

struct sv_resume_point *sv_resume_point_before(const struct sv_resume_points *points,
					       int64_t time_ns)
{
	const size_t count = SV_COUNT_BELOW(points->list, tracker.now_ns, time_ns);

	return count ? &points->list.items[count - 1] : NULL;
}

void sv_resume_points_free(struct sv_resume_points *points)
{
	for (size_t i = 0; i < points->list.count; i++)
		free_point(&points->list.items[i]);
	free(points->list.items);
	free_counters(&points->counters);
	*points = (struct sv_resume_points){ 0 };
}
