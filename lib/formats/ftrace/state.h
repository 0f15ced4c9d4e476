/* The state in which a thread leaves its processor: letters, or the kernel's bits as a number. */
#ifndef SV_FTRACE_STATE_H
#define SV_FTRACE_STATE_H

#include "formats/ftrace/scan.h"

/* Two bits have changed their meaning, and the text does not give the kernel's version. This is
 * what the states so far have shown of it. A zeroed one stands for Linux 4.14 or later. */
struct sv_ftrace_states {
	bool dead_is_64;     /* and not parked */
	bool parked_is_512;  /* and not preempted */
	int64_t exiting_tid; /* of the latest sched_process_exit; the caller sets it */
};

/* Sets prev_state, in a switch that has its `prev`. Old versions of trace-cmd's plugin print each
 * bit with the letter that it had in 2010, whatever the kernel. */
bool sv_ftrace_parse_state(struct sv_ftrace_states *states, struct sv_substring written,
			   bool by_plugin, struct sv_linux_switch *change);

/* Whether a state means the same in every kernel, and shows nothing of the version. */
static inline bool sv_ftrace_state_is_plain(struct sv_substring written)
{
	return !sv_is_digit(*written.at) && *written.at != 'x' &&
	       !sv_ftrace_starts(written.at, "D|");
}

#endif
