#include "analysis/causes/work.h"
#include "export/svg/arrange.h"

#include <stdlib.h>

enum {
	/* An ordinary thread that ran for less than one part in this many would leave its lane
	 * blank. */
	NEGLIGIBLE_SHARE = 500
};

/* Why a task is shown, from the least reason to the most. */
enum interest {
	ABSENT, /* it does nothing in the window */
	BACKGROUND,
	ORDINARY,
	REAL_TIME,
	CULPRIT,
	TROUBLED,
};

/* A task, in each run that has it. */
struct candidate {
	uint32_t index[SV_SIDES];
	const char *label;
	enum interest interest;
	int64_t misses, id;
	int64_t busy_ns; /* 0 for one with jobs, which goes by its id */
};

struct candidates {
	SV_ARRAY(struct candidate) list;
};

static enum interest interest_of_findings(const struct sv_svg_run *of, uint32_t task,
					  struct sv_range range)
{
	const int64_t id = of->run->registry.tasks.items[task].id;
	enum interest interest = ABSENT;

	for (size_t i = 0; i < of->findings_shown; i++) {
		const struct sv_finding *finding = &of->findings->list.items[i];
		const struct sv_job *worst = &finding->worst.job;

		if (!finding->info.diagnosis)
			continue;
		if (worst->task == task &&
		    sv_range_overlap(range, worst->release_ns, worst->end_ns))
			return TROUBLED;
		if (finding->info.diagnosis->culprit_task == id &&
		    sv_lane_busy_ns(&sv_run_task(of->run, task)->lane, range))
			interest = CULPRIT;
	}
	return interest;
}

static void weigh(const struct sv_svg_run *of, uint32_t index, struct sv_range range,
		  struct candidate *candidate)
{
	const struct sv_task *entry = &of->run->registry.tasks.items[index];
	const struct sv_stored_task *task = sv_run_task(of->run, index);
	const struct sv_task_misses *own = &of->misses->tasks.items[index];
	const struct sv_range closed = { range.from_ns, range.to_ns + 1 };
	const size_t misses = sv_times_before(&own->misses, closed.to_ns) -
			      sv_times_before(&own->misses, closed.from_ns);
	const int64_t busy_ns = sv_lane_busy_ns(&task->lane, range);
	const bool has_job =
		sv_series_any(&task->counters[SV_COUNTER_CURRENT_JOB], range) ||
		sv_stored_job_seek(task, range.from_ns) < sv_stored_job_seek(task, closed.to_ns);
	enum interest interest = ABSENT;

	if (misses || sv_series_any(&own->late, range) ||
	    sv_count_points(task, SV_POINT_REJECTION, closed))
		interest = TROUBLED;
	else if (has_job || (busy_ns && entry->kind == SV_TASK_REAL_TIME))
		interest = REAL_TIME;
	else if (of->run->scope.tasks.narrowed)
		interest = ORDINARY;
	else if (busy_ns)
		interest = entry->kind == SV_TASK_BACKGROUND ||
					   busy_ns < sv_range_length(range) / NEGLIGIBLE_SHARE
				   ? BACKGROUND
				   : ORDINARY;
	interest = (enum interest)sv_max(interest, interest_of_findings(of, index, range));
	candidate->interest = (enum interest)sv_max(candidate->interest, interest);
	candidate->misses += (int64_t)misses;
	candidate->busy_ns += task->jobs.count ? 0 : busy_ns;
	candidate->id = entry->id;
	candidate->label = sv_run_label(of->run, index);
}

static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	if (a->interest != b->interest)
		return sv_compare(b->interest, a->interest);
	if (a->misses != b->misses)
		return sv_compare(b->misses, a->misses);
	if (!a->busy_ns != !b->busy_ns)
		return a->busy_ns ? 1 : -1;
	if (a->busy_ns != b->busy_ns)
		return sv_compare(b->busy_ns, a->busy_ns);
	return a->id != b->id ? sv_compare(a->id, b->id) : sv_compare(a->index[0], b->index[0]);
}

static uint32_t partner_of(const struct sv_svg *figure, size_t side, uint32_t task)
{
	return figure->comparison && task < figure->comparison->partners[side].count
		       ? figure->comparison->partners[side].items[task]
		       : SV_NONE;
}

static void set_colour(struct sv_svg *figure, const struct candidate *candidate, size_t colour)
{
	for (size_t side = 0; side < SV_SIDES; side++)
		if (candidate->index[side] != SV_NONE)
			figure->runs[side].tasks.items[candidate->index[side]].colour =
				(uint8_t)colour;
}

static size_t colour_count(const struct sv_svg *figure)
{
	return (size_t)sv_max(1, (int64_t)figure->canvas.colours.series_count);
}

