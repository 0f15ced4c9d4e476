#include "ui/viewer.h"

#include "ui/document/load.h"
#include "ui/views/query.h"

#include <string.h>

enum {
	HISTORY_LIMIT = 200
};

void sv_viewer_fail(struct sv_viewer *viewer, const struct sv_error *error)
{
	viewer->failure = *error;
	viewer->done = true;
}

void sv_viewer_say(struct sv_viewer *viewer, enum sv_message_kind kind, const char *format, ...)
{
	va_list arguments;

	sv_text_clear(&viewer->status.message);
	va_start(arguments, format);
	sv_text_vformat(&viewer->status.message, format, arguments);
	va_end(arguments);
	sv_must(!viewer->status.message.failed);
	viewer->status.kind = kind;
}

void sv_viewer_complain(struct sv_viewer *viewer, const struct sv_document *doc, const char *lead,
			const char *problem)
{
	const char letter[] = { sv_side_letter(doc->side), ':', ' ', '\0' };

	sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "%s%s%s", doc == viewer->doc ? "" : letter, lead,
		      problem);
}

static void say_warning(struct sv_viewer *viewer, const struct sv_document *doc,
			const struct sv_error *warning)
{
	const size_t length = strlen(doc->run->name);
	/* The header names the file already. */
	const bool named =
		strncmp(warning->text, doc->run->name, length) == 0 && warning->text[length] == ':';

	sv_viewer_complain(
		viewer, doc, "",
		warning->text + (named ? length + 1 + strspn(warning->text + length + 1, " ") : 0));
}

void sv_viewer_say_warning(struct sv_viewer *viewer, const struct sv_document *doc)
{
	if (doc->run->metrics->warnings.count)
		say_warning(viewer, doc, &doc->run->metrics->warnings.items[0]);
}

void sv_viewer_say_outcome(struct sv_viewer *viewer)
{
	const struct sv_metrics *metrics = viewer->doc->run->metrics;

	viewer->load.ending = sv_viewer_is_growing(viewer) ? SV_SAY_OUTCOME : SV_SAY_WARNING;
	if (viewer->load.ending == SV_SAY_OUTCOME)
		return;
	for (size_t i = 0; i < metrics->warnings.count; i++) {
		if (metrics->warnings.items[i].code == SV_ERROR_ARGUMENT ||
		    metrics->warnings.items[i].code == SV_ERROR_DOUBT) {
			say_warning(viewer, viewer->doc, &metrics->warnings.items[i]);
			return;
		}
	}
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Judged again: %s missed, and %s before.",
		      sv_count(metrics->totals.deadline_misses).text,
		      sv_count(viewer->deadlines.misses_before).text);
}

void sv_viewer_invalidate(struct sv_viewer *viewer, enum sv_dependency dependency)
{
	for (size_t id = 0; id < SV_VIEW_COUNT; id++)
		if (viewer->views[id].type->depends_on & dependency)
			viewer->views[id].stale = true;
}

void sv_viewer_set_capabilities(struct sv_viewer *viewer, struct sv_capabilities capabilities)
{
	viewer->display.palette = sv_palette_for(&viewer->theme, capabilities);
	sv_viewer_invalidate(viewer, SV_DEPENDS_ON_DISPLAY);
}

void sv_viewer_resize(struct sv_viewer *viewer, int columns, int rows)
{
	viewer->display.columns = columns;
	viewer->display.rows = rows;
	sv_viewer_invalidate(viewer, SV_DEPENDS_ON_DISPLAY);
}

/* Has every view built again, from the document that the cursor is in. */
static void reset_views(struct sv_viewer *viewer)
{
	for (size_t id = 0; id < SV_VIEW_COUNT; id++) {
		viewer->views[id].doc = viewer->doc;
		viewer->views[id].stale = true;
	}
	sv_answer_in(&viewer->views[SV_VIEW_QUERY])->outdated = true;
}

static bool refresh_document(struct sv_viewer *viewer, struct sv_document *doc,
			     struct sv_error *error)
{
	if (doc == viewer->doc)
		reset_views(viewer);
	sv_diff_drop(&viewer->diff);
	if (!sv_may_fail(sv_document_refresh(doc, error), error))
		return false;
	if (sv_has_checked_deadlines(doc) && (!doc->other || sv_has_checked_deadlines(doc->other)))
		sv_viewer_accept_deadlines(viewer);
	return true;
}

bool sv_viewer_apply_deadlines(struct sv_viewer *viewer, struct sv_error *error)
{
	struct sv_document *const docs[] = { viewer->doc, viewer->doc->other };

	sv_diff_drop(&viewer->diff);
	for (size_t i = 0; i < SV_COUNT(docs) && docs[i]; i++)
		if (!sv_may_fail(sv_document_change_deadlines(docs[i], error), error))
			return false;
	for (size_t i = 0; i < SV_COUNT(docs) && docs[i]; i++)
		if (docs[i]->stale && !refresh_document(viewer, docs[i], error))
			return false;
	return true;
}

