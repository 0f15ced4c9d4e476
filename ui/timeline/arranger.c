/* Gives a lane its row, and rows to the lanes that hang from it. */
#include "ui/timeline/arranger.h"

bool sv_is_placed(const struct sv_arranger *arranger, enum sv_lane_kind kind, uint32_t index)
{
	return index < arranger->placed[kind].count && arranger->placed[kind].items[index];
}

/* Returns whether the lane got a row. */
static bool place(struct sv_arranger *arranger, enum sv_lane_kind kind, uint32_t index)
{
	if (sv_is_placed(arranger, kind, index))
		return false;
	sv_must(SV_EXTEND(arranger->placed[kind], (size_t)index + 1));
	arranger->placed[kind].items[index] = true;
	if (!arranger->explains &&
	    sv_lane_has_flag(arranger->doc, SV_ROW(kind, index), SV_LANE_IS_HIDDEN)) {
		arranger->lanes->hidden++;
		return false;
	}
	sv_arrange_row(arranger, *SV_ROW(kind, index));
	return true;
}

void sv_arrange_lane(struct sv_arranger *arranger, enum sv_lane_kind kind, uint32_t index)
{
	place(arranger, kind, index);
}

/* Whether the filter matches the track's name, or that of a span on it. */
static bool matches_filter(const struct sv_arranger *arranger, uint32_t index)
{
	const struct sv_track *track = sv_track_at(arranger->doc, index);
	bool found = sv_chosen(&arranger->matches->tracks, index);

	for (size_t i = 0; !found && i < track->spans.count; i++)
		found = sv_chosen(&arranger->matches->span_names, sv_track_span(track, i).name);
	return found;
}

bool sv_track_is_shown(const struct sv_arranger *arranger, uint32_t index)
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

void sv_arrange_track(struct sv_arranger *arranger, uint32_t index)
{
	const struct sv_track *track = sv_track_at(arranger->doc, index);
	const size_t rows = sv_drawn_at(arranger->doc, index)->rows.count;
	const enum sv_lane_kind first = sv_first_lane_kind(arranger->doc, index);
	const bool folded = rows && sv_lane_is_folded(arranger->doc, SV_ROW(SV_LANE_SPANS, index));

	if (!place(arranger, first, index))
		return;
	for (uint32_t depth = 1; depth < rows && !folded; depth++)
		sv_arrange_row(arranger, (struct sv_lane_row){ .kind = SV_LANE_SPANS,
							       .index = index,
							       .depth = depth });
	if (track->instants.count && !folded)
		sv_arrange_lane(arranger, SV_LANE_INSTANTS, index);
}

static void add_owned_tracks(struct sv_arranger *arranger, const struct sv_idmap *firsts,
			     uint32_t owner)
{
	for (uint32_t index = sv_idmap_find(firsts, owner); index != SV_NONE && !arranger->explains;
	     index = arranger->doc->tracks.next_of_owner.items[index])
		if (sv_track_is_shown(arranger, index))
			sv_arrange_track(arranger, index);
}

void sv_arrange_processor(struct sv_arranger *arranger, uint32_t cpu)
{
	if (!place(arranger, SV_LANE_CPU, cpu) ||
	    sv_lane_is_folded(arranger->doc, SV_ROW(SV_LANE_CPU, cpu)))
		return;
	add_owned_tracks(arranger, &arranger->doc->tracks.first_of_cpu, cpu);
	if (sv_listed_cluster(arranger->doc, cpu) == SV_NONE)
		sv_arrange_strips(arranger, sv_registry_cluster_of(&arranger->run->registry, cpu));
}

void sv_arrange_task(struct sv_arranger *arranger, uint32_t task)
{
	if (!place(arranger, SV_LANE_TASK, task))
		return;
	for (enum sv_lane_kind kind = SV_LANE_PRIORITY;
	     kind <= SV_LANE_BUDGET &&
	     !sv_lane_is_folded(arranger->doc, SV_ROW(SV_LANE_TASK, task));
	     kind++)
		if (sv_series_of_lane(arranger->doc, SV_ROW(kind, task))->points.count)
			sv_arrange_lane(arranger, kind, task);
	add_owned_tracks(arranger, &arranger->doc->tracks.first_of_task, task);
}

/* A frequency that never changes is in the cluster's heading. A kernel with run queues sleeps
 * whenever it is idle, which the processors' lanes show already. */
bool sv_strip_has_data(const struct sv_run *run, enum sv_lane_kind kind, uint32_t cluster)
{
	if (cluster == SV_NONE)
		return false;
	return kind == SV_LANE_FREQUENCY ? sv_run_cluster(run, cluster)->levels.count > 1
					 : sv_run_cluster(run, cluster)->sleeping.highest > 0 &&
						   !run->registry.info.scheduler.has_run_queues;
}

/* Under --diff a strip that is flat in one run may differ in the other. */
static bool shows_strip(const struct sv_arranger *arranger, enum sv_lane_kind kind,
			uint32_t cluster)
{
	const struct sv_document *doc = arranger->doc;

	if (cluster == SV_NONE || !doc->other || !doc->comparison)
		return sv_strip_has_data(doc->run, kind, cluster);
	return sv_strip_has_data(doc->run, kind, cluster) ||
	       (kind == SV_LANE_FREQUENCY && sv_run_cluster(doc->run, cluster)->levels.count) ||
	       sv_strip_has_data(
		       doc->other->run, kind,
		       sv_lane_of_key(doc->other, sv_lane_key_of(doc, SV_ROW(kind, cluster)))
			       .index);
}

void sv_arrange_strips(struct sv_arranger *arranger, uint32_t cluster)
{
	for (enum sv_lane_kind kind = SV_LANE_FREQUENCY; kind <= SV_LANE_CORES; kind++)
		if (shows_strip(arranger, kind, cluster))
			sv_arrange_lane(arranger, kind, cluster);
}

void sv_drop_empty_heading(struct sv_arranger *arranger, size_t heading)
{
	if (arranger->lanes->rows.count == heading + 1)
		arranger->lanes->rows.count--;
}
