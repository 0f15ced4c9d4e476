/* Puts the lanes in order: pinned ones, then the clusters, then the tasks with those that missed
 * first. A job in focus brings the lanes that explain it to the top. */
#include "analysis/explain/blame.h"
#include "base/unicode.h"
#include "ui/timeline/timeline.h"

#include <stdlib.h>
#include <string.h>

enum {
	NARROWEST_LABEL = 8,
	WIDEST_LABEL = 28,
	FEWEST_HOLDER_ROWS = 4
};

struct arranger {
	const struct sv_document *doc;
	const struct sv_run *run;
	struct sv_lanes *lanes;
	const struct sv_scope *matches;
	/* By kind and index: a lane has one row only. */
	SV_ARRAY(bool) placed[SV_LANE_CLUSTER];
	bool compact; /* owned tracks are left out, to fit more lanes */
};

static void add_row(struct arranger *arranger, struct sv_lane_row row)
{
	SV_PUSH(arranger->lanes->rows, row);
}

static bool is_placed(const struct arranger *arranger, enum sv_lane_kind kind, uint32_t index)
{
	return index < arranger->placed[kind].count && arranger->placed[kind].items[index];
}

static void add_lane(struct arranger *arranger, enum sv_lane_kind kind, uint32_t index)
{
	if (is_placed(arranger, kind, index))
		return;
	sv_must(SV_EXTEND(arranger->placed[kind], (size_t)index + 1));
	arranger->placed[kind].items[index] = true;
	add_row(arranger, (struct sv_lane_row){ .kind = kind, .index = index });
}

/* Whether the filter matches the track's name, or that of a span on it. */
static bool matches_filter(const struct arranger *arranger, uint32_t index)
{
	const struct sv_track *track = sv_track_at(arranger->doc, index);
	bool found = sv_chosen(&arranger->matches->tracks, index);

	for (size_t i = 0; !found && i < track->spans.count; i++)
		found = sv_chosen(&arranger->matches->span_names, track->spans.items[i].name);
	return found;
}

static bool is_shown(const struct arranger *arranger, uint32_t index)
{
	const struct sv_track *track = sv_track_at(arranger->doc, index);
	/* A selector of span names leaves the tracks that have such spans. */
	const bool has_rows = sv_drawn_at(arranger->doc, index)->rows.count;

	if (track->kind == SV_TRACK_LOSSES)
		return track->instants.count;
	/* A folded task shows its long inversions on its own lane. */
	if (track->kind == SV_TRACK_INVERSIONS &&
	    sv_lane_is_folded(arranger->doc, SV_ROW(SV_LANE_TASK, track->owner)))
		return false;
	return matches_filter(arranger, index) &&
	       (has_rows || (sv_chosen(&arranger->run->scope.tracks, index) &&
			     (track->instants.count || track->samples.count)));
}

static void add_track(struct arranger *arranger, uint32_t index)
{
	const struct sv_track *track = sv_track_at(arranger->doc, index);
	const size_t rows = sv_drawn_at(arranger->doc, index)->rows.count;
	const enum sv_lane_kind first = sv_first_lane_kind(arranger->doc, index);
	const bool folded = rows && sv_lane_is_folded(arranger->doc, SV_ROW(SV_LANE_SPANS, index));

	if (is_placed(arranger, first, index))
		return;
	add_lane(arranger, first, index);
	for (uint32_t depth = 1; depth < rows && !folded; depth++)
		add_row(arranger, (struct sv_lane_row){
					  .kind = SV_LANE_SPANS, .index = index, .depth = depth });
	if (track->instants.count && !folded)
		add_lane(arranger, SV_LANE_INSTANTS, index);
}

static void add_owned_tracks(struct arranger *arranger, const struct sv_idmap *firsts,
			     uint32_t owner)
{
	for (uint32_t index = sv_idmap_find(firsts, owner); index != SV_NONE && !arranger->compact;
	     index = arranger->doc->tracks.next_of_owner.items[index])
		if (is_shown(arranger, index))
			add_track(arranger, index);
}

