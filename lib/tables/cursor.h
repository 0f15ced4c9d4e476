/* A table is a list of columns and a way to read its rows from a run. A cursor reads them by
 * number, in any order, until the run is refreshed:
 *
 *	struct sv_cursor cursor = sv_cursor_on(&sv_jobs_table, run);
 *	bool ok = sv_cursor_open(&cursor, error);
 *
 *	for (size_t i = 0; ok && i < cursor.count; i++)
 *		if ((ok = sv_cursor_read(&cursor, i, error)))
 *			use(sv_column_value(column, cursor.row));
 *	sv_cursor_close(&cursor);
 */
#ifndef SV_TABLES_CURSOR_H
#define SV_TABLES_CURSOR_H

#include "analysis/run.h"
#include "tables/column.h"

struct sv_cursor;

/* The selectors that a report obeys. Each table obeys the window. */
enum sv_selects {
	SV_SELECTS_WINDOW = 1 << 0,
	SV_SELECTS_TASKS = 1 << 1,
	SV_SELECTS_CPUS = 1 << 2,
	SV_SELECTS_TYPES = 1 << 3,
	SV_SELECTS_DURATIONS = 1 << 4,
	SV_SELECTS_ALL = (1 << 5) - 1,
};

struct sv_table {
	const char *name;
	const struct sv_column *columns;
	enum sv_keep needs; /* SV_KEEP_METRICS only if a batch's bare totals will do */
	unsigned selects;   /* of enum sv_selects */

	/* What a cursor's `state` points to. It starts zeroed. */
	size_t state_size;
	/* Finds the rows. It appends a key for each, or else sets the cursor's count. */
	bool (*open)(struct sv_cursor *cursor, struct sv_error *error);
	/* Returns the row, which is often the state; or NULL on failure. */
	const void *(*read)(struct sv_cursor *cursor, size_t number, struct sv_error *error);

	/* The rest may be NULL. */
	/* For sv_cursor_row_id(), where a row has no key of its own and the cursor may be narrowed.
	 */
	uint64_t (*identify)(const struct sv_cursor *cursor, size_t number);
	/* Frees what the state points to. */
	void (*release)(void *state);
	/* Fails if a report of the table would mislead, as an empty one may. */
	bool (*check)(const struct sv_run *run, struct sv_error *error);
	/* Adds what a person should read before the rows. False when memory runs out. */
	bool (*add_preface)(const struct sv_cursor *cursor, struct sv_text *text);
};

/* Where a row is stored. Keys are sorted by `order`, and then by `owner`. */
struct sv_row_key {
	int64_t order[3];
	uint32_t owner, index; /* such as a processor, and one of its slices */
};

struct sv_cursor {
	const struct sv_table *table;
	struct sv_run *run;

	/* The rows are those of the run's scope. Set these before opening to change that. */
	struct sv_range window;
	const struct sv_scope
		*filter;          /* narrows the indexed columns, events' types and span names */
	const struct sv_job *job; /* explanations: this one, in place of the misses */
	bool file_order;          /* events: in place of time order */
	bool quick;               /* leave the slow columns unknown */
	bool in_steps;            /* events, with `quick`: see sv_select_more_events() */
	bool brief;               /* events: give each row its brief form */

	size_t count;
	const void *row; /* the last one read */

	SV_ARRAY(struct sv_row_key) keys;
	void *state;
};

struct sv_cursor sv_cursor_on(const struct sv_table *table, struct sv_run *run);
/* Close the cursor even if this fails. */
bool sv_cursor_open(struct sv_cursor *cursor, struct sv_error *error);
bool sv_cursor_read(struct sv_cursor *cursor, size_t number, struct sv_error *error);
/* What tells the row from the table's others, however the cursor is narrowed. */
uint64_t sv_cursor_row_id(const struct sv_cursor *cursor, size_t number);
/* It leaves the cursor zeroed, and may be given one that is. */
void sv_cursor_close(struct sv_cursor *cursor);

static inline bool sv_cursor_has_task(const struct sv_cursor *cursor, uint32_t task)
{
	return sv_chosen(&cursor->run->scope.tasks, task) &&
	       sv_chosen(&cursor->filter->tasks, task);
}

#endif
