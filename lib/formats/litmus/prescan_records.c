#include "formats/litmus/prescan_records.h"

#include <string.h>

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

static bool list_untimed(struct sv_litmus_prescan *prescan, struct sv_litmus_task *task,
			 struct sv_litmus_untimed untimed)
{
	const size_t index = prescan->untimed.count;

	untimed.next = SV_NONE;
	if (index == SV_NONE || !SV_APPEND(prescan->untimed, untimed))
		return false;
	*(task->last_untimed == SV_NONE ? &task->first_untimed
					: &prescan->untimed.items[task->last_untimed].next) =
		(uint32_t)index;
	task->last_untimed = (uint32_t)index;
	return true;
}

static bool note_untimed(struct sv_litmus_prescan *prescan, struct sv_litmus_task *task,
			 struct sv_litmus_untimed untimed, const char *bytes)
{
	if (untimed.type == SV_LITMUS_NAME && untimed.position < task->name_position) {
		task->name_position = untimed.position;
		sv_litmus_read_name(bytes, task->name);
	} else if (untimed.type == SV_LITMUS_PARAMS && untimed.position < task->params_position) {
		task->params_position = untimed.position;
		task->params = sv_litmus_read_params(bytes, prescan->dialect.big_endian);
	}
	return !prescan->notes_jobs || list_untimed(prescan, task, untimed);
}

static void keep_earlier(struct sv_litmus_announcement *first, struct sv_litmus_announcement other)
{
	if (other.found &&
	    (!first->found || other.time_ns < first->time_ns ||
	     (other.time_ns == first->time_ns && other.release_ns < first->release_ns)))
		*first = other;
}

static void note_announcement(struct sv_litmus_prescan *prescan, struct sv_litmus_entry entry)
{
	const bool old = entry.type == SV_LITMUS_ACTION;

	if (old && !sv_litmus_may_be_old_release(&entry))
		prescan->has_actions = true;
	else
		keep_earlier(old ? &prescan->old_release : &prescan->new_release,
			     (struct sv_litmus_announcement){ true, entry.time_ns,
							      (int64_t)entry.word });
}

