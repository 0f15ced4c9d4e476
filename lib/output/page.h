/* What the files of the text summary share: the page that is being written. */
#ifndef SV_OUTPUT_PAGE_H
#define SV_OUTPUT_PAGE_H

#include "output/summary.h"

enum {
	SV_SCREEN_WIDTH = 80,
	SV_PAGE_LABEL_WIDTH = 13,
};

struct sv_page {
	const struct sv_metrics *metrics;
	const struct sv_findings *findings;
	struct sv_task_row *worst; /* the tasks to list, worst first */
	size_t worst_count;
	bool lists_jobs; /* the table of those has their jobs, and not their threads' figures */
	size_t shown;    /* how many rows of the table in hand to list */
	int label_room;  /* the columns that their names may take */
	struct sv_text text, line;
	FILE *out;
};

/* Moves the page's line to its text, wrapped, after a label unless that is NULL. */
void sv_page_end_line(struct sv_page *page, const char *label);

/* The lines of totals, and a hint at what to do next. */
void sv_page_add_totals(struct sv_page *page);
/* The tables of the worst tasks, span names or record types, in about that many lines. */
bool sv_page_write_leaders(struct sv_page *page, int64_t lines, struct sv_sections sections,
			   struct sv_error *error);
/* The tables that the sections ask for in full. */
bool sv_page_write_sections(struct sv_page *page, struct sv_sections sections,
			    struct sv_error *error);

#endif
