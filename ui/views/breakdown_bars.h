/* Bars that show where a job's time went, above those of the jobs that it is compared with. */
#ifndef SV_UI_BREAKDOWN_BARS_H
#define SV_UI_BREAKDOWN_BARS_H

#include "analysis/explain/breakdown.h"
#include "ui/views/view.h"

/* Takes a row of the pane for each bar, as far as it has rows. `name` labels the first, and work is
 * drawn in that ink. */
void sv_draw_breakdown(struct sv_pane *pane, const struct sv_breakdown *breakdown, const char *name,
		       struct sv_style ink);

#endif
