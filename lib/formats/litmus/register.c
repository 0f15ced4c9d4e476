#include "formats/litmus/register.h"

#include <stdio.h>

static bool register_processors(struct sv_litmus_translator *translator, struct sv_error *error)
{
	for (int cpu = 0; cpu < SV_LITMUS_CPUS; cpu++) {
		if (!translator->prescan->has_cpu[cpu] || translator->cpus[cpu] != SV_NONE)
			continue;
		translator->cpus[cpu] =
			sv_registry_processor(translator->tracker->registry, cpu, error);
		if (translator->cpus[cpu] == SV_NONE)
			return false;
	}
	return true;
}

static bool register_types(struct sv_litmus_translator *translator, struct sv_error *error)
{
	for (int type = 0; type < SV_LITMUS_TYPES; type++) {
		if (!translator->prescan->has_type[type] || translator->types[type] != SV_NONE)
			continue;

		const char *name = sv_litmus_type_name(
			sv_litmus_type_of(&(struct sv_litmus_entry){ .type = (uint8_t)type },
					  &translator->prescan->dialect));

		translator->types[type] =
			sv_registry_type(translator->tracker->registry, name, strlen(name), error);
		if (translator->types[type] == SV_NONE)
			return false;
	}
	return true;
}

static bool describe_task(struct sv_litmus_translator *translator, uint32_t index,
			  struct sv_error *error)
{
	const struct sv_litmus_task *task = &translator->prescan->tasks.items[index];
	struct sv_litmus_progress *progress = &translator->tasks.items[index];
	struct sv_registry *registry = translator->tracker->registry;
	char stand_in[8];

	progress->period_ns = sv_litmus_period_ns(task);
	progress->last_untimed = task->last_untimed;
	registry->tasks.items[index].period_ns = progress->period_ns;
	/* Where the period has wrapped, so may the WCET have. */
	registry->tasks.items[index].wcet_ns =
		task->params.wcet_ns && progress->period_ns <= UINT32_MAX ? task->params.wcet_ns
									  : SV_UNKNOWN;
	snprintf(stand_in, sizeof(stand_in), "T%d", task->pid);
	return sv_registry_name_task(registry, index, *task->name ? task->name : stand_in, error);
}

static void note_exit_and_placement(struct sv_litmus_translator *translator, uint32_t index)
{
	const struct sv_litmus_task *task = &translator->prescan->tasks.items[index];
	const bool has_partition =
		sv_litmus_has_params(task) && task->lowest_cpu <= task->highest_cpu;

	translator->tasks.items[index].exit_job = sv_litmus_exit_job(task);
	translator->any_off_partition |=
		task->lowest_cpu < task->highest_cpu ||
		(has_partition && task->lowest_cpu != task->params.partition);
	translator->any_on_partition |= has_partition && task->lowest_cpu != 0;
}

static bool register_new(struct sv_litmus_translator *translator, struct sv_error *error)
{
	const struct sv_litmus_prescan *prescan = translator->prescan;

	for (uint32_t task = (uint32_t)translator->tasks.count; task < prescan->tasks.count;
	     task++) {
		if (!SV_APPEND(translator->tasks, (struct sv_litmus_progress){
							  .cpu = SV_NONE, .left_ns = SV_UNKNOWN }))
			return sv_fail_memory(error);
		if (sv_registry_task(translator->tracker->registry, prescan->tasks.items[task].pid,
				     error) == SV_NONE ||
		    !describe_task(translator, task, error))
			return false;
		note_exit_and_placement(translator, task);
	}
	return register_processors(translator, error) && register_types(translator, error) &&
	       (!translator->check || sv_litmus_check_registered(translator->check) ||
		sv_fail_memory(error));
}

bool sv_litmus_register(struct sv_litmus_translator *translator, struct sv_litmus_prescan *prescan,
			struct sv_tracker *tracker, bool checks_inversions, struct sv_error *error)
{
	*translator = (struct sv_litmus_translator){
		.prescan = prescan,
		.job_flags = &prescan->job_flags,
		.tracker = tracker,
		.check = checks_inversions ? sv_litmus_check_new(tracker, prescan->file_count)
					   : NULL,
	};
	for (int cpu = 0; cpu < SV_LITMUS_CPUS; cpu++)
		translator->cpus[cpu] = translator->occupants[cpu] = SV_NONE;
	for (int type = 0; type < SV_LITMUS_TYPES; type++)
		translator->types[type] = SV_NONE;
	return (translator->check || !checks_inversions || sv_fail_memory(error)) &&
	       register_new(translator, error);
}

static bool is_translated(const struct sv_litmus_translator *translator, uint32_t task, int64_t job)
{
	return sv_litmus_flags(translator->job_flags, task, job) &
	       (SV_LITMUS_ADMITTED | SV_LITMUS_DONE);
}

static enum sv_step revise_task(struct sv_litmus_translator *translator, uint32_t index,
				struct sv_error *error)
{
	const struct sv_litmus_task *task = &translator->prescan->tasks.items[index];
	const struct sv_litmus_progress *progress = &translator->tasks.items[index];
	const bool described_anew = progress->last_untimed != task->last_untimed ||
				    progress->period_ns != sv_litmus_period_ns(task);
	const int64_t exit_job = sv_litmus_exit_job(task);

	if ((described_anew && progress->introduced) ||
	    (exit_job != progress->exit_job &&
	     (is_translated(translator, index, exit_job) ||
	      is_translated(translator, index, progress->exit_job))))
		return SV_STEP_RESTART;
	note_exit_and_placement(translator, index);
	return !described_anew || describe_task(translator, index, error) ? SV_STEP_MORE
									  : SV_STEP_FAILED;
}

enum sv_step sv_litmus_register_growth(struct sv_litmus_translator *translator,
				       const struct sv_litmus_block *block, struct sv_error *error)
{
	const struct sv_litmus_prescan *prescan = translator->prescan;
	enum sv_step step = register_new(translator, error) ? SV_STEP_MORE : SV_STEP_FAILED;

	for (size_t i = 0; step == SV_STEP_MORE && i < block->count; i++) {
		struct sv_litmus_entry entry;

		if (sv_litmus_decode(block->bytes + i * SV_LITMUS_RECORD_SIZE,
				     prescan->dialect.big_endian, &entry) &&
		    sv_litmus_has_task(&entry))
			step = revise_task(translator, sv_litmus_task_of(prescan, entry.pid),
					   error);
	}
	return step;
}