static void add_processor(struct arranger *arranger, uint32_t cpu)
{
	if (is_placed(arranger, SV_LANE_CPU, cpu))
		return;
	add_lane(arranger, SV_LANE_CPU, cpu);
	add_owned_tracks(arranger, &arranger->doc->tracks.first_of_cpu, cpu);
}

static void add_task(struct arranger *arranger, uint32_t task)
{
	if (is_placed(arranger, SV_LANE_TASK, task))
		return;
	add_lane(arranger, SV_LANE_TASK, task);
	for (enum sv_lane_kind kind = SV_LANE_PRIORITY;
	     kind <= SV_LANE_BUDGET &&
	     !sv_lane_is_folded(arranger->doc, SV_ROW(SV_LANE_TASK, task));
	     kind++)
		if (sv_series_of_lane(arranger->doc, SV_ROW(kind, task))->points.count)
			add_lane(arranger, kind, task);
	add_owned_tracks(arranger, &arranger->doc->tracks.first_of_task, task);
}

/* A cluster whose frequency and cores never change has no strips; its heading says so. */
static bool has_strips(const struct arranger *arranger, uint32_t cluster)
{
	const struct sv_stored_cluster *stored =
		cluster == SV_NONE ? NULL : &arranger->run->store->clusters.items[cluster];

	return stored && (stored->frequency.series.points.count || stored->sleeping.highest > 0);
}

static void add_strips(struct arranger *arranger, uint32_t cluster)
{
	if (!has_strips(arranger, cluster))
		return;
	if (arranger->run->store->clusters.items[cluster].frequency.series.points.count)
		add_lane(arranger, SV_LANE_FREQUENCY, cluster);
	if (!arranger->run->registry.info.hides_sleep)
		add_lane(arranger, SV_LANE_CORES, cluster);
}

static void drop_empty_heading(struct arranger *arranger, size_t heading)
{
	if (arranger->lanes->rows.count == heading + 1)
		arranger->lanes->rows.count--;
}

static void add_pinned(struct arranger *arranger)
{
	const struct sv_registry_order *order = &arranger->run->order;

	add_row(arranger, (struct sv_lane_row){ .kind = SV_LANE_PINNED });
	for (size_t i = 0; i < order->processors.count; i++)
		if (sv_lane_has_flag(arranger->doc, SV_ROW(SV_LANE_CPU, order->processors.items[i]),
				     SV_LANE_IS_PINNED))
			add_processor(arranger, order->processors.items[i]);
	for (size_t i = 0; i < order->clusters.count; i++)
		for (enum sv_lane_kind kind = SV_LANE_FREQUENCY; kind <= SV_LANE_CORES; kind++)
			if (sv_lane_has_flag(arranger->doc, SV_ROW(kind, order->clusters.items[i]),
					     SV_LANE_IS_PINNED))
				add_lane(arranger, kind, order->clusters.items[i]);
	for (size_t i = 0; i < order->tasks.count; i++)
		if (sv_lane_has_flag(arranger->doc, SV_ROW(SV_LANE_TASK, order->tasks.items[i]),
				     SV_LANE_IS_PINNED))
			add_task(arranger, order->tasks.items[i]);
	for (size_t i = 0; i < arranger->doc->tracks.order.count; i++) {
		const uint32_t track = arranger->doc->tracks.order.items[i];

		if (sv_lane_has_flag(arranger->doc,
				     SV_ROW(sv_first_lane_kind(arranger->doc, track), track),
				     SV_LANE_IS_PINNED))
			add_track(arranger, track);
	}
	drop_empty_heading(arranger, 0);
	arranger->lanes->pinned_rows = arranger->lanes->rows.count;
}

