/* Actions that change what is shown, and how. */
#include "ui/control/filter.h"
#include "ui/control/handlers.h"
#include "ui/control/search.h"
#include "ui/position.h"

#include <string.h>

static struct sv_view_state *shown_state(struct sv_viewer *viewer)
{
	return &viewer->views[viewer->at.view];
}

bool sv_do_view(const struct sv_call *call)
{
	sv_show_view(call->viewer, (enum sv_view_id)call->variant);
	return true;
}

bool sv_do_cycle_view(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	const int from =
		(int)(viewer->at.view == SV_VIEW_HELP ? viewer->view_under_help : viewer->at.view);

	sv_show_view(viewer,
		     (enum sv_view_id)((from + SV_VIEW_HELP + call->variant) % SV_VIEW_HELP));
	return true;
}

bool sv_do_help(const struct sv_call *call)
{
	sv_show_view(call->viewer, call->viewer->at.view == SV_VIEW_HELP
					   ? call->viewer->view_under_help
					   : SV_VIEW_HELP);
	return true;
}

bool sv_do_cancel(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	struct sv_view_state *state = shown_state(viewer);
	const enum sv_view_id view = viewer->at.view;

	if (view == SV_VIEW_HELP)
		return sv_do_help(call);
	if (viewer->range.active && (view == SV_VIEW_TIMELINE || view == SV_VIEW_METRICS))
		viewer->range.active = viewer->range.follows_cursor = false;
	else if (view == SV_VIEW_TIMELINE && viewer->lanes.focused)
		viewer->at.focus.number = SV_NO_JOB;
	else if (state->filter.bytes.count)
		sv_text_clear(&state->filter);
	else
		sv_show_view(viewer, SV_VIEW_TIMELINE);
	state->stale = true;
	return true;
}

bool sv_do_range(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	struct sv_range_choice *choice = &viewer->range;
	struct sv_range range = { viewer->at.cursor_ns, viewer->at.cursor_ns };

	if (*call->argument && !sv_parse_range(viewer, call->argument, &range, call->error))
		return false;
	if (*call->argument || !choice->follows_cursor) {
		choice->anchor_ns = range.from_ns;
		choice->other_ns = range.to_ns;
	}
	choice->follows_cursor = !*call->argument && !choice->follows_cursor;
	choice->active = choice->follows_cursor || choice->anchor_ns != choice->other_ns;
	sv_show_view(viewer, *call->argument && viewer->at.view == SV_VIEW_METRICS
				     ? SV_VIEW_METRICS
				     : SV_VIEW_TIMELINE);
	return true;
}

bool sv_do_search(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;

	if (!*call->argument) {
		sv_prompt_open(&viewer->prompt, SV_PROMPT_SEARCH, "");
		return true;
	}
	sv_text_clear(&viewer->search.pattern);
	sv_text_add(&viewer->search.pattern, call->argument);
	sv_search_start(viewer, 1);
	return true;
}

bool sv_do_search_again(const struct sv_call *call)
{
	if (!call->viewer->search.pattern.bytes.count)
		return sv_fail(call->error, SV_ERROR_ARGUMENT, "nothing has been searched for yet");
	sv_search_start(call->viewer, call->variant);
	return true;
}

bool sv_do_filter(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	struct sv_view_state *state = shown_state(viewer);

	if (!sv_view_of(viewer->at.view)->takes_filter)
		return sv_fail(call->error, SV_ERROR_ARGUMENT, "the %s view has no filter",
			       sv_view_of(viewer->at.view)->title);
	if (!*call->argument) {
		sv_prompt_open(&viewer->prompt, SV_PROMPT_FILTER, sv_text_string(&state->filter));
		return true;
	}
	state->stale = true;
	if (!sv_filter_resolve(viewer, viewer->at.view, call->argument, true, &state->matches,
			       call->error))
		return false;
	sv_text_clear(&state->filter);
	sv_text_add(&state->filter, call->argument);
	viewer->at.focus.number = SV_NO_JOB;
	return true;
}

/* The lane that is named, or else the selected one; in a list, the selected row's. */
static bool lane_meant(const struct sv_call *call, struct sv_lane_key *key)
{
	struct sv_viewer *viewer = call->viewer;

	if (*call->argument)
		return sv_lane_named(viewer, call->argument, key, call->error);
	if (viewer->at.view != SV_VIEW_TIMELINE)
		sv_view_select(viewer, shown_state(viewer)->selected);
	*key = viewer->at.lane;
	if (sv_is_task_lane(key->kind))
		key->kind = SV_LANE_TASK;

	const uint32_t track =
		sv_is_track_lane(key->kind) ? sv_lane_of_key(viewer, *key).index : SV_NONE;

	if (track != SV_NONE)
		*key = sv_lane_key_of(
			viewer, &(struct sv_lane_row){ .kind = sv_first_lane_kind(viewer, track),
						       .index = track });
	return key->kind != SV_LANE_NONE ||
	       sv_fail(call->error, SV_ERROR_ARGUMENT, "no lane is selected");
}

