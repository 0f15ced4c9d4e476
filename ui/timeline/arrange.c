/* Puts the lanes in order: pinned ones, the tasks in trouble or the lanes that explain the job in
 * focus, the processors, and then the rest. */
#include "base/unicode.h"
#include "ui/timeline/arranger.h"

#include <stdlib.h>
#include <string.h>

enum {
	NARROWEST_LABEL = 8,
	WIDEST_LABEL = 28,
	FEWEST_IN_TROUBLE = 3,
};

static void add_pinned(struct sv_arranger *arranger)
{
	const struct sv_registry_order *order = &arranger->run->order;

	sv_arrange_row(arranger, (struct sv_lane_row){ .kind = SV_LANE_PINNED });
	for (size_t i = 0; i < order->processors.count; i++)
		if (sv_lane_has_flag(arranger->doc, SV_ROW(SV_LANE_CPU, order->processors.items[i]),
				     SV_LANE_IS_PINNED))
			sv_arrange_processor(arranger, order->processors.items[i]);
	for (size_t i = 0; i < order->clusters.count; i++)
		for (enum sv_lane_kind kind = SV_LANE_FREQUENCY; kind <= SV_LANE_CORES; kind++)
			if (sv_lane_has_flag(arranger->doc, SV_ROW(kind, order->clusters.items[i]),
					     SV_LANE_IS_PINNED))
				sv_arrange_lane(arranger, kind, order->clusters.items[i]);
	for (size_t i = 0; i < order->tasks.count; i++)
		if (sv_lane_has_flag(arranger->doc, SV_ROW(SV_LANE_TASK, order->tasks.items[i]),
				     SV_LANE_IS_PINNED))
			sv_arrange_task(arranger, order->tasks.items[i]);
	for (size_t i = 0; i < arranger->doc->tracks.order.count; i++) {
		const uint32_t track = arranger->doc->tracks.order.items[i];

		if (sv_lane_has_flag(arranger->doc,
				     SV_ROW(sv_first_lane_kind(arranger->doc, track), track),
				     SV_LANE_IS_PINNED))
			sv_arrange_track(arranger, track);
	}
	sv_drop_empty_heading(arranger, 0);
	arranger->lanes->pinned_rows = arranger->lanes->rows.count;
}

/* The heading is a cluster's, or that of the unused processors. */
static void add_processors(struct sv_arranger *arranger, struct sv_lane_row heading)
{
	const struct sv_run *run = arranger->run;
	struct sv_lanes *lanes = arranger->lanes;
	const size_t at = lanes->rows.count;
	const bool unused = heading.kind == SV_LANE_UNUSED;
	const uint32_t cluster = unused ? SV_NONE : heading.index;

	heading.first_member = (uint32_t)lanes->members.count;
	for (size_t i = 0; i < run->order.processors.count; i++) {
		const uint32_t cpu = run->order.processors.items[i];

		if ((unused || sv_listed_cluster(arranger->doc, cpu) == cluster) &&
		    sv_is_unused(arranger->doc, cpu) == unused &&
		    sv_chosen(&run->scope.cpus, cpu) && sv_chosen(&arranger->matches->cpus, cpu))
			SV_PUSH(lanes->members, cpu);
	}
	heading.members = (uint32_t)lanes->members.count - heading.first_member;
	/* A trace may record a cluster's frequency, and name none of its processors. */
	if (!heading.members && (cluster == SV_NONE || sv_run_cluster(run, cluster)->processors ||
				 run->scope.cpus.narrowed || arranger->matches->cpus.narrowed))
		return;
	sv_arrange_row(arranger, heading);
	if (sv_lane_is_folded(arranger->doc, &heading))
		return;
	for (uint32_t i = 0; i < heading.members; i++)
		sv_arrange_processor(arranger, lanes->members.items[heading.first_member + i]);
	sv_arrange_strips(arranger, cluster);
	sv_drop_empty_heading(arranger, at);
}

static void add_clusters(struct sv_arranger *arranger)
{
	const struct sv_registry_order *order = &arranger->run->order;

	if (arranger->run->registry.info.hides_running &&
	    arranger->run->registry.info.hides_frequency)
		return;
	for (size_t i = 0; i < order->clusters.count; i++)
		add_processors(arranger, *SV_ROW(SV_LANE_CLUSTER, order->clusters.items[i]));
	add_processors(arranger, *SV_ROW(SV_LANE_CLUSTER, SV_NONE));
	add_processors(arranger, *SV_ROW(SV_LANE_UNUSED, 0));
}

static bool awaits_row(const struct sv_arranger *arranger, uint32_t task)
{
	return sv_chosen(&arranger->matches->tasks, task) &&
	       !sv_is_placed(arranger, SV_LANE_TASK, task);
}

static void add_tasks_in_trouble(struct sv_arranger *arranger, int64_t most)
{
	const struct sv_lanes *lanes = arranger->lanes;
	const size_t at = lanes->rows.count;

	sv_arrange_row(arranger, *SV_ROW(SV_LANE_TROUBLE, 0));
	for (size_t i = 0; i < lanes->ranked_tasks.count && most; i++) {
		const uint32_t task = lanes->ranked_tasks.items[i];

		if (lanes->tasks.items[task].in_trouble && awaits_row(arranger, task) &&
		    (arranger->run->registry.tasks.items[task].has_slices ||
		     arranger->run->track_store.job_timings.count)) {
			sv_arrange_task(arranger, task);
			most--;
		}
	}
	sv_drop_empty_heading(arranger, at);
}

