#include "ui/frame.h"

#include "ui/header.h"
#include "ui/status_line.h"
#include "ui/timeline/rulers.h"

bool sv_draw_frame(struct sv_viewer *viewer, struct sv_grid *grid)
{
	const struct sv_display *display = &viewer->display;

	if (!sv_viewer_refresh(viewer))
		return false;

	struct sv_view *view = viewer->view;
	const struct sv_layout layout = sv_view_layout(view);

	sv_grid_reset(grid, display->columns, display->rows, &display->palette);
	sv_draw_header(viewer, grid, &layout);
	sv_draw_overview(view, grid, layout.overview);
	view->type->draw(view, grid, &layout);
	if (view->unfinished) {
		struct sv_pen pen = sv_pen_in(grid, layout.list, 0);

		sv_pen_fill(pen, SV_ROLE_QUIET, ' ');
		sv_pen_format(&pen, SV_ROLE_QUIET, "  Listing the rows, %d%% done.",
			      (int)(100 * view->share_built));
	}
	if (!display->printing)
		sv_draw_status_line(&viewer->status, view, grid, layout.status);
	return true;
}
