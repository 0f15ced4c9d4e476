/* The rows of the Misses view, in sections that are each filtered and sorted. */
#ifndef SV_UI_MISS_ROWS_H
#define SV_UI_MISS_ROWS_H

#include "ui/document/position.h"
#include "ui/views/miss_filter.h"
#include "ui/views/ranks.h"

enum sv_miss_section_id {
	SV_SECTION_MISSES,
	SV_SECTION_FINDINGS, /* only where there is no miss */
	SV_SECTION_NEAREST,
	SV_SECTION_WAKEUPS,
	SV_MISS_SECTIONS,
};

struct sv_miss_section {
	size_t count, unfiltered;
	/* Which of the unfiltered each row is. It is empty if they are all rows, in their order. */
	struct sv_ranks ranks;
	size_t next; /* of the unfiltered, while it is being listed */
};

struct sv_miss_query {
	const struct sv_scope *scope;
	struct sv_miss_filter filter;
	/* With SV_MISS_COLUMNS, misses are in order of time, and the rest have the worst first. */
	enum sv_miss_column sort_column;
	bool reversed;
};

struct sv_miss_rows {
	struct sv_miss_query query;
	struct sv_miss_section sections[SV_MISS_SECTIONS];
	struct sv_near_misses nearest;
	uint32_t next_task; /* with `next_job`, the next job to offer to those */
	size_t next_job;
	bool backwards; /* the misses have no ranks, and are listed from the last */
	/* While the trace grows, only so much is done. The oldest misses may be `left_out` of a
	 * sort or a filter. Those whose root cause it needs may be `unexamined`: they pass no
	 * filter of causes, and sort last. */
	size_t left_out, unexamined, may_examine;
};

/* A finding has the miss of its worst occurrence, whose job may be NULL and task SV_NONE. */
struct sv_miss_entry {
	enum sv_miss_section_id section;
	size_t index; /* among the section's unfiltered entries */
	struct sv_miss miss;
	const struct sv_finding *finding;
};

/* The first begins a listing, and the second does a little more of it. That returns the share that
 * is done. The sections have no rows until that is 1. */
void sv_list_misses(struct sv_document *doc, const struct sv_miss_query *query,
		    struct sv_miss_rows *list);
double sv_list_more_misses(struct sv_document *doc, struct sv_miss_rows *list);
void sv_miss_rows_free(struct sv_miss_rows *list);

/* Rows count through all the sections. */
struct sv_miss_entry sv_miss_entry_at(const struct sv_document *doc,
				      const struct sv_miss_rows *list, size_t row);
/* The row of one of the document's misses, or else the first after the misses. */
size_t sv_row_of_miss(const struct sv_miss_rows *list, size_t index);
const char *sv_miss_entry_label(const struct sv_document *doc, const struct sv_miss_entry *entry);
/* Of a column of numbers, or SV_UNKNOWN. An unfinished job's response and slack are those so far,
 * and a dropped job has the least slack of all. */
int64_t sv_miss_entry_value(const struct sv_document *doc, const struct sv_miss_entry *entry,
			    enum sv_miss_column column);
enum sv_root_cause sv_miss_entry_cause(struct sv_document *doc, const struct sv_miss_entry *entry);

#endif
