/* The tables of `--table`. */
#ifndef SV_OUTPUT_TABLES_H
#define SV_OUTPUT_TABLES_H

#include "analysis/metrics/misses.h"
#include "output/table.h"

enum sv_table_needs {
	SV_NEEDS_METRICS,
	SV_NEEDS_SCHEDULE,
	SV_NEEDS_RECORDS,
};

struct sv_table_request {
	struct sv_run *run;
	bool file_order; /* of events */
};

struct sv_named_table {
	const char *name;
	enum sv_table_needs needs;
	const char *const *columns;
	sv_row_source *rows; /* takes a struct sv_table_request */
};

/* Fails with the list of names. */
const struct sv_named_table *sv_table_named(const char *name, struct sv_error *error);
bool sv_write_named_table(const struct sv_named_table *table, struct sv_table_request *request,
			  enum sv_form form, FILE *out, struct sv_error *error);

#define SV_JOB_COLUMNS                                                                             \
	"task", "name", "job", "status", "release", "deadline", "start", "finish", "response",     \
		"lateness", "missed", "running", "backlog", "waiting", "blocked", "preemptions",   \
		"migrations", "estimated", "forced"

enum {
	SV_JOB_COLUMN_COUNT = 19
};

/* The job columns of a miss. It need not have missed, or have a job. */
void sv_miss_values(const struct sv_run *run, const struct sv_miss *miss, struct sv_value *values);

#endif
