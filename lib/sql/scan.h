/* Finds the rows of one run's table that may meet some conditions; SQLite then checks each. The
 * first few searches narrow a cursor, as the table's indexed columns allow. A join searches again
 * for each of its outer rows, so then the row numbers are sorted once, by the columns concerned. */
#ifndef SV_SQL_SCAN_H
#define SV_SQL_SCAN_H

#include "sql/query.h"

enum {
	SV_MOST_CONDITIONS = 16
};

/* Bounds include their value, and are only of columns that hold integers. */
struct sv_condition {
	const struct sv_column *column;
	enum sv_relation {
		SV_EQUALS = '=',
		SV_AT_LEAST = '>',
		SV_AT_MOST = '<',
	} relation;
	struct sv_value value; /* known, and an instant is from the origin */
};

struct sv_conditions {
	size_t count;
	struct sv_condition items[SV_MOST_CONDITIONS];
};

/* What rows are sorted by: a hash of some columns, and then the column `ordered`. */
struct sv_sort_order {
	const struct sv_column *hashed[SV_MOST_CONDITIONS], *ordered;
	const struct sv_column *end; /* another that has a lower bound, as an interval's stop may */
};

struct sv_sorted_row {
	int64_t hash, value;
	int64_t reached; /* the greatest `end` so far among the rows with this hash */
	size_t number;
};

/* Zero it, and set the first three. */
struct sv_scan {
	const struct sv_question *question;
	const struct sv_table *table;
	bool quick; /* as for a cursor */

	struct sv_cursor cursor;
	size_t at, end; /* the rows that are left, of the cursor or else of `sorted` */
	struct sv_scope filter;
	struct sv_sort_order order;
	size_t searches; /* in a row, that this order would serve */
	bool is_sorted;
	SV_ARRAY(struct sv_sorted_row) sorted;
};

/* Close the scan before giving it another run. */
bool sv_scan_search(struct sv_scan *scan, struct sv_run *run,
		    const struct sv_conditions *conditions, struct sv_error *error);
/* It may be searched again. */
void sv_scan_close(struct sv_scan *scan);
/* Fails if the question's asker wants no more. */
bool sv_question_goes_on(const struct sv_question *question, struct sv_error *error);

/* The cursor's number for the row that the scan is at. */
static inline size_t sv_scan_row(const struct sv_scan *scan)
{
	return scan->is_sorted ? scan->sorted.items[scan->at].number : scan->at;
}

#endif
