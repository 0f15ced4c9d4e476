/* Why a recorded job of a timer's started late, where that is its thread's other work. */
#ifndef SV_ANALYSIS_CAUSES_TIMER_WAIT_H
#define SV_ANALYSIS_CAUSES_TIMER_WAIT_H

#include "analysis/causes/shares.h"

/* False unless the job is a timer's, and its wait to start is the stage that grew the most against
 * the typical one, which may be NULL. The share is then of the span that held its thread for most
 * of that growth, or else of an unknown cause. */
bool sv_share_of_timer_wait(const struct sv_run *run, const struct sv_job *job,
			    const struct sv_span_ref *typical, struct sv_share *share);

/* Whether the share is of such a span, which its name then names. */
static inline bool sv_is_behind_span(const struct sv_share *share)
{
	return share->cause == SV_ROOT_BLOCKED && share->state == SV_STATE_WAITING &&
	       share->name != SV_NONE;
}

/* Whether the share's culprit is a handler or a span, and not a task. */
static inline bool sv_culprit_is_name(const struct sv_share *share)
{
	return share->cause == SV_ROOT_INTERRUPT || sv_is_behind_span(share);
}

#endif
