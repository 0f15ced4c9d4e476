#include "linux/jobs.h"

#include "linux/losses.h"
#include "model/selector.h"

#include <stdlib.h>
#include <string.h>

enum {
	OVERDUE_CHECK_NS = 10000000,
	/* A last wait of this long is taken never to end; a sleep must also be so many periods. */
	STUCK_NS = 1000000000,
	STUCK_PERIODS = 20,
};

/* Asks about a registry of one task alone, since it may be one of very many. */
static struct sv_task_params find_params(const struct sv_linux_kernel *kernel, int64_t id,
					 const char *name, int64_t period_ns)
{
	const struct sv_linux_options *options = &kernel->options;
	struct sv_task_params params = SV_NO_TASK_PARAMS;
	struct sv_registry alone = { 0 };
	struct sv_error error;

	if (!options->find_params)
		return params;

	bool ok = sv_registry_task(&alone, id, &error) != SV_NONE &&
		  sv_registry_name_task(&alone, 0, name, &error);

	if (ok) {
		alone.tasks.items[0].period_ns = period_ns;
		ok = options->find_params(options->params_context, &alone, &params, &error);
	}
	sv_registry_free(&alone);
	kernel->tracker->out_of_memory |= !ok;
	return params;
}

/* Brackets alone make no glob, since they may be part of the name of a thread that is yet to come.
 */
static bool matches(const char *selector, const struct sv_linux_thread *thread)
{
	const enum sv_fit fit = sv_fit_task(selector, thread->name, thread->tid);

	return fit > SV_FIT_GLOB || (fit == SV_FIT_GLOB && strpbrk(selector, "*?"));
}

static void join_chains(struct sv_linux_kernel *kernel, const struct sv_linux_thread *thread,
			struct sv_job_request *request)
{
	for (size_t i = 0; i < kernel->chains.count; i++) {
		struct sv_thread_chain *chain = &kernel->chains.items[i];
		uint32_t stages = 0;

		for (size_t stage = 0; stage < chain->stages.list.count; stage++)
			stages |= (uint32_t)matches(chain->stages.list.items[stage], thread)
				  << stage;
		sv_chain_set_stages(chain, thread->task, stages);
		request->wanted |= stages != 0;
		if (!(stages & 1))
			continue;
		chain->deadline_ns =
			find_params(kernel, INT64_MAX, chain->name, SV_UNKNOWN).deadline_ns;
		if (chain->deadline_ns != SV_UNKNOWN &&
		    (request->chain_deadline_ns == SV_UNKNOWN ||
		     chain->deadline_ns < request->chain_deadline_ns))
			request->chain_deadline_ns = chain->deadline_ns;
	}
}

static bool is_timed(struct sv_task_params params)
{
	return params.period_ns != SV_UNKNOWN || params.deadline_ns != SV_UNKNOWN;
}

/* The reservations of the kernel's governors are made up. What the user gives overrules a
 * reservation. */
static struct sv_job_request find_request(struct sv_linux_kernel *kernel,
					  const struct sv_linux_thread *thread)
{
	struct sv_task_params given =
		thread->is_recorder ? SV_NO_TASK_PARAMS
				    : find_params(kernel, thread->tid, thread->name, SV_UNKNOWN);

	if (thread->reservation.period_ns && !thread->is_kthread) {
		if (given.period_ns == SV_UNKNOWN)
			given.period_ns = thread->reservation.period_ns;
		if (given.deadline_ns == SV_UNKNOWN)
			given.deadline_ns = thread->reservation.deadline_ns;
	}

	const bool is_given = is_timed(given);
	const bool implicit =
		!is_given && !sv_linux_has_incidental_period(thread) &&
		find_params(kernel, thread->tid, thread->name, 1).deadline_ns != SV_UNKNOWN;
	struct sv_job_request request = { is_given || implicit, implicit,   given.period_ns,
					  given.deadline_ns,    SV_UNKNOWN, is_given || implicit };

	join_chains(kernel, thread, &request);
	return request;
}

void sv_linux_ask_for_jobs(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread)
{
	if (thread->inference.keeps_events)
		sv_inference_request(&thread->inference, find_request(kernel, thread));
	thread->asked = true;
}

bool sv_linux_begin_chains(struct sv_linux_kernel *kernel, struct sv_error *error)
{
	const struct sv_strings *texts = kernel->options.chains;
	bool ok = !texts || SV_EXTEND(kernel->chains, texts->list.count) || sv_fail_memory(error);

	for (size_t i = 0; ok && texts && i < texts->list.count; i++)
		ok = sv_chain_begin(&kernel->chains.items[i], texts->list.items[i], kernel->tracker,
				    error);
	return ok;
}

