/* A lane's identity, name and flags. arrange.c puts lanes in order. */
#include "ui/timeline/lanes.h"

#include "ui/viewer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[SV_LANE_NONE] = {
	"task",  "server",  "budget", "cpu",    "cpus",   "frequency",
	"cores", "cluster", "tasks",  "pinned", "usable", "holders",
};

static const struct sv_idmap *ids_of_kind(const struct sv_roster *roster, enum sv_lane_kind kind)
{
	return sv_is_task_lane(kind)       ? &roster->task_ids
	       : kind <= SV_LANE_CPU_GROUP ? &roster->processor_ids
	       : kind <= SV_LANE_CLUSTER   ? &roster->cluster_ids
					   : NULL;
}

struct sv_lane_key sv_lane_key_of(const struct sv_viewer *viewer, const struct sv_lane_row *row)
{
	const struct sv_roster *roster = &viewer->run->roster;
	struct sv_lane_key key = { row->kind, SV_UNKNOWN };

	if (sv_is_task_lane(row->kind))
		key.id = roster->tasks.items[row->index].id;
	else if (row->kind <= SV_LANE_CPU_GROUP)
		key.id = roster->processors.items[row->index].id;
	else if (row->kind <= SV_LANE_CLUSTER && row->index != SV_NONE)
		key.id = roster->clusters.items[row->index].id;
	return key;
}

static uint32_t flags_of(const struct sv_lanes *lanes, struct sv_lane_key key)
{
	const uint32_t flags = sv_idmap_find(&lanes->flags[key.kind], key.id);

	return flags == SV_NONE ? 0 : flags;
}

bool sv_lane_has_flag(const struct sv_viewer *viewer, const struct sv_lane_row *row,
		      enum sv_lane_flag flag)
{
	return flags_of(&viewer->lanes, sv_lane_key_of(viewer, row)) & flag;
}

void sv_toggle_lane_flag(struct sv_viewer *viewer, struct sv_lane_key key, enum sv_lane_flag flag)
{
	sv_viewer_check_memory(viewer, sv_idmap_put(&viewer->lanes.flags[key.kind], key.id,
						    flags_of(&viewer->lanes, key) ^ flag));
	viewer->views[SV_VIEW_TIMELINE].stale = true;
}

void sv_reveal_lane(struct sv_viewer *viewer)
{
	const struct sv_roster *roster = &viewer->run->roster;
	const struct sv_lane_key key = viewer->at.lane;
	struct sv_view_state *state = &viewer->views[SV_VIEW_TIMELINE];
	const uint32_t index = key.kind < SV_LANE_CLUSTER
				       ? sv_idmap_find(ids_of_kind(roster, key.kind), key.id)
				       : SV_NONE;
	const bool of_task = sv_is_task_lane(key.kind), of_cpu = key.kind == SV_LANE_CPU;

	if (index == SV_NONE)
		return;

	const struct sv_lane_row heading = { .kind = of_task ? SV_LANE_TASKS : SV_LANE_CLUSTER,
					     .index = of_cpu ? sv_roster_cluster_of(roster, index)
							     : index };

	if (sv_lane_has_flag(viewer, &heading, SV_LANE_IS_TOGGLED))
		sv_toggle_lane_flag(viewer, sv_lane_key_of(viewer, &heading), SV_LANE_IS_TOGGLED);
	if (!sv_chosen(of_task  ? &state->matches.tasks
		       : of_cpu ? &state->matches.cpus
				: &state->matches.clusters,
		       index)) {
		sv_text_clear(&state->filter);
		state->stale = true;
	}
}

const struct sv_lane_row *sv_selected_lane(const struct sv_viewer *viewer)
{
	const size_t selected = viewer->views[SV_VIEW_TIMELINE].selected;

	return selected < viewer->lanes.rows.count ? &viewer->lanes.rows.items[selected] : NULL;
}

const struct sv_lane *sv_slices_of_lane(const struct sv_viewer *viewer,
					const struct sv_lane_row *row)
{
	if (row && row->kind == SV_LANE_CPU)
		return &viewer->run->store->cpus.items[row->index].lane;
	return row && row->kind == SV_LANE_TASK ? &sv_run_task(viewer->run, row->index)->lane
						: NULL;
}

void sv_add_lane_label(struct sv_text *text, const struct sv_viewer *viewer,
		       const struct sv_lane_row *row)
{
	static const char *const fixed[SV_LANE_NONE] = {
		[SV_LANE_SERVER] = " server",     [SV_LANE_BUDGET] = " budget",
		[SV_LANE_FREQUENCY] = "MHz",      [SV_LANE_CORES] = "cores",
		[SV_LANE_CLUSTER] = "processors", [SV_LANE_TASKS] = "tasks",
		[SV_LANE_PINNED] = "pinned",      [SV_LANE_USABLE] = "could use",
		[SV_LANE_HOLDERS] = "held by",
	};
	const int64_t id = sv_lane_key_of(viewer, row).id;

	if (row->kind == SV_LANE_TASK)
		sv_text_add(text, sv_run_label(viewer->run, row->index));
	else if (row->kind == SV_LANE_CPU)
		sv_text_format(text, "cpu %" PRId64, id);
	else if (row->kind == SV_LANE_CPU_GROUP)
		sv_text_format(text, "cpu %" PRId64 "-%" PRId64, id,
			       viewer->run->roster.processors
				       .items[viewer->lanes.members
						      .items[row->first_member + row->members - 1]]
				       .id);
	else if (row->kind == SV_LANE_CLUSTER && id != SV_UNKNOWN)
		sv_text_format(text, "cluster %" PRId64, id);
	else
		sv_text_add(text, fixed[row->kind]);
}

void sv_add_lane_name(struct sv_text *text, struct sv_lane_key key)
{
	sv_text_add(text, kind_names[key.kind]);
	if (key.id != SV_UNKNOWN)
		sv_text_format(text, " %" PRId64, key.id);
}

bool sv_lane_named(const struct sv_viewer *viewer, const char *name, struct sv_lane_key *key,
		   struct sv_error *error)
{
	const size_t length = strcspn(name, " ");
	const char *number = name + length + strspn(name + length, " ");

	for (key->kind = 0; key->kind < SV_LANE_NONE; key->kind++) {
		const struct sv_idmap *ids = ids_of_kind(&viewer->run->roster, key->kind);

		key->id = SV_UNKNOWN;
		if (strlen(kind_names[key->kind]) != length ||
		    strncmp(name, kind_names[key->kind], length) != 0)
			continue;
		if (!*number && sv_is_heading(key->kind))
			return true;
		if (ids && sv_decimal_to_integer(number, strlen(number), &key->id))
			return sv_idmap_find(ids, key->id) != SV_NONE ||
			       sv_fail(error, SV_ERROR_ARGUMENT, "there is no %s", name);
	}

	const uint32_t task = sv_run_task_named(viewer->run, name, error);

	if (task != SV_NONE)
		*key = (struct sv_lane_key){ SV_LANE_TASK,
					     viewer->run->roster.tasks.items[task].id };
	return task != SV_NONE;
}

void sv_lanes_free(struct sv_lanes *lanes)
{
	free(lanes->rows.items);
	free(lanes->members.items);
	free(lanes->colours.items);
	for (size_t kind = 0; kind < SV_LANE_NONE; kind++)
		sv_idmap_free(&lanes->flags[kind]);
}
