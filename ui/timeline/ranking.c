/* Ranks the tasks for the timeline, groups threads by process, and gives each task its colour. */
#include "ui/timeline/arranger.h"

#include <stdlib.h>

struct rank {
	int64_t finding; /* the rank of its first, or INT64_MAX */
	int64_t misses, run_time_ns, id;
	uint32_t task;
	bool has_jobs, urgent;
	size_t place, group_place; /* in that order: its own, and that of its process's first */
};

static int compare_worst_first(const void *left, const void *right)
{
	const struct rank *a = left, *b = right;

	if (a->finding != b->finding)
		return sv_compare(a->finding, b->finding);
	if (a->misses != b->misses)
		return sv_compare(b->misses, a->misses);
	if (a->has_jobs != b->has_jobs)
		return b->has_jobs - a->has_jobs;
	if (a->urgent != b->urgent)
		return b->urgent - a->urgent;
	/* Threads are many and their ids say little, so the busiest come first. */
	return !a->has_jobs && a->run_time_ns != b->run_time_ns
		       ? sv_compare(b->run_time_ns, a->run_time_ns)
		       : sv_compare(a->id, b->id);
}

static int compare_by_group(const void *left, const void *right)
{
	const struct rank *a = left, *b = right;

	return a->group_place != b->group_place
		       ? sv_compare((int64_t)a->group_place, (int64_t)b->group_place)
		       : sv_compare((int64_t)a->place, (int64_t)b->place);
}

static int64_t first_finding_of(const struct sv_findings *findings, int64_t id)
{
	for (size_t i = 0; findings && i < findings->list.count; i++)
		if (findings->list.items[i].info.task == id)
			return (int64_t)i;
	return INT64_MAX;
}

/* A process has a heading if it has two threads to put under it. */
static void find_processes(const struct sv_document *doc, struct sv_lanes *lanes)
{
	const struct sv_run *run = doc->run;
	struct sv_idmap firsts = { 0 };

	for (size_t i = 0; i < run->order.tasks.count; i++) {
		const uint32_t task = run->order.tasks.items[i];
		const int64_t process = run->registry.tasks.items[task].process;

		if (process == SV_UNKNOWN || sv_is_background(doc, task))
			continue;

		const uint32_t first = sv_idmap_find(&firsts, process);

		if (first == SV_NONE)
			sv_must(sv_idmap_put(&firsts, process, task));
		else
			lanes->tasks.items[task].process = lanes->tasks.items[first].process =
				first;
	}
	sv_idmap_free(&firsts);
}

static void gather_threads(const struct sv_lanes *lanes, struct rank *ranks, size_t count)
{
	struct sv_idmap places = { 0 };

	for (size_t i = 0; i < count; i++) {
		const uint32_t process = lanes->tasks.items[ranks[i].task].process;

		if (process != SV_NONE && sv_idmap_find(&places, process) == SV_NONE)
			sv_must(sv_idmap_put(&places, process, (uint32_t)i));
		ranks[i].place = i;
		ranks[i].group_place = process == SV_NONE ? i : sv_idmap_find(&places, process);
	}
	sv_idmap_free(&places);
	sv_sort(ranks, count, sizeof(*ranks), compare_by_group);
}

void sv_rank_tasks(const struct sv_document *doc, struct sv_lanes *lanes)
{
	const struct sv_run *run = doc->run;
	const size_t count = run->metrics->tasks.count;
	struct rank *ranks = calloc(count + 1, sizeof(*ranks));

	lanes->tasks.count = 0;
	sv_must(ranks && SV_RESERVE(lanes->ranked_tasks, count));
	while (lanes->tasks.count < run->registry.tasks.count)
		SV_PUSH(lanes->tasks, (struct sv_task_lane){ .process = SV_NONE });
	for (size_t i = 0; i < count; i++) {
		const struct sv_task_row *row = &run->metrics->tasks.items[i];

		/* Jobs are counted over the whole trace, since a task may run in a window that
		 * releases none. */
		ranks[i] =
			(struct rank){ .finding = first_finding_of(doc->findings, row->figures.id),
				       .misses = sv_max(0, row->figures.deadline_misses),
				       .run_time_ns = row->figures.run_time_ns,
				       .id = row->figures.id,
				       .task = row->index,
				       .has_jobs = sv_run_task(run, row->index)->jobs.count > 0,
				       .urgent = row->kind == SV_TASK_REAL_TIME };
		lanes->tasks.items[row->index].in_trouble =
			ranks[i].misses || ranks[i].finding != INT64_MAX;
	}
	find_processes(doc, lanes);
	sv_sort(ranks, count, sizeof(*ranks), compare_worst_first);
	gather_threads(lanes, ranks, count);
	lanes->ranked_tasks.count = count;
	for (size_t i = 0; i < count; i++)
		lanes->ranked_tasks.items[i] = ranks[i].task;
	free(ranks);
}

/* A task keeps the colour of its rank by id, unless a lane just above has it already. */
void sv_choose_colours(const struct sv_run *run, struct sv_lanes *lanes, size_t palette)
{
	const struct sv_registry_order *order = &run->order;
	uint32_t recent = 0;
	uint8_t above[SV_MOST_TASK_COLOURS] = { 0 };

	for (size_t i = 0; i < order->tasks.count; i++)
		lanes->tasks.items[order->tasks.items[i]].colour = (uint8_t)(i % palette);
	for (size_t i = 0, seen = 0, memory = palette / 2; i < lanes->rows.count && memory; i++) {
		if (lanes->rows.items[i].kind != SV_LANE_TASK)
			continue;

		uint8_t *colour = &lanes->tasks.items[lanes->rows.items[i].index].colour;

		while (recent & 1U << *colour)
			*colour = (uint8_t)((*colour + 1U) % palette);
		if (seen >= memory)
			recent &= ~(1U << above[seen % memory]);
		above[seen++ % memory] = *colour;
		recent |= 1U << *colour;
	}
}
