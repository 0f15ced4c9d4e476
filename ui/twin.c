#include "ui/twin.h"

#include "export/compare.h"
#include "ui/position.h"

#include <stdlib.h>
#include <string.h>

bool sv_pair_viewer(struct sv_viewer *viewer, struct sv_trace *a, struct sv_error *error)
{
	viewer->pairing = sv_allocate(sizeof(*viewer->pairing), error);
	if (!viewer->pairing)
		return false;
	viewer->pairing->side = SV_B;

	const bool ok = sv_viewer_start(&viewer->pairing->twin, a, viewer->options,
					viewer->settings, error);

	viewer->pairing->twin.commands_run = viewer->settings->commands.count;
	return ok;
}

void sv_run_pair_free(struct sv_run_pair *pairing)
{
	if (!pairing)
		return;
	sv_viewer_free(&pairing->twin);
	sv_comparison_free(&pairing->comparison);
	free(pairing->track_partners.items);
	free(pairing);
}

/* Ids change from run to run, so a track goes by its kind and its label; where several share those,
 * by its place among them. */
static uint32_t key_of_track(struct sv_names *keys, const struct sv_viewer *viewer, uint32_t index,
			     struct sv_idmap *uses, struct sv_text *key)
{
	const struct sv_run *run = viewer->run;
	const struct sv_track *track = &run->track_store.tracks.items[index];
	const char *group =
		track->group == SV_NONE ? NULL : run->track_store.groups.items[track->group].name;
	const bool of_task = track->owner != SV_NONE && track->kind != SV_TRACK_INTERRUPTS;

	sv_text_clear(key);
	sv_text_format(key, "%d\n%s\n%s\n%s", (int)track->kind, group ? group : "",
		       of_task ? run->registry.tasks.items[track->owner].name : "",
		       track->heading.name                         ? track->heading.name
		       : track->kind == SV_TRACK_THREAD || of_task ? ""
								   : track->heading.id);

	const uint32_t shared =
		key->failed ? SV_NONE : sv_names_add(keys, sv_text_string(key), key->bytes.count);
	const uint32_t place = sv_idmap_find(uses, shared) + 1;

	sv_text_format(key, "\n%u", (unsigned)place);
	return shared == SV_NONE || key->failed || !sv_idmap_put(uses, shared, place)
		       ? SV_NONE
		       : sv_names_add(keys, sv_text_string(key), key->bytes.count);
}

static bool match_tracks(struct sv_viewer *viewer)
{
	struct sv_run_pair *pairing = viewer->pairing;
	const struct sv_viewer *const viewers[] = { &pairing->twin, viewer };
	struct sv_idmap uses[2] = { 0 }, twin_of_key = { 0 };
	struct sv_names keys = { 0 };
	struct sv_text key = { 0 };

	pairing->track_partners.count = 0;

	bool ok = SV_EXTEND(pairing->track_partners, viewer->lanes.tracks.order.count);

	for (size_t own = 0; own < SV_COUNT(viewers); own++) {
		const struct sv_drawn_tracks *tracks = &viewers[own]->lanes.tracks;

		for (size_t i = 0; ok && i < tracks->order.count; i++) {
			const uint32_t index = tracks->order.items[i],
				       found = key_of_track(&keys, viewers[own], index, &uses[own],
							    &key);

			ok = found != SV_NONE && (own || sv_idmap_put(&twin_of_key, found, index));
			if (own)
				pairing->track_partners.items[index] =
					sv_idmap_find(&twin_of_key, found);
		}
		sv_idmap_free(&uses[own]);
	}
	sv_idmap_free(&twin_of_key);
	sv_names_free(&keys);
	sv_text_free(&key);
	return ok;
}

bool sv_refresh_twin(struct sv_viewer *viewer)
{
	struct sv_run_pair *pairing = viewer->pairing;
	struct sv_viewer *twin = &pairing->twin;

	twin->look = viewer->look;
	twin->printing = viewer->printing;
	if (!sv_viewer_refresh(twin)) {
		viewer->failure = twin->failure;
		viewer->done = true;
		return false;
	}

	const struct sv_viewer *a = sv_viewer_on(viewer, SV_A), *b = sv_viewer_on(viewer, SV_B);

	if (a->refreshes == pairing->refreshes[SV_A] && b->refreshes == pairing->refreshes[SV_B])
		return true;
	pairing->refreshes[SV_A] = a->refreshes;
	pairing->refreshes[SV_B] = b->refreshes;
	viewer->views[SV_VIEW_TIMELINE].stale = true;
	sv_comparison_free(&pairing->comparison);
	pairing->compared = false;
	if (!a->trace->ended || !b->trace->ended)
		return true;
	if (sv_compare_traces(&pairing->comparison, a->trace, b->trace, &viewer->failure))
		pairing->compared = sv_viewer_check_memory(viewer, match_tracks(viewer));
	else
		viewer->done = true;
	return !viewer->done;
}

void sv_share_colours(struct sv_viewer *viewer)
{
	const struct sv_comparison *comparison = sv_comparison_of(viewer);

	for (size_t task = 0; comparison && task < viewer->lanes.colours.count; task++) {
		const uint32_t partner =
			task < comparison->partners[viewer->pairing->side].count
				? comparison->partners[viewer->pairing->side].items[task]
				: SV_NONE;

		if (partner != SV_NONE)
			viewer->pairing->twin.lanes.colours.items[partner] =
				viewer->lanes.colours.items[task];
	}
}

