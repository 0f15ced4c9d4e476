#include "linux/history.h"

#include "linux/losses.h"

#include <stdlib.h>

enum {
	MOST_EARLY_STEPS = 64
};

/* Asks about a registry of this thread alone, since it may be one of very many. The kernel's
 * threads are often woken on the tick, which is no period to hold them to. */
static struct sv_jobs_params ask_params(const struct sv_linux_kernel *kernel,
					const struct sv_linux_thread *thread)
{
	const struct sv_linux_options *options = &kernel->options;
	struct sv_registry alone = { 0 };
	struct sv_task_params given = SV_NO_TASK_PARAMS, implied = SV_NO_TASK_PARAMS;
	struct sv_error error;
	bool ok = sv_registry_task(&alone, thread->tid, &error) != SV_NONE &&
		  sv_registry_name_task(&alone, 0, thread->name, &error) &&
		  options->find_params(options->params_context, &alone, &given, &error);

	if (ok && given.period_ns == SV_UNKNOWN && given.deadline_ns == SV_UNKNOWN &&
	    !thread->of_kernel) {
		alone.tasks.items[0].period_ns = 1;
		ok = options->find_params(options->params_context, &alone, &implied, &error);
	}
	sv_registry_free(&alone);
	kernel->tracker->out_of_memory |= !ok;
	return (struct sv_jobs_params){ given.period_ns, given.deadline_ns,
					implied.deadline_ns != SV_UNKNOWN };
}

static void free_early_steps(struct sv_linux_history *history)
{
	free(history->early.items);
	history->early = (typeof(history->early)){ 0 };
}

static bool same_params(struct sv_jobs_params a, struct sv_jobs_params b)
{
	return a.period_ns == b.period_ns && a.deadline_ns == b.deadline_ns &&
	       a.implicit == b.implicit;
}

static bool has_passed_steps(const struct sv_jobs_inference *inference)
{
	return inference->splitter.job_tracker.opened ||
	       (inference->has_rule && inference->splitter.rule == SV_JOBS_NO_RULE);
}

/* A thread is born with its parent's name, so its parameters may change. */
static void update_params(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread)
{
	struct sv_linux_history *history = &thread->history;
	const struct sv_jobs_params params = ask_params(kernel, thread);

	history->asked = true;
	if (history->inference ? same_params(params, history->inference->params)
			       : !sv_jobs_has_params(params))
		return;
	history->named_late |=
		history->inference ? has_passed_steps(history->inference) : history->outgrew_early;
	if (!history->inference)
		history->inference = sv_jobs_inference_new(&kernel->output, thread->task);
	if (!history->inference) {
		kernel->tracker->out_of_memory = true;
		return;
	}
	sv_jobs_inference_set_params(history->inference, params);
	for (size_t i = 0; i < history->early.count; i++)
		sv_jobs_inference_add(history->inference, &history->early.items[i],
				      &history->estimator);
	free_early_steps(history);
}

static bool keep_early_step(struct sv_linux_history *history, const struct sv_jobs_event *step)
{
	history->outgrew_early |= history->early.count == MOST_EARLY_STEPS;
	if (history->outgrew_early)
		free_early_steps(history);
	return history->outgrew_early || SV_APPEND(history->early, *step);
}

/* From an interrupt's wake-up to the next S sleep is within one job under every rule, but for
 * SCHED_DEADLINE's yields. So one such stretch can show a miss before any job is cut. */
static void watch_for_miss(struct sv_linux_kernel *kernel, uint32_t index,
			   const struct sv_jobs_event *step)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];
	struct sv_linux_history *history = &thread->history;
	const int64_t deadline_ns = history->inference->params.deadline_ns;

	if (step->kind == SV_JOBS_RAN ||
	    (step->kind == SV_JOBS_LEFT && thread->priority != SV_LINUX_DEADLINE_PRIO))
		return;
	if (step->kind == SV_JOBS_SLEPT && history->roused_ns != SV_UNKNOWN &&
	    deadline_ns != SV_UNKNOWN && step->time_ns - history->roused_ns > deadline_ns)
		sv_linux_suspect_miss(kernel, index,
				      (struct sv_range){ history->roused_ns, step->time_ns });
	history->roused_ns = step->kind == SV_JOBS_WOKEN && step->waker == SV_JOBS_BY_INTERRUPT
				     ? step->time_ns
				     : SV_UNKNOWN;
}

static void inference_step(struct sv_linux_kernel *kernel, uint32_t index,
			   const struct sv_jobs_event *step)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];
	struct sv_linux_history *history = &thread->history;

	if (!history->asked)
		update_params(kernel, thread);
	if (!history->inference) {
		kernel->tracker->out_of_memory |= !keep_early_step(history, step);
		return;
	}
	sv_jobs_inference_add(history->inference, step, &history->estimator);
	if (kernel->output.jobs.count)
		sv_linux_collect_jobs(kernel, index);
	if (!history->has_missed && !history->suspected)
		watch_for_miss(kernel, index, step);
}

