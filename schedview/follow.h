/* The reports that can be made of a trace while it is written. */
#ifndef SCHEDVIEW_FOLLOW_H
#define SCHEDVIEW_FOLLOW_H

#include "load/reader.h"
#include "schedview/options.h"
#include "schedview/status.h"

/* The summary, or the table of misses. Takes the reader over. */
enum status run_following(struct command *command, struct sv_reader *reader);
/* Likewise for --fail-on-miss alone, which prints no report. */
enum status run_gate(struct command *command, struct sv_reader *reader);

#endif
