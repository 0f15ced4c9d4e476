/* Tells from a task's own records that none of them is still on its way, so that a processor whose
 * file stays quiet does not keep every job in doubt.
 *
 * A dispatch states the execution time that the job's last switch away did, so a slice in an unread
 * file leaves the two out of balance. A block likewise needs its resume, a completion its release,
 * and a job the completion of the one before. */
#ifndef SV_FORMATS_LITMUS_COMPLETENESS_H
#define SV_FORMATS_LITMUS_COMPLETENESS_H

#include "formats/litmus/prescan.h"
#include "model/registry.h"

struct sv_litmus_task_completeness {
	uint32_t released, completed; /* job numbers */
	uint32_t balance_ns;          /* dispatches state only 32 bits */
	uint32_t left_with_ns;        /* if the last switch was away; else 0 */
	int64_t blocks;               /* less resumes */
	/* Its last completion is before this, or its next job was still open then. */
	int64_t known_to_ns;
	/* That time before the first job that lacked a record; and the end of the last such, or 0.
	 */
	int64_t gap_from_ns, gap_to_ns;
};

/* Zero it at first. Times are on the recorded clock. */
struct sv_litmus_completeness {
	SV_ARRAY(struct sv_litmus_task_completeness) tasks;
	int64_t reached_ns; /* by every file */
};

/* Takes the entries in order. False when memory runs out. */
bool sv_litmus_prove(struct sv_litmus_completeness *completeness, struct sv_litmus_prescan *prescan,
		     const struct sv_litmus_entry *entries, size_t count);
/* Raises each task's `known_to_ns` to the time before which none of its records can still come. */
void sv_litmus_mark_known(const struct sv_litmus_completeness *completeness,
			  const struct sv_litmus_prescan *prescan, struct sv_registry *registry);

/* Jobs before the system release do not count, so nothing is certain without it. */
static inline bool sv_litmus_origin_is_certain(const struct sv_litmus_prescan *prescan)
{
	return prescan->new_release.found;
}

#endif