void sv_viewer_accept_deadlines(struct sv_viewer *viewer)
{
	viewer->deadlines.accepted_rules = viewer->options->timing.rules.count;
	viewer->deadlines.accepted_implicit = viewer->options->timing.implicit;
}

void sv_viewer_undo_or_fail(struct sv_viewer *viewer, const struct sv_error *error)
{
	struct sv_timing *timing = &viewer->options->timing;
	const struct sv_deadline_edits *edits = &viewer->deadlines;
	struct sv_error repeated;

	if (error->code == SV_ERROR_MEMORY || (timing->rules.count == edits->accepted_rules &&
					       timing->implicit == edits->accepted_implicit)) {
		sv_viewer_fail(viewer, error);
		return;
	}
	while (timing->rules.count > edits->accepted_rules)
		sv_timing_remove_last(timing);
	timing->implicit = edits->accepted_implicit;
	if (!sv_viewer_apply_deadlines(viewer, &repeated))
		sv_viewer_fail(viewer, &repeated);
	viewer->load.ending = sv_viewer_is_growing(viewer) ? SV_SAY_NOTHING : SV_SAY_WARNING;
	sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "Taken back: %s", error->text);
}

void sv_viewer_refresh_documents(struct sv_viewer *viewer)
{
	struct sv_document *const docs[] = { viewer->doc, viewer->doc->other };
	struct sv_error error;

	for (size_t i = 0; i < SV_COUNT(docs) && docs[i] && !viewer->done; i++)
		if (docs[i]->stale && !refresh_document(viewer, docs[i], &error))
			sv_viewer_undo_or_fail(viewer, &error);
}

void sv_viewer_await_diff(struct sv_viewer *viewer)
{
	const enum sv_step step = sv_diff_try_join(&viewer->diff, &viewer->failure);

	viewer->done |= step == SV_STEP_FAILED;
	if (step == SV_STEP_END)
		reset_views(viewer);
}

bool sv_viewer_refresh(struct sv_viewer *viewer)
{
	struct sv_document *doc = viewer->doc;
	struct sv_document *a = &viewer->documents[SV_A], *b = &viewer->documents[SV_B];
	struct sv_view *timeline = &viewer->views[SV_VIEW_TIMELINE];

	sv_viewer_refresh_documents(viewer);
	if (!viewer->done && doc->other && !doc->comparison && !sv_loading_document(viewer) &&
	    !sv_diff_is_under_way(&viewer->diff)) {
		sv_diff_begin(&viewer->diff, a, b);
		sv_viewer_await_diff(viewer);
	}
	if (viewer->done)
		return false;
	/* The position depends on the timeline's lanes, so they are kept up under every view. */
	timeline->stale |= doc->lanes.stale;
	timeline->needs_sync = true;
	sv_view_refresh(timeline);
	sv_clamp_position(doc);
	sv_view_refresh(viewer->view);
	return true;
}

bool sv_finish_view(struct sv_viewer *viewer)
{
	while (sv_viewer_refresh(viewer) && viewer->view->unfinished)
		sv_view_build_more(viewer->view);
	return !viewer->done;
}

void sv_show_view(struct sv_viewer *viewer, enum sv_view_id id)
{
	viewer->view->visible = false;
	viewer->view = &viewer->views[id];
	viewer->view->visible = viewer->view->needs_sync = true;
	if (id != SV_VIEW_HELP)
		viewer->tab = viewer->view;
	sv_viewer_invalidate(viewer, SV_DEPENDS_ON_RANGE);
}

void sv_show_selection(struct sv_viewer *viewer)
{
	sv_view_reveal_lane(&viewer->views[SV_VIEW_TIMELINE]);
	sv_show_view(viewer, SV_VIEW_TIMELINE);
}

void sv_switch_document(struct sv_viewer *viewer, struct sv_document *doc)
{
	if (doc == viewer->doc || !doc->comparison)
		return;
	sv_hand_over_position(viewer->doc);
	viewer->doc = doc;
	reset_views(viewer);
	sv_viewer_refresh(viewer);
}

void sv_add_to_history(struct sv_viewer *viewer, struct sv_bookmark bookmark)
{
	if (viewer->history.count == HISTORY_LIMIT)
		SV_DROP_FIRST(viewer->history, 1);
	SV_PUSH(viewer->history, bookmark);
}

void sv_go_to_bookmark(struct sv_viewer *viewer, struct sv_bookmark bookmark)
{
	sv_switch_document(viewer, bookmark.doc);
	viewer->doc->at = bookmark.at;
	viewer->doc->lanes.stale = true;
	viewer->tab = bookmark.tab;
	sv_show_view(viewer, bookmark.view->id);
}
