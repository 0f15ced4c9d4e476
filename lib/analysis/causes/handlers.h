/* The interrupt handlers that ran on a processor in a range of time. */
#ifndef SV_ANALYSIS_CAUSES_HANDLERS_H
#define SV_ANALYSIS_CAUSES_HANDLERS_H

#include "analysis/run.h"
#include "model/tracker.h"

/* Walks a range in pieces, in each of which one handler is the innermost, or none runs. */
struct sv_handler_walk {
	struct sv_range piece;
	uint32_t name; /* in the track store, or SV_NONE */

	const struct sv_track *track;
	size_t next, end;
	int64_t to_ns;
	size_t depth;
	uint32_t open[SV_MOST_NESTED_INTERRUPTS];
};

struct sv_handler_walk sv_walk_handlers(const struct sv_run *run, uint32_t cpu,
					struct sv_range range);
/* Moves to the first piece, and then to the next. False past the last. */
bool sv_next_handler(struct sv_handler_walk *walk);

/* How much of the range handlers took. */
int64_t sv_handlers_ns(const struct sv_run *run, uint32_t cpu, struct sv_range range);
/* Whether the trace records any handler. */
bool sv_has_handlers(const struct sv_run *run);

#endif
