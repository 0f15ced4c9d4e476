#include "ui/print.h"

#include "output/prose.h"
#include "tables/value.h"
#include "ui/control/actions.h"
#include "ui/frame.h"
#include "ui/position.h"
#include "ui/twin.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
	USUAL_WIDTH = 100
};

static int width_of(FILE *out)
{
	struct winsize size;

	return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col >= 20 ? size.ws_col
									       : USUAL_WIDTH;
}

static struct sv_abilities abilities_of(FILE *out, const struct sv_ui_settings *settings)
{
	const char *name = getenv("TERM");
	const bool terminal = isatty(fileno(out)) && name && strcmp(name, "dumb") != 0;
	const bool coloured = terminal || settings->colour == SV_COLOUR_ALWAYS;

	return sv_allowed_abilities(!coloured                                                 ? 0
				    : !terminal || strstr(name, "256") || getenv("COLORTERM") ? 256
											      : 8,
				    INT16_MAX, terminal ? name : NULL, settings);
}

static bool is_blank(const struct sv_grid *grid, int y)
{
	for (int x = 0; x < grid->columns; x++)
		if (sv_grid_cell(grid, x, y)->code != ' ')
			return false;
	return true;
}

static bool write_grid(const struct sv_viewer *viewer, const struct sv_grid *grid, FILE *out,
		       struct sv_error *error)
{
	struct sv_text text = { 0 };
	int rows = grid->rows;
	bool ok = true;

	while (rows && is_blank(grid, rows - 1))
		rows--;
	for (int y = 0; y < rows && ok; y++) {
		sv_grid_add_row(grid, y, viewer->look.abilities.colours > 0, &text);
		ok = sv_flush_text(&text, out, error);
	}
	sv_text_free(&text);
	return ok;
}

static bool print(struct sv_viewer *viewer, int width, FILE *out, struct sv_error *error)
{
	enum {
		MOST_LIST_ROWS = 1000,
		FRAME_ROWS = 4
	};
	struct sv_grid grid = { 0 };

	viewer->printing = true;
	sv_viewer_set_abilities(viewer, abilities_of(out, viewer->settings));
	sv_viewer_resize(viewer, width, viewer->rows);
	viewer->opening = viewer->options->selection.window;
	sv_viewer_begin_use(viewer);
	while (sv_viewer_work(viewer) == SV_STEP_MORE)
		;
	if (sv_viewer_refresh(viewer)) {
		const struct sv_view *view = sv_view_of(viewer->at.view);
		const int64_t count = (int64_t)viewer->views[viewer->at.view].count;
		int rows = FRAME_ROWS + (view->lines_of ? -1 : (int)sv_min(count, MOST_LIST_ROWS));

		for (size_t row = 0; view->lines_of && row < (size_t)count; row++)
			rows += view->lines_of(viewer, row);

		sv_viewer_resize(viewer, width, rows + view->pane_rows(viewer));
	}

	const bool ok = sv_draw_frame(viewer, &grid) && write_grid(viewer, &grid, out, error);

	if (viewer->failure.code != SV_OK)
		*error = viewer->failure;
	sv_grid_free(&grid);
	return ok;
}

/* The trace stays the caller's. */
static void give_back(struct sv_viewer *viewer)
{
	if (viewer->loading != viewer->trace)
		sv_trace_free(viewer->loading);
	viewer->trace = viewer->loading = NULL;
}

bool sv_print_timeline(struct sv_trace *trace, struct sv_trace *before, struct sv_options *options,
		       const struct sv_ui_settings *settings, int width, FILE *out,
		       struct sv_error *error)
{
	struct sv_viewer viewer;
	const bool ok = sv_viewer_start(&viewer, trace, options, settings, error) &&
			(!before || sv_pair_viewer(&viewer, before, error)) &&
			print(&viewer, width ? width : width_of(out), out, error);

	give_back(&viewer);
	if (viewer.pairing)
		give_back(&viewer.pairing->twin);
	sv_viewer_free(&viewer);
	return ok;
}
