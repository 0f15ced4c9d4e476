/* Actions that fold, pin, hide and move lanes. */
#include "ui/control/handlers.h"
#include "ui/timeline/timeline.h"

#include <string.h>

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
	if (row->kind == SV_LANE_CPU)
		return sv_idmap_find(&doc->tracks.first_of_cpu, row->index) != SV_NONE ||
		       sv_listed_cluster(doc, row->index) !=
			       sv_registry_cluster_of(&doc->run->registry, row->index);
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
	    (sv_is_heading(row.kind) || row.index == SV_NONE || !has_lanes_under(doc, &row)))
		return sv_refuse(call, "this lane has nothing to fold or unfold");
	key = sv_lane_key_of(doc, &row);
	if (key.kind == SV_LANE_CLUSTER || key.kind == SV_LANE_CPU)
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

bool sv_do_hide(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_lane_key key;

	if (!target_lane(call, &key))
		return false;

	const struct sv_lane_row row = sv_lane_of_key(doc, key);

	if (sv_is_heading(key.kind) || key.kind == SV_LANE_CPU_GROUP || row.index == SV_NONE)
		return sv_refuse(call, "a group cannot be hidden, only folded");
	/* The focus would keep it in sight. */
	if (doc->lanes.focused && !*call->argument)
		sv_clear_focus(doc);
	if (!sv_lane_has_flag(doc, &row, SV_LANE_IS_HIDDEN))
		sv_toggle_lane_flag(doc, key, SV_LANE_IS_HIDDEN);
	return true;
}

bool sv_do_unhide(const struct sv_call *call)
{
	struct sv_lanes *lanes = &call->doc->lanes;

	for (enum sv_lane_kind kind = 0; kind < SV_LANE_NONE; kind++)
		for (size_t i = 0; lanes->flags[kind].slots && i <= lanes->flags[kind].mask; i++)
			if (lanes->flags[kind].slots[i].index != SV_NONE)
				lanes->flags[kind].slots[i].index &= ~(uint32_t)SV_LANE_IS_HIDDEN;
	lanes->stale = true;
	return true;
}

static void add_move(struct sv_document *doc, struct sv_lane_move move)
{
	struct sv_lanes *lanes = &doc->lanes;

	if (lanes->moves.count &&
	    sv_same_lane(lanes->moves.items[lanes->moves.count - 1].lane, move.lane))
		lanes->moves.count--;
	SV_PUSH(lanes->moves, move);
	lanes->stale = true;
}

bool sv_do_shift_lane(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	const struct sv_lanes *lanes = &doc->lanes;

	if (!sv_on_timeline(call->viewer) || !call->view->count || sv_is_heading(doc->at.lane.kind))
		return sv_refuse(call, "select a lane of the timeline to move");
	if (lanes->focused)
		return sv_refuse(call, "the lanes are arranged around a job; Esc lets them go");

	const size_t first = sv_start_of_lane(doc, call->view->selected),
		     end = sv_end_of_lane(doc, first);
	const bool below = call->variant > 0, pinned = first < lanes->pinned_rows;

	if (below ? end == (pinned ? lanes->pinned_rows : lanes->rows.count)
		  : first == (pinned ? 1 : lanes->pinned_rows))
		return true;
	add_move(
		doc,
		(struct sv_lane_move){
			sv_lane_key_of(doc, &lanes->rows.items[first]),
			sv_lane_key_of(
				doc,
				&lanes->rows.items[below ? end : sv_start_of_lane(doc, first - 1)]),
			below });
	return true;
}

bool sv_do_move_lane(const struct sv_call *call)
{
	const char *below = strstr(call->argument, " below "),
		   *word = below ? below : strstr(call->argument, " above ");
	struct sv_lane_move move = { .below = below != NULL };
	SV_LOCAL_TEXT(name);

	if (!word)
		return sv_refuse(call, "give two lanes, as in: move T3 above cpu 0");
	sv_text_add_bytes(&name, call->argument, (size_t)(word - call->argument));
	if (!sv_lane_named(call->doc, sv_string(&name), &move.lane, call->error) ||
	    !sv_lane_named(call->doc, word + strlen(" above "), &move.anchor, call->error))
		return false;
	if (sv_is_heading(move.lane.kind))
		return sv_refuse(call, "a group cannot be moved, only a lane");
	add_move(call->doc, move);
	return true;
}
