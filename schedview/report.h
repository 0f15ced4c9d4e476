/* The commands. Those that return a status print their own messages. */
#ifndef SCHEDVIEW_REPORT_H
#define SCHEDVIEW_REPORT_H

#include "load/trace.h"
#include "schedview/listing.h"
#include "schedview/status.h"
#include "tables/runs.h"

bool write_summary(const struct command *command, struct sv_trace *trace, FILE *out,
		   struct sv_error *error);
/* `before` and `comparison` are NULL, or the run to compare with and the comparison. */
bool write_export(const struct command *command, struct sv_trace *trace, struct sv_trace *before,
		  const struct sv_comparison *comparison, FILE *out, struct sv_error *error);
bool write_query(const struct command *command, const struct sv_runs *runs, FILE *out,
		 struct sv_error *error);
/* How much of each trace the report reads. A query is checked here, before the slow part. */
bool find_needs(const struct command *command, const struct sv_runs *runs, enum sv_keep *needs,
		struct sv_error *error);
/* A summary, table, explanation, printed timeline or export of one trace. Takes the reader over. */
enum status run_report(struct command *command, struct sv_reader *reader);
/* `before` is NULL, or the run to compare with. Takes the readers over. */
enum status run_viewer(struct command *command, struct sv_reader *reader, struct sv_reader *before);
/* Whether the report can be of several traces. */
bool takes_batch(const struct command *command);
enum status run_batch(const struct command *command, struct listing *listing);

#endif
