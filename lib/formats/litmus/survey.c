#include "formats/litmus/survey.h"

#include "formats/litmus/detect.h"

#include <stdlib.h>

enum {
	BLOCKS_A_STEP = 64
};

static enum sv_step weigh_file(struct sv_litmus_survey *survey, struct sv_error *error)
{
	const struct sv_litmus_file *file = &survey->files[survey->weighed];
	struct sv_input *input = file->input;

	if (!input->ended && sv_window_left(&input->window) < SV_LITMUS_HEAD) {
		const enum sv_step step = sv_input_fill(input, error);

		if (step == SV_STEP_FAILED)
			sv_error_locate(error, file->name);
		return step == SV_STEP_END ? SV_STEP_MORE : step;
	}

	const struct sv_litmus_evidence evidence = sv_litmus_weigh(&input->window);

	if (survey->checks_files && evidence.records && !sv_litmus_convinces(&evidence)) {
		sv_error_set(error, SV_ERROR_FOREIGN,
			     "not a LITMUS^RT file, and only those make one trace together");
		sv_error_locate(error, file->name);
		return SV_STEP_FAILED;
	}
	survey->big_endian_lead += evidence.big_endian_lead;
	survey->dialect.big_endian = survey->big_endian_lead > 0;
	survey->dialect.earliest_ns = INT64_MAX;
	survey->end_ns = SV_UNKNOWN;
	survey->weighed++;
	return SV_STEP_MORE;
}

static uint32_t find_task(struct sv_litmus_survey *survey, uint16_t pid)
{
	const uint32_t known = sv_idmap_find(&survey->task_ids, pid),
		       index = (uint32_t)survey->tasks.count;

	if (known != SV_NONE)
		return known;
	return SV_APPEND(survey->tasks, (struct sv_litmus_task){ .pid = pid, .cpu = SV_NONE }) &&
			       sv_idmap_put(&survey->task_ids, pid, index)
		       ? index
		       : SV_NONE;
}

static bool note_untimed(struct sv_litmus_survey *survey, const struct sv_litmus_entry *entry,
			 const char *bytes)
{
	const uint32_t index = find_task(survey, entry->pid);

	if (index == SV_NONE)
		return false;

	struct sv_litmus_task *task = &survey->tasks.items[index];

	if (entry->type == SV_LITMUS_NAME && !task->has_name) {
		task->has_name = true;
		sv_litmus_read_name(bytes, task->name);
	} else if (entry->type == SV_LITMUS_PARAMS && !task->has_params) {
		task->has_params = true;
		task->params = sv_litmus_read_params(bytes, survey->dialect.big_endian);
	}
	return !survey->notes_jobs || SV_APPEND(survey->untimed, *entry);
}

static void note_announcement(struct sv_litmus_survey *survey, const struct sv_litmus_entry *entry)
{
	const bool old = entry->type == SV_LITMUS_ACTION;
	struct sv_litmus_announcement *first = old ? &survey->old_release : &survey->new_release;

	if (old && !sv_litmus_may_be_old_release(entry))
		survey->has_actions = true;
	else if (!first->found || entry->time_ns < first->time_ns)
		*first = (struct sv_litmus_announcement){ true, entry->time_ns,
							  (int64_t)entry->word };
}

static void note_completion(struct sv_litmus_task *task, const struct sv_litmus_entry *entry,
			    bool big_endian)
{
	if (entry->job > task->last_completed ||
	    (entry->job == task->last_completed && entry->time_ns < task->last_completed_ns)) {
		task->last_completed = entry->job;
		task->last_completed_ns = entry->time_ns;
		task->last_forced = sv_litmus_is_forced(entry, big_endian);
	}
}

/* A late task that is chosen again goes on to its next job with no switch. That shows when the
 * next job does something, or is switched away with some execution time; the switch that merely
 * follows a completion has none. */
