/* What the viewer does between keys: searching, loading, following, and computing ahead. */
#ifndef SV_UI_WORK_H
#define SV_UI_WORK_H

#include "ui/viewer.h"

/* Works for a moment. SV_STEP_WAIT if it waits for input, and SV_STEP_END if nothing is left. */
enum sv_step sv_viewer_work(struct sv_viewer *viewer);
/* Ctrl-C: stops a search, a prompt or a load, and otherwise quits. */
void sv_viewer_interrupt(struct sv_viewer *viewer);

#endif
