/* The detail pane for a span, a moment or a counter's reading. */
#ifndef SV_UI_SPAN_PANE_H
#define SV_UI_SPAN_PANE_H

#include "ui/views/view.h"

/* Returns false, having drawn nothing, if the selected lane has none under the cursor. */
bool sv_draw_track_pane(struct sv_view *view, struct sv_pane pane);

#endif
