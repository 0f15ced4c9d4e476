/* A view is a list of rows with a pane below it. Moving, searching and filtering are shared;
 * each view says what its rows are. */
#ifndef SV_UI_VIEW_H
#define SV_UI_VIEW_H

#include "analysis/selection.h"
#include "ui/layout.h"

enum sv_view_id {
	SV_VIEW_TIMELINE,
	SV_VIEW_TASKS,
	SV_VIEW_MISSES,
	SV_VIEW_METRICS,
	SV_VIEW_EVENTS,
	SV_VIEW_HELP,
	SV_VIEW_COUNT,
};

struct sv_view_state {
	bool stale;         /* its rows must be built again */
	bool needs_finding; /* its selected row must be found from the shared place */
	size_t count, selected;
	size_t lines, top, shown; /* as last scrolled */
	size_t sort_column;
	bool reversed;
	struct sv_text filter;
	struct sv_scope matches; /* of the filter */
	void *rows;              /* the view's own, zeroed at first */
};

/* An entry of the key line: the first key of each action named, and a word for them. */
struct sv_hint {
	const char *actions[2];
	const char *word;
};

/* Members from `find` on may be NULL. */
struct sv_view {
	const char *title, *name;
	bool has_overview, has_head, takes_filter;
	const struct sv_hint *hints; /* most wanted first; ends with no word */
	size_t rows_size, first_sort_column;

	/* Sets the state's count. False when memory runs out. */
	bool (*build)(struct sv_viewer *viewer, struct sv_view_state *state);
	void (*draw)(struct sv_viewer *viewer, struct sv_grid *grid,
		     const struct sv_layout *layout);
	int (*pane_rows)(const struct sv_viewer *viewer);
	/* What a search looks in. */
	void (*add_row_text)(struct sv_viewer *viewer, size_t row, struct sv_text *text);

	/* From the shared place to the selected row, and back. */
	void (*find)(struct sv_viewer *viewer, struct sv_view_state *state);
	void (*publish)(struct sv_viewer *viewer, size_t row);
	/* Goes to the row's place in the timeline. */
	void (*open)(struct sv_viewer *viewer, size_t row);
	/* Left and right, with a sign. */
	void (*sideways)(struct sv_viewer *viewer, int direction);
	/* For a view whose rows are not one to a line: the row that many lines on, and that at a
	 * cell of the list, or the count. */
	size_t (*row_below)(const struct sv_viewer *viewer, int64_t lines);
	size_t (*row_at)(const struct sv_viewer *viewer, int x, int line);
	/* For a view whose rows may take several lines. */
	int (*lines_of)(const struct sv_viewer *viewer, size_t row);
	/* The titles that it can be sorted by; NULL past the last. */
	const char *(*sort_name)(const struct sv_viewer *viewer, size_t column);
	/* The sort column at that cell of the head, or SIZE_MAX. */
	size_t (*sort_column_at)(const struct sv_viewer *viewer, int x);
	void (*free_rows)(void *rows);
};

extern const struct sv_view sv_timeline_view, sv_tasks_view, sv_misses_view, sv_metrics_view,
	sv_events_view, sv_help_view;

const struct sv_view *sv_view_of(enum sv_view_id view);
/* False when memory runs out. */
bool sv_view_refresh(struct sv_viewer *viewer, enum sv_view_id view);
void sv_view_free(struct sv_viewer *viewer, enum sv_view_id view);

/* These act on the view that is shown. */
void sv_view_select(struct sv_viewer *viewer, size_t row);
void sv_view_move(struct sv_viewer *viewer, int64_t lines);
void sv_view_sort(struct sv_viewer *viewer, size_t column, bool reversed);
/* Scrolls as little as will show that line of so many, and returns the first line shown. */
size_t sv_view_scroll(struct sv_view_state *state, size_t line, size_t lines, int shown);

/* Draws a pane's top rule, with how many rows are off the screen at its right, and returns a pen
 * for a title on it. */
struct sv_pen sv_draw_pane_rule(struct sv_viewer *viewer, struct sv_grid *grid,
				const struct sv_layout *layout);
/* The pane below its rule, with a margin. */
struct sv_area sv_pane_body(const struct sv_layout *layout);

#endif
