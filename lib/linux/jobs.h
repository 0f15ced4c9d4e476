/* Joins each thread to the inference of its jobs (jobs/inference.h), under the parameters that the
 * user gives its name or id. Threads are the kernel's indices. Running out of memory shows in the
 * tracker. */
#ifndef SV_LINUX_JOBS_H
#define SV_LINUX_JOBS_H

#include "linux/kernel.h"

/* Looks up what the user wants of a thread, under the name that it now has. */
void sv_linux_ask_for_jobs(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread);

static inline bool sv_linux_wants_jobs(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	if (!thread->asked)
		sv_linux_ask_for_jobs(kernel, thread);
	return thread->inference.request.wanted;
}

static inline void sv_linux_note_executor(struct sv_linux_thread *thread)
{
	thread->asked &= thread->is_executor;
	thread->is_executor = true;
}

void sv_linux_add_thread_event(struct sv_linux_kernel *kernel, uint32_t index,
			       const struct sv_thread_event *event);
void sv_linux_exit(struct sv_linux_kernel *kernel, uint32_t index);
/* From now on the thread is of SCHED_DEADLINE with those parameters, or with NULL is not. */
void sv_linux_reserve(struct sv_linux_kernel *kernel, uint32_t index,
		      const struct sv_linux_reservation *reservation);
/* At the end of the trace, once the last slices have ended. */
void sv_linux_end_jobs(struct sv_linux_kernel *kernel, uint32_t index);

/* Sets up the chains of threads that the options give. */
bool sv_linux_begin_chains(struct sv_linux_kernel *kernel, struct sv_error *error);
/* The thread's wake-up ends now; and a thread goes to sleep now, by the record at that position. */
void sv_linux_hand_over(struct sv_linux_kernel *kernel, uint32_t woken);
void sv_linux_hand_over_unseen(struct sv_linux_kernel *kernel, uint32_t sleeper, int64_t position);

/* Sets `will_miss` on the task of each thread that has been at work for longer than its deadline.
 */
void sv_linux_find_overdue(struct sv_linux_kernel *kernel);
/* Gives a copy of the tracker the jobs that ending now would. False when memory runs out. */
bool sv_linux_trial_flush_jobs(const struct sv_linux_kernel *kernel, struct sv_tracker *copy);

#endif