void sv_linux_add_step(struct sv_linux_kernel *kernel, uint32_t index, struct sv_jobs_event step)
{
	struct sv_linux_history *history = &kernel->threads.items[index].history;

	/* A wake-up may begin while its thread is still on the way to sleep. */
	if (step.kind == SV_JOBS_WOKEN && step.time_ns < history->acted_ns)
		step.delay_ns -= (uint32_t)sv_min(step.delay_ns, history->acted_ns - step.time_ns);
	step.time_ns = sv_max(step.time_ns, history->acted_ns);
	step.slept_ns = history->resting ? step.time_ns - history->acted_ns : 0;
	history->acted_ns = step.time_ns;
	history->resting = sv_jobs_is_sleep(&step);
	if (step.kind == SV_JOBS_SLEPT)
		history->slept_ns = step.time_ns;
	if (history->ended) {
		if (history->inference)
			sv_jobs_tracker_take(&history->inference->splitter.job_tracker, &step);
		return;
	}
	if (step.kind == SV_JOBS_WOKEN && sv_jobs_ends_rest(&step) &&
	    !sv_jobs_period_add(&history->estimator,
				(struct sv_jobs_wakeup){ step.time_ns, step.slept_ns }))
		kernel->tracker->out_of_memory = true;
	if (kernel->options.find_params)
		inference_step(kernel, index, &step);
}

/* Returns its inference, or NULL. */
static struct sv_jobs_inference *wind_up(struct sv_linux_kernel *kernel,
					 struct sv_linux_thread *thread, int64_t last_wakeup_ns)
{
	struct sv_linux_history *history = &thread->history;

	if (kernel->options.find_params && !history->asked)
		update_params(kernel, thread);
	history->ended = true;
	free_early_steps(history);
	sv_jobs_period_end(&history->estimator, last_wakeup_ns);
	return history->inference;
}

void sv_linux_exit(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];
	struct sv_linux_history *history = &thread->history;

	if (history->ended)
		return;
	history->exited = true;
	if (!wind_up(kernel, thread, history->slept_ns))
		return;
	history->exiting_ns =
		sv_jobs_inference_awake_ns(history->inference, kernel->tracker->now_ns);
	sv_jobs_inference_exit(history->inference, &history->estimator);
	sv_linux_collect_jobs(kernel, index);
}

void sv_linux_end_history(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];
	struct sv_linux_history *history = &thread->history;

	if (history->ended && history->inference)
		sv_jobs_tracker_end(&history->inference->splitter.job_tracker, kernel->end_ns);
	if (history->ended || !wind_up(kernel, thread, INT64_MAX))
		return;
	sv_jobs_inference_end(history->inference, &history->estimator, kernel->end_ns);
	sv_linux_collect_jobs(kernel, index);
}

/* A miss that was certain still counts if its job was then left out. */
void sv_linux_end_histories(struct sv_linux_kernel *kernel)
{
	sv_linux_serve_queue(kernel, true);
	for (size_t i = 0; i < kernel->threads.count; i++) {
		const struct sv_linux_thread *thread = &kernel->threads.items[i];

		if (thread->history.suspected && !thread->history.has_missed)
			sv_tracker_point_event_since(kernel->tracker, thread->history.overdue_ns,
						     SV_POINT_LONE_MISS, thread->task, SV_NONE);
	}
}

static bool trial_flush_inference(const struct sv_linux_kernel *kernel,
				  const struct sv_linux_history *history,
				  struct sv_jobs_output *output)
{
	struct sv_jobs_inference *inference = sv_jobs_inference_copy(history->inference, output);
	struct sv_jobs_period estimator = history->estimator;
	const bool searches = sv_jobs_needs_period(inference) && !estimator.decided &&
			      estimator.grid.period_ns == 0;

	estimator.list = (typeof(estimator.list)){ 0 };

	const bool ok =
		inference && (!searches || SV_COPY(estimator.list, history->estimator.list));

	if (ok && searches)
		sv_jobs_period_end(&estimator, INT64_MAX);
	if (ok)
		sv_jobs_inference_end(inference, &estimator, kernel->end_ns);
	sv_jobs_inference_free(inference);
	return ok;
}

bool sv_linux_trial_flush_jobs(const struct sv_linux_kernel *kernel, struct sv_tracker *copy)
{
	const struct sv_linux_thread *threads = kernel->threads.items;
	uint32_t *given = calloc(kernel->threads.count + 1, sizeof(*given));
	struct sv_jobs_output output = { .tracker = copy };
	bool ok = given != NULL;

	for (size_t i = 0; i < kernel->cpus.count; i++)
		sv_tracker_idle(copy, kernel->cpus.items[i].processor);
	for (size_t i = 0; ok && i < kernel->threads.count; i++)
		given[i] = threads[i].history.jobs;
	for (size_t i = kernel->queue_head; ok && i < kernel->queue.count; i++) {
		const struct sv_linux_waiting *waiting = &kernel->queue.items[i];

		if (waiting->job.number != SV_NO_JOB)
			sv_linux_give_job(kernel, &threads[waiting->thread], waiting->job,
					  &given[waiting->thread], copy);
	}
	for (size_t i = 0; ok && i < kernel->threads.count; i++) {
		output.jobs.count = 0;
		if (threads[i].history.inference && !threads[i].history.ended)
			ok = trial_flush_inference(kernel, &threads[i].history, &output);
		for (size_t job = 0; job < output.jobs.count; job++)
			sv_linux_give_job(kernel, &threads[i], output.jobs.items[job], &given[i],
					  copy);
	}
	free(given);
	free(output.jobs.items);
	return ok && !copy->out_of_memory;
}
