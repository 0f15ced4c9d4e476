#include "formats/schedsim/translate.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	/* Misses that name no task are counted under this one, which has no jobs. */
	UNKNOWN_TASK_ID = -1,
	/* A run shows its policy within a period or so of its first miss. */
	MOST_HELD = 1 << 16,
};

/* One record, with its ids turned into registry indices. */
struct step {
	struct sv_schedsim_translator *translator;
	struct sv_tracker *tracker;
	const struct sv_schedsim_entry *entry;
	uint32_t type, task, cpu, cluster;
};

static uint32_t add_task(const struct step *step, int64_t id, const char *name,
			 struct sv_error *error)
{
	struct sv_registry *registry = step->tracker->registry;
	const uint32_t task = sv_registry_task(registry, id, error);

	return task != SV_NONE && sv_registry_name_task(registry, task, name, error) &&
			       (SV_EXTEND(step->translator->tasks, registry->tasks.count) ||
				sv_fail_memory(error))
		       ? task
		       : SV_NONE;
}

static bool find_task(struct step *step, struct sv_error *error)
{
	char name[24];

	step->task = sv_idmap_find(&step->tracker->registry->task_ids, step->entry->task);
	if (step->task != SV_NONE || step->entry->kind == SV_SIM_OTHER)
		return true;
	snprintf(name, sizeof(name), "T%" PRId64, step->entry->task);
	step->task = add_task(step, step->entry->task, name, error);
	return step->task != SV_NONE;
}

/* A record of unknown type is only listed: it brings no task or processor into the figures. */
static bool find_processor(struct step *step, struct sv_error *error)
{
	struct sv_registry *registry = step->tracker->registry;

	step->cpu = sv_idmap_find(&registry->processor_ids, step->entry->cpu);
	if (step->cpu != SV_NONE || step->entry->kind == SV_SIM_OTHER)
		return true;
	step->cpu = sv_registry_processor(registry, step->entry->cpu, error);
	return step->cpu != SV_NONE;
}

static bool find_cluster(struct step *step, struct sv_error *error)
{
	struct sv_registry *registry = step->tracker->registry;
	int64_t id = step->entry->cluster;

	if (id == SV_UNKNOWN)
		id = registry->clusters.count == 1 ? registry->clusters.items[0].id : 0;
	step->cluster = sv_registry_cluster(registry, id, error);
	if (step->cluster != SV_NONE && step->cpu != SV_NONE)
		registry->processors.items[step->cpu].cluster = step->cluster;
	return step->cluster != SV_NONE;
}

static bool is_miss(const struct sv_schedsim_entry *entry)
{
	return entry->kind == SV_SIM_RUNNING_MISS || entry->kind == SV_SIM_QUEUED_MISS;
}

static bool find_subjects(struct step *step, struct sv_error *error)
{
	const struct sv_schedsim_entry *entry = step->entry;
	const bool has_cluster = entry->kind == SV_SIM_FREQUENCY ||
				 (entry->cluster != SV_UNKNOWN && entry->kind != SV_SIM_OTHER);

	if (entry->task == SV_UNKNOWN && is_miss(entry) &&
	    add_task(step, UNKNOWN_TASK_ID, "unknown", error) == SV_NONE)
		return false;
	return (entry->task == SV_UNKNOWN || find_task(step, error)) &&
	       (entry->cpu == SV_UNKNOWN || find_processor(step, error)) &&
	       (!has_cluster || find_cluster(step, error));
}

static uint32_t find_type(const struct step *step, struct sv_error *error)
{
	struct sv_schedsim_translator *translator = step->translator;
	const uint32_t type = step->entry->type;

	if (!SV_EXTEND(translator->types, (size_t)type + 1)) {
		sv_fail_memory(error);
		return SV_NONE;
	}
	if (!translator->types.items[type]) {
		const char *const name = sv_names_text(translator->type_names, type);

		translator->types.items[type] =
			sv_registry_type(step->tracker->registry, name, strlen(name), error) + 1;
	}
	return translator->types.items[type] - 1;
}

static uint32_t oldest_job(const struct sv_schedsim_translator *translator, uint32_t task)
{
	const struct sv_schedsim_task *state = &translator->tasks.items[task];

	return state->ended < state->released ? state->ended + 1 : SV_NO_JOB;
}

static void end_oldest(struct sv_schedsim_translator *translator, struct sv_tracker *tracker,
		       uint32_t task, enum sv_job_status status)
{
	const uint32_t job = oldest_job(translator, task);

	sv_tracker_stop(tracker, task, SV_STOP_OTHER);
	sv_tracker_end(tracker, task, job, status, false);
	translator->tasks.items[task].ended += job != SV_NO_JOB;
}

