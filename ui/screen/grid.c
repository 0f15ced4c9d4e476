#include "ui/screen/grid.h"

#include "base/unicode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void sv_grid_reset(struct sv_grid *grid, int columns, int rows, const struct sv_palette *palette)
{
	const size_t count = (size_t)columns * (size_t)rows;

	sv_must(SV_RESERVE(grid->cells, count));
	grid->columns = columns;
	grid->rows = rows;
	grid->palette = palette;
	grid->glyphs = palette->glyphs;
	grid->cells.count = count;
	for (size_t i = 0; i < count; i++)
		grid->cells.items[i] = (struct sv_cell){ .code = ' ', .style = SV_PLAIN };
}

void sv_grid_free(struct sv_grid *grid)
{
	free(grid->cells.items);
	*grid = (struct sv_grid){ 0 };
}

struct sv_cell *sv_grid_cell(const struct sv_grid *grid, int x, int y)
{
	if (x < 0 || y < 0 || x >= grid->columns || y >= grid->rows)
		return NULL;
	return &grid->cells.items[(size_t)y * (size_t)grid->columns + (size_t)x];
}

void sv_grid_put(struct sv_grid *grid, int x, int y, uint32_t code, struct sv_style style)
{
	struct sv_cell *cell = sv_grid_cell(grid, x, y), *right = sv_grid_cell(grid, x + 1, y);

	if (!cell)
		return;
	/* Half of a wide character cannot be shown. */
	if (cell->code == 0)
		cell[-1] = (struct sv_cell){ .code = ' ', .style = cell[-1].style };
	if (right && right->code == 0)
		right->code = ' ';
	*cell = (struct sv_cell){ .code = code, .style = style };
}

void sv_grid_fill(struct sv_grid *grid, int x, int y, int columns, uint32_t code,
		  struct sv_style style)
{
	for (int i = 0; i < columns; i++)
		sv_grid_put(grid, x + i, y, code, style);
}

int sv_grid_width(const struct sv_grid *grid, const char *text)
{
	int width = 0;

	while (*text) {
		char printable[SV_PRINTABLE_MAX];

		sv_next_printable(&text, printable);
		width += grid->glyphs == &sv_ascii_glyphs && (unsigned char)*printable >= 0x80
				 ? 1
				 : sv_printable_width(printable);
	}
	return width;
}

static void add_style(struct sv_text *text, struct sv_style style)
{
	static const char *const codes[] = { ";1", ";2", ";4", ";7" };
	const int colours[] = { style.fg, style.bg };

	sv_text_add(text, "\033[0");
	for (unsigned bit = 0; bit < SV_COUNT(codes); bit++)
		if (style.attributes & 1U << bit)
			sv_text_add(text, codes[bit]);
	for (int side = 0; side < 2; side++) {
		if (colours[side] >= 8)
			sv_text_format(text, ";%d8;5;%d", 3 + side, colours[side]);
		else if (colours[side] >= 0)
			sv_text_format(text, ";%d%d", 3 + side, colours[side]);
	}
	sv_text_add(text, "m");
}

void sv_grid_add_row(const struct sv_grid *grid, int y, bool styled, struct sv_text *text)
{
	const struct sv_cell *row = sv_grid_cell(grid, 0, y);
	struct sv_style style = SV_PLAIN;
	int length = row ? grid->columns : 0;

	while (length && row[length - 1].code == ' ' &&
	       (!styled || sv_same_style(row[length - 1].style, SV_PLAIN)))
		length--;
	for (const struct sv_cell *cell = row; length--; cell++) {
		if (styled && !sv_same_style(cell->style, style))
			add_style(text, style = cell->style);
		if (cell->code)
			sv_text_add_code(text, cell->code);
		for (size_t i = 0; i < SV_CELL_MARKS && cell->marks[i]; i++)
			sv_text_add_code(text, cell->marks[i]);
	}
	sv_text_add(text, sv_same_style(style, SV_PLAIN) ? "\n" : "\033[0m\n");
}

struct sv_pen sv_pen_in(struct sv_grid *grid, struct sv_area area, int row)
{
	const bool exists = row >= 0 && row < area.rows;

	return (struct sv_pen){ grid, area.x, area.y + row,
				exists ? (int)sv_clamp(area.x + area.columns, area.x, grid->columns)
				       : area.x };
}

static void combine(struct sv_pen *pen, uint32_t code)
{
	struct sv_cell *cell = sv_grid_cell(pen->grid, pen->x - 1, pen->y);

	if (cell && cell->code == 0)
		cell--;
	for (size_t i = 0; cell && i < SV_CELL_MARKS; i++) {
		if (!cell->marks[i]) {
			cell->marks[i] = code;
			return;
		}
	}
}

/* Returns false, and writes nothing, if the character does not fit before `end`. */
static bool write_code(struct sv_pen *pen, struct sv_style style, uint32_t code, int end,
		       bool has_base)
{
	const bool replaced = pen->grid->glyphs == &sv_ascii_glyphs && code >= 0x80;
	const int width = replaced ? 1 : sv_code_width(code);

	if (pen->x + width > end)
		return false;
	if (width == 0 && has_base)
		combine(pen, code);
	if (width == 2)
		sv_grid_put(pen->grid, pen->x + 1, pen->y, ' ', style);
	if (width > 0)
		sv_grid_put(pen->grid, pen->x, pen->y, replaced ? '?' : code, style);
	if (width == 2 && sv_grid_cell(pen->grid, pen->x, pen->y) &&
	    sv_grid_cell(pen->grid, pen->x + 1, pen->y))
		sv_grid_cell(pen->grid, pen->x + 1, pen->y)->code = 0;
	pen->x += width;
	return true;
}

