/* The rows of the Misses view, in sections that are each filtered and sorted. */
#ifndef SV_UI_MISS_ROWS_H
#define SV_UI_MISS_ROWS_H

#include "ui/document/position.h"
#include "ui/views/miss_filter.h"

enum sv_miss_section_id {
	SV_SECTION_MISSES,
	SV_SECTION_FINDINGS, /* only where there is no miss */
	SV_SECTION_NEAREST,
	SV_SECTION_WAKEUPS,
	SV_MISS_SECTIONS,
};

struct sv_miss_rank {
	int64_t key, index;
};

struct sv_miss_section {
	size_t count, unfiltered;
	/* Which of the unfiltered each row is. It is empty if they are all rows, in their order. */
	SV_ARRAY(struct sv_miss_rank) ranks;
};

struct sv_miss_rows {
	struct sv_miss_section sections[SV_MISS_SECTIONS];
	struct sv_near_misses nearest;
	bool backwards; /* the misses have no ranks, and are listed from the last */
	/* Misses whose root cause the query needs, and that are yet to be examined. They pass no
	 * filter of causes, and sort last. Each listing examines more. */
	size_t unexamined;
};

struct sv_miss_query {
	const struct sv_scope *scope;
	struct sv_miss_filter filter;
	/* With SV_MISS_COLUMNS, misses are in order of time, and the rest have the worst first. */
	enum sv_miss_column sort_column;
	bool reversed;
};

/* A finding has the miss of its worst occurrence, whose job may be NULL and task SV_NONE. */
struct sv_miss_entry {
	enum sv_miss_section_id section;
	size_t index; /* among the section's unfiltered entries */
	struct sv_miss miss;
	const struct sv_finding *finding;
};

void sv_list_misses(struct sv_document *doc, const struct sv_miss_query *query,
		    struct sv_miss_rows *list);
void sv_miss_rows_free(struct sv_miss_rows *list);

/* Rows count through all the sections. */
struct sv_miss_entry sv_miss_entry_at(const struct sv_document *doc,
				      const struct sv_miss_rows *list, size_t row);
const char *sv_miss_entry_label(const struct sv_document *doc, const struct sv_miss_entry *entry);
/* Of a column of numbers, or SV_UNKNOWN. An unfinished job's response and slack are those so far,
 * and a dropped job has the least slack of all. */
int64_t sv_miss_entry_value(const struct sv_document *doc, const struct sv_miss_entry *entry,
			    enum sv_miss_column column);
enum sv_root_cause sv_miss_entry_cause(struct sv_document *doc, const struct sv_miss_entry *entry);

#endif
