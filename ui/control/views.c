/* Actions on the views: switching, opening a row, searching, filtering and sorting; and those on
 * the viewer as a whole. */
#include "ui/control/handlers.h"
#include "ui/control/search.h"
#include "ui/live.h"
#include "ui/loading.h"

#include <string.h>

bool sv_do_view(const struct sv_call *call)
{
	sv_show_view(call->viewer, (enum sv_view_id)call->variant);
	return true;
}

bool sv_do_open(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	const struct sv_view_type *type = call->view->type;

	if (!type->open_row || !call->view->count)
		return true;
	if (sv_on_timeline(call->viewer) && sv_is_heading(call->doc->at.lane.kind))
		return sv_do_fold(call);

	const char *obstacle =
		type->why_not_open ? type->why_not_open(call->view, call->view->selected) : NULL;

	if (obstacle)
		return sv_refuse(call, "%s", obstacle);
	sv_push_history(viewer);
	type->open_row(call->view, call->view->selected);
	sv_show_selection(viewer);
	return true;
}

bool sv_do_cycle_view(const struct sv_call *call)
{
	const int tabs = SV_VIEW_QUERY + call->viewer->views[SV_VIEW_QUERY].has_tab;

	sv_show_view(call->viewer,
		     (enum sv_view_id)(((int)call->viewer->tab->id + call->variant + tabs) % tabs));
	return true;
}

bool sv_do_help(const struct sv_call *call)
{
	sv_show_view(call->viewer,
		     call->view->id == SV_VIEW_HELP ? call->viewer->tab->id : SV_VIEW_HELP);
	return true;
}

static bool shows_range(const struct sv_view *view)
{
	return view->id == SV_VIEW_TIMELINE || view->type->depends_on & SV_DEPENDS_ON_RANGE;
}

bool sv_do_cancel(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_view *view = call->view;

	if (view->id == SV_VIEW_HELP)
		return sv_do_help(call);
	if (view->display->large_pane)
		return sv_do_pane(call);
	if (doc->range.active && shows_range(view))
		doc->range.active = doc->range.follows_cursor = false;
	else if (view->id == SV_VIEW_TIMELINE && doc->lanes.focused)
		sv_clear_focus(doc);
	else if (view->filter.bytes.count)
		sv_view_set_filter(view, "");
	else
		sv_show_view(call->viewer, SV_VIEW_TIMELINE);
	view->stale = true;
	return true;
}

bool sv_do_range(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_viewer *viewer = call->viewer;
	struct sv_range_choice *choice = &doc->range;
	struct sv_range range = { doc->at.cursor_ns, doc->at.cursor_ns };

	if (*call->argument && !sv_parse_range(doc, call->argument, &range, call->error))
		return false;
	if (*call->argument || !choice->follows_cursor) {
		choice->anchor_ns = range.from_ns;
		choice->other_ns = range.to_ns;
	}
	choice->follows_cursor = !*call->argument && !choice->follows_cursor;
	choice->active = choice->follows_cursor || choice->anchor_ns != choice->other_ns;
	sv_show_view(viewer, *call->argument && shows_range(call->view) ? call->view->id
									: SV_VIEW_TIMELINE);
	return true;
}

bool sv_do_search(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;

	if (!*call->argument) {
		sv_prompt_open(&viewer->status.prompt, SV_PROMPT_SEARCH, "");
		return true;
	}
	sv_set_text(&viewer->search.pattern, call->argument);
	viewer->search.phase = SV_SEARCH_NEW;
	sv_search_start(viewer, 1);
	return true;
}

bool sv_do_search_again(const struct sv_call *call)
{
	if (!call->viewer->search.pattern.bytes.count)
		return sv_refuse(call, "nothing has been searched for yet");
	sv_search_start(call->viewer, call->variant);
	return true;
}

bool sv_do_filter(const struct sv_call *call)
{
	struct sv_view *view = call->view;

	if (view->type->filter == SV_FILTER_NONE)
		return sv_refuse(call, "the %s view has no filter", view->type->title);
	if (!*call->argument) {
		sv_prompt_open(&call->viewer->status.prompt, SV_PROMPT_FILTER,
			       sv_string(&view->filter));
		return true;
	}
	/* The check changes the matches, even if it fails. */
	view->stale = true;
	if (!sv_filter_resolve(call->doc->run, view->type->filter, call->argument, true,
			       &view->matches, call->error))
		return false;
	sv_view_set_filter(view, call->argument);
	call->doc->at.focus.number = SV_NO_JOB;
	return true;
}

static bool check_sortable(const struct sv_call *call)
{
	return call->view->type->sort_name ||
	       sv_refuse(call, "only the Tasks, Misses and Query views can be sorted");
}

bool sv_do_sort(const struct sv_call *call)
{
	struct sv_view *view = call->view;
	const char *name;

	if (!check_sortable(call))
		return false;
	if (!*call->argument) {
		view->type->sideways(view, 1);
		return true;
	}
	for (size_t column = 0; (name = view->type->sort_name(view, column)); column++) {
		if (strcmp(name, call->argument) == 0) {
			sv_view_sort(view, column, false);
			return true;
		}
	}
	return sv_refuse(call, "there is no column '%s'; after ':sort ', Tab lists them",
			 call->argument);
}

bool sv_do_reverse(const struct sv_call *call)
{
	if (!check_sortable(call))
		return false;
	sv_view_sort(call->view, call->view->sort_column, !call->view->reversed);
	return true;
}

bool sv_do_command(const struct sv_call *call)
{
	sv_prompt_open(&call->viewer->status.prompt, SV_PROMPT_COMMAND, "");
	return true;
}

bool sv_do_theme(const struct sv_call *call)
{
	if (!sv_theme_load(call->argument, &call->viewer->theme, call->error))
		return false;
	sv_viewer_set_capabilities(call->viewer, call->viewer->display.palette.capabilities);
	return true;
}

bool sv_do_pane(const struct sv_call *call)
{
	call->viewer->display.large_pane = !call->viewer->display.large_pane;
	sv_viewer_invalidate(call->viewer, SV_DEPENDS_ON_DISPLAY);
	return true;
}

bool sv_do_repaint(const struct sv_call *call)
{
	call->viewer->wants_repaint = true;
	return true;
}

bool sv_do_reload(const struct sv_call *call)
{
	/* A printed trace has just been read, and is not the viewer's to replace. */
	if (!call->viewer->display.printing)
		sv_start_reload(call->viewer);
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
