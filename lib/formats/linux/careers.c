#include "formats/linux/careers.h"

#include "formats/linux/losses.h"

#include <stdlib.h>

enum {
	MOST_EARLY_ACTS = 64
};

/* Asks about a registry of this thread alone, since it may be one of very many. The kernel's
 * threads are often woken on the tick, which is no period to hold them to. */
static struct sv_linux_params ask_params(const struct sv_linux_machine *machine,
					 const struct sv_linux_thread *thread)
{
	const struct sv_read_settings *settings = machine->settings;
	struct sv_registry alone = { 0 };
	struct sv_task_params given = SV_NO_TASK_PARAMS, implied = SV_NO_TASK_PARAMS;
	struct sv_error error;
	bool ok = sv_registry_task(&alone, thread->tid, &error) != SV_NONE &&
		  sv_registry_name_task(&alone, 0, thread->name, &error) &&
		  settings->find_params(settings->params_context, &alone, &given, &error);

	if (ok && given.period_ns == SV_UNKNOWN && given.deadline_ns == SV_UNKNOWN &&
	    !thread->of_kernel) {
		alone.tasks.items[0].period_ns = 1;
		ok = settings->find_params(settings->params_context, &alone, &implied, &error);
	}
	sv_registry_free(&alone);
	machine->tracker->out_of_memory |= !ok;
	return (struct sv_linux_params){ given.period_ns, given.deadline_ns,
					 implied.deadline_ns != SV_UNKNOWN };
}

static void free_early_acts(struct sv_linux_career *career)
{
	free(career->early.items);
	career->early = (typeof(career->early)){ 0 };
}

static bool same_params(struct sv_linux_params a, struct sv_linux_params b)
{
	return a.period_ns == b.period_ns && a.deadline_ns == b.deadline_ns &&
	       a.implicit == b.implicit;
}

static bool has_passed_acts(const struct sv_linux_study *study)
{
	return study->cutter.ledger.opened ||
	       (study->has_rule && study->cutter.rule == SV_LINUX_NO_RULE);
}

/* A thread is born with its parent's name, so its parameters may change. */
static void update_params(struct sv_linux_machine *machine, struct sv_linux_thread *thread)
{
	struct sv_linux_career *career = &thread->career;
	const struct sv_linux_params params = ask_params(machine, thread);

	career->asked = true;
	if (career->study ? same_params(params, career->study->params)
			  : !sv_linux_has_params(params))
		return;
	career->named_late |=
		career->study ? has_passed_acts(career->study) : career->outgrew_early;
	if (!career->study)
		career->study = sv_linux_study_new(&machine->outlet, thread->task);
	if (!career->study) {
		machine->tracker->out_of_memory = true;
		return;
	}
	sv_linux_study_set_params(career->study, params);
	for (size_t i = 0; i < career->early.count; i++)
		sv_linux_study_add(career->study, &career->early.items[i], &career->pace);
	free_early_acts(career);
}

static bool keep_early_act(struct sv_linux_career *career, const struct sv_linux_act *act)
{
	career->outgrew_early |= career->early.count == MOST_EARLY_ACTS;
	if (career->outgrew_early)
		free_early_acts(career);
	return career->outgrew_early || SV_APPEND(career->early, *act);
}

/* From an interrupt's wake-up to the next S sleep is within one job under every rule, but for
 * SCHED_DEADLINE's yields. So one such stretch can show a miss before any job is cut. */
static void watch_for_miss(struct sv_linux_machine *machine, uint32_t index,
			   const struct sv_linux_act *act)
{
	struct sv_linux_thread *thread = &machine->threads.items[index];
	struct sv_linux_career *career = &thread->career;
	const int64_t deadline_ns = career->study->params.deadline_ns;

	if (act->kind == SV_LINUX_RAN ||
	    (act->kind == SV_LINUX_LEFT && thread->priority != SV_LINUX_DEADLINE_PRIORITY))
		return;
	if (act->kind == SV_LINUX_SLEPT && career->roused_ns != SV_UNKNOWN &&
	    deadline_ns != SV_UNKNOWN && act->time_ns - career->roused_ns > deadline_ns)
		sv_linux_suspect_miss(machine, index,
				      (struct sv_range){ career->roused_ns, act->time_ns });
	career->roused_ns = act->kind == SV_LINUX_WOKEN && act->waker == SV_LINUX_BY_INTERRUPT
				    ? act->time_ns
				    : SV_UNKNOWN;
}

static void study_act(struct sv_linux_machine *machine, uint32_t index,
		      const struct sv_linux_act *act)
{
	struct sv_linux_thread *thread = &machine->threads.items[index];
	struct sv_linux_career *career = &thread->career;

	if (!career->asked)
		update_params(machine, thread);
	if (!career->study) {
		machine->tracker->out_of_memory |= !keep_early_act(career, act);
		return;
	}
	sv_linux_study_add(career->study, act, &career->pace);
	if (machine->outlet.jobs.count)
		sv_linux_collect_jobs(machine, index);
	if (!career->has_missed && !career->suspected)
		watch_for_miss(machine, index, act);
}

