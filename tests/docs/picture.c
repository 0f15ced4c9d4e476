/* Holds the README's picture to what the viewer draws. UPDATE_SCREENS=1 writes it anew. */
#include "tests/support/saved.h"
#include "tests/support/screen.h"
#include "tests/support/unit.h"

/* In pixels. A monospace glyph is 0.6 of its font's size wide. */
enum {
	FONT_SIZE = 15,
	CELL_WIDTH = 9,
	CELL_HEIGHT = 20,
	BASELINE = 15,
	MARGIN = 10,
};

/* The terminal's own colours, as indices into xterm's 256. */
enum {
	FOREGROUND = 253,
	BACKGROUND = 234,
};

struct colours {
	uint32_t ink, paper;
};

static struct colours colours_of(struct sv_style style)
{
	const uint32_t fg = sv_colour_rgb(style.fg == SV_DEFAULT_COLOUR ? FOREGROUND : style.fg);
	const uint32_t bg = sv_colour_rgb(style.bg == SV_DEFAULT_COLOUR ? BACKGROUND : style.bg);

	return style.attributes & SV_REVERSE ? (struct colours){ bg, fg }
					     : (struct colours){ fg, bg };
}

/* The rows of pixels that a block or a line fills, or none. These are drawn as rectangles, since a
 * font's glyphs would leave gaps between cells. */
struct band {
	int top, height;
};

static struct band band_of(uint32_t code)
{
	const int height = (int)(code - U'▀') * CELL_HEIGHT / 8;

	if (code >= U'▁' && code <= U'█')
		return (struct band){ CELL_HEIGHT - height, height };
	return (struct band){ CELL_HEIGHT / 2, code == U'─' };
}

static bool is_letter(uint32_t code)
{
	return code > ' ' && code < 0x7f;
}

/* The cells from x on that are drawn as one: a word, or a run of blanks or of one block. Each word
 * has its own position, so that a font of another width keeps to the columns. */
static int run_length(const struct sv_grid *grid, int x, int y)
{
	const struct sv_cell *first = sv_grid_cell(grid, x, y), *next;
	const bool repeats = first->code == ' ' || band_of(first->code).height > 0;
	int length = 1;

	while ((next = sv_grid_cell(grid, x + length, y)) &&
	       sv_same_style(next->style, first->style) &&
	       (repeats ? next->code == first->code
			: is_letter(first->code) && is_letter(next->code)))
		length++;
	return length;
}

static void add_band(struct sv_text *svg, struct sv_area run, struct band band, uint32_t colour)
{
	sv_text_format(svg, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"/>",
		       run.x * CELL_WIDTH, run.y * CELL_HEIGHT + band.top, run.columns * CELL_WIDTH,
		       band.height, colour);
}

static void add_run(struct sv_text *svg, const struct sv_grid *grid, struct sv_area run)
{
	const struct sv_cell *cells = sv_grid_cell(grid, run.x, run.y);
	const struct colours colours = colours_of(cells->style);
	const struct band band = band_of(cells->code);

	if (colours.paper != sv_colour_rgb(BACKGROUND))
		add_band(svg, run, (struct band){ 0, CELL_HEIGHT }, colours.paper);
	if (band.height > 0)
		add_band(svg, run, band, colours.ink);
	if (band.height > 0 || cells->code == ' ')
		return;
	sv_text_format(svg, "<text x=\"%d\" y=\"%d\" fill=\"#%06x\"%s>", run.x * CELL_WIDTH,
		       run.y * CELL_HEIGHT + BASELINE, colours.ink,
		       cells->style.attributes & SV_BOLD ? " font-weight=\"bold\"" : "");
	for (int i = 0; i < run.columns; i++)
		if (cells[i].code == '<' || cells[i].code == '&')
			sv_text_format(svg, "&#%u;", cells[i].code);
		else
			sv_text_add_code(svg, cells[i].code);
	sv_text_add(svg, "</text>");
}

static struct sv_text picture_of(const struct sv_grid *grid)
{
	const int width = grid->columns * CELL_WIDTH + 2 * MARGIN;
	const int height = grid->rows * CELL_HEIGHT + 2 * MARGIN;
	struct sv_text svg = { 0 };

	sv_text_format(
		&svg,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
		"font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" font-size=\"%d\">\n"
		"<rect width=\"100%%\" height=\"100%%\" rx=\"6\" fill=\"#%06x\"/>\n"
		"<g transform=\"translate(%d %d)\" shape-rendering=\"crispEdges\">\n",
		width, height, width, height, FONT_SIZE, sv_colour_rgb(BACKGROUND), MARGIN, MARGIN);
	for (int y = 0; y < grid->rows; y++) {
		for (int x = 0, length; x < grid->columns; x += length) {
			length = run_length(grid, x, y);
			add_run(&svg, grid, (struct sv_area){ x, y, length, 1 });
		}
		sv_text_add(&svg, "\n");
	}
	sv_text_add(&svg, "</g>\n</svg>\n");
	return svg;
}

TEST(the_readme_shows_a_real_screen)
{
	struct screen *screen = screen_open(sample_path("linux/irqoff.txt.gz").text, NULL);

	screen_press(screen, "e");
	assert_shows(screen, "logger probably had interrupts off");

	struct sv_text svg = picture_of(&screen->grid);

	assert_true(is_saved("docs/screen.svg", sv_text_string(&svg)));
	sv_text_free(&svg);
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_readme_shows_a_real_screen),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
