/* A tracepoint's binary record as a list of named fields. They are the fields of its format, with
 * their raw values: the kernel's print format is a C expression, which is not evaluated. */
#ifndef SV_TRACEFS_DESCRIBE_H
#define SV_TRACEFS_DESCRIBE_H

#include "formats/tracefs/tracepoints.h"
#include "model/record.h"

/* The event is what `raw` was decoded to, with its time and processor set. False when memory runs
 * out. */
bool sv_tracepoints_describe(const struct sv_tracepoints *tracepoints,
			     const struct sv_tracefs_record *raw,
			     const struct sv_linux_event *event, struct sv_record *record);
/* The last step of that, for an event that is no tracepoint's: adds the common fields and the
 * brief. */
void sv_tracefs_finish_record(struct sv_record *record, const struct sv_linux_event *event);

#endif
