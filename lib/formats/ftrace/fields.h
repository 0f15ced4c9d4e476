/* A line as a record. Fields have the kernel's names, whichever tool printed the line. */
#ifndef SV_FTRACE_FIELDS_H
#define SV_FTRACE_FIELDS_H

#include "formats/ftrace/body.h"
#include "formats/ftrace/head.h"
#include "model/record.h"

/* Starts the record from a parsed line. If memory runs out, the record's text has failed. */
void sv_ftrace_make_record(struct sv_record *record, const struct sv_linux_event *event,
			   const struct sv_ftrace_head *head, const struct sv_ftrace_body *body);

#endif