static void add_cluster(struct arranger *arranger, uint32_t cluster)
{
	const struct sv_run *run = arranger->run;
	struct sv_lanes *lanes = arranger->lanes;
	struct sv_lane_row heading = { SV_LANE_CLUSTER, cluster, (uint32_t)lanes->members.count, 0,
				       0 };
	const size_t at = lanes->rows.count;

	for (size_t i = 0; i < run->order.processors.count; i++) {
		const uint32_t cpu = run->order.processors.items[i];

		if (sv_registry_cluster_of(&run->registry, cpu) == cluster &&
		    sv_chosen(&run->scope.cpus, cpu) && sv_chosen(&arranger->matches->cpus, cpu))
			SV_PUSH(lanes->members, cpu);
	}
	heading.members = (uint32_t)lanes->members.count - heading.first_member;
	if (!heading.members && (run->scope.cpus.narrowed || arranger->matches->cpus.narrowed ||
				 !has_strips(arranger, cluster)))
		return;
	add_row(arranger, heading);
	if (sv_lane_is_folded(arranger->doc, &heading))
		return;
	for (uint32_t i = 0; i < heading.members; i++)
		add_processor(arranger, lanes->members.items[heading.first_member + i]);
	add_strips(arranger, cluster);
	drop_empty_heading(arranger, at);
}

static void add_clusters(struct arranger *arranger)
{
	const struct sv_registry_order *order = &arranger->run->order;

	if (arranger->run->registry.info.hides_running &&
	    arranger->run->registry.info.hides_frequency)
		return;
	for (size_t i = 0; i < order->clusters.count; i++)
		add_cluster(arranger, order->clusters.items[i]);
	add_cluster(arranger, SV_NONE);
}

static void add_tasks(struct arranger *arranger, enum sv_lane_kind heading)
{
	const size_t at = arranger->lanes->rows.count;
	const bool folded = sv_lane_is_folded(arranger->doc, SV_ROW(heading, 0));
	uint32_t members = 0;

	add_row(arranger, (struct sv_lane_row){ .kind = heading });
	for (size_t i = 0; i < arranger->lanes->ranked_tasks.count; i++) {
		const uint32_t task = arranger->lanes->ranked_tasks.items[i];

		if (!sv_chosen(&arranger->matches->tasks, task) ||
		    is_placed(arranger, SV_LANE_TASK, task) ||
		    sv_is_dormant(arranger->doc, task) != (heading == SV_LANE_BACKGROUND))
			continue;
		members++;
		if (!folded)
			add_task(arranger, task);
	}
	if (!members)
		drop_empty_heading(arranger, at);
	if (heading == SV_LANE_BACKGROUND)
		arranger->lanes->dormant = members;
}

/* Adds the unowned tracks of the group that starts at `from` in the track order. Returns where the
 * next group starts. */
static size_t add_group(struct arranger *arranger, size_t from)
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
		if (tracks[order[from]].owner == SV_NONE && is_shown(arranger, order[from]))
			SV_PUSH(lanes->members, order[from]);
	heading.members = (uint32_t)lanes->members.count - heading.first_member;
	if (!heading.members)
		return from;
	if (group != SV_NONE)
		add_row(arranger, heading);
	if (group != SV_NONE && sv_lane_is_folded(arranger->doc, &heading))
		return from;
	for (uint32_t i = 0; i < heading.members; i++)
		add_track(arranger, lanes->members.items[heading.first_member + i]);
	if (group != SV_NONE)
		drop_empty_heading(arranger, at);
	return from;
}

/* Adds the processors in at most `rows` rows. If they are too many, neighbours share a row. */
static void add_usable_processors(struct arranger *arranger, struct sv_lane_row usable,
				  int64_t rows)
{
	const uint32_t each = (uint32_t)((usable.members + rows - 1) / rows);

	for (uint32_t done = 0; done < usable.members; done += each) {
		const uint32_t first = usable.first_member + done,
			       count = (uint32_t)sv_min(each, usable.members - done);
		const uint32_t cpu = arranger->lanes->members.items[first];

		if (count == 1)
			add_lane(arranger, SV_LANE_CPU, cpu);
		else
			add_row(arranger,
				(struct sv_lane_row){ SV_LANE_CPU_GROUP, cpu, first, count, 0 });
	}
}

