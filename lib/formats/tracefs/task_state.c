#include "formats/tracefs/task_state.h"

#include <stdlib.h>
#include <string.h>

static void add_letter(struct sv_task_state_bits *bits, char letter, uint32_t bit)
{
	bits->named |= bit;
	if (letter == 'S')
		bits->interruptible |= bit;
	else if (letter == 'D')
		bits->uninterruptible |= bit;
	else if (letter == 'N')
		bits->no_load |= bit;
	else if (letter == 'X' || letter == 'Z' || letter == 'x')
		bits->dead |= bit;
}

struct sv_task_state_bits sv_task_state_bits_of(const char *print_format)
{
	struct sv_task_state_bits bits = { 0 };

	for (const char *brace = print_format; (brace = strchr(brace, '{')); brace++) {
		char *at;
		const uint32_t bit = (uint32_t)strtoull(brace + 1, &at, 0);

		at += strspn(at, " ,");
		if (at[0] == '"' && at[1] && at[2] == '"')
			add_letter(&bits, at[1], bit);
	}
	if (bits.interruptible)
		return bits;
	return (struct sv_task_state_bits){
		.named = 0xff, .interruptible = 0x01, .uninterruptible = 0x02, .dead = 0x30
	};
}

enum sv_linux_state sv_task_state_of(const struct sv_task_state_bits *bits, uint32_t state)
{
	if (!(state & bits->named))
		return SV_LINUX_RUNNABLE;
	if (state & bits->dead)
		return SV_LINUX_DEAD;
	if (state & bits->interruptible)
		return SV_LINUX_INTERRUPTIBLE;
	return state & bits->uninterruptible && !(state & bits->no_load) ? SV_LINUX_UNINTERRUPTIBLE
									 : SV_LINUX_INACTIVE;
}
