/* The timeline's pane, which describes what is under the cursor. */
#ifndef SV_UI_PANES_H
#define SV_UI_PANES_H

#include "ui/views/view.h"

/* The first screen has no cursor, unless that is following the newest data. */
static inline bool sv_shows_cursor(const struct sv_view *view)
{
	return !view->display->printing && (!view->display->untouched || view->doc->live.follower);
}

/* Draws the whole pane, with whichever content suits the selection. */
void sv_draw_detail(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout);

void sv_draw_cursor_line(const struct sv_document *doc, struct sv_pen pen,
			 const struct sv_lane_row *row);
/* For when nothing is selected: the verdict, what the trace lacks, and the findings. */
void sv_draw_findings(const struct sv_view *view, struct sv_pane pane);
/* For --diff: what became of a job in each run, and why; and how the two runs compare. */
void sv_draw_both_jobs(const struct sv_view *view, struct sv_pane pane, const struct sv_job *job);
void sv_draw_comparison(const struct sv_view *view, struct sv_pane pane);
/* For a span or an instant. Returns false, having drawn nothing, if the cursor is on neither. */
bool sv_draw_track_pane(const struct sv_view *view, struct sv_pane pane);

#endif
