#include "formats/litmus/translate.h"

#include <stdio.h>
#include <stdlib.h>

struct sv_litmus_progress {
	int64_t period_ns;

	/* The job that was last released, be it a job to the tracker or not. */
	uint32_t released;
	int64_t release_ns, deadline_ns;
	bool next_lacks_release;

	uint32_t cpu;   /* or SV_NONE */
	uint32_t job;   /* that it runs, or last ran */
	bool completed; /* since it was dispatched, or went on to another job */
	bool blocked;
	int64_t left_ns; /* a switch away that is a preemption if a dispatch comes next */
};

static bool name_processors(struct sv_litmus_translator *translator, struct sv_error *error)
{
	for (int cpu = 0; cpu < SV_LITMUS_CPUS; cpu++) {
		translator->cpus[cpu] = translator->occupants[cpu] = SV_NONE;
		if (!translator->survey->has_cpu[cpu])
			continue;
		translator->cpus[cpu] =
			sv_roster_processor(translator->tracker->roster, cpu, error);
		if (translator->cpus[cpu] == SV_NONE)
			return false;
	}
	return true;
}

static bool name_types(struct sv_litmus_translator *translator, struct sv_error *error)
{
	for (int type = 0; type < SV_LITMUS_TYPES; type++) {
		translator->types[type] = SV_NONE;
		if (!translator->survey->has_type[type])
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

static bool name_task(struct sv_litmus_translator *translator, uint32_t index, bool partitioned,
		      struct sv_error *error)
{
	const struct sv_litmus_task *task = &translator->survey->tasks.items[index];
	struct sv_roster *roster = translator->tracker->roster;
	const int64_t period_ns = sv_litmus_period_ns(task);
	char stand_in[8];

	snprintf(stand_in, sizeof(stand_in), "T%d", task->pid);
	if (sv_roster_task(roster, task->pid, error) == SV_NONE ||
	    !sv_roster_name_task(roster, index, *task->name ? task->name : stand_in, error))
		return false;
	roster->tasks.items[index].period_ns = period_ns;
	/* Where the period has wrapped, so may the WCET have. */
	if (task->params.wcet_ns && period_ns <= UINT32_MAX)
		roster->tasks.items[index].wcet_ns = task->params.wcet_ns;
	translator->tasks[index] = (struct sv_litmus_progress){ .period_ns = period_ns,
								.cpu = SV_NONE,
								.left_ns = SV_UNKNOWN };
	if (partitioned && task->has_params)
		sv_track_level(translator->tracker, SV_LEVEL_HOME_CPU, index,
			       translator->cpus[task->params.partition]);
	return true;
}

bool sv_litmus_translate_begin(struct sv_litmus_translator *translator,
			       struct sv_litmus_survey *survey, struct sv_tracker *tracker,
			       bool checks_inversions, struct sv_error *error)
{
	const int64_t earliest_ns = survey->dialect.earliest_ns - survey->dialect.origin_ns;
	const bool partitioned = sv_litmus_is_partitioned(survey);

	*translator = (struct sv_litmus_translator){
		.survey = survey,
		.tracker = tracker,
		.tasks = sv_allocate((survey->tasks.count + 1) * sizeof(*translator->tasks), error),
		.end_ns = survey->end_ns - survey->dialect.origin_ns,
	};
	if (!translator->tasks || !name_processors(translator, error) ||
	    !name_types(translator, error))
		return false;
	sv_track_time(tracker, earliest_ns);
	for (uint32_t task = 0; task < survey->tasks.count; task++)
		if (!name_task(translator, task, partitioned, error))
			return false;
	for (size_t i = 0; i < survey->untimed.count; i++) {
		const struct sv_litmus_entry *entry = &survey->untimed.items[i];

		sv_track_record(tracker,
				&(struct sv_record_note){
					earliest_ns, entry->place, translator->types[entry->type],
					sv_idmap_find(&survey->task_ids, entry->pid),
					translator->cpus[entry->cpu] });
	}
	if (!checks_inversions)
		return true;
	/* An empty file is a processor that stayed idle. */
	translator->check = sv_litmus_check_new(
		tracker, (size_t)sv_max((int64_t)survey->file_count,
					(int64_t)tracker->roster->processors.count));
	return translator->check || sv_fail_memory(error);
}

static unsigned flags_of_next(const struct sv_litmus_translator *translator, uint32_t task,
			      uint32_t job)
{
	return job < UINT32_MAX ? sv_litmus_flags(&translator->survey->ledger, task, job + 1) : 0;
}

static void admit(struct sv_litmus_translator *translator, uint32_t task, struct sv_release release)
{
	struct sv_tracker *tracker = translator->tracker;
	struct sv_litmus_progress *progress = &translator->tasks[task];
	uint8_t *flags = sv_litmus_flags_at(&translator->survey->ledger, task, release.job);
	const unsigned next = flags_of_next(translator, task, release.job);

	progress->released = release.job;
	progress->release_ns = release.time_ns;
	progress->deadline_ns = release.deadline_ns;
	progress->next_lacks_release =
		(next & (SV_LITMUS_HAS_RELEASE | SV_LITMUS_HAS_COMPLETION | SV_LITMUS_DONE)) ==
			SV_LITMUS_HAS_COMPLETION &&
		progress->period_ns != SV_UNKNOWN &&
		sv_max(release.time_ns, release.deadline_ns) <
			SV_TIME_LIMIT_NS - progress->period_ns;
	if (!flags)
		return;
	if (translator->check && !(*flags & SV_LITMUS_DONE))
		sv_litmus_check_release(translator->check, task, release.job, release.deadline_ns);
	release.time_ns = sv_min(release.time_ns, tracker->now_ns);
	/* Neither the stub that waits for the system release nor the task's exit is a job. */
	if (release.time_ns < 0 ||
	    sv_litmus_is_exit(&translator->survey->tasks.items[task], release.job))
		return;
	sv_track_release(tracker, task, &release);
	translator->passed +=
		!(*flags & SV_LITMUS_HAS_COMPLETION) && next & SV_LITMUS_HAS_COMPLETION;
	if (*flags & SV_LITMUS_DONE) {
		translator->early++;
		sv_track_end(tracker, task, release.job, SV_JOB_FINISHED,
			     *flags & SV_LITMUS_DONE_BY_FORCE);
	} else {
		*flags |= SV_LITMUS_OPEN;
	}
}

/* The kernel records no release for a job that is due before the one before it has finished.
 * This admits those that are due by now, or numbered below `needed`. */
static void estimate_releases(struct sv_litmus_translator *translator, uint32_t task,
			      int64_t needed)
{
	const struct sv_litmus_progress *progress = &translator->tasks[task];

	while (progress->next_lacks_release &&
	       (progress->release_ns + progress->period_ns <= translator->tracker->now_ns ||
		progress->released + 1 < needed))
		admit(translator, task,
		      (struct sv_release){ progress->release_ns + progress->period_ns,
					   progress->deadline_ns + progress->period_ns,
					   progress->released + 1, true });
}

static void release(struct sv_litmus_translator *translator, uint32_t task,
		    const struct sv_litmus_entry *entry)
{
	const uint32_t released = translator->tasks[task].released;

	translator->misordered += entry->job < released;
	if (entry->job <= released)
		return;
	estimate_releases(translator, task, entry->job);
	admit(translator, task,
	      (struct sv_release){ translator->tracker->now_ns,
				   (int64_t)entry->word - translator->survey->dialect.origin_ns,
				   entry->job, false });
}

static void complete(struct sv_litmus_translator *translator, uint32_t task,
		     const struct sv_litmus_entry *entry)
{
	struct sv_litmus_progress *progress = &translator->tasks[task];
	const bool forced = sv_litmus_is_forced(entry, translator->survey->dialect.big_endian);
	uint8_t *flags = sv_litmus_flags_at(&translator->survey->ledger, task, entry->job);

	if (!flags || *flags & SV_LITMUS_DONE)
		return;
	estimate_releases(translator, task, (int64_t)entry->job + 1);
	if (*flags & SV_LITMUS_OPEN)
		sv_track_end(translator->tracker, task, entry->job, SV_JOB_FINISHED, forced);
	else if (!(*flags & SV_LITMUS_HAS_RELEASE) && translator->tracker->now_ns >= 0 &&
		 progress->released != entry->job &&
		 !sv_litmus_is_exit(&translator->survey->tasks.items[task], entry->job))
		translator->unplaced++;
	*flags |= forced ? SV_LITMUS_DONE | SV_LITMUS_DONE_BY_FORCE : SV_LITMUS_DONE;
	if (translator->check)
		sv_litmus_check_complete(translator->check, task, entry->job);
	/* Another processor may have dispatched the next job in the same instant. */
	if (entry->job < progress->job)
		return;
	progress->left_ns = SV_UNKNOWN;
	progress->completed = progress->cpu == SV_NONE ||
			      !(flags_of_next(translator, task, entry->job) & SV_LITMUS_RUNS_ON);
	if (progress->completed)
		return;
	progress->job = entry->job + 1;
	sv_track_run_on(translator->tracker, task, progress->job);
	if (translator->check)
		sv_litmus_check_run(translator->check, task, progress->job);
}

static void leave(struct sv_litmus_translator *translator, uint32_t task)
{
	struct sv_litmus_progress *progress = &translator->tasks[task];

	sv_track_stop(translator->tracker, task, SV_STOP_OTHER);
	if (translator->check)
		sv_litmus_check_run(translator->check, task, SV_NO_JOB);
	translator->occupants[progress->cpu] = SV_NONE;
	progress->cpu = SV_NONE;
}

static void switch_away(struct sv_litmus_translator *translator, uint32_t task)
{
	struct sv_litmus_progress *progress = &translator->tasks[task];

	leave(translator, task);
	if (!progress->completed && !progress->blocked)
		progress->left_ns = translator->tracker->now_ns;
}

/* Some plugins record a completion or a block only after the switch away, so it takes the next
 * dispatch to show a preemption. The tracker counts it at the time that it is told. */
static void confirm_preemption(struct sv_tracker *tracker, uint32_t task, int64_t left_ns)
{
	const int64_t now_ns = tracker->now_ns;

	sv_track_time(tracker, left_ns);
	sv_track_stop(tracker, task, SV_STOP_PREEMPTED);
	sv_track_time(tracker, now_ns);
}

static void switch_to(struct sv_litmus_translator *translator, uint32_t task, uint32_t cpu,
		      uint32_t job)
{
	struct sv_litmus_progress *progress = &translator->tasks[task];

	if (translator->occupants[cpu] != SV_NONE)
		leave(translator, translator->occupants[cpu]);
	/* The other processor's record of the same instant may be merged after this one. */
	if (progress->cpu != SV_NONE)
		switch_away(translator, task);
	if (progress->left_ns != SV_UNKNOWN && progress->job == job)
		confirm_preemption(translator->tracker, task, progress->left_ns);
	progress->left_ns = SV_UNKNOWN;
	progress->completed = progress->blocked = false;
	progress->cpu = cpu;
	progress->job = job;
	translator->occupants[cpu] = task;
	sv_track_run(translator->tracker, task, cpu, job);
	if (translator->check)
		sv_litmus_check_run(translator->check, task, job);
}

static void block(struct sv_litmus_translator *translator, uint32_t task, uint32_t job,
		  bool blocked)
{
	struct sv_litmus_progress *progress = &translator->tasks[task];
	/* Waiting for the system release is no job's blocking, and not every kernel records its
	 * end.
	 */
	const bool setting_up =
		translator->tracker->now_ns < 0 || (job <= 1 && !progress->released);

	progress->blocked = blocked;
	if (blocked)
		progress->left_ns = SV_UNKNOWN;
	if (!blocked)
		sv_track_wake(translator->tracker, task, SV_NONE);
	else if (!setting_up)
		sv_track_block(translator->tracker, task);
	if (translator->check)
		sv_litmus_check_block(translator->check, task, job, blocked);
}

static void translate(struct sv_litmus_translator *translator, const struct sv_litmus_entry *entry,
		      uint32_t task, uint32_t cpu)
{
	if (translator->tasks[task].next_lacks_release)
		estimate_releases(translator, task, 0);
	switch (entry->type) {
	case SV_LITMUS_RELEASE:
		release(translator, task, entry);
		break;
	case SV_LITMUS_SWITCH_TO:
		switch_to(translator, task, cpu, entry->job);
		break;
	case SV_LITMUS_SWITCH_AWAY:
		/* Its job number may be the next job's, so it is paired by processor and task. */
		if (translator->tasks[task].cpu == cpu)
			switch_away(translator, task);
		break;
	case SV_LITMUS_COMPLETION:
		complete(translator, task, entry);
		break;
	case SV_LITMUS_BLOCK:
	case SV_LITMUS_RESUME:
		block(translator, task, entry->job, entry->type == SV_LITMUS_BLOCK);
		break;
	case SV_LITMUS_ACTION:
		sv_track_mark(translator->tracker, SV_MARK_ACTION, task,
			      sv_litmus_code(entry, translator->survey->dialect.big_endian));
		break;
	case SV_LITMUS_NP_ENTER:
	case SV_LITMUS_NP_EXIT:
		sv_track_level(translator->tracker, SV_LEVEL_NON_PREEMPTIVE, task,
			       entry->type == SV_LITMUS_NP_ENTER);
		break;
	default:
		break;
	}
}

bool sv_litmus_translate(struct sv_litmus_translator *translator,
			 const struct sv_litmus_entry *entries, size_t count)
{
	const struct sv_litmus_survey *survey = translator->survey;

	for (const struct sv_litmus_entry *entry = entries; entry < entries + count; entry++) {
		const bool has_task = sv_litmus_has_task(entry);
		const struct sv_record_note note = {
			entry->time_ns - survey->dialect.origin_ns,
			entry->place,
			translator->types[entry->type],
			has_task ? sv_idmap_find(&survey->task_ids, entry->pid) : SV_NONE,
			translator->cpus[entry->cpu],
		};

		if (note.type == SV_NONE || note.cpu == SV_NONE ||
		    (has_task && note.task == SV_NONE))
			return false;
		sv_track_record(translator->tracker, &note);
		/* A release is written ahead of its time. Past the end, it is only listed. */
		if (note.time_ns > translator->end_ns) {
			sv_track_time(translator->tracker, translator->end_ns);
			continue;
		}
		if (translator->check)
			sv_litmus_check_reach(translator->check, note.time_ns, note.place);
		if (has_task)
			translate(translator, entry, note.task, note.cpu);
	}
	return true;
}

void sv_litmus_translate_end(struct sv_litmus_translator *translator)
{
	if (translator->check)
		sv_litmus_check_reach(translator->check, INT64_MAX, 0);
	sv_litmus_check_free(translator->check);
	translator->check = NULL;
}

void sv_litmus_translator_free(struct sv_litmus_translator *translator)
{
	sv_litmus_check_free(translator->check);
	free(translator->tasks);
}