/* Every task gets the colour of its rank by id, even one that has no lane. */
static bool find_candidates(struct sv_svg *figure, struct candidates *candidates)
{
	size_t rank = 0;

	for (size_t side = 0; side < figure->run_count; side++) {
		const struct sv_run *run = figure->runs[side].run;

		for (size_t i = 0; i < run->order.tasks.count; i++) {
			const uint32_t task = run->order.tasks.items[i],
				       partner = partner_of(figure, side, task);
			struct candidate candidate = { .index = { side == SV_A ? task : SV_NONE,
								  side == SV_A ? partner : task } };

			if (side == SV_B && partner != SV_NONE)
				continue;
			set_colour(figure, &candidate, rank++ % colour_count(figure));
			for (size_t each = 0; each < SV_SIDES; each++)
				if (candidate.index[each] != SV_NONE &&
				    sv_chosen(&figure->runs[each].run->scope.tasks,
					      candidate.index[each]))
					weigh(&figure->runs[each], candidate.index[each],
					      figure->range, &candidate);
			if (candidate.interest != ABSENT && !SV_APPEND(candidates->list, candidate))
				return false;
		}
	}
	SV_SORT(candidates->list, compare_candidates);
	return true;
}

/* No colour is given to a second lane until each has been given to one. */
static void spread_colours(struct sv_svg *figure, const struct candidates *candidates, size_t count)
{
	const struct candidate *shown = candidates->list.items;
	uint32_t taken = 0;

	for (size_t i = 0; shown && i < count; i++) {
		const size_t side = shown[i].index[SV_A] == SV_NONE;
		size_t colour = figure->runs[side].tasks.items[shown[i].index[side]].colour;

		taken = i % colour_count(figure) ? taken : 0;
		while (taken >> colour & 1)
			colour = (colour + 1) % colour_count(figure);
		taken |= 1U << colour;
		set_colour(figure, &shown[i], colour);
	}
}

static void add_tasks(struct sv_svg_rows *rows, const struct candidates *candidates, size_t from,
		      size_t to)
{
	for (size_t i = from; i < to; i++) {
		struct sv_svg_row *row = sv_svg_add_row(rows, SV_ROW_TASK, "%s", "");

		row->name = candidates->list.items[i].label;
		row->index[SV_A] = candidates->list.items[i].index[SV_A];
		row->index[SV_B] = candidates->list.items[i].index[SV_B];
	}
}

static void fold_tasks(struct sv_svg *figure, struct sv_svg_rows *rows,
		       const struct candidate *folded, size_t count)
{
	struct sv_svg_row *row =
		sv_svg_add_row(rows, SV_ROW_FOLDED_TASKS, "%s more", sv_count((int64_t)count).text);

	for (size_t side = 0; side < figure->run_count; side++) {
		row->index[side] = 0;
		for (size_t i = 0; i < count; i++)
			if (folded[i].index[side] != SV_NONE)
				figure->runs[side].tasks.items[folded[i].index[side]].folded = true;
	}
}

static size_t count_at_least(const struct candidates *candidates, enum interest interest)
{
	size_t count = 0;

	while (count < candidates->list.count && candidates->list.items[count].interest >= interest)
		count++;
	return count;
}

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

void sv_svg_arrange_schedule(struct sv_svg *figure, struct sv_svg_rows *rows)
{
	struct candidates candidates = { 0 };

	rows->failed |= !find_candidates(figure, &candidates);

	const size_t most = figure->runs[0].run->scope.tasks.narrowed ? SV_MOST_SELECTED_ROWS
								      : sv_svg_usual_rows(figure),
		     troubled = count_at_least(&candidates, TROUBLED),
		     shown = least(most, count_at_least(&candidates, ORDINARY)),
		     /* A culprit has a lane even if the tasks in trouble take all the others. */
		others_end = (size_t)sv_max((int64_t)shown,
					    (int64_t)count_at_least(&candidates, CULPRIT)),
		     left_out = candidates.list.count - others_end;

	spread_colours(figure, &candidates, shown);
	if (troubled)
		sv_svg_add_row(rows, SV_ROW_HEADING, "Tasks in trouble");
	add_tasks(rows, &candidates, 0, least(troubled, most));
	if (troubled > most)
		fold_tasks(figure, rows, &candidates.list.items[most], troubled - most);
	sv_svg_arrange_processors(figure, rows);
	if (candidates.list.count > troubled) {
		struct sv_svg_row *heading =
			sv_svg_add_row(rows, SV_ROW_HEADING, troubled ? "Other tasks" : "Tasks");

		if (left_out)
			snprintf(heading->note, sizeof(heading->note), "%s not shown",
				 sv_count((int64_t)left_out).text);
		add_tasks(rows, &candidates, troubled, others_end);
	}
	free(candidates.list.items);
}
