/* A thread's acts, from its first S sleep to its exit: its pace has them, and so does a study if it
 * has terms. Threads are the machine's indices. Failures are the tracker's lack of memory. */
#ifndef SV_LINUX_CAREERS_H
#define SV_LINUX_CAREERS_H

#include "formats/linux/machine.h"

/* The act's sleep is filled in. */
void sv_linux_add_act(struct sv_linux_machine *machine, uint32_t index, struct sv_linux_act act);
void sv_linux_exit(struct sv_linux_machine *machine, uint32_t index);

/* At the end of the trace, once the last slices have ended: each thread's, and then the rest. */
void sv_linux_end_career(struct sv_linux_machine *machine, uint32_t index);
void sv_linux_end_careers(struct sv_linux_machine *machine);
/* Gives a copy of the tracker the jobs that those would. False when memory runs out. */
bool sv_linux_rehearse_jobs(const struct sv_linux_machine *machine, struct sv_tracker *copy);

#endif
