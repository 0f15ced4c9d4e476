/* The timeline's pane, for two runs that have been compared. */
#ifndef SV_UI_DIFF_PANE_H
#define SV_UI_DIFF_PANE_H

#include "ui/views/view.h"

/* What became of the job in each run, and why. */
void sv_draw_both_jobs(struct sv_view *view, struct sv_pane pane, const struct sv_job *job);
void sv_draw_comparison(const struct sv_view *view, struct sv_pane pane);

#endif
