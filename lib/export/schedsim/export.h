/* A trace written out again. */
#ifndef SV_EXPORT_SCHEDSIM_EXPORT_H
#define SV_EXPORT_SCHEDSIM_EXPORT_H

#include "load/trace.h"

#include <stdio.h>

/* Every usable record, in time order and in seconds. The deadlines and the platform in the
 * options go into it, so that it gives the same figures without them. Needs SV_KEEP_RECORDS.
 * A trace of another format is written from its schedule; see retell.h. */
bool sv_export_schedsim(const struct sv_trace *trace, FILE *out, struct sv_error *error);
/* Whether a file that starts so is an export, and not the simulator's own. */
bool sv_is_schedsim_export(const char *head, const char *tail);

#endif
