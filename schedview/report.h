/* The commands. Each prints its own messages. */
#ifndef SCHEDVIEW_REPORT_H
#define SCHEDVIEW_REPORT_H

#include "schedview/options.h"
#include "schedview/status.h"

/* A summary, table, explanation, printed timeline or export of one trace. */
enum status run_report(struct command *command);
enum status run_batch(const struct command *command);

#endif
