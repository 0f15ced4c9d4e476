#include "formats/ftrace/state.h"

enum {
	INTERRUPTIBLE = 1,
	UNINTERRUPTIBLE = 2,
	EXITED = 16 | 32,
	DEAD_OR_PARKED = 64,
	/* Before Linux 4.14 these three were added to a state, or stood alone. */
	WAKE_KILL = 128,
	PARKED_OR_PREEMPTED = 512,
	NO_LOAD = 1024,
	/* Any higher bit alone marks a preemption. */
	SLEEP_BITS = 255,
};

static enum sv_linux_state state_of_bit_64(struct sv_ftrace_states *states, int64_t tid)
{
	states->dead_is_64 |= tid && tid == states->exiting_tid;
	return states->dead_is_64 ? SV_LINUX_DEAD : SV_LINUX_INACTIVE;
}

static enum sv_linux_state state_of_bits(struct sv_ftrace_states *states, int64_t bits, int64_t tid)
{
	states->dead_is_64 |= bits >= PARKED_OR_PREEMPTED || bits == (UNINTERRUPTIBLE | WAKE_KILL);
	states->parked_is_512 |= bits > PARKED_OR_PREEMPTED;
	if (bits == PARKED_OR_PREEMPTED && states->parked_is_512)
		return SV_LINUX_INACTIVE;
	if (!(bits & SLEEP_BITS))
		return SV_LINUX_RUNNABLE;
	if (bits & INTERRUPTIBLE)
		return SV_LINUX_INTERRUPTIBLE;
	if (bits & UNINTERRUPTIBLE)
		return bits & NO_LOAD ? SV_LINUX_INACTIVE : SV_LINUX_UNINTERRUPTIBLE;
	if (bits & EXITED)
		return SV_LINUX_DEAD;
	return bits & DEAD_OR_PARKED ? state_of_bit_64(states, tid) : SV_LINUX_INACTIVE;
}

bool sv_ftrace_parse_state(struct sv_ftrace_states *states, struct sv_substring written,
			   bool by_plugin, struct sv_linux_switch *change)
{
	int64_t bits;

	switch (*written.at) {
	case 'R':
		change->prev_state = SV_LINUX_RUNNABLE;
		return true;
	case 'S':
		change->prev_state = SV_LINUX_INTERRUPTIBLE;
		return true;
	case 'D':
		/* Only old kernels add a second bit. */
		states->dead_is_64 |= written.at[1] == '|';
		change->prev_state = sv_ftrace_take(written.at, "D|N") ? SV_LINUX_INACTIVE
								       : SV_LINUX_UNINTERRUPTIBLE;
		return true;
	case 'x':
		change->prev_state =
			by_plugin ? state_of_bit_64(states, change->prev.tid) : SV_LINUX_DEAD;
		return true;
	case 'X':
	case 'Z':
		change->prev_state = SV_LINUX_DEAD;
		return true;
	default:
		break;
	}
	if (!sv_is_digit(*written.at)) {
		change->prev_state = SV_LINUX_INACTIVE;
		return sv_ftrace_is_word(*written.at);
	}
	if (sv_ftrace_take_number(written.at, &bits) != sv_substring_end(written))
		return false;
	change->prev_state = state_of_bits(states, bits, change->prev.tid);
	return true;
}
