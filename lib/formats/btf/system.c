#include "formats/btf/system.h"

#include "base/decimal.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* So many activations, whose gaps differ by at most one part in so many, show a period. */
	FEWEST_PERIODIC = 3,
	JITTER_PARTS = 10,
	MOST_ID_DIGITS = 9,
};

static const double hz_per_mhz = 1e6;

bool sv_btf_add_entities(struct sv_btf_system *system, const struct sv_names *names)
{
	struct sv_btf_entity fresh = { NULL,    SV_NONE, SV_NONE,    SV_NONE, SV_NONE, SV_NONE,
				       SV_NONE, SV_NONE, SV_UNKNOWN, SV_NONE, false };

	for (uint32_t i = (uint32_t)system->entities.count; i < names->list.count; i++) {
		fresh.name = sv_names_text(names, i);
		if (!SV_APPEND(system->entities, fresh))
			return false;
	}
	return true;
}

uint32_t sv_btf_task_with_id(struct sv_btf_system *system, int64_t id, uint32_t name,
			     struct sv_error *error)
{
	static const struct sv_btf_task fresh = { .least_gap_ns = INT64_MAX,
						  .cpu = SV_NONE,
						  .only_cpu = SV_NONE,
						  .awaited = SV_NONE,
						  .waits_since_ns = SV_UNKNOWN,
						  .track = SV_NONE };
	struct sv_registry *registry = system->tracker->registry;
	const uint32_t task = sv_registry_task(registry, id, error);

	if (task == SV_NONE || task < system->tasks.count)
		return task;
	return (SV_APPEND(system->tasks, fresh) || sv_fail_memory(error)) &&
			       sv_registry_name_task(registry, task,
						     system->entities.items[name].name, error)
		       ? task
		       : SV_NONE;
}

uint32_t sv_btf_task_named(struct sv_btf_system *system, uint32_t name, struct sv_error *error)
{
	uint32_t *task = &system->entities.items[name].task;

	if (*task != SV_NONE)
		return *task;
	*task = sv_btf_task_with_id(system, (int64_t)system->tasks.count + 1, name, error);
	if (*task != SV_NONE)
		system->tracker->registry->tasks.items[*task].has_recorded_id = false;
	return *task;
}

/* The number that its name ends in, if that is free; or else the lowest that is. */
static int64_t id_of_core(struct sv_btf_system *system, const char *name)
{
	const struct sv_idmap *taken = &system->tracker->registry->processor_ids;
	const char *const end = name + strlen(name), *digits = end;
	int64_t id;

	while (digits > name && sv_is_digit(digits[-1]))
		digits--;
	if (end - digits <= MOST_ID_DIGITS &&
	    sv_decimal_to_integer(digits, (size_t)(end - digits), &id) &&
	    sv_idmap_find(taken, id) == SV_NONE)
		return id;
	while (sv_idmap_find(taken, system->next_cpu_id) != SV_NONE)
		system->next_cpu_id++;
	return system->next_cpu_id;
}

uint32_t sv_btf_cpu_named(struct sv_btf_system *system, uint32_t name, struct sv_error *error)
{
	uint32_t *cpu = &system->entities.items[name].cpu;

	if (*cpu == SV_NONE && (SV_APPEND(system->last_tasks, SV_NONE) || sv_fail_memory(error)))
		*cpu = sv_registry_processor(system->tracker->registry,
					     id_of_core(system, system->entities.items[name].name),
					     error);
	return *cpu;
}

void sv_btf_run(struct sv_btf_system *system, uint32_t task, uint32_t cpu, uint32_t job)
{
	struct sv_btf_task *state = &system->tasks.items[task];
	const uint32_t before = system->last_tasks.items[cpu];

	if (before != SV_NONE && system->tasks.items[before].cpu == cpu)
		system->tasks.items[before].cpu = SV_NONE;
	sv_tracker_run(system->tracker, task, cpu, job);
	state->roams |= state->only_cpu != SV_NONE && state->only_cpu != cpu;
	state->cpu = state->only_cpu = cpu;
	system->last_tasks.items[cpu] = task;
	system->dispatches++;
}

void sv_btf_stop(struct sv_btf_system *system, uint32_t task, enum sv_stop_reason reason)
{
	sv_tracker_stop(system->tracker, task, reason);
	system->tasks.items[task].cpu = SV_NONE;
}

/* Cores are one cluster for as long as they have only had the first frequency in the trace. Any
 * other is a cluster by itself. */
bool sv_btf_set_frequency(struct sv_btf_system *system, uint32_t cpu, int64_t hz,
			  struct sv_error *error)
{
	struct sv_registry *registry = system->tracker->registry;
	const uint32_t before = registry->processors.items[cpu].cluster;
	uint32_t cluster = before;

	if (hz <= 0)
		return true;
	if (before == SV_NONE && (!system->first_cores || hz == system->first_hz)) {
		cluster = sv_registry_cluster(registry, 0, error);
		system->first_hz = hz;
		system->first_cores++;
	} else if (before == SV_NONE ||
		   (!before && hz != system->first_hz && system->first_cores > 1)) {
		cluster = sv_registry_cluster(registry, (int64_t)registry->clusters.count, error);
	} else if (!before && hz != system->first_hz) {
		system->first_hz = 0;
	}
	if (cluster == SV_NONE)
		return false;
	if (!before && cluster) {
		sv_tracker_frequency_since(system->tracker, 0, cluster,
					   (double)system->first_hz / hz_per_mhz);
		system->first_cores--;
	}
	registry->processors.items[cpu].cluster = cluster;
	sv_tracker_frequency(system->tracker, cluster, (double)hz / hz_per_mhz);
	return true;
}

static int64_t period_of(const struct sv_btf_task *task)
{
	if (task->released < FEWEST_PERIODIC || !task->least_gap_ns)
		return SV_UNKNOWN;

	const int64_t mean_ns =
		(task->last_release_ns - task->first_release_ns) / (task->released - 1);

	return task->most_gap_ns - task->least_gap_ns <= mean_ns / JITTER_PARTS ? mean_ns
										: SV_UNKNOWN;
}

void sv_btf_describe_tasks(const struct sv_btf_system *system)
{
	for (uint32_t i = 0; i < system->tasks.count; i++) {
		const struct sv_btf_task *task = &system->tasks.items[i];

		system->tracker->registry->tasks.items[i].period_ns = period_of(task);
		if (task->only_cpu != SV_NONE)
			sv_tracker_counter_since(system->tracker, 0, SV_COUNTER_PINNED_CPU, i,
						 task->roams ? SV_NONE : task->only_cpu);
	}
}

void sv_btf_system_clear(struct sv_btf_system *system)
{
	for (size_t i = 0; i < system->tasks.count; i++) {
		free(system->tasks.items[i].jobs.items);
		free(system->tasks.items[i].calls.items);
	}
	free(system->tasks.items);
	free(system->entities.items);
	free(system->last_tasks.items);
	*system =
		(struct sv_btf_system){ system->tracker, .keeps_schedule = system->keeps_schedule };
}
