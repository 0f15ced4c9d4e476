/* A history is a thread's steps, from its first S sleep to its exit. They go to its estimator,
 * which looks for a period (periods.h), and if the user gave it parameters to its inference, which
 * cuts them into jobs (inference.h). Threads are the kernel's indices. Running out of memory shows
 * in the tracker. */
#ifndef SV_LINUX_HISTORY_H
#define SV_LINUX_HISTORY_H

#include "linux/kernel.h"

/* It fills in the step's `slept_ns`. */
void sv_linux_add_step(struct sv_linux_kernel *kernel, uint32_t index, struct sv_jobs_event step);
void sv_linux_exit(struct sv_linux_kernel *kernel, uint32_t index);

/* At the end of the trace, once the last slices have ended: the first for each thread, and then
 * the second, for the jobs that still wait. */
void sv_linux_end_history(struct sv_linux_kernel *kernel, uint32_t index);
void sv_linux_end_histories(struct sv_linux_kernel *kernel);
/* Gives a copy of the tracker the jobs that ending now would. False when memory runs out. */
bool sv_linux_trial_flush_jobs(const struct sv_linux_kernel *kernel, struct sv_tracker *copy);

#endif
