/* The commands. Each prints its own messages. */
#ifndef SCHEDVIEW_REPORT_H
#define SCHEDVIEW_REPORT_H

#include "load/trace.h"
#include "schedview/listing.h"
#include "schedview/status.h"

bool write_summary(const struct command *command, struct sv_trace *trace, FILE *out,
		   struct sv_error *error);
/* `before` and `comparison` are NULL, or the run to compare with and the comparison. */
bool write_export(const struct command *command, struct sv_trace *trace, struct sv_trace *before,
		  const struct sv_comparison *comparison, FILE *out, struct sv_error *error);
/* A summary, table, explanation, printed timeline or export of one trace. Takes the reader over. */
enum status run_report(struct command *command, struct sv_reader *reader);
/* `before` is NULL, or the run to compare with. Takes the readers over. */
enum status run_viewer(struct command *command, struct sv_reader *reader, struct sv_reader *before);
enum status run_batch(const struct command *command, struct listing *listing);

#endif
