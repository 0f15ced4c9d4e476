/* A view is a list of rows with a pane below it. Its type says what the rows are; selecting,
 * scrolling, searching and filtering are common to all. */
#ifndef SV_UI_VIEW_H
#define SV_UI_VIEW_H

#include "ui/document/position.h"
#include "ui/host.h"
#include "ui/screen/grid.h"
#include "ui/screen/keymap.h"
#include "ui/views/filter.h"
#include "ui/views/list.h"

/* What a view may know of the screen that it is on. */
struct sv_display {
	int columns, rows;
	struct sv_host *host;
	struct sv_palette palette;
	struct sv_keymap keymap;
	bool printing;   /* for --print: there is no cursor, and every lane is shown */
	bool untouched;  /* there has been no key or command yet */
	bool large_pane; /* the pane takes all the rows that it can */
};

struct sv_view {
	const struct sv_view_type *type;
	enum sv_view_id id;
	const char *name; /* of the command that shows it */
	struct sv_document *doc;
	const struct sv_display *display;
	void *rows; /* the type's own data, zeroed at first */

	bool visible, has_tab;
	bool stale;           /* its rows must be built again */
	bool needs_sync;      /* its selected row must be found from the document's position */
	bool selects_first;   /* once its rows are built */
	bool unfinished;      /* they are being built in steps, and until then there are none */
	bool pane_unfinished; /* what the pane shows is being gathered in steps */
	double share_built;
	size_t count, selected;   /* rows */
	size_t lines, top, shown; /* lines in all, above the screen and on it, as last drawn */
	size_t wanted_lines; /* the pane takes any rows past these; 0 if the list wants them all */
	size_t sort_column;
	bool reversed;
	struct sv_text filter;
	struct sv_scope matches; /* what the filter lets through */
};

/* Where each part of the screen is. An area that there is no room for has no rows. */
struct sv_layout {
	struct sv_area header, tabs;
	struct sv_area titles; /* a table's column titles, or the time axis */
	struct sv_area list, legend;
	struct sv_area pane;
	struct sv_area overview; /* away from the axis, whose scale it does not share */
	struct sv_area status;
};

/* An entry of the status line: the first key of each action named, and a word for them. */
struct sv_hint {
	const char *actions[2];
	const char *word;
};

/* What a view's rows depend on, besides the run. */
enum sv_dependency {
	SV_DEPENDS_ON_DISPLAY = 1,
	SV_DEPENDS_ON_RANGE = 2,
};

enum {
	/* A view with more rows than this is searched in steps, between keys. */
	SV_FEW_ROWS = 4096
};

enum sv_search_outcome {
	SV_NOT_FOUND,
	SV_STILL_SEARCHING,
	SV_FOUND,
	SV_FOUND_BY_WRAPPING,
	SV_FOUND_ONLY_ONE,
};

struct sv_search;

struct sv_view_type {
	const char *title;
	bool has_overview, has_titles, has_legend;
	enum sv_filter_kind filter;
	unsigned depends_on;
	const struct sv_hint *hints; /* the most useful first; the last has no word */
	size_t rows_size, first_sort_column;

	/* Makes the rows, and sets the view's count. */
	void (*build)(struct sv_view *view);
	void (*draw)(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout);
	/* Adds the text that a search looks in. */
	void (*add_row_text)(struct sv_view *view, size_t row, struct sv_text *text);

	/* The rest may be NULL. */
	/* For rows that may take long to make: `build` only begins, and this does a little more.
	 * It returns the share that is done, and sets the count when that is 1. */
	double (*build_more)(struct sv_view *view);
	/* Takes one more step while the pane is unfinished. */
	void (*gather_more)(struct sv_view *view);
	/* For a view that has more to search than its rows: moves to the next match. */
	enum sv_search_outcome (*search)(struct sv_view *view, struct sv_search *search);
	void (*free_rows)(void *rows);
	/* The pane's height, with its rule. Without this, the pane is only the rule. */
	int (*pane_rows)(const struct sv_view *view);
	/* Selects the row that the document's position is on. */
	void (*sync_row)(struct sv_view *view);
	/* Moves the document's position to a row: when it is selected, and when it is opened. */
	void (*select_row)(struct sv_view *view, size_t row);
	void (*open_row)(struct sv_view *view, size_t row);
	/* NULL if the row can be opened, and otherwise a message. */
	const char *(*why_not_open)(const struct sv_view *view, size_t row);
	/* Handles Left (-1) and Right (1). */
	void (*sideways)(struct sv_view *view, int direction);
	/* The row's name, for `:deadline` to take as its selector when no task is selected. */
	const char *(*row_selector)(const struct sv_view *view, size_t row);
	/* For rows that are not one to a line: the row that many lines below the selected one; the
	 * row at a cell of the list, or the count for none; and the lines that a row takes. */
	size_t (*row_below)(const struct sv_view *view, int64_t lines);
	size_t (*row_at)(const struct sv_view *view, int x, int line);
	int (*lines_of)(const struct sv_view *view, size_t row);
	/* For sorting: a column's name, or NULL past the last; and the column whose title is at x,
	 * or SIZE_MAX. */
	const char *(*sort_name)(const struct sv_view *view, size_t column);
	size_t (*sort_column_at)(const struct sv_view *view, int x);
};

/* Builds the rows and finds the selected one, as far as the view's flags ask for it. */
void sv_view_refresh(struct sv_view *view);
/* Takes one more step with unfinished rows. */
void sv_view_build_more(struct sv_view *view);
/* The type's own data, even before the first refresh. */
void *sv_view_rows(struct sv_view *view);
void sv_view_free(struct sv_view *view);
struct sv_layout sv_view_layout(const struct sv_view *view);

void sv_view_select(struct sv_view *view, size_t row);
void sv_view_move(struct sv_view *view, int64_t lines);
/* Also selects the first row. */
void sv_view_sort(struct sv_view *view, size_t column, bool reversed);
void sv_view_set_filter(struct sv_view *view, const char *filter);
/* Lifts any fold, or filter of this view, that hides the document's selected lane. */
void sv_view_reveal_lane(struct sv_view *timeline);
/* Scrolls as little as will show that line of so many, and returns the first line shown. */
size_t sv_view_scroll(struct sv_view *view, size_t line, size_t lines, int shown);

/* A pane is drawn as a title on its rule, and a body below that. */
struct sv_pane {
	struct sv_pen title;
	struct sv_area body;
	uint32_t more_key; /* that would enlarge it, or 0 */
};

/* Draws the pane's rule, with the number of lines that are off the screen at its right. */
struct sv_pane sv_begin_pane(const struct sv_view *view, struct sv_grid *grid,
			     const struct sv_layout *layout);
/* These take rows from the top of the body: one for a pen, or as many as the text needs. */
struct sv_pen sv_pane_line(struct sv_pane *pane);
void sv_pane_write(struct sv_pane *pane, enum sv_role role, const char *text);

/* Says in the title that some text had no room. */
void sv_pane_offer_more(struct sv_pane *pane);

#endif
