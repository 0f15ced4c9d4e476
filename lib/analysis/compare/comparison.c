#include "analysis/compare/comparison.h"

#include "analysis/compare/divergence.h"
#include "analysis/compare/matching.h"

#include <stdlib.h>
#include <string.h>

static int64_t growth(int64_t from, int64_t to)
{
	return from == SV_UNKNOWN || to == SV_UNKNOWN ? 0 : to - from;
}

static int64_t misses_of(const struct sv_comparison *comparison, const struct sv_task_pair *pair,
			 enum sv_side side)
{
	if (pair->rows[side])
		return pair->rows[side]->figures.deadline_misses;
	return comparison->runs[side]->metrics->totals.deadline_misses == SV_UNKNOWN ? SV_UNKNOWN
										     : 0;
}

/* B's misses less A's. A run that lacks the task has none; unknown if either count is. */
static int64_t added_misses(const struct sv_comparison *comparison, const struct sv_task_pair *pair)
{
	const int64_t a = misses_of(comparison, pair, SV_A), b = misses_of(comparison, pair, SV_B);

	return a == SV_UNKNOWN || b == SV_UNKNOWN ? SV_UNKNOWN : b - a;
}

enum {
	WORSENINGS = 5
};

/* What a pair is ranked by: the first that differs decides. */
static void measure_worsening(const struct sv_comparison *comparison,
			      const struct sv_task_pair *pair, int64_t *by)
{
	memset(by, 0, WORSENINGS * sizeof(*by));
	by[0] = growth(0, added_misses(comparison, pair));
	if (!pair->rows[SV_A] || !pair->rows[SV_B])
		return;

	const struct sv_task_metrics *a = &pair->rows[SV_A]->figures,
				     *b = &pair->rows[SV_B]->figures;

	by[1] = growth(a->response.max_ns, b->response.max_ns);
	by[2] = growth(a->response.median_ns, b->response.median_ns);
	by[3] = growth(a->max_wakeup_latency_ns, b->max_wakeup_latency_ns);
	by[4] = growth(a->run_time_ns, b->run_time_ns);
}

static int compare_worsened_first(const void *left, const void *right, void *comparison)
{
	const struct sv_task_pair *a = left, *b = right;
	int64_t of_a[WORSENINGS], of_b[WORSENINGS];

	measure_worsening(comparison, a, of_a);
	measure_worsening(comparison, b, of_b);
	for (size_t i = 0; i < WORSENINGS; i++)
		if (of_a[i] != of_b[i])
			return sv_compare(of_b[i], of_a[i]);
	return sv_either_task(a)->figures.id != sv_either_task(b)->figures.id
		       ? sv_compare(sv_either_task(a)->figures.id, sv_either_task(b)->figures.id)
		       : (a->rows[SV_A] == NULL) - (b->rows[SV_A] == NULL);
}

/* A task that one run lacks is no difference where its format had no way to tell of it. */
static bool is_comparable(const struct sv_comparison *comparison, const struct sv_task_pair *pair)
{
	if (!pair->rows[SV_A] == !pair->rows[SV_B])
		return true;

	const struct sv_task_metrics *task = &sv_either_task(pair)->figures;

	return comparison->same_kind &&
	       (comparison->same_format || task->jobs > 0 || task->rejected_arrivals ||
		task->run_time_ns > 0 || task->deadline_misses > 0);
}

static bool pair_tasks(struct sv_comparison *comparison)
{
	const struct sv_metrics *a = comparison->runs[SV_A]->metrics,
				*b = comparison->runs[SV_B]->metrics;
	/* By B's tasks: one more than the index of its pair. */
	uint32_t *pair_of_task =
		calloc(comparison->partners[SV_B].count + 1, sizeof(*pair_of_task));
	bool ok = pair_of_task;

	for (size_t i = 0; ok && i < b->tasks.count; i++) {
		ok = SV_APPEND(comparison->tasks,
			       (struct sv_task_pair){ { NULL, &b->tasks.items[i] } });
		pair_of_task[b->tasks.items[i].index] = (uint32_t)i + 1;
	}
	for (size_t i = 0; ok && i < a->tasks.count; i++) {
		const uint32_t partner = comparison->partners[SV_A].items[a->tasks.items[i].index];

		if (partner != SV_NONE && pair_of_task[partner])
			comparison->tasks.items[pair_of_task[partner] - 1].rows[SV_A] =
				&a->tasks.items[i];
		else
			ok = SV_APPEND(comparison->tasks,
				       (struct sv_task_pair){ { &a->tasks.items[i], NULL } });
	}
	free(pair_of_task);

	size_t kept = 0;

	for (size_t i = 0; i < comparison->tasks.count; i++)
		if (is_comparable(comparison, &comparison->tasks.items[i]))
			comparison->tasks.items[kept++] = comparison->tasks.items[i];
	comparison->tasks.count = kept;
	if (ok && comparison->tasks.count)
		qsort_r(comparison->tasks.items, comparison->tasks.count,
			sizeof(*comparison->tasks.items), compare_worsened_first, comparison);
	return ok;
}

