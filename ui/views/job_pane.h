/* A job's outcome, times and explanation, as the timeline and the Misses view show them. */
#ifndef SV_UI_JOB_PANE_H
#define SV_UI_JOB_PANE_H

#include "ui/viewer.h"

/* Which of a job's parts get their sentences, where there is room. */
enum sv_wording {
	SV_WORDS_FOR_NONE,
	SV_WORDS_FOR_CAUSE,
	SV_WORDS_FOR_ALL,
};

/* `title` is a pen on the pane's rule. */
void sv_draw_job_pane(struct sv_viewer *viewer, struct sv_pen title, struct sv_area body,
		      const struct sv_miss *subject, enum sv_wording wording);

#endif
