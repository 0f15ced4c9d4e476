/* The pane with a job's outcome, times and explanation, for the timeline and the Misses view. */
#ifndef SV_UI_JOB_PANE_H
#define SV_UI_JOB_PANE_H

#include "ui/views/view.h"

enum sv_wording {
	SV_WORDS_FOR_SUMMARY,
	SV_WORDS_FOR_ALL, /* with the bars, and a sentence on each part where there is room */
};

void sv_draw_job_pane(struct sv_document *doc, struct sv_pane pane, const struct sv_miss *miss,
		      enum sv_wording wording);

/* For a finding whose worst occurrence is a span. */
void sv_draw_slow_span_pane(struct sv_document *doc, struct sv_pane pane,
			    const struct sv_finding *finding);

#endif