void sv_linux_hand_over(struct sv_linux_kernel *kernel, uint32_t woken)
{
	const struct sv_linux_thread *thread = &kernel->threads.items[woken];
	const struct sv_handover handover = { thread->waking.time_ns, kernel->tracker->now_ns,
					      thread->waking_position, thread->task };

	if (thread->waker_task == SV_NONE || !sv_linux_wants_jobs(kernel, woken))
		return;
	for (size_t i = 0; i < kernel->chains.count; i++)
		sv_chain_add_handover(&kernel->chains.items[i], thread->waker_task, &handover);
}

/* A thread that is awake needs no waking, so the trace does not show that it was given work. */
void sv_linux_hand_over_unseen(struct sv_linux_kernel *kernel, uint32_t sleeper, int64_t position)
{
	const struct sv_linux_thread *thread = &kernel->threads.items[sleeper];
	const int64_t now_ns = kernel->tracker->now_ns;

	for (size_t i = 0; i < kernel->chains.count; i++) {
		const uint32_t task = sv_chain_unserved(&kernel->chains.items[i], thread->task,
							thread->last_woken_ns);
		const struct sv_linux_thread *next =
			task == SV_NONE ? NULL
					: &kernel->threads.items[sv_idmap_find(
						  &kernel->thread_ids,
						  kernel->tracker->registry->tasks.items[task].id)];

		if (next && !next->exited && (!next->asleep || next->blocked))
			sv_chain_add_handover(
				&kernel->chains.items[i], thread->task,
				&(struct sv_handover){ now_ns, now_ns, position, task });
	}
}

/* Work that went on for too long is remembered until lost events can no longer explain it. */
static void note_overdue(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread,
			 int64_t now_ns)
{
	if (thread->overdue.from_ns < thread->overdue.to_ns)
		return;

	const struct sv_range allowed = sv_inference_time_allowed(&thread->inference);

	if (now_ns > allowed.to_ns) {
		thread->overdue = (struct sv_range){ allowed.from_ns, allowed.to_ns + 1 };
		kernel->overdue_check_ns = now_ns;
	}
}

void sv_linux_find_overdue(struct sv_linux_kernel *kernel)
{
	for (size_t i = 0; i < kernel->threads.count; i++) {
		struct sv_linux_thread *thread = &kernel->threads.items[i];
		struct sv_task *task = &kernel->tracker->registry->tasks.items[thread->task];

		if (!thread->inference.request.wanted || task->will_miss)
			continue;
		note_overdue(kernel, thread, kernel->end_ns);
		if (thread->overdue.from_ns == thread->overdue.to_ns ||
		    sv_linux_may_prove_lost(kernel, thread, thread->overdue))
			continue;
		task->will_miss = !sv_linux_touches_gap(kernel, thread, thread->overdue);
		thread->overdue = (struct sv_range){ 0 };
	}
	kernel->overdue_check_ns = kernel->end_ns + OVERDUE_CHECK_NS;
}

/* Passes on what the thread's inference has put out. */
static void collect(struct sv_linux_kernel *kernel, uint32_t index)
{
	const struct sv_linux_thread *thread = &kernel->threads.items[index];

	for (size_t i = 0; i < kernel->output.responses.count; i++) {
		const struct sv_range response = kernel->output.responses.items[i];

		if (!thread->events_missing && !sv_linux_touches_gap(kernel, thread, response))
			sv_tracker_sample(kernel->tracker,
					  &(struct sv_sample){ response.to_ns, SV_SAMPLE_RESPONSE,
							       thread->task,
							       .duration_ns = response.to_ns -
									      response.from_ns });
	}
	kernel->output.responses.count = 0;
	if (kernel->output.jobs.count)
		sv_linux_collect_jobs(kernel, index);
}

void sv_linux_add_thread_event(struct sv_linux_kernel *kernel, uint32_t index,
			       const struct sv_thread_event *event)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	if (thread->exited)
		return;
	if (sv_linux_wants_jobs(kernel, index) && kernel->options.following &&
	    event->kind != SV_THREAD_LOST)
		note_overdue(kernel, thread, event->time_ns);
	sv_inference_add(&thread->inference, event);
	if (kernel->output.responses.count || kernel->output.jobs.count)
		collect(kernel, index);
}

void sv_linux_exit(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	if (thread->exited)
		return;
	thread->exited = true;
	if (sv_linux_wants_jobs(kernel, index))
		sv_tracker_run_on(kernel->tracker, thread->task, SV_NO_JOB);
	sv_inference_exit(&thread->inference, kernel->tracker->now_ns);
	collect(kernel, index);
}