static bool is_judged(const struct sv_task_row *row)
{
	return row && row->figures.jobs > 0 && row->figures.deadline_misses != SV_UNKNOWN;
}

/* Tasks that share a name have other ids in each run, so any of B's stands in for one of A's. */
static bool find_lost_task(struct sv_comparison *comparison)
{
	struct sv_names names = { 0 };
	int64_t *stand_ins = calloc(comparison->tasks.count + 1, sizeof(*stand_ins));
	bool ok = stand_ins;

	for (size_t i = 0; ok && i < comparison->tasks.count; i++) {
		const struct sv_task_pair *pair = &comparison->tasks.items[i];
		const char *name = sv_either_task(pair)->figures.name;

		if (pair->rows[SV_A] || !is_judged(pair->rows[SV_B]))
			continue;

		const uint32_t index = sv_names_add(&names, name, strlen(name));

		ok = index != SV_NONE;
		if (ok)
			stand_ins[index]++;
	}
	for (size_t i = 0; ok && !comparison->lost_task && i < comparison->tasks.count; i++) {
		const struct sv_task_pair *pair = &comparison->tasks.items[i];
		const char *name = sv_either_task(pair)->figures.name;

		if (pair->rows[SV_B] || !is_judged(pair->rows[SV_A]))
			continue;

		const uint32_t index = sv_names_find(&names, name, strlen(name));

		if (index == SV_NONE || !stand_ins[index]--)
			comparison->lost_task = pair;
	}
	sv_names_free(&names);
	free(stand_ins);
	return ok;
}

static int compare_by_name(const void *left, const void *right)
{
	const struct sv_span_row *a = sv_either_name(left), *b = sv_either_name(right);

	return a->family != b->family ? sv_compare(a->family, b->family) : strcmp(a->name, b->name);
}

static int64_t added_total_ns(const struct sv_name_pair *pair)
{
	return growth(pair->rows[SV_A] ? pair->rows[SV_A]->total_ns : 0,
		      pair->rows[SV_B] ? pair->rows[SV_B]->total_ns : 0);
}

static int compare_grown_first(const void *left, const void *right)
{
	const int order = sv_compare(added_total_ns(right), added_total_ns(left));

	return order ? order : compare_by_name(left, right);
}

static bool pair_names(struct sv_comparison *comparison)
{
	size_t kept = 0;

	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		const struct sv_span_metrics *spans = &comparison->runs[side]->metrics->spans;

		if (!spans->present || comparison->with_export) {
			comparison->names.count = 0;
			return true;
		}
		for (size_t i = 0; i < spans->rows.count; i++) {
			struct sv_name_pair pair = { 0 };

			pair.rows[side] = &spans->rows.items[i];
			if (!SV_APPEND(comparison->names, pair))
				return false;
		}
	}
	SV_SORT(comparison->names, compare_by_name);
	for (size_t i = 0; i < comparison->names.count; i++) {
		struct sv_name_pair *pairs = comparison->names.items;
		const enum sv_side side = pairs[i].rows[SV_A] ? SV_A : SV_B;

		if (kept && compare_by_name(&pairs[kept - 1], &pairs[i]) == 0)
			pairs[kept - 1].rows[side] = pairs[i].rows[side];
		else if (comparison->same_kind || (i + 1 < comparison->names.count &&
						   compare_by_name(&pairs[i], &pairs[i + 1]) == 0))
			pairs[kept++] = pairs[i];
	}
	comparison->names.count = kept;
	SV_SORT(comparison->names, compare_grown_first);
	return true;
}

/* Formats start their numbers differently, so between two of them a job goes by its rank. */
const struct sv_job *sv_partner_job(const struct sv_comparison *comparison, enum sv_side side,
				    const struct sv_job *job, struct sv_job *copy)
{
	const struct sv_run *other = comparison->runs[sv_other_side(side)];
	const uint32_t partner = comparison->partners[side].items[job->task];
	const uint32_t place = sv_run_job_index(comparison->runs[side], job);

	if (partner == SV_NONE)
		return NULL;
	if (comparison->same_format)
		return sv_run_job(other, partner, job->number, copy);
	return place < sv_run_task(other, partner)->jobs.count
		       ? sv_run_job_at(other, partner, place, copy)
		       : NULL;
}

static bool find_changed_jobs(struct sv_comparison *comparison, const struct sv_task_pair *pair,
			      enum sv_side side)
{
	const struct sv_run *run = comparison->runs[side];
	const struct sv_stored_task *task = sv_run_task(run, pair->rows[side]->index);

	for (size_t i = sv_stored_job_seek(task, run->scope.window.from_ns);
	     i < task->jobs.count && sv_stored_job(task, i).release_ns < run->scope.window.to_ns;
	     i++) {
		const struct sv_job job = sv_stored_job(task, i);
		const struct sv_verdict verdict = sv_run_judge(run, &job);
		struct sv_changed_job changed = { .missed_in = side, .miss_ns = verdict.miss_ns };
		const struct sv_job *other =
			verdict.missed ? sv_partner_job(comparison, side, &job, SV_LOCAL(sv_job))
				       : NULL;

		if (!verdict.missed ||
		    (other && sv_run_judge(comparison->runs[sv_other_side(side)], other).missed))
			continue;
		changed.tasks[side] = job.task;
		changed.job_indices[side] = (uint32_t)i;
		changed.tasks[sv_other_side(side)] = other ? other->task : SV_NONE;
		changed.job_indices[sv_other_side(side)] =
			other ? sv_run_job_index(comparison->runs[sv_other_side(side)], other)
			      : SV_NONE;
		if (!SV_APPEND(comparison->changed, changed))
			return false;
	}
	return true;
}