static void admit_arrival(struct sv_schedsim_translator *translator, struct sv_tracker *tracker)
{
	const uint32_t task = translator->arrival_task;
	const struct sv_release release = { tracker->now_ns, translator->arrival_deadline_ns,
					    ++translator->tasks.items[task].released, false };

	translator->holds_arrival = false;
	sv_tracker_release(tracker, task, &release);
}

/* Runs before the tracker moves on to the record's time. */
static void admit_or_reject(const struct step *step)
{
	struct sv_schedsim_translator *translator = step->translator;
	const bool same_instant = step->entry->time_ns == step->tracker->now_ns;

	if (same_instant && step->entry->kind == SV_SIM_REJECTION &&
	    step->task == translator->arrival_task) {
		translator->holds_arrival = false;
		sv_tracker_point_event(step->tracker, SV_POINT_UNADMITTED_ARRIVAL, step->task,
				       SV_NONE);
	} else if (!same_instant || step->entry->kind != SV_SIM_OTHER) {
		admit_arrival(translator, step->tracker);
	}
}

/* What the record shows, given those before it, whether translated or held. */
static enum sv_late_policy policy_shown(const struct step *step)
{
	struct sv_schedsim_translator *translator = step->translator;
	const enum sv_schedsim_kind kind = step->entry->kind;

	if (translator->saw_running_miss)
		return step->entry->time_ns == translator->running_miss_ns &&
				       (kind == SV_SIM_SERVER_INACTIVE || kind == SV_SIM_IDLED ||
					kind == SV_SIM_STOPPED)
			       ? SV_LATE_DROP
			       : SV_LATE_CONTINUE;
	if (step->task == SV_NONE)
		return SV_LATE_UNKNOWN;

	bool *missed_while_queued = &translator->tasks.items[step->task].missed_while_queued;

	*missed_while_queued |= kind == SV_SIM_QUEUED_MISS;
	translator->saw_running_miss = kind == SV_SIM_RUNNING_MISS;
	translator->running_miss_ns = step->entry->time_ns;
	return *missed_while_queued && (kind == SV_SIM_FINISH || kind == SV_SIM_SERVER_INACTIVE)
		       ? SV_LATE_DROP
		       : SV_LATE_UNKNOWN;
}

/* Aborts the task's oldest jobs, if late jobs are dropped. */
static void drop_jobs(struct sv_schedsim_translator *translator, struct sv_tracker *tracker,
		      uint32_t task, uint32_t count)
{
	if (translator->policy == SV_LATE_UNKNOWN && !translator->spared_a_job) {
		translator->undecided_jobs = count;
		translator->undecided_task = task;
	}
	for (; translator->policy == SV_LATE_DROP && count; count--)
		end_oldest(translator, tracker, task, SV_JOB_ABORTED);
}

static void miss(const struct step *step)
{
	struct sv_tracker *tracker = step->tracker;

	if (step->task == SV_NONE) {
		sv_tracker_miss(tracker,
				sv_idmap_find(&tracker->registry->task_ids, UNKNOWN_TASK_ID),
				SV_NO_JOB);
		return;
	}
	sv_tracker_miss(tracker, step->task, oldest_job(step->translator, step->task));
	drop_jobs(step->translator, tracker, step->task, 1);
}

/* A server's deadline moves when its budget runs out, but the first is one period away. */
static void learn_period(const struct step *step)
{
	const struct sv_schedsim_entry *entry = step->entry;
	struct sv_task *task = &step->tracker->registry->tasks.items[step->task];
	bool *seen = &step->translator->tasks.items[step->task].seen_server;

	if (!*seen && entry->time_value_ns > entry->time_ns &&
	    entry->time_value_ns - entry->time_ns < SV_TIME_LIMIT_NS) {
		task->period_ns = entry->time_value_ns - entry->time_ns;
		if (entry->real_value > 0 && entry->real_value <= 1)
			task->wcet_ns = llround(entry->real_value * (double)task->period_ns);
	}
	*seen = true;
}

static void note_arrival(const struct step *step)
{
	struct sv_arrivals *arrivals = &step->tracker->registry->tasks.items[step->task].arrivals;

	if (!arrivals->count++)
		arrivals->first_ns = step->entry->time_ns;
	arrivals->last_ns = step->entry->time_ns;
	arrivals->sum_ns += (uint64_t)step->entry->time_ns;
}