/* Adds the tasks that belong under one kind of heading. A process's threads are ranked together. */
static void add_tasks(struct sv_arranger *arranger, enum sv_lane_kind kind)
{
	struct sv_lanes *lanes = arranger->lanes;
	struct sv_lane_row open = { .kind = SV_LANE_NONE };

	for (size_t i = 0; i < lanes->ranked_tasks.count; i++) {
		const uint32_t task = lanes->ranked_tasks.items[i];
		const struct sv_lane_row heading =
			sv_lane_above(arranger->doc, SV_ROW(SV_LANE_TASK, task));

		if (heading.kind != kind || !awaits_row(arranger, task))
			continue;
		if (open.kind != kind || open.index != heading.index)
			sv_arrange_row(arranger, open = heading);
		lanes->background += kind == SV_LANE_BACKGROUND;
		if (!sv_lane_is_folded(arranger->doc, &heading))
			sv_arrange_task(arranger, task);
	}
}

/* Adds the unowned tracks of the group that starts at `from` in the track order. Returns where the
 * next group starts. */
static size_t add_group(struct sv_arranger *arranger, size_t from)
{
	struct sv_lanes *lanes = arranger->lanes;
	const struct sv_track *tracks = arranger->run->track_store.tracks.items;
	const uint32_t *order = arranger->doc->tracks.order.items,
		       group = tracks[order[from]].group;
	struct sv_lane_row heading = { .kind = SV_LANE_GROUP,
				       .index = group,
				       .first_member = (uint32_t)lanes->members.count };
	const size_t at = lanes->rows.count;

	for (; from < arranger->doc->tracks.order.count && tracks[order[from]].group == group;
	     from++)
		if (tracks[order[from]].owner == SV_NONE &&
		    sv_track_is_shown(arranger, order[from]))
			SV_PUSH(lanes->members, order[from]);
	heading.members = (uint32_t)lanes->members.count - heading.first_member;
	if (!heading.members)
		return from;
	if (group != SV_NONE)
		sv_arrange_row(arranger, heading);
	if (group != SV_NONE && sv_lane_is_folded(arranger->doc, &heading))
		return from;
	for (uint32_t i = 0; i < heading.members; i++)
		sv_arrange_track(arranger, lanes->members.items[heading.first_member + i]);
	if (group != SV_NONE)
		sv_drop_empty_heading(arranger, at);
	return from;
}

static void arrange(struct sv_arranger *arranger, const struct sv_display *display, int rows)
{
	struct sv_lanes *lanes = arranger->lanes;

	lanes->rows.count = lanes->members.count = lanes->background = lanes->hidden = 0;
	add_pinned(arranger);
	lanes->focused = !display->printing && sv_arrange_focus(arranger, rows);
	if (!lanes->focused) {
		add_tasks_in_trouble(arranger, sv_max(FEWEST_IN_TROUBLE, rows / 3));
		add_clusters(arranger);
	}
	add_tasks(arranger, SV_LANE_PROCESS);
	add_tasks(arranger, SV_LANE_TASKS);
	if (lanes->focused)
		add_clusters(arranger);
	for (size_t from = 0; from < arranger->doc->tracks.order.count;)
		from = add_group(arranger, from);
	add_tasks(arranger, SV_LANE_BACKGROUND);
	if (!lanes->focused)
		sv_apply_moves(arranger->doc, lanes);
}

static void measure_labels(struct sv_arranger *arranger)
{
	const struct sv_run *run = arranger->run;
	SV_LOCAL_TEXT(label);
	int64_t width = NARROWEST_LABEL;

	/* Hidden lanes are measured too, so that the plot does not shift as lanes come and go. */
	for (uint32_t task = 0; task < run->registry.tasks.count; task++)
		width = sv_max(width, sv_printable_width(sv_run_label(run, task)));
	for (uint32_t cpu = 0; cpu < run->registry.processors.count; cpu++) {
		sv_text_clear(&label);
		sv_add_lane_label(&label, arranger->doc, SV_ROW(SV_LANE_CPU, cpu));
		/* Room for a second id, in the label of a group. */
		width = sv_max(width, 2 * (int64_t)label.bytes.count - 3);
	}
	for (uint32_t track = 0; track < arranger->doc->tracks.list.count; track++) {
		sv_text_clear(&label);
		sv_add_lane_label(&label, arranger->doc,
				  SV_ROW(sv_first_lane_kind(arranger->doc, track), track));
		width = sv_max(width, sv_printable_width(sv_string(&label)));
		if (run->track_store.tracks.items[track].instants.count)
			width = sv_max(width, (int64_t)strlen(" instants"));
	}
	arranger->lanes->widest_label = width;
}

void sv_arrange_lanes(struct sv_document *doc, const struct sv_scope *matches,
		      const struct sv_display *display, int rows)
{
	struct sv_lanes *lanes = &doc->lanes;
	struct sv_arranger arranger = { doc, doc->run, lanes, .matches = matches };

	if (!lanes->widest_label) {
		sv_rank_tasks(doc, lanes);
		measure_labels(&arranger);
	}
	arrange(&arranger, display, rows);
	sv_choose_colours(doc->run, lanes,
			  (size_t)sv_max(1, (int64_t)display->palette.theme.task_count));
	lanes->label_width =
		(int)sv_min(lanes->widest_label,
			    sv_clamp(display->columns / 5, NARROWEST_LABEL + 2, WIDEST_LABEL));
	lanes->plot_x =
		(int)sv_min(lanes->label_width + (doc->other ? 5 : 3), display->columns / 3);
	lanes->plot_columns = (int)sv_max(1, display->columns - lanes->plot_x);
	lanes->stale = lanes->refocused = false;
	for (size_t kind = 0; kind < SV_COUNT(arranger.placed); kind++)
		free(arranger.placed[kind].items);
}