static bool shows_running_on(struct sv_litmus_occupant *occupant, uint32_t task,
			     const struct sv_litmus_entry *entry)
{
	if (!occupant->present || occupant->task != task)
		return false;

	const bool away = entry->type == SV_LITMUS_SWITCH_AWAY;
	const bool runs_on = occupant->completed && entry->job == (uint64_t)occupant->job + 1 &&
			     (!away || entry->word != 0);

	if (runs_on)
		*occupant = (struct sv_litmus_occupant){ task, entry->job, true, false };
	occupant->completed |= entry->type == SV_LITMUS_COMPLETION && entry->job == occupant->job;
	occupant->present = !away;
	return runs_on;
}

static bool note_timed(struct sv_litmus_survey *survey, const struct sv_litmus_entry *entry)
{
	if (entry->type == SV_LITMUS_ACTION || entry->type == SV_LITMUS_SYS_RELEASE)
		note_announcement(survey, entry);
	if (!sv_litmus_has_task(entry))
		return true;

	const uint32_t index = find_task(survey, entry->pid);

	if (index == SV_NONE)
		return false;

	struct sv_litmus_task *task = &survey->tasks.items[index];
	struct sv_litmus_occupant *occupant = &survey->occupants[entry->cpu];
	uint8_t flags = 0;

	task->last_job = (uint32_t)sv_max(task->last_job, entry->job);
	switch (entry->type) {
	case SV_LITMUS_RELEASE:
		task->window_ns = (int64_t)entry->word - entry->time_ns;
		flags = SV_LITMUS_HAS_RELEASE;
		break;
	case SV_LITMUS_SWITCH_TO:
		task->migrates |= (task->cpu != SV_NONE) & (task->cpu != entry->cpu);
		task->cpu = entry->cpu;
		*occupant = (struct sv_litmus_occupant){ index, entry->job, true, false };
		break;
	case SV_LITMUS_COMPLETION:
		note_completion(task, entry, survey->dialect.big_endian);
		flags = SV_LITMUS_HAS_COMPLETION;
		/* fall through */
	case SV_LITMUS_SWITCH_AWAY:
	case SV_LITMUS_BLOCK:
	case SV_LITMUS_NP_ENTER:
		flags |= shows_running_on(occupant, index, entry) ? SV_LITMUS_RUNS_ON : 0;
		break;
	default:
		break;
	}
	return !flags || !survey->notes_jobs ||
	       sv_litmus_note(&survey->ledger, index, entry->job, flags);
}

static void note_damage(struct sv_litmus_survey *survey, const struct sv_litmus_file *file,
			const char *bytes)
{
	if (survey->damaged++)
		return;
	sv_error_set(&survey->first_damage, SV_ERROR_PARTIAL, "%s", sv_litmus_damage(bytes));
	survey->first_damage.offset = sv_window_offset(&file->input->window, bytes);
	survey->damaged_file = file->name;
}

static bool note_block(struct sv_litmus_survey *survey, struct sv_litmus_file *file,
		       const struct sv_litmus_block *block)
{
	int64_t floor_ns = INT64_MAX;

	for (size_t i = 0; i < block->count; i++) {
		const char *bytes = block->bytes + i * SV_LITMUS_RECORD_SIZE;
		struct sv_litmus_entry entry = { .place = block->place + (int64_t)i };

		if (!sv_litmus_decode(bytes, survey->dialect.big_endian, &entry)) {
			note_damage(survey, file, bytes);
			continue;
		}
		survey->usable++;
		survey->has_type[entry.type] = survey->has_cpu[entry.cpu] = true;
		if (!sv_litmus_is_timed(&entry)) {
			if (!note_untimed(survey, &entry, bytes))
				return false;
			continue;
		}
		floor_ns = sv_min(floor_ns, entry.time_ns);
		if (entry.type != SV_LITMUS_RELEASE) {
			survey->end_ns = sv_max(survey->end_ns, entry.time_ns);
			file->end_ns = sv_max(file->end_ns, entry.time_ns);
		}
		if (!note_timed(survey, &entry))
			return false;
	}
	if (floor_ns != INT64_MAX) {
		survey->dialect.earliest_ns = sv_min(survey->dialect.earliest_ns, floor_ns);
		survey->highest_floor_ns = sv_max(survey->highest_floor_ns, floor_ns);
		file->lag_ns = sv_max(file->lag_ns, survey->highest_floor_ns - floor_ns);
	}
	return true;
}

