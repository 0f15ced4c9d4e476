/* Shares out the time in which a task was kept from a processor, or its timer from firing. */
#ifndef SV_ANALYSIS_CAUSES_PROCESSOR_H
#define SV_ANALYSIS_CAUSES_PROCESSOR_H

#include "analysis/causes/attribution.h"

/* The stretch's task was runnable, and not running, for all of it. */
void sv_attribute_wait(const struct sv_attribution *attribution,
		       const struct sv_task_stretch *stretch);
/* The task slept past its timer's expiry for all of it, and an interrupt then woke it. */
void sv_attribute_late_timer(const struct sv_attribution *attribution,
			     const struct sv_task_stretch *stretch);
/* Gives the handlers on the share's processor their part of its stretch, and adds the share for the
 * rest. Returns the handlers' part. */
int64_t sv_attribute_beside_handlers(const struct sv_attribution *attribution,
				     struct sv_share share);

#endif
