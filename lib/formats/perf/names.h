/* The names that a perf.data's events lack, learnt from its records in time order: those of
 * threads, and that of the kernel's function which ends a sleep. */
#ifndef SV_PERF_NAMES_H
#define SV_PERF_NAMES_H

#include "base/names.h"
#include "formats/perf/event.h"

/* A zeroed one knows none. */
struct sv_perf_names {
	struct sv_names comms;
	struct sv_idmap by_tid; /* in `comms` */

	struct sv_idmap sleep_calls; /* by processor: the thread whose call was its last event */
	uint64_t sleep_function;     /* the address that most such calls went on to, */
	int64_t sleep_lead;          /* and by how many */
};

/* Takes a record of a new name or a new thread. False when memory runs out. */
bool sv_perf_names_take(struct sv_perf_names *names, const struct sv_perf_record *record);
/* Gives an event the thread's name at that index of `comms`, unless it is SV_NONE. */
static inline void sv_perf_name_writer(const struct sv_perf_names *names, uint32_t comm,
				       struct sv_linux_event *event)
{
	if (comm != SV_NONE)
		event->comm = (struct sv_substring){ sv_names_text(&names->comms, comm),
						     names->comms.list.items[comm].key.length };
}

/* Takes each event in turn, and names the function of a sleep's timer. False when memory runs out.
 */
bool sv_perf_name_timer(struct sv_perf_names *names, const struct sv_tracepoints *tracepoints,
			const struct sv_tracefs_record *raw, struct sv_linux_event *event);
void sv_perf_names_free(struct sv_perf_names *names);

#endif
