/* The tracker tells its sinks of a slice or a job only at its end. A preview lends them those
 * that are under way, so that a trace which is still being written can be looked at. */
#ifndef SV_LOAD_PREVIEW_H
#define SV_LOAD_PREVIEW_H

#include "analysis/tally.h"
#include "model/store.h"
#include "model/tracker.h"

/* A zeroed preview has lent nothing. */
struct sv_preview {
	const struct sv_sink *sinks; /* the tally's and the store's; NULL unless it has lent */
	struct sv_tally *tally;
	struct sv_store *store;
	SV_ARRAY(struct sv_slice) slices;
	SV_ARRAY(struct sv_task_tally) tasks_before;
	SV_ARRAY(struct sv_cpu_tally) cpus_before;
};

/* The tracker's sinks are that tally and that store. False when memory runs out. */
bool sv_preview_add(struct sv_preview *preview, const struct sv_tracker *tracker,
		    struct sv_tally *tally, struct sv_store *store);
/* Call it before the tracker's next event. */
void sv_preview_withdraw(struct sv_preview *preview);
void sv_preview_free(struct sv_preview *preview);

#endif
