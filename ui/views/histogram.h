/* A task's response times, against its deadline. */
#ifndef SV_UI_HISTOGRAM_H
#define SV_UI_HISTOGRAM_H

#include "ui/viewer.h"

void sv_draw_histogram(struct sv_viewer *viewer, struct sv_grid *grid, struct sv_area area,
		       const struct sv_task_row *task);

#endif
