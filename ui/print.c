#include "ui/print.h"

#include "base/clock.h"
#include "output/prose.h"
#include "tables/value.h"
#include "ui/frame.h"
#include "ui/startup.h"
#include "ui/views/chart.h"
#include "ui/work.h"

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

static struct sv_capabilities capabilities_of(FILE *out, const struct sv_ui_settings *settings)
{
	const char *name = getenv("TERM");
	const bool terminal = isatty(fileno(out)) && name && strcmp(name, "dumb") != 0;
	const bool coloured = terminal || settings->colour == SV_COLOUR_ALWAYS;

	return sv_allowed_capabilities(!coloured ? 0
				       : !terminal || strstr(name, "256") || getenv("COLORTERM")
					       ? 256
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

static bool write_grid(const struct sv_grid *grid, FILE *out, struct sv_error *error)
{
	SV_LOCAL_TEXT(text);
	int rows = grid->rows;

	while (rows && is_blank(grid, rows - 1))
		rows--;
	for (int y = 0; y < rows; y++)
		sv_grid_add_row(grid, y, grid->palette->capabilities.colours > 0, &text);
	return sv_flush_text(&text, out, error);
}

static bool print(struct sv_viewer *viewer, int width, FILE *out, struct sv_error *error)
{
	enum {
		MOST_LIST_ROWS = 1000,
		FRAME_ROWS = 4
	};
	struct sv_grid grid = { 0 };

	viewer->display.printing = true;
	sv_viewer_set_capabilities(viewer, capabilities_of(out, viewer->settings));
	sv_viewer_resize(viewer, width, viewer->display.rows);
	viewer->startup.window = viewer->options->selection.window;
	sv_run_startup(viewer);
	while (sv_viewer_work(viewer) == SV_STEP_MORE)
		;
	/* A command may have ended the viewer. What it showed then is what is printed. */
	viewer->done = viewer->failure.code != SV_OK;
	if (sv_finish_view(viewer)) {
		const struct sv_view *view = viewer->view;
		const struct sv_view_type *type = view->type;
		int rows =
			FRAME_ROWS + type->has_legend +
			(type->lines_of ? -1 : (int)sv_min((int64_t)view->count, MOST_LIST_ROWS));

		for (size_t row = 0; type->lines_of && row < view->count; row++)
			rows += type->lines_of(view, row);
		sv_viewer_resize(viewer, width,
				 rows + (type->pane_rows ? type->pane_rows(view) : 1));
	}

	const bool ok = sv_draw_frame(viewer, &grid) && write_grid(&grid, out, error);

	if (viewer->failure.code != SV_OK)
		*error = viewer->failure;
	sv_grid_free(&grid);
	return ok;
}

bool sv_print_timeline(struct sv_trace *trace, struct sv_trace *before, struct sv_options *options,
		       const struct sv_ui_settings *settings, int width, FILE *out,
		       struct sv_error *error)
{
	struct sv_host host = { sv_now_ms, NULL };
	struct sv_viewer viewer;
	const bool ok = sv_viewer_start(&viewer, trace, before, options, settings, &host, error) &&
			print(&viewer, width ? width : width_of(out), out, error);

	/* The traces stay the caller's. */
	sv_diff_drop(&viewer.diff);
	for (enum sv_side side = SV_A; side < SV_SIDES; side++)
		viewer.documents[side].trace = NULL;
	sv_viewer_free(&viewer);
	return ok;
}

bool sv_print_chart(struct sv_chart chart, const struct sv_ui_settings *settings, int width,
		    FILE *out, struct sv_error *error)
{
	struct sv_theme theme;
	struct sv_keymap keymap = { 0 };
	struct sv_grid grid = { 0 };
	bool ok = sv_read_settings(settings, &keymap, &theme, error);
	const struct sv_palette palette = sv_palette_for(&theme, capabilities_of(out, settings));

	sv_grid_reset(&grid, width ? width : width_of(out), 1, &palette);
	sv_grid_reset(&grid, grid.columns, sv_chart_rows(&grid, chart), &palette);
	ok = ok &&
	     (sv_draw_chart(&grid, (struct sv_area){ 0, 0, grid.columns, grid.rows }, chart, 0) ||
	      sv_fail(error, SV_ERROR_ARGUMENT,
		      "this plot does not fit in %d columns: give a greater --width",
		      grid.columns)) &&
	     write_grid(&grid, out, error);
	sv_keymap_free(&keymap);
	sv_grid_free(&grid);
	return ok;
}
