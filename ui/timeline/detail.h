/* The pane below the lanes: what is under the cursor, exactly. */
#ifndef SV_UI_DETAIL_H
#define SV_UI_DETAIL_H

#include "ui/views/view.h"

void sv_draw_detail(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout);

#endif
