/* A screen as data. Views draw into a grid; the terminal, --print and the tests read it.
 * Columns and rows count from 0 at the top left, and drawing outside the grid does nothing. */
#ifndef SV_UI_GRID_H
#define SV_UI_GRID_H

#include "base/text.h"
#include "ui/screen/glyphs.h"

enum {
	SV_DEFAULT_COLOUR = -1,
	SV_CELL_MARKS = 2
};

enum sv_attribute {
	SV_BOLD = 1,
	SV_DIM = 2,
	SV_UNDERLINE = 4,
	SV_REVERSE = 8,
};

/* Colours are indices into xterm's 256. */
struct sv_style {
	int16_t fg, bg;
	uint8_t attributes;
};

#define SV_PLAIN ((struct sv_style){ SV_DEFAULT_COLOUR, SV_DEFAULT_COLOUR, 0 })

struct sv_cell {
	uint32_t code;                 /* 0 in the right half of a wide character */
	uint32_t marks[SV_CELL_MARKS]; /* combining characters */
	struct sv_style style;
};

struct sv_grid {
	int columns, rows;
	bool ascii; /* any other character becomes '?' */
	uint32_t ellipsis;
	SV_ARRAY(struct sv_cell) cells;
};

struct sv_area {
	int x, y, columns, rows;
};

/* Writes along one row, from x up to but not including `end`. */
struct sv_pen {
	struct sv_grid *grid;
	int x, y, end;
};

/* Sizes a zeroed or used grid, and blanks it. */
bool sv_grid_reset(struct sv_grid *grid, int columns, int rows, const struct sv_glyphs *glyphs);
void sv_grid_free(struct sv_grid *grid);

/* NULL outside the grid. */
struct sv_cell *sv_grid_cell(const struct sv_grid *grid, int x, int y);
/* For a character that is one column wide. */
void sv_grid_put(struct sv_grid *grid, int x, int y, uint32_t code, struct sv_style style);
void sv_grid_fill(struct sv_grid *grid, int x, int y, int columns, uint32_t code,
		  struct sv_style style);
/* The columns that the text would take here. */
int sv_grid_width(const struct sv_grid *grid, const char *text);
/* Adds a row and a newline, without trailing blanks; with `styled`, in ANSI colours. */
void sv_grid_add_row(const struct sv_grid *grid, int y, bool styled, struct sv_text *text);

/* A pen on a row of the area; one with no room if the area has no such row. */
struct sv_pen sv_pen_in(struct sv_grid *grid, struct sv_area area, int row);
/* Control characters show as escapes. Text that does not fit ends in an ellipsis. */
void sv_pen_text(struct sv_pen *pen, struct sv_style style, const char *text);
void sv_pen_format(struct sv_pen *pen, struct sv_style style, const char *format, ...)
	SV_PRINTF(3, 4);
void sv_pen_code(struct sv_pen *pen, struct sv_style style, uint32_t code);
/* Takes exactly that many columns; a negative width puts the text on their left. */
void sv_pen_field(struct sv_pen *pen, struct sv_style style, const char *text, int width);
/* Writes the text whole, or not at all. */
bool sv_pen_if_fits(struct sv_pen *pen, struct sv_style style, const char *text);
/* The same at the pen's end, which moves left by the text and the gap. */
bool sv_pen_right(struct sv_pen *pen, struct sv_style style, const char *text, int gap);

/* Wraps text into the area's rows from `row` on, and returns the row after it. */
int sv_grid_paragraph(struct sv_grid *grid, struct sv_area area, int row, struct sv_style style,
		      const char *text);

static inline bool sv_area_holds(struct sv_area area, int x, int y)
{
	return x >= area.x && x < area.x + area.columns && y >= area.y && y < area.y + area.rows;
}

static inline bool sv_same_style(struct sv_style a, struct sv_style b)
{
	return a.fg == b.fg && a.bg == b.bg && a.attributes == b.attributes;
}

#endif
