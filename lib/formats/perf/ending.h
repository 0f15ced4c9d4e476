/* Tells whether a recording in pipe mode, which has no mark of its end, was killed between rounds.
 *
 * perf ends when its command exits, and that exit is recorded. If it is interrupted first, it moves
 * to each processor in turn to disable the events there, so each one's last switch is to perf.
 * A recording of a command that shows neither was killed. */
#ifndef SV_PERF_ENDING_H
#define SV_PERF_ENDING_H

#include "formats/perf/headers.h"

/* Zero it at first, and free `runs_perf` at last. */
struct sv_perf_ending {
	uint32_t command_pid; /* 0 if perf started none */
	bool has_started, command_exited;
	struct sv_idmap runs_perf; /* by processor: whether its last switch was to perf */
	int64_t running_others;    /* processors whose last switch was not */
};

/* Takes each record, in file order. */
void sv_perf_watch_record(struct sv_perf_ending *ending, const struct sv_perf_record *record);
/* Takes each switch, in time order. False when memory runs out. */
bool sv_perf_watch_switch(struct sv_perf_ending *ending, const struct sv_linux_event *event);
bool sv_perf_was_killed(const struct sv_perf_ending *ending, const struct sv_perf_headers *headers);

#endif
