/* The tracker tells its sinks of a slice or a job only at its end, and a reader may hold its newest
 * records back. A preview lends the sinks all that they would get if the trace ended here, so that
 * one which is still being written can be looked at. */
#ifndef SV_LOAD_PREVIEW_H
#define SV_LOAD_PREVIEW_H

#include "analysis/metrics/accumulator.h"
#include "load/reader.h"
#include "model/store.h"

struct sv_loan;

/* A zeroed preview has lent nothing. */
struct sv_preview {
	const struct sv_tracker *tracker; /* NULL unless it has lent */
	struct sv_accumulator *accumulator;
	struct sv_store *store;
	SV_ARRAY(struct sv_loan) loans;
	SV_ARRAY(size_t) lent_spans; /* by track */

	SV_ARRAY(struct sv_task_accumulator) tasks_before;
	SV_ARRAY(struct sv_cpu_accumulator) cpus_before;
	SV_ARRAY(int64_t) types_before;
	size_t records_before, samples_before;
	int64_t end_before_ns;
};

/* Tells a sink what ending here would, and changes nothing. False when memory runs out. */
bool sv_trial_flush(const struct sv_reader *reader, const struct sv_tracker *tracker,
		    const struct sv_sink *sink);

/* The tracker's sinks are that accumulator and that store. False when memory runs out. */
bool sv_preview_add(struct sv_preview *preview, const struct sv_reader *reader,
		    const struct sv_tracker *tracker, struct sv_accumulator *accumulator,
		    struct sv_store *store);
/* Call it before the tracker's next event. */
void sv_preview_withdraw(struct sv_preview *preview);
void sv_preview_free(struct sv_preview *preview);

#endif