size_t sv_selected_change(const struct sv_viewer *viewer, const struct sv_job *job)
{
	const struct sv_comparison *comparison = sv_comparison_of(viewer);
	const enum sv_side side = viewer->pairing->side;
	const struct sv_job *other = sv_partner_job(comparison, side, job);
	const struct sv_verdict own = sv_run_judge(viewer->run, job);
	const int64_t miss_ns =
		own.missed || !other
			? own.miss_ns
			: sv_run_judge(comparison->runs[sv_other_side(side)], other).miss_ns;

	for (size_t i = miss_ns == SV_UNKNOWN
				? SIZE_MAX
				: SV_COUNT_UP_TO(comparison->changed, miss_ns, miss_ns - 1);
	     i < comparison->changed.count && comparison->changed.items[i].miss_ns == miss_ns; i++)
		if (comparison->changed.items[i].jobs[side] == job)
			return i;
	return SIZE_MAX;
}

static uint32_t twin_cpu(const struct sv_viewer *viewer, uint32_t cpu)
{
	return sv_idmap_find(&viewer->pairing->twin.run->registry.processor_ids,
			     viewer->run->registry.processors.items[cpu].id);
}

static bool find_twin_members(struct sv_viewer *viewer, const struct sv_lane_row *row,
			      struct sv_lane_row *twin)
{
	struct sv_lanes *lanes = &viewer->pairing->twin.lanes;

	lanes->members.count = twin->first_member = 0;
	for (uint32_t i = 0; i < row->members; i++) {
		const uint32_t own = viewer->lanes.members.items[row->first_member + i],
			       other = row->kind == SV_LANE_GROUP
					       ? viewer->pairing->track_partners.items[own]
					       : twin_cpu(viewer, own);

		if (other != SV_NONE)
			sv_viewer_check_memory(viewer, SV_APPEND(lanes->members, other));
	}
	twin->members = (uint32_t)lanes->members.count;
	return twin->members;
}

bool sv_twin_lane(struct sv_viewer *viewer, const struct sv_lane_row *row, struct sv_lane_row *twin)
{
	const struct sv_run_pair *pairing = viewer->pairing;
	const struct sv_viewer *other = &pairing->twin;

	*twin = *row;
	if (!pairing->compared)
		return false;
	if (row->kind == SV_LANE_CPU_GROUP || sv_is_heading(row->kind))
		return find_twin_members(viewer, row, twin);
	if (row->index == SV_NONE)
		return false;
	if (sv_is_task_lane(row->kind))
		twin->index = pairing->comparison.partners[pairing->side].items[row->index];
	else if (sv_is_track_lane(row->kind))
		twin->index = pairing->track_partners.items[row->index];
	else
		twin->index = sv_lane_of_key(other, sv_lane_key_of(viewer, row)).index;
	if (twin->index == SV_NONE)
		return false;
	if (row->kind == SV_LANE_CPU)
		return !other->run->registry.info.hides_running;
	return row->kind != SV_LANE_SPANS ||
	       row->depth < other->lanes.tracks.list.items[twin->index].rows.count;
}

static struct sv_job_key twin_job(const struct sv_viewer *viewer, struct sv_job_key key)
{
	const struct sv_run_pair *pairing = viewer->pairing;
	const struct sv_job *job = key.is_wakeup ? NULL : sv_job_of_key(viewer, key);
	const struct sv_job *other =
		job ? sv_partner_job(&pairing->comparison, pairing->side, job) : NULL;

	return other ? (struct sv_job_key){ pairing->twin.run->registry.tasks.items[other->task].id,
					    other->number, false }
		     : (struct sv_job_key){ .number = SV_NO_JOB };
}

#define SWAP(member)                                                                               \
	do {                                                                                       \
		const __typeof__(viewer->member) kept = viewer->member;                            \
                                                                                                   \
		viewer->member = twin->member;                                                     \
		twin->member = kept;                                                               \
	} while (0)

void sv_swap_runs(struct sv_viewer *viewer)
{
	struct sv_run_pair *pairing = viewer->pairing;
	struct sv_viewer *twin = &pairing->twin;
	const struct sv_lane_row row = sv_lane_of_key(viewer, viewer->at.lane);
	struct sv_lane_row other;

	if (!sv_is_heading(row.kind) && sv_twin_lane(viewer, &row, &other))
		viewer->at.lane = sv_lane_key_of(twin, &other);
	viewer->at.job = twin_job(viewer, viewer->at.job);
	viewer->at.focus = twin_job(viewer, viewer->at.focus);
	viewer->at.side = sv_other_side(pairing->side);
	SWAP(trace);
	SWAP(loading);
	SWAP(run);
	SWAP(misses);
	SWAP(wakeups);
	SWAP(lanes);
	SWAP(refreshes);
	pairing->side = viewer->at.side;
	sv_viewer_mark_stale(viewer);
	if (sv_viewer_check_memory(viewer, match_tracks(viewer)))
		sv_viewer_refresh(viewer);
}
