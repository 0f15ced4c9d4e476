#include "ui/frame.h"

#include "ui/foot.h"
#include "ui/header.h"
#include "ui/timeline/rulers.h"

bool sv_draw_frame(struct sv_viewer *viewer, struct sv_grid *grid)
{
	const uint64_t shortages = sv_shortages();

	if (!sv_viewer_refresh(viewer) ||
	    !sv_viewer_check_memory(viewer, sv_grid_reset(grid, viewer->columns, viewer->rows,
							  viewer->look.glyphs)))
		return false;

	const struct sv_layout layout = sv_layout_of(viewer, viewer->at.view);

	sv_draw_header(viewer, grid, &layout);
	sv_draw_overview(viewer, grid, layout.overview);
	sv_view_of(viewer->at.view)->draw(viewer, grid, &layout);
	if (!viewer->printing)
		sv_draw_foot(viewer, grid, layout.foot);
	/* A frame with words left out must not be shown. */
	sv_viewer_check_memory(viewer, sv_shortages() == shortages);
	return viewer->failure.code == SV_OK;
}
