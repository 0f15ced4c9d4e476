/* The tracker tells its sinks of a slice or a job only at its end, and a reader may hold its newest
 * records back. A trial flush ends the trace on a copy of the tracker, so that these can be seen
 * while it is still being written. */
#ifndef SV_FOLLOW_TRIAL_FLUSH_H
#define SV_FOLLOW_TRIAL_FLUSH_H

#include "load/trace.h"

/* Tells that sink alone what ending here would give. False when memory runs out. */
bool sv_trial_flush_to(struct sv_trace *trace, const struct sv_sink *sink);
/* Tells the trace's own sinks, after a checkpoint, so that its figures are those of a trace that
 * ends here. Refresh it afterwards. Advancing it rolls them back. */
bool sv_trial_flush(struct sv_trace *trace, struct sv_error *error);

#endif
