/* The legend of the timeline's glyphs: a line each for processors, tasks and jobs. */
#ifndef SV_UI_LEGEND_H
#define SV_UI_LEGEND_H

#include "ui/views/view.h"

enum {
	SV_LEGEND_LINES = 3
};

void sv_draw_legend(const struct sv_document *doc, struct sv_pen pen, int line);

#endif
