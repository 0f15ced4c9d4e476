/* A job's outcome, times and explanation, as the timeline and the Misses view show them. */
#ifndef SV_UI_JOB_PANE_H
#define SV_UI_JOB_PANE_H

#include "ui/views/view.h"

/* Which of a job's parts get their sentences, where there is room. */
enum sv_wording {
	SV_WORDS_FOR_NONE,
	SV_WORDS_FOR_CAUSE,
	SV_WORDS_FOR_ALL,
};

void sv_draw_job_pane(struct sv_document *doc, struct sv_pane pane, const struct sv_miss *miss,
		      enum sv_wording wording);

#endif
