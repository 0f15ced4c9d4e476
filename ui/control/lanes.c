/* Actions that fold and pin lanes. */
#include "ui/control/handlers.h"

/* Finds the lane that the argument names, or else the selected one. In a table, that is the
 * selected row's. */
static bool target_lane(const struct sv_call *call, struct sv_lane_key *key)
{
	struct sv_document *doc = call->doc;

	if (*call->argument)
		return sv_lane_named(doc, call->argument, key, call->error);
	if (!sv_on_timeline(call->viewer))
		sv_view_select(call->view, call->view->selected);
	*key = doc->at.lane;
	if (sv_is_task_lane(key->kind))
		key->kind = SV_LANE_TASK;

	const uint32_t track =
		sv_is_track_lane(key->kind) ? sv_lane_of_key(doc, *key).index : SV_NONE;

	if (track != SV_NONE)
		*key = sv_lane_key_of(doc, SV_ROW(sv_first_lane_kind(doc, track), track));
	return key->kind != SV_LANE_NONE || sv_refuse(call, "no lane is selected");
}

static bool has_lanes_under(const struct sv_document *doc, const struct sv_lane_row *row)
{
	if (row->kind == SV_LANE_SPANS)
		return sv_drawn_at(doc, row->index)->rows.count > 1 ||
		       sv_track_at(doc, row->index)->instants.count;
	for (enum sv_lane_kind kind = SV_LANE_PRIORITY;
	     row->kind == SV_LANE_TASK && kind <= SV_LANE_BUDGET; kind++)
		if (sv_series_of_lane(doc, SV_ROW(kind, row->index))->points.count)
			return true;
	return false;
}

bool sv_do_fold(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_lane_key key;

	if (!sv_on_timeline(call->viewer) && !*call->argument)
		return sv_do_page(
			&(struct sv_call){ call->viewer, doc, call->view, 1, "", call->error });
	if (!target_lane(call, &key))
		return false;
	if (key.kind == SV_LANE_CPU_GROUP || key.kind > SV_LANE_PINNED) {
		sv_clear_focus(doc);
		doc->at.lane.kind = key.kind == SV_LANE_CPU_GROUP ? SV_LANE_CPU : key.kind;
		return true;
	}

	struct sv_lane_row row = sv_lane_of_key(doc, key);

	/* A lane with nothing under it folds the heading above it, unless it is a task's. */
	if (!sv_is_heading(row.kind) && row.index != SV_NONE && row.kind != SV_LANE_TASK &&
	    !has_lanes_under(doc, &row))
		row = sv_lane_above(doc, &row);
	if (!sv_heading_folds(row.kind) &&
	    (row.kind >= SV_LANE_PINNED || row.index == SV_NONE || !has_lanes_under(doc, &row)))
		return sv_refuse(call, "this lane has nothing to fold or unfold");
	key = sv_lane_key_of(doc, &row);
	if (key.kind == SV_LANE_CLUSTER)
		sv_clear_focus(doc);
	sv_toggle_lane_flag(doc, key, SV_LANE_IS_TOGGLED);
	if (!*call->argument)
		doc->at.lane = key;
	return true;
}

bool sv_do_pin(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	struct sv_lane_key key;

	if (!target_lane(call, &key))
		return false;
	if (sv_is_heading(key.kind) || key.kind == SV_LANE_CPU_GROUP)
		return sv_refuse(call, "a group cannot be pinned, only a lane");
	sv_toggle_lane_flag(call->doc, key, SV_LANE_IS_PINNED);
	if (!sv_on_timeline(call->viewer))
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s in the timeline.",
			      sv_idmap_find(&call->doc->lanes.flags[key.kind], key.id) &
					      SV_LANE_IS_PINNED
				      ? "Pinned"
				      : "No longer pinned");
	return true;
}
