/* Gives the tracker the planned releases and ends of all threads, in time order. */
#ifndef SV_LINUX_AGENDA_H
#define SV_LINUX_AGENDA_H

#include "formats/linux/machine.h"

struct sv_linux_due {
	int64_t time_ns;
	uint32_t thread;
};

/* A zeroed agenda is empty. */
struct sv_linux_agenda {
	SV_ARRAY(struct sv_linux_due) heap;
};

/* False when memory runs out. */
bool sv_linux_agenda_fill(struct sv_linux_agenda *agenda, const struct sv_linux_machine *machine);
/* Gives all that is due up to and including a time. */
void sv_linux_agenda_advance(struct sv_linux_agenda *agenda, struct sv_linux_machine *machine,
			     int64_t time_ns);

/* The job that the thread works on when it runs. */
static inline uint32_t sv_linux_current_job(const struct sv_linux_thread *thread)
{
	return thread->now.ended < thread->now.released ? (uint32_t)thread->now.ended + 1
							: SV_NO_JOB;
}

#endif