static void write_span(struct sv_pen *pen, struct sv_style style, const char *text,
		       const char *stop, int end)
{
	const int start = pen->x;

	while (text < stop) {
		char printable[SV_PRINTABLE_MAX];

		sv_next_printable(&text, printable);
		for (const char *at = printable; *at;)
			if (!write_code(pen, style, sv_utf8_next(&at), end, pen->x > start))
				return;
	}
}

void sv_pen_code(struct sv_pen *pen, enum sv_role role, uint32_t code)
{
	if (pen->x < pen->end)
		sv_grid_put(pen->grid, pen->x++, pen->y, code, sv_role(pen->grid, role));
}

void sv_pen_blank(struct sv_pen *pen, int columns)
{
	while (columns-- > 0 && pen->x < pen->end)
		sv_grid_put(pen->grid, pen->x++, pen->y, ' ', SV_PLAIN);
}

void sv_pen_fill(struct sv_pen pen, enum sv_role role, uint32_t code)
{
	sv_grid_fill(pen.grid, pen.x, pen.y, pen.end - pen.x, code, sv_role(pen.grid, role));
}

void sv_pen_rule(struct sv_pen pen)
{
	sv_pen_fill(pen, SV_ROLE_RULE, pen.grid->glyphs->rule);
}

bool sv_pen_fits(const struct sv_pen *pen, const char *text)
{
	return pen->x + sv_grid_width(pen->grid, text) <= pen->end;
}

void sv_pen_styled(struct sv_pen *pen, struct sv_style style, const char *text)
{
	const bool cut = !sv_pen_fits(pen, text);

	write_span(pen, style, text, text + strlen(text), pen->end - cut);
	for (uint32_t code = pen->grid->glyphs->ellipsis; cut && pen->x < pen->end; code = ' ')
		sv_grid_put(pen->grid, pen->x++, pen->y, code, style);
}

void sv_pen_text(struct sv_pen *pen, enum sv_role role, const char *text)
{
	sv_pen_styled(pen, sv_role(pen->grid, role), text);
}

void sv_pen_format(struct sv_pen *pen, enum sv_role role, const char *format, ...)
{
	char text[2048];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	sv_pen_text(pen, role, text);
}

void sv_pen_field(struct sv_pen *pen, enum sv_role role, const char *text, int width)
{
	struct sv_pen field = { pen->grid, pen->x, pen->y,
				(int)sv_clamp(pen->x + abs(width), pen->x,
					      sv_max(pen->x, pen->end)) };

	sv_pen_fill(field, role, ' ');
	if (width > 0)
		field.x = (int)sv_max(field.x, field.end - sv_grid_width(pen->grid, text));
	sv_pen_text(&field, role, text);
	pen->x = field.end;
}

bool sv_pen_if_fits(struct sv_pen *pen, enum sv_role role, const char *text)
{
	const bool fits = sv_pen_fits(pen, text);

	if (fits)
		sv_pen_text(pen, role, text);
	return fits;
}

bool sv_pen_right(struct sv_pen *pen, enum sv_role role, int gap, const char *format, ...)
{
	char text[128];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);

	const int x = pen->end - sv_grid_width(pen->grid, text);

	if (x - gap < pen->x)
		return false;
	sv_pen_text(&(struct sv_pen){ pen->grid, x, pen->y, pen->end }, role, text);
	pen->end = x - gap;
	return true;
}

int sv_grid_paragraph(struct sv_grid *grid, struct sv_area area, int row, enum sv_role role,
		      const char *text)
{
	for (; *text && row < area.rows; row++) {
		struct sv_pen pen = sv_pen_in(grid, area, row);
		const char *const stop = text + sv_line_length(text, area.columns);

		if (row + 1 == area.rows)
			sv_pen_text(&pen, role, text);
		else
			write_span(&pen, sv_role(grid, role), text, stop, pen.end);
		text = stop + strspn(stop, " ");
	}
	return row;
}

int sv_paragraph_rows(const char *text, int columns)
{
	int rows = 0;

	for (; *text && columns > 0; rows++) {
		text += sv_line_length(text, columns);
		text += strspn(text, " ");
	}
	return rows;
}

struct sv_pen sv_pen_block(struct sv_pen pen, struct sv_style ink, uint32_t fill,
			   struct sv_style *label)
{
	const struct sv_style block = sv_block_in(pen.grid->palette, ink);
	const struct sv_cell *before = sv_grid_cell(pen.grid, pen.x - 1, pen.y);
	const bool plain = block.bg == SV_DEFAULT_COLOUR;

	*label = block;
	sv_grid_fill(pen.grid, pen.x, pen.y, pen.end - pen.x, plain ? fill : ' ', block);
	if (plain ? pen.end - pen.x > 1 : before && before->style.bg == block.bg)
		sv_grid_put(pen.grid, pen.x++, pen.y,
			    plain ? pen.grid->glyphs->slice_start : pen.grid->glyphs->finish,
			    block);
	return pen;
}