static void set_time_counter(const struct step *step, enum sv_counter_kind kind)
{
	if (step->entry->time_value_ns != SV_UNKNOWN)
		sv_tracker_counter(step->tracker, kind, step->task,
				   (double)step->entry->time_value_ns);
}

static void pin_task(const struct step *step)
{
	if (step->cluster != SV_NONE)
		sv_tracker_counter(step->tracker, SV_COUNTER_PINNED_CLUSTER, step->task,
				   step->cluster);
	sv_tracker_counter(step->tracker, SV_COUNTER_PINNED_CPU, step->task, step->cpu);
}

/* A server that starts a new period has its full budget, which plain CBS does not record. */
static void fill_budget(const struct step *step)
{
	const struct sv_task *task = &step->tracker->registry->tasks.items[step->task];

	if (task->wcet_ns != SV_UNKNOWN &&
	    step->entry->time_value_ns == step->entry->time_ns + task->period_ns)
		sv_tracker_counter(step->tracker, SV_COUNTER_BUDGET, step->task,
				   (double)task->wcet_ns);
}

static void translate_server(const struct step *step)
{
	struct sv_tracker *tracker = step->tracker;
	const struct sv_schedsim_task *task = &step->translator->tasks.items[step->task];
	enum sv_server_state state = SV_SERVER_INACTIVE;

	switch (step->entry->kind) {
	case SV_SIM_SERVER_READY:
		learn_period(step);
		fill_budget(step);
		set_time_counter(step, SV_COUNTER_SERVER_DEADLINE);
		state = SV_SERVER_READY;
		break;
	case SV_SIM_SERVER_RUNNING:
		state = SV_SERVER_RUNNING;
		break;
	case SV_SIM_SERVER_NOT_CONTENDING:
		state = SV_SERVER_NOT_CONTENDING;
		break;
	default:
		drop_jobs(step->translator, tracker, step->task, task->released - task->ended);
	}
	sv_tracker_counter(tracker, SV_COUNTER_SERVER_STATE, step->task, state);
}

static void translate(const struct step *step)
{
	struct sv_schedsim_translator *translator = step->translator;
	struct sv_tracker *tracker = step->tracker;
	const struct sv_schedsim_entry *entry = step->entry;

	if (translator->holds_arrival)
		admit_or_reject(step);
	sv_tracker_record(tracker,
			  &(struct sv_record_note){ entry->time_ns, entry->position, step->type,
						    step->task, step->cpu, .about = 0 });
	switch (entry->kind) {
	case SV_SIM_ARRIVAL:
		note_arrival(step);
		translator->holds_arrival = true;
		translator->arrival_task = step->task;
		translator->arrival_deadline_ns = entry->time_value_ns;
		break;
	case SV_SIM_DISPATCH:
		translator->saw_dispatch = true;
		sv_tracker_run(tracker, step->task, step->cpu, oldest_job(translator, step->task));
		break;
	case SV_SIM_PREEMPTION:
		translator->saw_work = true;
		sv_tracker_stop(tracker, step->task, SV_STOP_PREEMPTED);
		break;
	case SV_SIM_FINISH:
		translator->saw_work = true;
		end_oldest(translator, tracker, step->task, SV_JOB_FINISHED);
		break;
	case SV_SIM_RUNNING_MISS:
	case SV_SIM_QUEUED_MISS:
		miss(step);
		break;
	case SV_SIM_REJECTION:
		sv_tracker_point_event(tracker, SV_POINT_REJECTION, step->task, SV_NONE);
		break;
	case SV_SIM_CLUSTER_MOVE:
		sv_tracker_point_event(tracker, SV_POINT_CLUSTER_MOVE, step->task, SV_NONE);
		pin_task(step);
		break;
	case SV_SIM_PLACEMENT:
		pin_task(step);
		break;
	case SV_SIM_IDLED:
		sv_tracker_idle(tracker, step->cpu);
		sv_tracker_power(tracker, step->cpu, false);
		break;
	case SV_SIM_ACTIVATED:
	case SV_SIM_SLEEP:
		translator->saw_sleep = true;
		sv_tracker_power(tracker, step->cpu, entry->kind == SV_SIM_SLEEP);
		break;
	case SV_SIM_STALL:
		sv_tracker_stall(tracker, step->cpu);
		break;
	case SV_SIM_CORE_STATE:
		if (step->cpu != SV_NONE && !isnan(entry->real_value))
			sv_tracker_power(tracker, step->cpu, entry->real_value != 0);
		break;
	case SV_SIM_FREQUENCY:
		translator->saw_frequency = true;
		sv_tracker_frequency(tracker, step->cluster, entry->real_value);
		break;
	case SV_SIM_ENERGY:
		sv_tracker_sample(tracker,
				  &(struct sv_sample){ entry->time_ns, SV_SAMPLE_ENERGY, step->cpu,
						       .energy_mj = entry->real_value });
		break;
	case SV_SIM_BUSY_TIME:
		translator->saw_work = true;
		sv_tracker_sample(tracker,
				  &(struct sv_sample){ entry->time_ns, SV_SAMPLE_BUSY, step->cpu,
						       .duration_ns = entry->time_value_ns });
		break;
	case SV_SIM_SERVER_READY:
	case SV_SIM_SERVER_RUNNING:
	case SV_SIM_SERVER_NOT_CONTENDING:
	case SV_SIM_SERVER_INACTIVE:
		translate_server(step);
		break;
	case SV_SIM_EXHAUSTED:
		sv_tracker_point_event(tracker, SV_POINT_THROTTLED, step->task, SV_NONE);
		sv_tracker_counter(tracker, SV_COUNTER_BUDGET, step->task, 0);
		break;
	case SV_SIM_REPLENISHED:
		set_time_counter(step, SV_COUNTER_BUDGET);
		break;
	case SV_SIM_POSTPONED:
		set_time_counter(step, SV_COUNTER_SERVER_DEADLINE);
		break;
	case SV_SIM_TASK_INFO:
		translator->is_export = true;
		break;
	case SV_SIM_EVENTS_LOST:
		translator->saw_loss = true;
		break;
	case SV_SIM_STOPPED:
	case SV_SIM_OTHER:
		break;
	}
}

