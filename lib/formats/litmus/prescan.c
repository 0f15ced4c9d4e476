#include "formats/litmus/prescan.h"

#include "formats/litmus/detect.h"

#include <stdlib.h>

enum {
	BLOCKS_A_STEP = 256
};

static enum sv_step score_file(struct sv_litmus_prescan *prescan, struct sv_error *error)
{
	const struct sv_litmus_file *file = &prescan->files[prescan->scored];
	struct sv_input *input = file->input;
	enum sv_step step = SV_STEP_END;

	if (!input->ended && sv_window_left(&input->window) < SV_LITMUS_HEAD)
		step = sv_input_fill(input, error);
	if (step == SV_STEP_FAILED)
		sv_error_locate(error, file->name);
	if (step != SV_STEP_END && !(step == SV_STEP_WAIT && input->source.growing))
		return step;

	const struct sv_litmus_evidence evidence = sv_litmus_score(&input->window);

	if (prescan->checks_files && evidence.records && !sv_litmus_is_likely(&evidence)) {
		if (step == SV_STEP_WAIT)
			return step;
		sv_error_set(error, SV_ERROR_FOREIGN,
			     "not a LITMUS^RT file, and only those make one trace together");
		sv_error_locate(error, file->name);
		return SV_STEP_FAILED;
	}
	prescan->big_endian_lead += evidence.big_endian_lead;
	prescan->dialect.big_endian = prescan->big_endian_lead > 0;
	prescan->scored++;
	return SV_STEP_MORE;
}

static bool add_task(struct sv_litmus_prescan *prescan, uint16_t pid)
{
	const struct sv_litmus_task task = { .first_ns = INT64_MAX,
					     .last_completed_ns = INT64_MAX,
					     .lowest_cpu = UINT8_MAX,
					     .pid = pid,
					     .first_untimed = SV_NONE,
					     .last_untimed = SV_NONE,
					     .name_position = INT64_MAX,
					     .params_position = INT64_MAX };

	if (!sv_litmus_job_flags_add_task(&prescan->job_flags) || !SV_APPEND(prescan->tasks, task))
		return false;
	prescan->tasks_by_pid[pid] = (uint32_t)prescan->tasks.count;
	return true;
}

static bool note_untimed(struct sv_litmus_prescan *prescan, struct sv_litmus_task *task,
			 struct sv_litmus_untimed untimed, const char *bytes)
{
	const size_t index = prescan->untimed.count;

	if (untimed.type == SV_LITMUS_NAME && untimed.position < task->name_position) {
		task->name_position = untimed.position;
		sv_litmus_read_name(bytes, task->name);
	} else if (untimed.type == SV_LITMUS_PARAMS && untimed.position < task->params_position) {
		task->params_position = untimed.position;
		task->params = sv_litmus_read_params(bytes, prescan->dialect.big_endian);
	}
	if (!prescan->notes_jobs)
		return true;
	if (index == SV_NONE || !SV_APPEND(prescan->untimed, untimed))
		return false;
	*(task->last_untimed == SV_NONE ? &task->first_untimed
					: &prescan->untimed.items[task->last_untimed].next) =
		(uint32_t)index;
	task->last_untimed = (uint32_t)index;
	return true;
}