void sv_linux_reserve(struct sv_linux_kernel *kernel, uint32_t index,
		      const struct sv_linux_reservation *reservation)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];
	const bool had_one = thread->reservation.period_ns && !thread->left_reservation;

	if (reservation
		    ? had_one && !memcmp(reservation, &thread->reservation, sizeof(*reservation))
		    : !had_one)
		return;

	/* A deadline that the user gives holds throughout, but a reservation's only while it lasts.
	 */
	if ((had_one ||
	     (thread->priority != SV_UNKNOWN && thread->priority != SV_LINUX_DEADLINE_PRIO)) &&
	    !is_timed(find_params(kernel, thread->tid, thread->name, SV_UNKNOWN))) {
		sv_linux_exit(kernel, index);
		thread->exited = thread->left_reservation = !reservation;
		thread->inference.had_unwanted_jobs = false;
	}
	if (reservation)
		thread->reservation = *reservation;
	thread->asked = false;
}

/* When the thread's last wait began, if it should have ended long ago; or SV_UNKNOWN. Where events
 * were filtered, only a thread that shows a rhythm is known to have been traced. */
static int64_t stuck_since(const struct sv_linux_kernel *kernel,
			   const struct sv_linux_thread *thread)
{
	const struct sv_lookahead *lookahead = &thread->inference.lookahead;
	const int64_t since_ns = sv_max(thread->left_ns, thread->woken_ns),
		      waited_ns = kernel->end_ns - since_ns;

	if (!thread->seen || thread->cpu != SV_NONE || thread->events_missing || !since_ns ||
	    waited_ns < STUCK_NS ||
	    (kernel->counts.unexpected_switches && lookahead->rhythm.grid.period_ns == 0) ||
	    sv_linux_touches_gap(kernel, thread, (struct sv_range){ since_ns, kernel->end_ns }))
		return SV_UNKNOWN;
	if (sv_linux_woken_for_unnamed(kernel, thread))
		return SV_UNKNOWN;
	if (!thread->asleep || (thread->blocked && lookahead->has_slept))
		return since_ns;
	return thread->real_time && lookahead->rhythm.grid.period_ns > 0 &&
			       (double)waited_ns > STUCK_PERIODS * lookahead->rhythm.grid.period_ns
		       ? since_ns
		       : SV_UNKNOWN;
}

void sv_linux_end_jobs(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	if (thread->exited)
		return;
	if (sv_linux_is_unrecorded(kernel, thread))
		sv_linux_note_unrecorded(kernel, thread);
	sv_linux_wants_jobs(kernel, index);
	sv_inference_end(&thread->inference, kernel->end_ns);
	collect(kernel, index);

	const int64_t since_ns = stuck_since(kernel, thread);

	if (since_ns != SV_UNKNOWN)
		sv_tracker_sample(kernel->tracker,
				  &(struct sv_sample){ kernel->end_ns, SV_SAMPLE_STUCK,
						       thread->task,
						       .duration_ns = kernel->end_ns - since_ns });
}

static bool trial_flush_thread(const struct sv_linux_kernel *kernel,
			       const struct sv_linux_thread *thread, struct sv_job_output *output)
{
	struct sv_inference copy;
	const bool ok = sv_inference_copy(&copy, &thread->inference, output);

	if (ok)
		sv_inference_end(&copy, kernel->end_ns);
	sv_inference_free(&copy);
	return ok;
}

bool sv_linux_trial_flush_jobs(const struct sv_linux_kernel *kernel, struct sv_tracker *copy)
{
	const struct sv_linux_thread *threads = kernel->threads.items;
	uint32_t *given = calloc(kernel->threads.count + 1, sizeof(*given));
	struct sv_job_output output = { .tracker = copy };
	bool ok = given != NULL;

	for (size_t i = 0; i < kernel->cpus.count; i++)
		sv_tracker_idle(copy, kernel->cpus.items[i].processor);
	for (size_t i = 0; ok && i < kernel->threads.count; i++)
		given[i] = threads[i].jobs_given;
	for (size_t i = kernel->queue_head; ok && i < kernel->queue.count; i++) {
		const struct sv_linux_queued_job *queued = &kernel->queue.items[i];

		sv_linux_give_job(kernel, &threads[queued->thread], queued->job,
				  &given[queued->thread], copy);
	}
	for (size_t i = 0; ok && i < kernel->threads.count; i++) {
		output.jobs.count = 0;
		if (threads[i].inference.request.wanted && !threads[i].exited)
			ok = trial_flush_thread(kernel, &threads[i], &output);
		for (size_t job = 0; job < output.jobs.count; job++)
			sv_linux_give_job(kernel, &threads[i], output.jobs.items[job], &given[i],
					  copy);
	}
	free(given);
	free(output.jobs.items);
	free(output.responses.items);
	return ok && !copy->out_of_memory;
}
