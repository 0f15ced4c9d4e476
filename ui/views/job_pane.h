/* The pane with a job's outcome, times and explanation, for the timeline and the Misses view. */
#ifndef SV_UI_JOB_PANE_H
#define SV_UI_JOB_PANE_H

#include "ui/views/view.h"

/* Which parts of a job's response time are explained in sentences, where there is room. */
enum sv_wording {
	SV_WORDS_FOR_NONE,
	SV_WORDS_FOR_CAUSE,
	SV_WORDS_FOR_ALL,
};

void sv_draw_job_pane(struct sv_document *doc, struct sv_pane pane, const struct sv_miss *miss,
		      enum sv_wording wording);

#endif
