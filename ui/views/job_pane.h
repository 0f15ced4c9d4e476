/* A job's outcome, times and explanation, as the timeline and the Misses view show them. */
#ifndef SV_UI_JOB_PANE_H
#define SV_UI_JOB_PANE_H

#include "ui/viewer.h"

/* `title` is a pen on the pane's rule. With `in_full`, every part gets its words where there is
 * room; otherwise only the largest cause's does. */
void sv_draw_job_pane(struct sv_viewer *viewer, struct sv_pen title, struct sv_area body,
		      const struct sv_miss *subject, bool in_full);

#endif