void sv_linux_add_act(struct sv_linux_machine *machine, uint32_t index, struct sv_linux_act act)
{
	struct sv_linux_career *career = &machine->threads.items[index].career;

	/* A wake-up may begin while its thread is still on the way to sleep. */
	if (act.kind == SV_LINUX_WOKEN && act.time_ns < career->acted_ns)
		act.delay_ns -= (uint32_t)sv_min(act.delay_ns, career->acted_ns - act.time_ns);
	act.time_ns = sv_max(act.time_ns, career->acted_ns);
	act.slept_ns = career->resting ? act.time_ns - career->acted_ns : 0;
	career->acted_ns = act.time_ns;
	career->resting = sv_linux_is_sleep(&act);
	if (act.kind == SV_LINUX_SLEPT)
		career->slept_ns = act.time_ns;
	if (career->ended) {
		if (career->study)
			sv_linux_ledger_take(&career->study->cutter.ledger, &act);
		return;
	}
	if (act.kind == SV_LINUX_WOKEN && sv_linux_ends_rest(&act) &&
	    !sv_linux_pace_add(&career->pace,
			       (struct sv_linux_wakeup){ act.time_ns, act.slept_ns }))
		machine->tracker->out_of_memory = true;
	if (machine->settings->find_params)
		study_act(machine, index, &act);
}

/* Returns its study, or NULL. */
static struct sv_linux_study *wind_up(struct sv_linux_machine *machine,
				      struct sv_linux_thread *thread, int64_t last_wakeup_ns)
{
	struct sv_linux_career *career = &thread->career;

	if (machine->settings->find_params && !career->asked)
		update_params(machine, thread);
	career->ended = true;
	free_early_acts(career);
	sv_linux_pace_end(&career->pace, last_wakeup_ns);
	return career->study;
}

void sv_linux_exit(struct sv_linux_machine *machine, uint32_t index)
{
	struct sv_linux_thread *thread = &machine->threads.items[index];
	struct sv_linux_career *career = &thread->career;

	if (career->ended)
		return;
	career->exited = true;
	if (!wind_up(machine, thread, career->slept_ns))
		return;
	career->exiting_ns = sv_linux_study_awake_ns(career->study, machine->tracker->now_ns);
	sv_linux_study_exit(career->study, &career->pace);
	sv_linux_collect_jobs(machine, index);
}

void sv_linux_end_career(struct sv_linux_machine *machine, uint32_t index)
{
	struct sv_linux_thread *thread = &machine->threads.items[index];
	struct sv_linux_career *career = &thread->career;

	if (career->ended && career->study)
		sv_linux_ledger_end(&career->study->cutter.ledger, machine->end_ns);
	if (career->ended || !wind_up(machine, thread, INT64_MAX))
		return;
	sv_linux_study_end(career->study, &career->pace, machine->end_ns);
	sv_linux_collect_jobs(machine, index);
}

/* A miss that was certain still counts if its job was then left out. */
void sv_linux_end_careers(struct sv_linux_machine *machine)
{
	sv_linux_serve_queue(machine, true);
	for (size_t i = 0; i < machine->threads.count; i++) {
		const struct sv_linux_thread *thread = &machine->threads.items[i];

		if (thread->career.suspected && !thread->career.has_missed)
			sv_tracker_point_event_since(machine->tracker, thread->career.overdue_ns,
						     SV_POINT_LONE_MISS, thread->task, SV_NONE);
	}
}

static bool rehearse_study(const struct sv_linux_machine *machine,
			   const struct sv_linux_career *career, struct sv_linux_outlet *outlet)
{
	struct sv_linux_study *study = sv_linux_study_copy(career->study, outlet);
	struct sv_linux_pace pace = career->pace;
	const bool searches =
		sv_linux_needs_pace(study) && !pace.decided && pace.grid.period_ns == 0;

	pace.list = (typeof(pace.list)){ 0 };

	const bool ok = study && (!searches || SV_COPY(pace.list, career->pace.list));

	if (ok && searches)
		sv_linux_pace_end(&pace, INT64_MAX);
	if (ok)
		sv_linux_study_end(study, &pace, machine->end_ns);
	sv_linux_study_free(study);
	return ok;
}

bool sv_linux_rehearse_jobs(const struct sv_linux_machine *machine, struct sv_tracker *copy)
{
	const struct sv_linux_thread *threads = machine->threads.items;
	uint32_t *given = calloc(machine->threads.count + 1, sizeof(*given));
	struct sv_linux_outlet outlet = { .tracker = copy };
	bool ok = given != NULL;

	for (size_t i = 0; i < machine->cpus.count; i++)
		sv_tracker_idle(copy, machine->cpus.items[i].processor);
	for (size_t i = 0; ok && i < machine->threads.count; i++)
		given[i] = threads[i].career.jobs;
	for (size_t i = machine->queue_head; ok && i < machine->queue.count; i++) {
		const struct sv_linux_waiting *waiting = &machine->queue.items[i];

		if (waiting->job.number != SV_NO_JOB)
			sv_linux_give_job(machine, &threads[waiting->thread], waiting->job,
					  &given[waiting->thread], copy);
	}
	for (size_t i = 0; ok && i < machine->threads.count; i++) {
		outlet.jobs.count = 0;
		if (threads[i].career.study && !threads[i].career.ended)
			ok = rehearse_study(machine, &threads[i].career, &outlet);
		for (size_t job = 0; job < outlet.jobs.count; job++)
			sv_linux_give_job(machine, &threads[i], outlet.jobs.items[job], &given[i],
					  copy);
	}
	free(given);
	free(outlet.jobs.items);
	return ok && !copy->out_of_memory;
}
