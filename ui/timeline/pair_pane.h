/* The timeline's pane, for two runs that have been compared. */
#ifndef SV_UI_PAIR_PANE_H
#define SV_UI_PAIR_PANE_H

#include "ui/viewer.h"

/* What became of the job in each run, and why. */
void sv_draw_both_jobs(struct sv_viewer *viewer, struct sv_pen title, struct sv_area body,
		       const struct sv_job *job);
void sv_draw_comparison(const struct sv_viewer *viewer, struct sv_pen title, struct sv_area body);

#endif
