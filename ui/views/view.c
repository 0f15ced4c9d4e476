#include "ui/views/view.h"

#include "ui/control/filter.h"
#include "ui/viewer.h"

#include <stdio.h>
#include <stdlib.h>

const struct sv_view *sv_view_of(enum sv_view_id view)
{
	static const struct sv_view *const views[SV_VIEW_COUNT] = {
		&sv_timeline_view, &sv_tasks_view,  &sv_misses_view,
		&sv_metrics_view,  &sv_events_view, &sv_help_view,
	};

	return views[view];
}

bool sv_view_refresh(struct sv_viewer *viewer, enum sv_view_id id)
{
	const struct sv_view *view = sv_view_of(id);
	struct sv_view_state *state = &viewer->views[id];
	struct sv_error error;

	if (!state->rows)
		state->rows = calloc(1, view->rows_size + 1);
	if (!state->rows)
		return false;
	if (state->stale) {
		if (!sv_filter_resolve(viewer, id, sv_text_string(&state->filter), false,
				       &state->matches, &error) ||
		    !view->build(viewer, state))
			return false;
		state->selected = state->selected < state->count
					  ? state->selected
					  : state->count - (state->count > 0);
	}
	if ((state->stale || state->needs_finding) && state->count && view->find)
		view->find(viewer, state);
	state->stale = state->needs_finding = false;
	return true;
}

void sv_view_free(struct sv_viewer *viewer, enum sv_view_id view)
{
	struct sv_view_state *state = &viewer->views[view];

	if (state->rows && sv_view_of(view)->free_rows)
		sv_view_of(view)->free_rows(state->rows);
	free(state->rows);
	sv_text_free(&state->filter);
	sv_scope_free(&state->matches);
}

void sv_view_select(struct sv_viewer *viewer, size_t row)
{
	const struct sv_view *view = sv_view_of(viewer->at.view);
	struct sv_view_state *state = &viewer->views[viewer->at.view];

	if (row >= state->count)
		return;
	state->selected = row;
	if (view->publish)
		view->publish(viewer, row);
}

void sv_view_move(struct sv_viewer *viewer, int64_t lines)
{
	const struct sv_view *view = sv_view_of(viewer->at.view);
	const struct sv_view_state *state = &viewer->views[viewer->at.view];

	if (state->count)
		sv_view_select(viewer, view->row_below
					       ? view->row_below(viewer, lines)
					       : (size_t)sv_clamp((int64_t)state->selected + lines,
								  0, (int64_t)state->count - 1));
}

void sv_view_sort(struct sv_viewer *viewer, size_t column, bool reversed)
{
	struct sv_view_state *state = &viewer->views[viewer->at.view];

	state->sort_column = column;
	state->reversed = reversed;
	state->stale = true;
	/* Whoever sorts wants to see what comes first. */
	if (sv_viewer_refresh(viewer))
		sv_view_select(viewer, 0);
}

size_t sv_view_scroll(struct sv_view_state *state, size_t line, size_t lines, int shown)
{
	const int64_t within =
		sv_clamp((int64_t)state->top, (int64_t)line + 1 - shown, (int64_t)line);

	state->lines = lines;
	state->top = (size_t)sv_clamp(within, 0, (int64_t)lines - shown);
	return state->top;
}

struct sv_pen sv_draw_pane_rule(struct sv_viewer *viewer, struct sv_grid *grid,
				const struct sv_layout *layout)
{
	const struct sv_view_state *state = &viewer->views[viewer->at.view];
	const int64_t shown =
		sv_view_of(viewer->at.view)->lines_of ? (int64_t)state->shown : layout->list.rows;
	const int64_t counts[] = { (int64_t)(state->lines - state->top) - shown,
				   (int64_t)state->top };
	const uint32_t arrows[] = { viewer->look.glyphs->down, viewer->look.glyphs->up };
	struct sv_pen pen = sv_pen_in(grid, layout->pane, 0);

	sv_grid_fill(grid, pen.x, pen.y, pen.end - pen.x, viewer->look.glyphs->rule,
		     sv_role(viewer, SV_ROLE_RULE));
	pen.x++;
	pen.end--;
	for (size_t i = 0; i < SV_COUNT(counts); i++) {
		char words[64];

		snprintf(words, sizeof(words), "   %s more ", sv_count(counts[i]).text);
		if (counts[i] > 0 && sv_pen_right(&pen, sv_role(viewer, SV_ROLE_QUIET), words, 0))
			sv_grid_put(grid, pen.end + 1, pen.y, arrows[i],
				    sv_role(viewer, SV_ROLE_QUIET));
	}
	return pen;
}

struct sv_area sv_pane_body(const struct sv_layout *layout)
{
	return (struct sv_area){ layout->pane.x + 2, layout->pane.y + 1, layout->pane.columns - 3,
				 layout->pane.rows - 1 };
}
