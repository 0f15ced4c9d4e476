#include "analysis/compare/matching.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What tells tasks of one name apart, the most telling first. */
enum trait {
	PERIOD,
	PRIORITY,
	AFFINITY,
	TRAITS,
};

struct candidate {
	const char *name;
	int64_t traits[TRAITS];
	int64_t id;
	uint32_t task;
};

struct candidates {
	SV_ARRAY(struct candidate) list;
};

static void join(struct sv_comparison *comparison, uint32_t in_a, uint32_t in_b)
{
	comparison->partners[SV_A].items[in_a] = in_b;
	comparison->partners[SV_B].items[in_b] = in_a;
}

/* A period that was measured differs a little from run to run. */
static int64_t to_two_digits(int64_t value)
{
	int64_t unit = 1;

	while (value / unit >= 100)
		unit *= 10;
	return value > 0 ? (value + unit / 2) / unit * unit : value;
}

static struct candidate describe(const struct sv_run *run, uint32_t task, size_t traits)
{
	const struct sv_task *own = &run->registry.tasks.items[task];
	const struct sv_series *counters = sv_run_task(run, task)->counters;
	const double priority = sv_series_at(&counters[SV_COUNTER_PRIORITY],
					     run->registry.info.end_ns),
		     affinity = sv_series_at_or(&counters[SV_COUNTER_PINNED_CPU],
						run->registry.info.end_ns, SV_NONE);
	struct candidate candidate = {
		own->name,
		{ to_two_digits(own->period_ns), isnan(priority) ? SV_UNKNOWN : llround(priority),
		  affinity == SV_NONE ? SV_UNKNOWN
				      : run->registry.processors.items[(size_t)affinity].id },
		own->id,
		task
	};

	for (size_t i = traits; i < TRAITS; i++)
		candidate.traits[i] = 0;
	return candidate;
}

static int compare_traits(const struct candidate *a, const struct candidate *b)
{
	int order = strcmp(a->name, b->name);

	for (size_t i = 0; !order && i < TRAITS; i++)
		order = sv_compare(a->traits[i], b->traits[i]);
	return order;
}

static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;
	const int order = compare_traits(a, b);

	return order ? order : sv_compare(a->id, b->id);
}

static bool list_unmatched(const struct sv_comparison *comparison, enum sv_side side, bool with_ids,
			   size_t traits, struct candidates *candidates)
{
	const struct sv_run *run = comparison->runs[side];

	for (uint32_t task = 0; task < run->registry.tasks.count; task++)
		if (comparison->partners[side].items[task] == SV_NONE &&
		    run->registry.tasks.items[task].has_recorded_id == with_ids &&
		    !SV_APPEND(candidates->list, describe(run, task, traits)))
			return false;
	SV_SORT(candidates->list, compare_candidates);
	return true;
}

/* Joins tasks that have the same name and the same first few traits. Where several do, they go in
 * order of id, which is the order in which a program started its threads. */
static bool match_alike(struct sv_comparison *comparison, bool with_ids, size_t traits)
{
	struct candidates a = { 0 }, b = { 0 };
	const bool ok = list_unmatched(comparison, SV_A, with_ids, traits, &a) &&
			list_unmatched(comparison, SV_B, with_ids, traits, &b);

	for (size_t in_a = 0, in_b = 0; ok && in_a < a.list.count && in_b < b.list.count;) {
		const int order = compare_traits(&a.list.items[in_a], &b.list.items[in_b]);

		if (!order)
			join(comparison, a.list.items[in_a].task, b.list.items[in_b].task);
		in_a += order <= 0;
		in_b += order >= 0;
	}
	free(a.list.items);
	free(b.list.items);
	return ok;
}

/* Another format may have given the same task another name. */
static void match_by_id(struct sv_comparison *comparison)
{
	const struct sv_run *a = comparison->runs[SV_A], *b = comparison->runs[SV_B];

	for (uint32_t task = 0; task < a->registry.tasks.count; task++) {
		const struct sv_task *own = &a->registry.tasks.items[task];
		const uint32_t other = sv_idmap_find(&b->registry.task_ids, own->id);

		if (other != SV_NONE && comparison->partners[SV_A].items[task] == SV_NONE &&
		    comparison->partners[SV_B].items[other] == SV_NONE && own->has_recorded_id &&
		    b->registry.tasks.items[other].has_recorded_id)
			join(comparison, task, other);
	}
}

bool sv_match_tasks(struct sv_comparison *comparison)
{
	bool ok = true;

	for (enum sv_side side = SV_A; side < SV_SIDES; side++)
		for (size_t task = 0; ok && task < comparison->runs[side]->registry.tasks.count;
		     task++)
			ok = SV_APPEND(comparison->partners[side], SV_NONE);
	if (comparison->with_export)
		return ok;
	ok = ok && match_alike(comparison, false, 0);
	for (size_t traits = TRAITS + 1; ok && traits-- > 0;)
		ok = match_alike(comparison, true, traits);
	if (ok && !comparison->same_format)
		match_by_id(comparison);
	return ok;
}