void sv_schedsim_translate_held(struct sv_schedsim_translator *translator,
				struct sv_tracker *tracker)
{
	if (!translator->held.count)
		return;
	translator->spared_a_job = translator->policy == SV_LATE_UNKNOWN;
	drop_jobs(translator, tracker, translator->undecided_task, translator->undecided_jobs);
	translator->undecided_jobs = 0;
	for (size_t i = 0; i < translator->held.count; i++) {
		const struct sv_schedsim_resolved *held = &translator->held.items[i];

		translate(&(struct step){ translator, tracker, &held->entry, held->type, held->task,
					  held->cpu, held->cluster });
	}
	translator->held.count = 0;
}

enum sv_step sv_schedsim_translate(struct sv_schedsim_translator *translator,
				   const struct sv_schedsim_entry *entry,
				   struct sv_tracker *tracker, struct sv_error *error)
{
	struct step step = { translator, tracker, entry, SV_NONE, SV_NONE, SV_NONE, SV_NONE };

	step.type = find_type(&step, error);
	if (step.type == SV_NONE || !find_subjects(&step, error))
		return SV_STEP_FAILED;
	if (translator->policy == SV_LATE_UNKNOWN) {
		translator->policy = policy_shown(&step);
		if (translator->policy == SV_LATE_DROP && translator->spared_a_job)
			return SV_STEP_RESTART;
	}
	if (!translator->undecided_jobs) {
		translate(&step);
		return SV_STEP_MORE;
	}
	if (!SV_APPEND(translator->held,
		       (struct sv_schedsim_resolved){ *entry, step.type, step.task, step.cpu,
						      step.cluster })) {
		sv_fail_memory(error);
		return SV_STEP_FAILED;
	}
	if (translator->policy != SV_LATE_UNKNOWN || translator->held.count == MOST_HELD)
		sv_schedsim_translate_held(translator, tracker);
	return SV_STEP_MORE;
}

void sv_schedsim_translate_end(struct sv_schedsim_translator *translator,
			       struct sv_tracker *tracker)
{
	sv_schedsim_translate_held(translator, tracker);
	if (translator->holds_arrival)
		admit_arrival(translator, tracker);
}

bool sv_schedsim_translator_copy(struct sv_schedsim_translator *copy,
				 const struct sv_schedsim_translator *translator)
{
	*copy = *translator;
	copy->tasks = (typeof(copy->tasks)){ 0 };
	copy->types = (typeof(copy->types)){ 0 };
	copy->held = (typeof(copy->held)){ 0 };
	return SV_COPY(copy->tasks, translator->tasks);
}

void sv_schedsim_translator_reset(struct sv_schedsim_translator *translator)
{
	free(translator->tasks.items);
	free(translator->types.items);
	free(translator->held.items);
	*translator = (struct sv_schedsim_translator){ .type_names = translator->type_names,
						       .policy = translator->policy };
}
