#include "formats/litmus/enrol.h"

#include <stdio.h>

static bool enrol_processors(struct sv_litmus_translator *translator, struct sv_error *error)
{
	for (int cpu = 0; cpu < SV_LITMUS_CPUS; cpu++) {
		if (!translator->survey->has_cpu[cpu] || translator->cpus[cpu] != SV_NONE)
			continue;
		translator->cpus[cpu] =
			sv_roster_processor(translator->tracker->roster, cpu, error);
		if (translator->cpus[cpu] == SV_NONE)
			return false;
	}
	return true;
}

static bool enrol_types(struct sv_litmus_translator *translator, struct sv_error *error)
{
	for (int type = 0; type < SV_LITMUS_TYPES; type++) {
		if (!translator->survey->has_type[type] || translator->types[type] != SV_NONE)
			continue;

		const char *name = sv_litmus_type_name(
			sv_litmus_type_of(&(struct sv_litmus_entry){ .type = (uint8_t)type },
					  &translator->survey->dialect));

		translator->types[type] =
			sv_roster_type(translator->tracker->roster, name, strlen(name), error);
		if (translator->types[type] == SV_NONE)
			return false;
	}
	return true;
}

static bool describe_task(struct sv_litmus_translator *translator, uint32_t index,
			  struct sv_error *error)
{
	const struct sv_litmus_task *task = &translator->survey->tasks.items[index];
	struct sv_litmus_progress *progress = &translator->tasks.items[index];
	struct sv_roster *roster = translator->tracker->roster;
	char stand_in[8];

	progress->period_ns = sv_litmus_period_ns(task);
	progress->last_untimed = task->last_untimed;
	roster->tasks.items[index].period_ns = progress->period_ns;
	/* Where the period has wrapped, so may the WCET have. */
	roster->tasks.items[index].wcet_ns =
		task->params.wcet_ns && progress->period_ns <= UINT32_MAX ? task->params.wcet_ns
									  : SV_UNKNOWN;
	snprintf(stand_in, sizeof(stand_in), "T%d", task->pid);
	return sv_roster_name_task(roster, index, *task->name ? task->name : stand_in, error);
}

static void note_conduct(struct sv_litmus_translator *translator, uint32_t index)
{
	const struct sv_litmus_task *task = &translator->survey->tasks.items[index];
	const bool has_partition =
		sv_litmus_has_params(task) && task->lowest_cpu <= task->highest_cpu;

	translator->tasks.items[index].exit_job = sv_litmus_exit_job(task);
	translator->any_strays |= task->lowest_cpu < task->highest_cpu ||
				  (has_partition && task->lowest_cpu != task->params.partition);
	translator->any_placed |= has_partition && task->lowest_cpu != 0;
}

static bool enrol_new(struct sv_litmus_translator *translator, struct sv_error *error)
{
	const struct sv_litmus_survey *survey = translator->survey;

	for (uint32_t task = (uint32_t)translator->tasks.count; task < survey->tasks.count;
	     task++) {
		if (!SV_APPEND(translator->tasks, (struct sv_litmus_progress){
							  .cpu = SV_NONE, .left_ns = SV_UNKNOWN }))
			return sv_fail_memory(error);
		if (sv_roster_task(translator->tracker->roster, survey->tasks.items[task].pid,
				   error) == SV_NONE ||
		    !describe_task(translator, task, error))
			return false;
		note_conduct(translator, task);
	}
	return enrol_processors(translator, error) && enrol_types(translator, error) &&
	       (!translator->check || sv_litmus_check_enrol(translator->check) ||
		sv_fail_memory(error));
}

bool sv_litmus_enrol(struct sv_litmus_translator *translator, struct sv_litmus_survey *survey,
		     struct sv_tracker *tracker, bool checks_inversions, struct sv_error *error)
{
	*translator = (struct sv_litmus_translator){
		.survey = survey,
		.ledger = &survey->ledger,
		.tracker = tracker,
		.check =
			checks_inversions ? sv_litmus_check_new(tracker, survey->file_count) : NULL,
	};
	for (int cpu = 0; cpu < SV_LITMUS_CPUS; cpu++)
		translator->cpus[cpu] = translator->occupants[cpu] = SV_NONE;
	for (int type = 0; type < SV_LITMUS_TYPES; type++)
		translator->types[type] = SV_NONE;
	return (translator->check || !checks_inversions || sv_fail_memory(error)) &&
	       enrol_new(translator, error);
}

static bool is_translated(const struct sv_litmus_translator *translator, uint32_t task, int64_t job)
{
	return sv_litmus_flags(translator->ledger, task, job) &
	       (SV_LITMUS_ADMITTED | SV_LITMUS_DONE);
}

static enum sv_step revise_task(struct sv_litmus_translator *translator, uint32_t index,
				struct sv_error *error)
{
	const struct sv_litmus_task *task = &translator->survey->tasks.items[index];
	const struct sv_litmus_progress *progress = &translator->tasks.items[index];
	const bool described_anew = progress->last_untimed != task->last_untimed ||
				    progress->period_ns != sv_litmus_period_ns(task);
	const int64_t exit_job = sv_litmus_exit_job(task);

	if ((described_anew && progress->introduced) ||
	    (exit_job != progress->exit_job &&
	     (is_translated(translator, index, exit_job) ||
	      is_translated(translator, index, progress->exit_job))))
		return SV_STEP_RESTART;
	note_conduct(translator, index);
	return !described_anew || describe_task(translator, index, error) ? SV_STEP_MORE
									  : SV_STEP_FAILED;
}

enum sv_step sv_litmus_enrol_growth(struct sv_litmus_translator *translator,
				    const struct sv_litmus_block *block, struct sv_error *error)
{
	const struct sv_litmus_survey *survey = translator->survey;
	enum sv_step step = enrol_new(translator, error) ? SV_STEP_MORE : SV_STEP_FAILED;

	for (size_t i = 0; step == SV_STEP_MORE && i < block->count; i++) {
		struct sv_litmus_entry entry;

		if (sv_litmus_decode(block->bytes + i * SV_LITMUS_RECORD_SIZE,
				     survey->dialect.big_endian, &entry) &&
		    sv_litmus_has_task(&entry))
			step = revise_task(translator, sv_litmus_task_of(survey, entry.pid), error);
	}
	return step;
}
