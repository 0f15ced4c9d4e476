/* A screen as data. Views draw into a grid; the terminal, --print and the tests read it.
 * Columns and rows count from 0 at the top left, and drawing outside the grid does nothing. */
#ifndef SV_UI_GRID_H
#define SV_UI_GRID_H

#include "ui/memory.h"
#include "ui/screen/palette.h"

enum {
	SV_CELL_MARKS = 2
};

struct sv_cell {
	uint32_t code;                 /* 0 in the right half of a wide character */
	uint32_t marks[SV_CELL_MARKS]; /* combining characters */
	struct sv_style style;
};

struct sv_grid {
	int columns, rows;
	const struct sv_palette *palette;
	const struct sv_glyphs
		*glyphs; /* the palette's; with the ASCII set, other text becomes '?' */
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
void sv_grid_reset(struct sv_grid *grid, int columns, int rows, const struct sv_palette *palette);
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
void sv_pen_text(struct sv_pen *pen, enum sv_role role, const char *text);
/* The same in a style that is no role's, such as a task's colour. */
void sv_pen_styled(struct sv_pen *pen, struct sv_style style, const char *text);
void sv_pen_format(struct sv_pen *pen, enum sv_role role, const char *format, ...) SV_PRINTF(3, 4);
void sv_pen_code(struct sv_pen *pen, enum sv_role role, uint32_t code);
/* Writes that many spaces in the terminal's own colours. */
void sv_pen_blank(struct sv_pen *pen, int columns);
/* These fill the rest of the row, and leave the pen where it is. */
void sv_pen_fill(struct sv_pen pen, enum sv_role role, uint32_t code);
void sv_pen_rule(struct sv_pen pen);
/* Takes exactly that many columns; a negative width puts the text on their left. */
void sv_pen_field(struct sv_pen *pen, enum sv_role role, const char *text, int width);
bool sv_pen_fits(const struct sv_pen *pen, const char *text);
/* Writes the text whole, or not at all. */
bool sv_pen_if_fits(struct sv_pen *pen, enum sv_role role, const char *text);
/* The same at the pen's end, which moves left by the text and the gap. */
bool sv_pen_right(struct sv_pen *pen, enum sv_role role, int gap, const char *format, ...)
	SV_PRINTF(4, 5);

/* Wraps text into the area's rows from `row` on, and returns the row after it. */
int sv_grid_paragraph(struct sv_grid *grid, struct sv_area area, int row, enum sv_role role,
		      const char *text);

/* The rows that the text takes when it is wrapped to that width. */
int sv_paragraph_rows(const char *text, int columns);
/* Fills the pen's room with a block in that ink. Where there is no colour for it, the block is a
 * bracket and then the `fill` character. Returns a pen for a label on it, and that label's style.
 */
struct sv_pen sv_pen_block(struct sv_pen pen, struct sv_style ink, uint32_t fill,
			   struct sv_style *label);

static inline struct sv_style sv_role(const struct sv_grid *grid, enum sv_role role)
{
	return grid->palette->theme.roles[role];
}

static inline bool sv_area_holds(struct sv_area area, int x, int y)
{
	return x >= area.x && x < area.x + area.columns && y >= area.y && y < area.y + area.rows;
}

#endif