static bool has_lanes_under(const struct sv_viewer *viewer, const struct sv_lane_row *row)
{
	if (row->kind == SV_LANE_SPANS)
		return viewer->lanes.tracks.list.items[row->index].rows.count > 1 ||
		       viewer->run->track_store.tracks.items[row->index].instants.count;
	for (enum sv_lane_kind kind = SV_LANE_PRIORITY;
	     row->kind == SV_LANE_TASK && kind <= SV_LANE_BUDGET; kind++)
		if (sv_series_of_lane(viewer,
				      &(struct sv_lane_row){ .kind = kind, .index = row->index })
			    ->points.count)
			return true;
	return false;
}

bool sv_do_fold(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	struct sv_lane_key key;

	if (viewer->at.view != SV_VIEW_TIMELINE && !*call->argument)
		return sv_do_page(&(struct sv_call){ viewer, 1, "", call->error });
	if (!lane_meant(call, &key))
		return false;
	if (key.kind == SV_LANE_CPU_GROUP || key.kind > SV_LANE_PINNED) {
		viewer->at.focus.number = SV_NO_JOB;
		viewer->at.lane.kind = key.kind == SV_LANE_CPU_GROUP ? SV_LANE_CPU : key.kind;
		viewer->views[SV_VIEW_TIMELINE].stale = true;
		return true;
	}

	struct sv_lane_row row = sv_lane_of_key(viewer, key);

	/* A lane with nothing under it folds the heading above it, unless it is a task's. */
	if (!sv_is_heading(row.kind) && row.index != SV_NONE && row.kind != SV_LANE_TASK &&
	    !has_lanes_under(viewer, &row))
		row = sv_lane_above(viewer, &row);
	if (!sv_heading_folds(row.kind) &&
	    (row.kind >= SV_LANE_PINNED || row.index == SV_NONE || !has_lanes_under(viewer, &row)))
		return sv_fail(call->error, SV_ERROR_ARGUMENT,
			       "this lane has nothing to fold or unfold");
	key = sv_lane_key_of(viewer, &row);
	if (key.kind == SV_LANE_CLUSTER)
		viewer->at.focus.number = SV_NO_JOB;
	sv_toggle_lane_flag(viewer, key, SV_LANE_IS_TOGGLED);
	if (!*call->argument)
		viewer->at.lane = key;
	return true;
}

bool sv_do_pin(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	struct sv_lane_key key;

	if (!lane_meant(call, &key))
		return false;
	if (sv_is_heading(key.kind) || key.kind == SV_LANE_CPU_GROUP)
		return sv_fail(call->error, SV_ERROR_ARGUMENT,
			       "a group cannot be pinned, only a lane");
	sv_toggle_lane_flag(viewer, key, SV_LANE_IS_PINNED);
	if (viewer->at.view != SV_VIEW_TIMELINE)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s in the timeline.",
			      sv_idmap_find(&viewer->lanes.flags[key.kind], key.id) &
					      SV_LANE_IS_PINNED
				      ? "Pinned"
				      : "No longer pinned");
	return true;
}

static bool check_sortable(const struct sv_call *call)
{
	return sv_view_of(call->viewer->at.view)->sort_name ||
	       sv_fail(call->error, SV_ERROR_ARGUMENT,
		       "only the Tasks and Misses views can be sorted");
}

bool sv_do_sort(const struct sv_call *call)
{
	const struct sv_view *view = sv_view_of(call->viewer->at.view);
	size_t column = *call->argument ? 0 : shown_state(call->viewer)->sort_column + 1;

	if (!check_sortable(call))
		return false;
	while (*call->argument && view->sort_name(call->viewer, column) &&
	       strcmp(view->sort_name(call->viewer, column), call->argument) != 0)
		column++;
	if (*call->argument && !view->sort_name(call->viewer, column))
		return sv_fail(call->error, SV_ERROR_ARGUMENT,
			       "there is no column '%s'; after ':sort ', Tab lists them",
			       call->argument);
	sv_view_sort(call->viewer, view->sort_name(call->viewer, column) ? column : 0, false);
	return true;
}

bool sv_do_reverse(const struct sv_call *call)
{
	if (!check_sortable(call))
		return false;
	sv_view_sort(call->viewer, shown_state(call->viewer)->sort_column,
		     !shown_state(call->viewer)->reversed);
	return true;
}

bool sv_do_command(const struct sv_call *call)
{
	sv_prompt_open(&call->viewer->prompt, SV_PROMPT_COMMAND, "");
	return true;
}

bool sv_do_theme(const struct sv_call *call)
{
	if (!sv_theme_load(call->argument, &call->viewer->theme, call->error))
		return false;
	sv_viewer_set_abilities(call->viewer, call->viewer->look.abilities);
	return true;
}

bool sv_do_repaint(const struct sv_call *call)
{
	call->viewer->wants_repaint = true;
	return true;
}

bool sv_do_reload(const struct sv_call *call)
{
	sv_viewer_reload(call->viewer);
	return true;
}

bool sv_do_live(const struct sv_call *call)
{
	return sv_live_follow(call->viewer, call->error);
}

bool sv_do_quit(const struct sv_call *call)
{
	call->viewer->done = true;
	return true;
}
