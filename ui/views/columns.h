/* Lays a table out on the screen: as many columns as fit, the least wanted going first. */
#ifndef SV_UI_COLUMNS_H
#define SV_UI_COLUMNS_H

#include "ui/screen/grid.h"

enum {
	SV_MOST_SCREEN_COLUMNS = 24,
	/* The header, the tabs, the titles and the status line. */
	SV_ROWS_AROUND_TABLE = 4,
};

/* How a column is shown. */
struct sv_list_column {
	const char *title;
	int width; /* negative for text on the left */
	int rank;  /* 0 is wanted most */
	/* For a list that can be sorted by it: */
	const char *source; /* the name of its column in lib/tables */
	bool least_is_worst;
	bool is_alias; /* it is never shown: its title is another name for the next column */
};

/* A width of 0 is a column that is left out. */
struct sv_fitted_columns {
	const struct sv_list_column *columns;
	size_t count;
	int widths[SV_MOST_SCREEN_COLUMNS];
};

/* `label_width` replaces the first column's. `empty` has a bit for each column that has nothing to
 * show, and is left out. The `wanted` one is kept in any case. */
struct sv_fitted_columns sv_fit_columns(const struct sv_list_column *columns, size_t count,
					int label_width, uint32_t empty, size_t wanted, int room);
/* As many as fit from the first on, and at least that one. */
struct sv_fitted_columns sv_fit_leading_columns(const struct sv_list_column *columns, size_t count,
						int room);
/* The column at that cell, or SIZE_MAX. */
size_t sv_column_at(const struct sv_fitted_columns *fitted, int x);

/* `sorted` gets an arrow, unless it is SIZE_MAX. */
void sv_draw_titles(struct sv_pen pen, const struct sv_fitted_columns *fitted, size_t sorted,
		    bool descending);
/* A row that has missed starts with the mark of a miss, and has its `gating` column in red. */
struct sv_table_line {
	const char *cells[SV_MOST_SCREEN_COLUMNS];
	bool selected, missed;
	size_t gating;
};

void sv_draw_table_line(struct sv_pen pen, const struct sv_fitted_columns *fitted,
			const struct sv_table_line *line);

#endif
