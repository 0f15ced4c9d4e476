/* The check against global EDF. At each instant the jobs that are neither done nor blocked are
 * ranked by deadline, and one that waits although it is among the first m is in an inversion.
 *
 * Two heaps hold the first m and the rest, and only jobs that changed state or heap are judged,
 * so an event costs log n however long the backlog is. */
#ifndef SV_LITMUS_INVERSIONS_H
#define SV_LITMUS_INVERSIONS_H

#include "model/tracker.h"

struct sv_litmus_check;

/* These return NULL or false when memory runs out; in the rest, that shows in the tracker.
 * There are at least as many processors as files, since an idle one leaves its own empty. */
struct sv_litmus_check *sv_litmus_check_new(struct sv_tracker *tracker, size_t files);
/* Takes on the tasks and processors that are in the tracker's registry by now. */
bool sv_litmus_check_registered(struct sv_litmus_check *check);
struct sv_litmus_check *sv_litmus_check_copy(const struct sv_litmus_check *check,
					     struct sv_tracker *tracker);
void sv_litmus_check_free(struct sv_litmus_check *check);

/* Before each record. If time has moved on, the instant that is over is judged. */
void sv_litmus_check_reach(struct sv_litmus_check *check, int64_t time_ns, int64_t position);
/* A task's numbers must rise. The other calls pass over a job that is not open. */
void sv_litmus_check_release(struct sv_litmus_check *check, uint32_t task, uint32_t number,
			     int64_t deadline_ns);
/* The task now runs that job, or SV_NO_JOB. */
void sv_litmus_check_run(struct sv_litmus_check *check, uint32_t task, uint32_t number);
void sv_litmus_check_block(struct sv_litmus_check *check, uint32_t task, uint32_t number,
			   bool blocked);
void sv_litmus_check_complete(struct sv_litmus_check *check, uint32_t task, uint32_t number);

#endif