static struct sv_lane_row find_usable_processors(struct arranger *arranger,
						 const struct sv_job *job)
{
	const struct sv_run *run = arranger->run;
	struct sv_lanes *lanes = arranger->lanes;
	const uint32_t first = (uint32_t)lanes->members.count;

	for (size_t i = 0; i < run->order.processors.count; i++) {
		const uint32_t cpu = run->order.processors.items[i];

		if (sv_run_may_use(run, job->task, cpu, job->release_ns) ||
		    sv_run_may_use(run, job->task, cpu, sv_max(job->release_ns, job->end_ns - 1)))
			SV_PUSH(lanes->members, cpu);
	}
	return (struct sv_lane_row){ SV_LANE_USABLE, 0, first,
				     (uint32_t)lanes->members.count - first, 0 };
}

/* For a job that mostly slept, the holders are its wakers and the tasks that delayed those. */
static void find_blamed(struct arranger *arranger, const struct sv_job *job, struct sv_waits *waits)
{
	struct sv_blame blame;

	sv_must(sv_follow_blame(arranger->run, job, waits, &blame));
	waits->interferers.count = 0;
	for (size_t i = 0; i < blame.link_count; i++) {
		const struct sv_blame_link *link = &blame.links[i];

		SV_PUSH(waits->interferers, (struct sv_interferer){ .task = link->task });
		for (size_t interferer = 0; interferer < link->interferer_count; interferer++)
			SV_PUSH(waits->interferers, link->interferers[interferer]);
	}
}

/* Adds the job's task, the processors that it could use and the tasks that held them, to fit on one
 * screen. */
static void add_focus(struct arranger *arranger, const struct sv_job *job, int64_t rows)
{
	const struct sv_lane_row usable = find_usable_processors(arranger, job);
	const uint32_t cluster =
		usable.members ? sv_registry_cluster_of(
					 &arranger->run->registry,
					 arranger->lanes->members.items[usable.first_member])
			       : SV_NONE;
	struct sv_lanes *lanes = arranger->lanes;
	struct sv_waits waits = { 0 };

	lanes->blamed = job->blocked_ns > sv_job_waiting_ns(job);
	if (lanes->blamed)
		find_blamed(arranger, job, &waits);
	lanes->blamed &= waits.interferers.count > 0;
	if (!lanes->blamed)
		sv_must(sv_analyse_waits(arranger->run, job, true, &waits));
	add_task(arranger, job->task);
	arranger->compact = true;
	lanes->usable = usable.members;
	lanes->holders = waits.interferers.count;
	if (usable.members) {
		const int64_t holder_rows =
			waits.interferers.count ? 1 + sv_min((int64_t)waits.interferers.count,
							     sv_max(FEWEST_HOLDER_ROWS, rows / 3))
						: 0;
		const int64_t strip_rows = has_strips(arranger, cluster) ? 2 : 0;

		add_row(arranger, usable);
		add_usable_processors(
			arranger, usable,
			sv_max(1, rows - (int64_t)lanes->rows.count - strip_rows - holder_rows));
		add_strips(arranger, cluster);
	}

	const size_t at = lanes->rows.count;

	add_row(arranger, (struct sv_lane_row){ .kind = SV_LANE_HOLDERS });
	for (size_t i = 0; i < waits.interferers.count; i++)
		add_task(arranger, waits.interferers.items[i].task);
	drop_empty_heading(arranger, at);
	arranger->compact = false;
	sv_waits_free(&waits);
}

