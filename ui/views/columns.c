#include "ui/views/columns.h"

#include <stdlib.h>
#include <string.h>

enum {
	MARGIN = 2,
	GAP = 2
};

struct sv_fitted_columns sv_fit_columns(const struct sv_list_column *columns, size_t count,
					int label_width, uint32_t empty, size_t wanted, int room)
{
	struct sv_fitted_columns fitted = { .columns = columns, .count = count };

	room -= MARGIN;
	for (int rank = -1; rank < SV_MOST_SCREEN_COLUMNS; rank++) {
		for (size_t i = 0; i < count; i++) {
			const int width = i ? columns[i].width : -label_width;

			if (i != wanted && empty >> i & 1)
				continue;
			if ((i == wanted || i == 0 ? -1 : columns[i].rank) == rank &&
			    (abs(width) <= room || rank < 0)) {
				fitted.widths[i] = width;
				room -= abs(width) + GAP;
			}
		}
	}
	return fitted;
}

struct sv_fitted_columns sv_fit_leading_columns(const struct sv_list_column *columns, size_t count,
						int room)
{
	struct sv_fitted_columns fitted = { .columns = columns };

	room -= MARGIN;
	for (size_t i = 0;
	     i < count && i < SV_MOST_SCREEN_COLUMNS && (!i || abs(columns[i].width) < room); i++) {
		fitted.widths[fitted.count++] = columns[i].width;
		room -= abs(columns[i].width) + GAP;
	}
	return fitted;
}

size_t sv_column_at(const struct sv_fitted_columns *fitted, int x)
{
	x -= MARGIN;
	for (size_t i = 0; i < fitted->count; i++) {
		x -= fitted->widths[i] ? abs(fitted->widths[i]) + GAP : 0;
		if (x < 0)
			return i;
	}
	return SIZE_MAX;
}

void sv_draw_titles(struct sv_pen pen, const struct sv_fitted_columns *fitted, size_t sorted,
		    bool descending)
{
	sv_pen_blank(&pen, MARGIN);
	for (size_t i = 0; i < fitted->count; i++) {
		const enum sv_role role = i == sorted ? SV_ROLE_STRONG : SV_ROLE_QUIET;
		const int width = fitted->widths[i], start = pen.x;

		if (!width)
			continue;
		sv_pen_field(&pen, role, fitted->columns[i].title, width);

		struct sv_pen arrow = {
			pen.grid,
			width < 0 ? start + (int)sv_min(-width,
							sv_grid_width(pen.grid,
								      fitted->columns[i].title))
				  : pen.x,
			pen.y, pen.end
		};

		sv_pen_blank(&pen, GAP);
		if (i == sorted)
			sv_pen_code(&arrow, role,
				    descending ? pen.grid->glyphs->down : pen.grid->glyphs->up);
	}
}

void sv_draw_table_line(struct sv_pen pen, const struct sv_fitted_columns *fitted,
			const struct sv_table_line *line)
{
	const enum sv_role plain = line->selected ? SV_ROLE_SELECTED : SV_ROLE_TEXT;

	sv_pen_fill(pen, plain, ' ');
	sv_pen_code(&pen, line->missed ? SV_ROLE_MISS : plain,
		    line->missed ? pen.grid->glyphs->miss : ' ');
	sv_pen_code(&pen, plain, line->selected && !pen.grid->palette->coloured ? '>' : ' ');
	for (size_t i = 0; i < fitted->count; i++) {
		const char *cell = line->cells[i];
		enum sv_role role = plain;

		if (!fitted->widths[i])
			continue;
		if (!line->selected && line->missed && i == line->gating)
			role = SV_ROLE_LATE;
		else if (!line->selected && strcmp(cell, "unknown") == 0)
			role = SV_ROLE_QUIET;
		/* Text in the last column runs on to the edge. */
		if (i + 1 == fitted->count && fitted->widths[i] < 0)
			sv_pen_text(&pen, role, cell);
		else
			sv_pen_field(&pen, role, cell, fitted->widths[i]);
		pen.x += GAP;
	}
}
