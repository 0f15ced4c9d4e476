#include "ui/startup.h"

#include "ui/control/actions.h"
#include "ui/control/configuration.h"
#include "ui/control/search.h"
#include "ui/live.h"

#include <stdlib.h>

#define VIEW_ROW(id, command, key, help) { &sv_##command##_view, SV_VIEW_##id, .name = #command },

static void create_views(struct sv_viewer *viewer)
{
	static const struct sv_view views[SV_VIEW_COUNT] = { SV_VIEW_LIST(VIEW_ROW) VIEW_ROW(
		QUERY, query, "", "") VIEW_ROW(HELP, help, "", "") };

	for (size_t id = 0; id < SV_VIEW_COUNT; id++) {
		viewer->views[id] = views[id];
		viewer->views[id].display = &viewer->display;
		viewer->views[id].has_tab = id < SV_VIEW_QUERY;
		viewer->views[id].sort_column = views[id].type->first_sort_column;
	}
	viewer->view = &viewer->views[SV_VIEW_TIMELINE];
	sv_show_view(viewer, SV_VIEW_TIMELINE);
}

bool sv_read_settings(const struct sv_ui_settings *settings, struct sv_keymap *keymap,
		      struct sv_theme *theme, struct sv_error *error)
{
	*theme = sv_default_theme(256);
	sv_bind_default_keys(keymap);
	return sv_read_configuration(keymap, settings->theme ? NULL : theme, error) &&
	       (!settings->theme || sv_theme_load(settings->theme, theme, error));
}

bool sv_viewer_start(struct sv_viewer *viewer, struct sv_trace *trace, struct sv_trace *before,
		     struct sv_options *options, const struct sv_ui_settings *settings,
		     struct sv_host *host, struct sv_error *error)
{
	struct sv_document *a = &viewer->documents[SV_A], *b = &viewer->documents[SV_B];

	*viewer = (struct sv_viewer){
		.options = options,
		.settings = settings,
		.startup = { .window = SV_ALL_TIME, .due = trace->ended },
		.deadlines.given_rules = options->timing.rules.count,
		.doc = b,
		.display = { 80, 24, .host = host, .untouched = true },
	};
	sv_document_open(b, trace, SV_B);
	if (before) {
		sv_document_open(a, before, SV_A);
		a->other = b;
		b->other = a;
	}
	create_views(viewer);
	sv_viewer_accept_deadlines(viewer);

	const bool ok = sv_read_settings(settings, &viewer->display.keymap, &viewer->theme, error);

	sv_viewer_set_capabilities(viewer,
				   (struct sv_capabilities){ 256, 65536, &sv_unicode_glyphs });
	return ok;
}

void sv_viewer_free(struct sv_viewer *viewer)
{
	sv_diff_drop(&viewer->diff);
	for (enum sv_side side = SV_A; side < SV_SIDES; side++)
		sv_document_close(&viewer->documents[side]);
	for (size_t id = 0; id < SV_VIEW_COUNT; id++)
		sv_view_free(&viewer->views[id]);
	sv_keymap_free(&viewer->display.keymap);
	sv_prompt_free(&viewer->status.prompt);
	sv_text_free(&viewer->status.message);
	sv_text_free(&viewer->search.pattern);
	sv_text_free(&viewer->clipboard);
	free(viewer->history.items);
}

static bool show_first_window(struct sv_viewer *viewer, struct sv_error *error)
{
	struct sv_document *doc = viewer->doc;
	const struct sv_selection selection = { .window = viewer->startup.window,
						.absolute = viewer->options->selection.absolute };
	struct sv_scope scope = { 0 };

	if (!sv_scope_resolve(&scope, &selection, &doc->run->registry, &doc->run->track_store, true,
			      error))
		return false;
	if (sv_is_windowed(scope.window))
		sv_set_window(doc, sv_clip_to_trace(scope.window, &doc->run->registry.info));
	else if (viewer->display.untouched &&
		 !sv_same_range(sv_main_extent(doc), sv_trace_extent(doc)))
		sv_set_window(doc, sv_main_extent(doc));
	return true;
}

/* A command that has the trace read again leaves the rest for the end of that load. */
static bool run_commands(struct sv_viewer *viewer, struct sv_error *error)
{
	size_t *done = &viewer->startup.commands_run;
	struct sv_error failure;

	while (*done < viewer->settings->commands.count && !viewer->done &&
	       !sv_diff_is_under_way(&viewer->diff) &&
	       (!sv_viewer_is_growing(viewer) || sv_live_has_caught_up(viewer->doc))) {
		const char *command = viewer->settings->commands.items[(*done)++];

		if (!sv_run_command(viewer, command, &failure))
			return sv_fail(error, failure.code, "-c '%s': %s", command, failure.text);
		sv_viewer_accept_deadlines(viewer);
		/* The next command starts from the finished rows, and from what a search finds. */
		while (sv_finish_view(viewer) && viewer->search.rows_left)
			sv_search_continue(viewer);
	}
	return true;
}

void sv_run_startup(struct sv_viewer *viewer)
{
	struct sv_startup *startup = &viewer->startup;
	const bool ready = startup->due &&
			   (!sv_loading_document(viewer) || sv_live_has_caught_up(viewer->doc));

	startup->due = false;
	if (!ready || !sv_viewer_refresh(viewer) || sv_diff_is_under_way(&viewer->diff))
		return;

	const int64_t cursor_ns = viewer->doc->at.cursor_ns;

	viewer->done |= (!startup->done && !show_first_window(viewer, &viewer->failure)) ||
			!run_commands(viewer, &viewer->failure);
	startup->done = true;
	sv_live_after_command(viewer->doc, cursor_ns);
}