static void end_file(struct sv_litmus_survey *survey, struct sv_litmus_file *file)
{
	const struct sv_window *window = &file->input->window;
	const bool partial = sv_window_left(window) > 0;

	survey->partial += partial;
	if ((partial || file->input->cut_short) && survey->cut_files++ == 0) {
		sv_error_set(&survey->first_cut, SV_ERROR_PARTIAL, "cut short %s",
			     partial ? "in the middle of a record" : "in its compressed data");
		survey->first_cut.offset = sv_window_offset(window, window->at);
		survey->cut_file = file->name;
	}
	file->records = file->taken;
	sv_litmus_rewind(file);
	survey->highest_floor_ns = 0;
	survey->surveyed++;
}

static enum sv_step conclude(struct sv_litmus_survey *survey, struct sv_error *error)
{
	struct sv_litmus_dialect *dialect = &survey->dialect;

	if (!survey->usable) {
		sv_error_set(error, SV_ERROR_INPUT, "the recording has no records: %s",
			     survey->damaged || survey->cut_files ? "none is whole and sound"
								  : "its files are all empty");
		sv_error_locate(error, survey->name);
		return SV_STEP_FAILED;
	}
	dialect->old_numbering = survey->old_release.found && !survey->has_actions &&
				 !survey->has_type[SV_LITMUS_SYS_RELEASE] &&
				 !survey->has_type[SV_LITMUS_NP_ENTER] &&
				 !survey->has_type[SV_LITMUS_NP_EXIT];

	const struct sv_litmus_announcement *zero =
		dialect->old_numbering ? &survey->old_release : &survey->new_release;

	if (dialect->earliest_ns == INT64_MAX)
		dialect->earliest_ns = 0;
	dialect->origin_ns = zero->found ? zero->release_ns : dialect->earliest_ns;
	survey->end_ns = sv_max(survey->end_ns, dialect->earliest_ns);
	return SV_STEP_END;
}

enum sv_step sv_litmus_survey_on(struct sv_litmus_survey *survey, struct sv_error *error)
{
	if (survey->weighed < survey->file_count)
		return weigh_file(survey, error);
	for (int i = 0; i < BLOCKS_A_STEP; i++) {
		if (survey->surveyed == survey->file_count)
			return conclude(survey, error);

		struct sv_litmus_file *file = &survey->files[survey->surveyed];
		struct sv_litmus_block block;
		const enum sv_step step = sv_litmus_take_block(file, &block, error);

		if (step == SV_STEP_END)
			end_file(survey, file);
		else if (step != SV_STEP_MORE)
			return step;
		else if (!note_block(survey, file, &block))
			return sv_litmus_fail_memory(survey->name, error);
	}
	return SV_STEP_MORE;
}

void sv_litmus_survey_free(struct sv_litmus_survey *survey)
{
	free(survey->tasks.items);
	sv_idmap_free(&survey->task_ids);
	sv_litmus_ledger_free(&survey->ledger);
	free(survey->untimed.items);
}

int64_t sv_litmus_period_ns(const struct sv_litmus_task *task)
{
	if (!task->has_params)
		return SV_UNKNOWN;
	/* The field wraps at 4.29 s, which shows where the deadline is the period. */
	if (task->window_ns > UINT32_MAX && (uint32_t)task->window_ns == task->params.period_ns)
		return task->window_ns;
	return task->params.period_ns ? (int64_t)task->params.period_ns : SV_UNKNOWN;
}

bool sv_litmus_is_partitioned(const struct sv_litmus_survey *survey)
{
	/* Global schedulers leave every partition at 0. */
	bool any_placed = false;

	for (size_t i = 0; i < survey->tasks.count; i++) {
		const struct sv_litmus_task *task = &survey->tasks.items[i];

		if (task->migrates || (task->has_params && task->cpu != SV_NONE &&
				       task->cpu != task->params.partition))
			return false;
		any_placed |= task->has_params && task->cpu != SV_NONE && task->cpu != 0;
	}
	return any_placed;
}