static void note_announcement(struct sv_litmus_prescan *prescan, struct sv_litmus_entry entry)
{
	const bool old = entry.type == SV_LITMUS_ACTION;
	struct sv_litmus_announcement *first = old ? &prescan->old_release : &prescan->new_release;

	if (old && !sv_litmus_may_be_old_release(&entry))
		prescan->has_actions = true;
	else if (!first->found || entry.time_ns < first->time_ns ||
		 (entry.time_ns == first->time_ns && (int64_t)entry.word < first->release_ns))
		*first =
			(struct sv_litmus_announcement){ true, entry.time_ns, (int64_t)entry.word };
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
static inline unsigned note_running_on(struct sv_litmus_occupant *occupant,
				       const struct sv_litmus_entry *entry, bool away)
{
	if (!occupant->present || occupant->pid != entry->pid)
		return 0;

	const bool runs_on = occupant->completed & (entry->job == (uint64_t)occupant->job + 1) &
			     (!away | (entry->word != 0));

	if (runs_on)
		*occupant = (struct sv_litmus_occupant){ entry->job, entry->pid, true, false };
	occupant->completed |= entry->type == SV_LITMUS_COMPLETION && entry->job == occupant->job;
	occupant->present = !away;
	return runs_on ? SV_LITMUS_RUNS_ON : 0;
}

/* Translation took the flags that were there as all that there would be. */
static bool overturns(struct sv_litmus_job_flags *job_flags, uint32_t task, uint32_t job,
		      unsigned had, unsigned has)
{
	const unsigned before = sv_litmus_flags(job_flags, task, (int64_t)job - 1);

	if (sv_litmus_lacks_release(had) != sv_litmus_lacks_release(has) &&
	    (before & SV_LITMUS_ADMITTED || had & SV_LITMUS_DONE))
		return true;
	return (has & ~had & SV_LITMUS_RUNS_ON) && (before | had) & SV_LITMUS_DONE;
}

static inline bool note_flags(struct sv_litmus_prescan *prescan, uint32_t task, uint32_t job,
			      unsigned flags)
{
	struct sv_litmus_job_flags *job_flags = &prescan->job_flags;
	uint8_t *noted;

	while (!(noted = sv_litmus_flags_at(job_flags, task, job))) {
		prescan->missed_forgotten |= job < job_flags->tasks.items[task].forgotten_below;
		if (!sv_litmus_job_flags_add_page(job_flags, task, job))
			return false;
	}
	if (prescan->prescanned == prescan->file_count)
		prescan->overturned |= prescan->missed_forgotten ||
				       overturns(job_flags, task, job, *noted, *noted | flags);
	*noted |= (uint8_t)flags;
	return true;
}

/* Returns the flags that the record gives its job. */
static inline unsigned note_timed(struct sv_litmus_task *task, struct sv_litmus_occupant *occupant,
				  const struct sv_litmus_entry *entry, bool big_endian)
{
	task->first_ns = sv_min(task->first_ns, entry->time_ns);
	task->last_job = (uint32_t)sv_max(task->last_job, entry->job);
	switch (entry->type) {
	case SV_LITMUS_RELEASE:
		if ((int64_t)entry->word - entry->time_ns > UINT32_MAX)
			task->window_ns =
				sv_max(task->window_ns, (int64_t)entry->word - entry->time_ns);
		return SV_LITMUS_HAS_RELEASE;
	case SV_LITMUS_SWITCH_TO:
		task->lowest_cpu = (uint8_t)sv_min(task->lowest_cpu, entry->cpu);
		task->highest_cpu = (uint8_t)sv_max(task->highest_cpu, entry->cpu);
		*occupant = (struct sv_litmus_occupant){ entry->job, entry->pid, true, false };
		return 0;
	case SV_LITMUS_COMPLETION:
		note_completion(task, entry, big_endian);
		return SV_LITMUS_HAS_COMPLETION | note_running_on(occupant, entry, false);
	case SV_LITMUS_SWITCH_AWAY:
		return note_running_on(occupant, entry, true);
	case SV_LITMUS_BLOCK:
	case SV_LITMUS_NP_ENTER:
		return note_running_on(occupant, entry, false);
	default:
		return 0;
	}
}

static void note_defect(struct sv_litmus_defects *defects, const struct sv_litmus_file *file,
			const char *bytes, const char *cause)
{
	if (!defects->count++ || file < defects->file)
		*defects = (struct sv_litmus_defects){
			defects->count, file, sv_window_offset(&file->input->window, bytes), cause
		};
}

static void note_times(struct sv_litmus_prescan *prescan, struct sv_litmus_extent *extent,
		       int64_t floor_ns, int64_t end_ns)
{
	prescan->earliest_ns = prescan->timed ? sv_min(prescan->earliest_ns, floor_ns) : floor_ns;
	prescan->backdating_ns = sv_max(prescan->backdating_ns, extent->end_ns - floor_ns);
	extent->highest_floor_ns = sv_max(extent->highest_floor_ns, floor_ns);
	extent->lag_ns = sv_max(extent->lag_ns, extent->highest_floor_ns - floor_ns);
	extent->end_ns = sv_max(extent->end_ns, end_ns);
}

static bool note_block(struct sv_litmus_prescan *prescan, struct sv_litmus_file *file,
		       const struct sv_litmus_block *block)
{
	struct sv_litmus_occupant *occupants = prescan->occupants[file - prescan->files];
	const bool big_endian = prescan->dialect.big_endian;
	int64_t floor_ns = INT64_MAX, end_ns = 0, timed = 0;

	for (size_t i = 0; i < block->count; i++) {
		const char *bytes = block->bytes + i * SV_LITMUS_RECORD_SIZE;
		struct sv_litmus_entry entry = { .position = block->position + (int64_t)i };

		if (!sv_litmus_decode(bytes, big_endian, &entry)) {
			note_defect(&prescan->damage, file, bytes, sv_litmus_damage(bytes));
			continue;
		}
		prescan->has_type[entry.type] = prescan->has_cpu[entry.cpu] = true;
		if (sv_litmus_is_timed(&entry)) {
			timed++;
			floor_ns = sv_min(floor_ns, entry.time_ns);
			end_ns =
				sv_max(end_ns, entry.type == SV_LITMUS_RELEASE ? 0 : entry.time_ns);
		}
		if (entry.type == SV_LITMUS_ACTION || entry.type == SV_LITMUS_SYS_RELEASE)
			note_announcement(prescan, entry);
		if (!sv_litmus_has_task(&entry))
			continue;
		if (!prescan->tasks_by_pid[entry.pid] && !add_task(prescan, entry.pid))
			return false;

		const uint32_t index = sv_litmus_task_of(prescan, entry.pid);
		struct sv_litmus_task *task = &prescan->tasks.items[index];

		if (!sv_litmus_is_timed(&entry)) {
			prescan->usable++;
			if (!note_untimed(prescan, task,
					  (struct sv_litmus_untimed){ entry.position, SV_NONE,
								      entry.type, entry.cpu },
					  bytes))
				return false;
			continue;
		}

		const unsigned flags = note_timed(task, &occupants[entry.cpu], &entry, big_endian);

		if (flags && prescan->notes_jobs && !note_flags(prescan, index, entry.job, flags))
			return false;
	}
	if (timed)
		note_times(prescan, &file->extent, floor_ns, end_ns);
	prescan->timed += timed;
	prescan->usable += timed;
	prescan->end_ns = sv_max(prescan->end_ns, end_ns);
	return true;
}

static void end_file(struct sv_litmus_prescan *prescan, struct sv_litmus_file *file)
{
	const struct sv_window *window = &file->input->window;
	const bool partial = sv_window_left(window) > 0;

	prescan->partial_records += partial;
	if (partial || file->input->cut_short)
		note_defect(&prescan->cuts, file, window->at,
			    partial ? "in the middle of a record" : "in its compressed data");
	file->extent.ended = true;
	prescan->ended_files++;
}

/* Works out what follows from all the records so far. */
static bool conclude(struct sv_litmus_prescan *prescan, struct sv_error *error)
{
	struct sv_litmus_dialect *dialect = &prescan->dialect;

	if (!prescan->usable && sv_litmus_prescan_is_whole(prescan)) {
		sv_error_set(error, SV_ERROR_INPUT, "the recording has no records: %s",
			     prescan->damage.count || prescan->cuts.count
				     ? "none is whole and sound"
				     : "its files are all empty");
		return false;
	}
	dialect->old_numbering = prescan->old_release.found && !prescan->has_actions &&
				 !prescan->has_type[SV_LITMUS_SYS_RELEASE] &&
				 !prescan->has_type[SV_LITMUS_NP_ENTER] &&
				 !prescan->has_type[SV_LITMUS_NP_EXIT];

	const struct sv_litmus_announcement *zero =
		dialect->old_numbering ? &prescan->old_release : &prescan->new_release;

	dialect->origin_ns = zero->found ? zero->release_ns : prescan->earliest_ns;
	return true;
}

static enum sv_step prescan_block(struct sv_litmus_prescan *prescan, struct sv_litmus_file *file,
				  struct sv_litmus_block *block, struct sv_error *error)
{
	const enum sv_step step = sv_litmus_take_block(file, block, error);

	if (step == SV_STEP_END)
		end_file(prescan, file);
	if (step != SV_STEP_MORE)
		return step;
	file->extent.records = file->taken;
	return sv_step_of(note_block(prescan, file, block) || sv_fail_memory(error));
}

enum sv_step sv_litmus_prescan_on(struct sv_litmus_prescan *prescan, struct sv_error *error)
{
	if (!prescan->tasks_by_pid) {
		prescan->tasks_by_pid = calloc(UINT16_MAX + 1, sizeof(*prescan->tasks_by_pid));
		prescan->occupants = calloc(prescan->file_count, sizeof(*prescan->occupants));
	}
	if (!prescan->tasks_by_pid || !prescan->occupants)
		return sv_step_of(sv_fail_memory(error));
	if (prescan->scored < prescan->file_count)
		return score_file(prescan, error);
	for (int i = 0; i < BLOCKS_A_STEP; i++) {
		if (prescan->prescanned == prescan->file_count)
			return conclude(prescan, error) ? SV_STEP_END : SV_STEP_FAILED;

		struct sv_litmus_file *file = &prescan->files[prescan->prescanned];
		struct sv_litmus_block block = { 0 };
		const enum sv_step step = prescan_block(prescan, file, &block, error);
		const bool growing = file->input->source.growing;

		if (step == SV_STEP_FAILED || (step == SV_STEP_WAIT && !growing))
			return step;
		/* The merge must get the same blocks, so a short one is the last. */
		if (step == SV_STEP_END || (growing && block.count < SV_LITMUS_BLOCK_RECORDS)) {
			sv_litmus_rewind(file);
			prescan->prescanned++;
		}
	}
	return SV_STEP_MORE;
}

static struct sv_litmus_file *furthest_behind(const struct sv_litmus_prescan *prescan)
{
	struct sv_litmus_file *found = NULL;

	for (struct sv_litmus_file *file = prescan->files;
	     file < prescan->files + prescan->file_count; file++)
		if (!file->extent.ended && !file->extent.paused &&
		    (!found || file->extent.end_ns < found->extent.end_ns))
			found = file;
	return found;
}

static void score_growth(struct sv_litmus_prescan *prescan, const struct sv_litmus_block *block)
{
	const struct sv_window window = {
		.at = block->bytes, .end = block->bytes + block->count * SV_LITMUS_RECORD_SIZE
	};

	prescan->big_endian_lead += sv_litmus_score(&window).big_endian_lead;
	prescan->overturned |= prescan->dialect.big_endian != (prescan->big_endian_lead > 0);
}

enum sv_step sv_litmus_prescan_growth(struct sv_litmus_prescan *prescan,
				      struct sv_litmus_block *block, struct sv_error *error)
{
	for (struct sv_litmus_file *file; (file = furthest_behind(prescan));) {
		const bool in_head = file->taken < SV_LITMUS_HEAD / SV_LITMUS_RECORD_SIZE;
		const enum sv_step step = prescan_block(prescan, file, block, error);

		if (step == SV_STEP_FAILED || !conclude(prescan, error))
			return SV_STEP_FAILED;
		if (step == SV_STEP_MORE && in_head)
			score_growth(prescan, block);
		if (step == SV_STEP_MORE)
			return step;
		file->extent.paused = true;
	}
	for (size_t i = 0; i < prescan->file_count; i++)
		prescan->files[i].extent.paused = false;
	return sv_litmus_prescan_is_whole(prescan) ? SV_STEP_END : SV_STEP_WAIT;
}

void sv_litmus_prescan_clear(struct sv_litmus_prescan *prescan)
{
	free(prescan->tasks.items);
	free(prescan->tasks_by_pid);
	sv_litmus_job_flags_free(&prescan->job_flags);
	free(prescan->untimed.items);
	free(prescan->occupants);
	for (size_t i = 0; i < prescan->file_count; i++) {
		prescan->files[i].extent = (struct sv_litmus_extent){ 0 };
		prescan->files[i].taken = 0;
	}
	*prescan = (struct sv_litmus_prescan){ .files = prescan->files,
					       .file_count = prescan->file_count,
					       .checks_files = prescan->checks_files,
					       .notes_jobs = prescan->notes_jobs };
}

int64_t sv_litmus_period_ns(const struct sv_litmus_task *task)
{
	if (!sv_litmus_has_params(task))
		return SV_UNKNOWN;
	/* The field wraps at 4.29 s, which shows where the deadline is the period. */
	if (task->window_ns && (uint32_t)task->window_ns == task->params.period_ns)
		return task->window_ns;
	return task->params.period_ns ? (int64_t)task->params.period_ns : SV_UNKNOWN;
}

bool sv_litmus_decode_in_time(const struct sv_litmus_prescan *prescan, const char *bytes,
			      struct sv_litmus_entry *entry)
{
	if (!sv_litmus_decode(bytes, prescan->dialect.big_endian, entry))
		return false;
	if (sv_litmus_is_timed(entry))
		return true;

	const uint32_t task = sv_litmus_task_of(prescan, entry->pid);

	if (task != SV_NONE)
		entry->time_ns =
			sv_min(prescan->tasks.items[task].first_ns, sv_litmus_end_ns(prescan));
	return task != SV_NONE;
}
