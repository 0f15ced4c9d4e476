/* The summary of one trace, and of a batch. */
#ifndef SV_OUTPUT_SUMMARY_H
#define SV_OUTPUT_SUMMARY_H

#include "analysis/findings/findings.h"
#include "tables/column.h"

/* The parts to give in full. JSON always has them all. */
struct sv_sections {
	bool energy, response_times, deadline_misses;
};

bool sv_write_summary_text(const struct sv_metrics *metrics, const struct sv_findings *findings,
			   const char *name, struct sv_sections sections, FILE *out,
			   struct sv_error *error);
void sv_add_summary_csv(struct sv_text *text, const struct sv_metrics *metrics,
			struct sv_sections sections);
/* All the totals in the order of CSV, which starts as schedsim's analyser does; and their count. */
size_t sv_csv_totals(const struct sv_column **totals, struct sv_sections sections);
/* An object whose lines after the first are indented by that much. */
void sv_add_summary_json(struct sv_text *text, const struct sv_metrics *metrics, int indent);

struct sv_batch_row {
	const char *filename;
	struct sv_totals totals;
	const char *json; /* its summary, indented by SV_BATCH_INDENT; for that form only */
};

enum {
	SV_BATCH_INDENT = 2
};

bool sv_write_batch(const struct sv_batch_row *rows, size_t count, struct sv_sections sections,
		    enum sv_form form, FILE *out, struct sv_error *error);

#endif