static int compare_changed(const void *left, const void *right)
{
	const struct sv_changed_job *a = left, *b = right;
	const enum sv_side side = a->missed_in;

	if (a->miss_ns != b->miss_ns)
		return sv_compare(a->miss_ns, b->miss_ns);
	if (a->missed_in != b->missed_in)
		return sv_compare(a->missed_in, b->missed_in);
	return a->tasks[side] != b->tasks[side]
		       ? sv_compare(a->tasks[side], b->tasks[side])
		       : sv_compare(a->job_indices[side], b->job_indices[side]);
}

bool sv_compare_runs(struct sv_comparison *comparison, const struct sv_run *a,
		     const struct sv_run *b)
{
	comparison->runs[SV_A] = a;
	comparison->runs[SV_B] = b;
	comparison->same_format = strcmp(a->metrics->totals.format, b->metrics->totals.format) == 0;
	comparison->same_kind = sv_run_schedules(a) == sv_run_schedules(b);
	if (!sv_match_tasks(comparison) || !pair_tasks(comparison) || !find_lost_task(comparison) ||
	    !pair_names(comparison))
		return false;
	for (size_t i = 0; i < comparison->tasks.count; i++) {
		const struct sv_task_pair *pair = &comparison->tasks.items[i];

		for (enum sv_side side = SV_A; side < SV_SIDES; side++)
			if (pair->rows[side] && added_misses(comparison, pair) != SV_UNKNOWN &&
			    !find_changed_jobs(comparison, pair, side))
				return false;
	}
	SV_SORT(comparison->changed, compare_changed);
	return sv_find_divergence(comparison, &comparison->divergence);
}

size_t sv_tasks_that_miss_more(const struct sv_comparison *comparison)
{
	size_t count = 0;

	while (count < comparison->tasks.count &&
	       added_misses(comparison, &comparison->tasks.items[count]) > 0)
		count++;
	return count;
}

/* Two runs of one experiment never stop at quite the same point. */
static bool falls_short(int64_t in_b, int64_t in_a)
{
	return in_b < in_a - (in_a + 9) / 10;
}

/* A run that is shorter with as many jobs was merely quicker. */
bool sv_comparison_ends_early(const struct sv_comparison *comparison)
{
	const struct sv_metrics *a = comparison->runs[SV_A]->metrics,
				*b = comparison->runs[SV_B]->metrics;

	return comparison->same_kind && falls_short(b->admitted_jobs, a->admitted_jobs) &&
	       falls_short(b->range.to_ns - b->range.from_ns, a->range.to_ns - a->range.from_ns);
}

/* The jobs of one task may come at random, so it takes more to tell. */
const struct sv_task_pair *sv_task_that_ends_early(const struct sv_comparison *comparison)
{
	for (size_t i = 0; i < comparison->tasks.count; i++) {
		const struct sv_task_pair *pair = &comparison->tasks.items[i];

		if (is_judged(pair->rows[SV_A]) && pair->rows[SV_B] &&
		    2 * sv_max(pair->rows[SV_B]->figures.jobs, 0) < pair->rows[SV_A]->figures.jobs)
			return pair;
	}
	return comparison->lost_task;
}

/* Misses that A may lack could only excuse B, so A need not be whole. */
bool sv_comparison_proves_no_worse(const struct sv_comparison *comparison)
{
	const struct sv_run *a = comparison->runs[SV_A], *b = comparison->runs[SV_B];

	if (comparison->with_export)
		return comparison->divergence.kind == SV_DIVERGENCE_NEVER &&
		       sv_metrics_count_every_miss((sv_run_schedules(a) ? a : b)->metrics);
	for (size_t i = 0; i < comparison->tasks.count; i++) {
		const struct sv_task_pair *pair = &comparison->tasks.items[i];
		const int64_t in_a = misses_of(comparison, pair, SV_A),
			      in_b = misses_of(comparison, pair, SV_B);

		if (in_b == SV_UNKNOWN ? in_a != SV_UNKNOWN && pair->rows[SV_A]
				       : in_b > sv_max(0, in_a))
			return false;
	}
	return comparison->same_kind && sv_metrics_count_every_miss(b->metrics) &&
	       !sv_comparison_ends_early(comparison) && !sv_task_that_ends_early(comparison);
}

void sv_comparison_free(struct sv_comparison *comparison)
{
	free(comparison->partners[SV_A].items);
	free(comparison->partners[SV_B].items);
	free(comparison->tasks.items);
	free(comparison->names.items);
	free(comparison->changed.items);
	sv_text_free(&comparison->divergence.words);
	*comparison = (struct sv_comparison){ 0 };
}
