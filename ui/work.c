#include "ui/work.h"

#include "analysis/explain/evidence.h"
#include "ui/control/search.h"
#include "ui/live.h"
#include "ui/loading.h"
#include "ui/startup.h"

/* Once a large trace is loaded: what a key would otherwise have to wait for. */
static enum sv_step compute_ahead(struct sv_viewer *viewer)
{
	struct sv_document *doc = viewer->doc;

	if (doc->range.awaits_metrics) {
		sv_range_metrics(doc, false);
		sv_viewer_invalidate(viewer, SV_DEPENDS_ON_RANGE);
		viewer->unchanged = doc->range.awaits_metrics;
		return SV_STEP_MORE;
	}
	if (doc->causes_prepared || doc->stale || !sv_is_large(doc->run))
		return SV_STEP_END;
	sv_must(sv_prepare_causes(doc->run, &doc->causes_prepared));
	viewer->unchanged = true;
	return SV_STEP_MORE;
}

static enum sv_step await_diff(struct sv_viewer *viewer)
{
	sv_viewer_await_diff(viewer);
	viewer->unchanged = sv_diff_is_under_way(&viewer->diff);
	viewer->startup.due = !viewer->unchanged;
	sv_run_startup(viewer);
	return SV_STEP_MORE;
}

/* Rows that a load has made stale are left for the next frame, or the load would never go on. */
static bool has_rows_to_build(const struct sv_viewer *viewer)
{
	const struct sv_view *view = viewer->view;

	return view->type->build_more && !viewer->doc->stale &&
	       (view->stale ? !viewer->doc->growing : view->unfinished);
}

/* A trace that is still being read would only make it stale again. */
static bool has_pane_to_gather(const struct sv_viewer *viewer)
{
	return viewer->view->pane_unfinished && !viewer->view->stale && !viewer->doc->stale &&
	       !viewer->doc->growing;
}

enum sv_step sv_viewer_work(struct sv_viewer *viewer)
{
	struct sv_document *loading = sv_loading_document(viewer);

	viewer->unchanged = false;
	if (has_rows_to_build(viewer) && sv_viewer_refresh(viewer)) {
		if (viewer->view->unfinished)
			sv_view_build_more(viewer->view);
		return SV_STEP_MORE;
	}
	if (has_pane_to_gather(viewer)) {
		viewer->view->type->gather_more(viewer->view);
		viewer->unchanged = viewer->view->pane_unfinished;
		return SV_STEP_MORE;
	}
	if (viewer->search.rows_left && sv_viewer_refresh(viewer)) {
		sv_search_continue(viewer);
		return SV_STEP_MORE;
	}
	if (viewer->done)
		return SV_STEP_END;
	if (sv_diff_is_under_way(&viewer->diff))
		return await_diff(viewer);
	if (!loading && !viewer->doc->live.follower)
		return compute_ahead(viewer);

	const enum sv_step step =
		viewer->doc->live.follower ? sv_live_step(viewer) : sv_load_step(viewer, loading);

	sv_run_startup(viewer);
	return step;
}

void sv_viewer_interrupt(struct sv_viewer *viewer)
{
	const bool loads = sv_loading_document(viewer),
		   follows = viewer->doc->live.follower && viewer->doc->growing;

	if (viewer->search.rows_left) {
		viewer->search.rows_left = 0;
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Search stopped.");
	} else if (viewer->status.prompt.kind != SV_PROMPT_NONE && (follows || !loads)) {
		viewer->status.prompt.kind = SV_PROMPT_NONE;
	} else if (follows) {
		sv_live_stop(viewer);
	} else if (loads && !viewer->load.interrupted &&
		   !(viewer->doc->other && sv_viewer_is_growing(viewer))) {
		sv_stop_loading(viewer);
	} else {
		/* This includes a load of two traces, since half of one compares with nothing. */
		viewer->done = true;
	}
}