static void arrange(struct arranger *arranger, const struct sv_job *focus, int rows)
{
	struct sv_lanes *lanes = arranger->lanes;

	lanes->rows.count = lanes->members.count = lanes->usable = lanes->holders = 0;
	for (size_t kind = 0; kind < SV_COUNT(arranger->placed); kind++)
		arranger->placed[kind].count = 0;
	lanes->focused = focus != NULL;
	add_pinned(arranger);
	if (focus)
		add_focus(arranger, focus, rows);
	else
		add_clusters(arranger);
	add_tasks(arranger, SV_LANE_TASKS);
	if (focus)
		add_clusters(arranger);
	for (size_t from = 0; from < arranger->doc->tracks.order.count;)
		from = add_group(arranger, from);
	add_tasks(arranger, SV_LANE_BACKGROUND);
}

struct rank {
	int64_t misses, run_time_ns, id;
	uint32_t task;
	bool has_jobs, urgent;
};

static int compare_most_misses_first(const void *left, const void *right)
{
	const struct rank *a = left, *b = right;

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

static void rank_tasks(const struct sv_run *run, struct sv_lanes *lanes)
{
	const size_t count = run->metrics->tasks.count;
	struct rank *ranks = calloc(count + 1, sizeof(*ranks));
	sv_must(ranks && SV_RESERVE(lanes->ranked_tasks, count));
	for (size_t i = 0; i < count; i++) {
		const struct sv_task_row *row = &run->metrics->tasks.items[i];

		/* Jobs are counted over the whole trace, since a task may run in a window that
		 * releases none. */
		ranks[i] = (struct rank){ sv_max(0, row->figures.deadline_misses),
					  row->figures.run_time_ns,
					  row->figures.id,
					  row->index,
					  sv_run_task(run, row->index)->jobs.count > 0,
					  row->standing == SV_STANDING_REAL_TIME };
	}
	lanes->ranked_tasks.count = count;
	sv_sort(ranks, lanes->ranked_tasks.count, sizeof(*ranks), compare_most_misses_first);
	for (size_t i = 0; i < count; i++)
		lanes->ranked_tasks.items[i] = ranks[i].task;
	free(ranks);
}

/* A task keeps the colour of its rank by id, unless a lane just above has it already. */
static void choose_colours(struct arranger *arranger, size_t palette)
{
	const struct sv_registry_order *order = &arranger->run->order;
	struct sv_lanes *lanes = arranger->lanes;
	uint32_t recent = 0;
	uint8_t above[SV_MOST_TASK_COLOURS] = { 0 };

	for (size_t i = 0; i < order->tasks.count; i++)
		lanes->colours.items[order->tasks.items[i]] = (uint8_t)(i % palette);
	for (size_t i = 0, seen = 0, memory = palette / 2; i < lanes->rows.count && memory; i++) {
		if (lanes->rows.items[i].kind != SV_LANE_TASK)
			continue;

		uint8_t *colour = &lanes->colours.items[lanes->rows.items[i].index];

		while (recent & 1U << *colour)
			*colour = (uint8_t)((*colour + 1U) % palette);
		if (seen >= memory)
			recent &= ~(1U << above[seen % memory]);
		above[seen++ % memory] = *colour;
		recent |= 1U << *colour;
	}
}

static void measure_labels(struct arranger *arranger)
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
	struct arranger arranger = { doc, doc->run, lanes, .matches = matches };
	const struct sv_job *focus = sv_job_of_key(doc, doc->at.focus);

	sv_must(SV_EXTEND(lanes->colours, doc->run->registry.tasks.count));
	if (!lanes->widest_label) {
		rank_tasks(doc->run, lanes);
		measure_labels(&arranger);
	}
	arrange(&arranger, NULL, rows);
	/* Where everything fits, nothing need move. */
	if (focus && !sv_run_hides_running(doc->run, focus->task) && !display->printing &&
	    lanes->rows.count > (size_t)rows)
		arrange(&arranger, focus, rows);
	choose_colours(&arranger, (size_t)sv_max(1, (int64_t)display->palette.theme.task_count));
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
