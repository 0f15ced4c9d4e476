/* A career is a thread's acts, from its first S sleep to its exit. They go to its pace, which
 * looks for a period (periods.h), and if the user gave it parameters to its study, which cuts them
 * into jobs (study.h). Threads are the machine's indices. Running out of memory shows in the
 * tracker. */
#ifndef SV_LINUX_CAREERS_H
#define SV_LINUX_CAREERS_H

#include "formats/linux/machine.h"

/* It fills in the act's `slept_ns`. */
void sv_linux_add_act(struct sv_linux_machine *machine, uint32_t index, struct sv_linux_act act);
void sv_linux_exit(struct sv_linux_machine *machine, uint32_t index);

/* At the end of the trace, once the last slices have ended: the first for each thread, and then
 * the second, for the jobs that still wait. */
void sv_linux_end_career(struct sv_linux_machine *machine, uint32_t index);
void sv_linux_end_careers(struct sv_linux_machine *machine);
/* Gives a copy of the tracker the jobs that ending now would. False when memory runs out. */
bool sv_linux_rehearse_jobs(const struct sv_linux_machine *machine, struct sv_tracker *copy);

#endif