static void note_completion(struct sv_litmus_task *task, uint32_t job, int64_t time_ns, bool forced)
{
	if (job > task->last_completed ||
	    (job == task->last_completed && time_ns < task->last_completed_ns)) {
		task->last_completed = job;
		task->last_completed_ns = time_ns;
		task->last_forced = forced;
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

/* NULL when memory runs out. */
static inline uint8_t *find_or_add_flags(struct sv_litmus_prescan *prescan, uint32_t task,
					 uint32_t job)
{
	struct sv_litmus_job_flags *job_flags = &prescan->job_flags;
	uint8_t *flags;

	while (!(flags = sv_litmus_flags_at(job_flags, task, job))) {
		prescan->missed_forgotten |= job < job_flags->tasks.items[task].forgotten_below;
		if (!sv_litmus_job_flags_add_page(job_flags, task, job))
			return NULL;
	}
	return flags;
}

static inline bool note_flags(struct sv_litmus_prescan *prescan, uint32_t task, uint32_t job,
			      unsigned flags)
{
	struct sv_litmus_job_flags *job_flags = &prescan->job_flags;
	uint8_t *const noted = find_or_add_flags(prescan, task, job);

	if (!noted)
		return false;
	if (prescan->finished)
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
			task->relative_deadline_ns = sv_max(task->relative_deadline_ns,
							    (int64_t)entry->word - entry->time_ns);
		return SV_LITMUS_HAS_RELEASE;
	case SV_LITMUS_SWITCH_TO:
		task->lowest_cpu = (uint8_t)sv_min(task->lowest_cpu, entry->cpu);
		task->highest_cpu = (uint8_t)sv_max(task->highest_cpu, entry->cpu);
		*occupant = (struct sv_litmus_occupant){ entry->job, entry->pid, true, false };
		return 0;
	case SV_LITMUS_COMPLETION:
		note_completion(task, entry->job, entry->time_ns,
				sv_litmus_is_forced(entry, big_endian));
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

void sv_litmus_note_defect(struct sv_litmus_defects *defects, const struct sv_litmus_file *file,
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

bool sv_litmus_note_block(struct sv_litmus_prescan *prescan, struct sv_litmus_file *file,
			  const struct sv_litmus_block *block)
{
	struct sv_litmus_occupant *occupants = prescan->occupants[file - prescan->files];
	const bool big_endian = prescan->dialect.big_endian;
	int64_t floor_ns = INT64_MAX, end_ns = 0, timed = 0;

	for (size_t i = 0; i < block->count; i++) {
		const char *bytes = block->bytes + i * SV_LITMUS_RECORD_SIZE;
		struct sv_litmus_entry entry = { .position = block->position + (int64_t)i };

		if (!sv_litmus_decode(bytes, big_endian, &entry)) {
			sv_litmus_note_defect(&prescan->damage, file, bytes,
					      sv_litmus_damage(bytes));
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

static bool join_task(struct sv_litmus_prescan *prescan, const struct sv_litmus_prescan *later,
		      const struct sv_litmus_task *other)
{
	if (!prescan->tasks_by_pid[other->pid] && !add_task(prescan, other->pid))
		return false;

	struct sv_litmus_task *task = &prescan->tasks.items[sv_litmus_task_of(prescan, other->pid)];

	task->first_ns = sv_min(task->first_ns, other->first_ns);
	task->relative_deadline_ns =
		sv_max(task->relative_deadline_ns, other->relative_deadline_ns);
	task->last_job = (uint32_t)sv_max(task->last_job, other->last_job);
	task->lowest_cpu = (uint8_t)sv_min(task->lowest_cpu, other->lowest_cpu);
	task->highest_cpu = (uint8_t)sv_max(task->highest_cpu, other->highest_cpu);
	note_completion(task, other->last_completed, other->last_completed_ns, other->last_forced);
	if (!sv_litmus_has_name(task)) {
		task->name_position = other->name_position;
		memcpy(task->name, other->name, sizeof(task->name));
	}
	if (!sv_litmus_has_params(task)) {
		task->params_position = other->params_position;
		task->params = other->params;
	}
	for (uint32_t at = other->first_untimed; at != SV_NONE; at = later->untimed.items[at].next)
		if (!list_untimed(prescan, task, later->untimed.items[at]))
			return false;
	return true;
}

static void join_defects(struct sv_litmus_defects *defects, const struct sv_litmus_defects *later)
{
	if (defects->count)
		defects->count += later->count;
	else
		*defects = *later;
}

bool sv_litmus_join_prescans(struct sv_litmus_prescan *prescan,
			     const struct sv_litmus_prescan *later)
{
	bool ok = true;

	if (later->timed && (!prescan->timed || later->earliest_ns < prescan->earliest_ns))
		prescan->earliest_ns = later->earliest_ns;
	prescan->end_ns = sv_max(prescan->end_ns, later->end_ns);
	prescan->backdating_ns = sv_max(prescan->backdating_ns, later->backdating_ns);
	prescan->usable += later->usable;
	prescan->timed += later->timed;
	for (size_t type = 0; type < SV_LITMUS_TYPES; type++)
		prescan->has_type[type] |= later->has_type[type];
	for (size_t cpu = 0; cpu < SV_LITMUS_CPUS; cpu++)
		prescan->has_cpu[cpu] |= later->has_cpu[cpu];
	join_defects(&prescan->damage, &later->damage);
	join_defects(&prescan->cuts, &later->cuts);
	prescan->partial_records += later->partial_records;
	prescan->ended_files += later->ended_files;
	prescan->has_actions |= later->has_actions;
	keep_earlier(&prescan->old_release, later->old_release);
	keep_earlier(&prescan->new_release, later->new_release);
	for (size_t i = 0; ok && i < later->tasks.count; i++)
		ok = join_task(prescan, later, &later->tasks.items[i]);
	return ok;
}

bool sv_litmus_join_page(struct sv_litmus_prescan *prescan, const struct sv_litmus_prescan *later,
			 size_t index)
{
	const struct sv_litmus_page *page = &later->job_flags.pages.items[index];
	const uint32_t task = sv_litmus_task_of(prescan, later->tasks.items[page->task].pid),
		       job = page->number * SV_LITMUS_PAGE_JOBS;
	uint8_t *const flags = find_or_add_flags(prescan, task, job);

	if (!flags)
		return false;
	for (size_t i = 0; i < SV_LITMUS_PAGE_JOBS; i++)
		flags[i] |= page->flags[i];
	return true;
}
