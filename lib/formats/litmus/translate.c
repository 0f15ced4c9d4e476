#include "formats/litmus/translate.h"

#include <stdlib.h>

static unsigned flags_of(const struct sv_litmus_translator *translator, uint32_t task, int64_t job)
{
	return sv_litmus_flags(translator->job_flags, task, job);
}

/* Tells the tracker of the task's records that have no time. */
static void introduce(struct sv_litmus_translator *translator, uint32_t index, int64_t time_ns)
{
	const struct sv_litmus_prescan *prescan = translator->prescan;
	const struct sv_litmus_task *task = &prescan->tasks.items[index];

	translator->tasks.items[index].introduced = true;
	for (uint32_t at = task->first_untimed; at != SV_NONE;
	     at = prescan->untimed.items[at].next) {
		const struct sv_litmus_untimed *untimed = &prescan->untimed.items[at];

		sv_tracker_record(translator->tracker,
				  &(struct sv_record_note){ time_ns, untimed->position,
							    translator->types[untimed->type], index,
							    translator->cpus[untimed->cpu],
							    .about = 0 });
	}
	if (sv_litmus_is_partitioned(translator) && sv_litmus_has_params(task))
		sv_tracker_counter(translator->tracker, SV_COUNTER_PINNED_CPU, index,
				   translator->cpus[task->params.partition]);
}

static void admit(struct sv_litmus_translator *translator, uint32_t task, struct sv_release release)
{
	struct sv_tracker *tracker = translator->tracker;
	struct sv_litmus_progress *progress = &translator->tasks.items[task];
	uint8_t *flags = sv_litmus_flags_to_set(translator->job_flags, task, release.job);
	const unsigned next = flags_of(translator, task, (int64_t)release.job + 1);

	progress->released = release.job;
	progress->release_ns = release.time_ns;
	progress->deadline_ns = release.deadline_ns;
	progress->next_lacks_release = sv_litmus_lacks_release(next) && !(next & SV_LITMUS_DONE) &&
				       progress->period_ns != SV_UNKNOWN &&
				       sv_max(release.time_ns, release.deadline_ns) <
					       SV_TIME_LIMIT_NS - progress->period_ns;
	if (!flags)
		return;
	*flags |= SV_LITMUS_ADMITTED;
	if (translator->check && !(*flags & SV_LITMUS_DONE))
		sv_litmus_check_release(translator->check, task, release.job, release.deadline_ns);
	release.time_ns = sv_min(release.time_ns, tracker->now_ns);
	/* Neither the stub that waits for the system release nor the task's exit is a job. */
	if (release.time_ns < 0 || release.job == progress->exit_job)
		return;
	sv_tracker_release(tracker, task, &release);
	if (*flags & SV_LITMUS_DONE) {
		translator->anomalies.early++;
		sv_tracker_end(tracker, task, release.job, SV_JOB_FINISHED,
			       *flags & SV_LITMUS_DONE_BY_FORCE);
	} else {
		*flags |= SV_LITMUS_TRACKED;
		translator->anomalies.passed += (next & SV_LITMUS_DONE) != 0;
	}
}

/* The kernel records no release for a job that is due before the one before it has finished.
 * This admits those that are due by now, or numbered below `needed`. */
static void estimate_releases(struct sv_litmus_translator *translator, uint32_t task,
			      int64_t needed)
{
	const struct sv_litmus_progress *progress = &translator->tasks.items[task];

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
	const uint32_t released = translator->tasks.items[task].released;

	translator->anomalies.misordered += entry->job < released;
	if (entry->job <= released)
		return;
	estimate_releases(translator, task, entry->job);
	admit(translator, task,
	      (struct sv_release){ translator->tracker->now_ns,
				   (int64_t)entry->word - translator->prescan->dialect.origin_ns,
				   entry->job, false });
}

static bool is_open(unsigned flags)
{
	return (flags & (SV_LITMUS_TRACKED | SV_LITMUS_DONE)) == SV_LITMUS_TRACKED;
}

static void complete(struct sv_litmus_translator *translator, uint32_t task,
		     const struct sv_litmus_entry *entry)
{
	struct sv_litmus_progress *progress = &translator->tasks.items[task];
	const bool forced = sv_litmus_is_forced(entry, translator->prescan->dialect.big_endian);
	uint8_t *flags = sv_litmus_flags_to_set(translator->job_flags, task, entry->job);

	if (!flags || *flags & SV_LITMUS_DONE)
		return;
	estimate_releases(translator, task, (int64_t)entry->job + 1);

	const unsigned next = flags_of(translator, task, (int64_t)entry->job + 1);

	if (is_open(*flags))
		sv_tracker_end(translator->tracker, task, entry->job, SV_JOB_FINISHED, forced);
	else if (!(*flags & SV_LITMUS_HAS_RELEASE) && translator->tracker->now_ns >= 0 &&
		 progress->released != entry->job && entry->job != progress->exit_job)
		translator->anomalies.unplaced++;
	translator->anomalies.passed +=
		is_open(flags_of(translator, task, (int64_t)entry->job - 1)) -
		(is_open(*flags) && next & SV_LITMUS_DONE);
	*flags |= forced ? SV_LITMUS_DONE | SV_LITMUS_DONE_BY_FORCE : SV_LITMUS_DONE;
	if (translator->check)
		sv_litmus_check_complete(translator->check, task, entry->job);
	/* Another processor may have dispatched the next job in the same instant. */
	if (entry->job < progress->job)
		return;
	progress->left_ns = SV_UNKNOWN;
	progress->completed = progress->cpu == SV_NONE || !(next & SV_LITMUS_RUNS_ON);
	if (progress->completed)
		return;
	progress->job = entry->job + 1;
	sv_tracker_run_on(translator->tracker, task, progress->job);
	if (translator->check)
		sv_litmus_check_run(translator->check, task, progress->job);
}

static void leave(struct sv_litmus_translator *translator, uint32_t task)
{
	struct sv_litmus_progress *progress = &translator->tasks.items[task];

	sv_tracker_stop(translator->tracker, task, SV_STOP_OTHER);
	if (translator->check)
		sv_litmus_check_run(translator->check, task, SV_NO_JOB);
	translator->occupants[progress->cpu] = SV_NONE;
	progress->cpu = SV_NONE;
}

static void switch_away(struct sv_litmus_translator *translator, uint32_t task)
{
	struct sv_litmus_progress *progress = &translator->tasks.items[task];

	leave(translator, task);
	if (!progress->completed && !progress->blocked)
		progress->left_ns = translator->tracker->now_ns;
}

static void switch_to(struct sv_litmus_translator *translator, uint32_t task, uint32_t cpu,
		      uint32_t job)
{
	struct sv_litmus_progress *progress = &translator->tasks.items[task];

	if (translator->occupants[cpu] != SV_NONE)
		leave(translator, translator->occupants[cpu]);
	/* The other processor's record of the same instant may be merged after this one. */
	if (progress->cpu != SV_NONE)
		switch_away(translator, task);
	/* Some plugins record a completion or a block only after the switch away, so it takes the
	 * next dispatch to show a preemption. */
	if (progress->left_ns != SV_UNKNOWN && progress->job == job)
		sv_tracker_preempted_since(translator->tracker, task, progress->left_ns);
	progress->left_ns = SV_UNKNOWN;
	progress->completed = progress->blocked = false;
	progress->cpu = cpu;
	progress->job = job;
	translator->occupants[cpu] = task;
	sv_tracker_run(translator->tracker, task, cpu, job);
	if (translator->check)
		sv_litmus_check_run(translator->check, task, job);
}

static void block(struct sv_litmus_translator *translator, uint32_t task, uint32_t job,
		  bool blocked)
{
	struct sv_litmus_progress *progress = &translator->tasks.items[task];
	/* Waiting for the system release is no job's blocking, and not every kernel
	 * records where that ends. */
	const bool setting_up =
		translator->tracker->now_ns < 0 || (job <= 1 && !progress->released);

	progress->blocked = blocked;
	if (blocked)
		progress->left_ns = SV_UNKNOWN;
	if (!blocked)
		sv_tracker_wake(translator->tracker, task, SV_NONE);
	else if (!setting_up)
		sv_tracker_block(translator->tracker, task, SV_BLOCKED);
	if (translator->check)
		sv_litmus_check_block(translator->check, task, job, blocked);
}

static void translate(struct sv_litmus_translator *translator, const struct sv_litmus_entry *entry,
		      uint32_t task, uint32_t cpu)
{
	if (translator->tasks.items[task].next_lacks_release)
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
		if (translator->tasks.items[task].cpu == cpu)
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
		sv_tracker_point_event(
			translator->tracker, SV_POINT_ACTION, task,
			sv_litmus_code(entry, translator->prescan->dialect.big_endian));
		break;
	case SV_LITMUS_NP_ENTER:
	case SV_LITMUS_NP_EXIT:
		sv_tracker_counter(translator->tracker, SV_COUNTER_NON_PREEMPTIVE, task,
				   entry->type == SV_LITMUS_NP_ENTER);
		break;
	default:
		break;
	}
}

static void reach_end(struct sv_litmus_translator *translator, int64_t end_ns)
{
	for (uint32_t task = 0; !translator->past_end && task < translator->tasks.count; task++)
		if (!translator->tasks.items[task].introduced)
			introduce(translator, task, end_ns);
	translator->past_end = true;
}

bool sv_litmus_translate(struct sv_litmus_translator *translator,
			 const struct sv_litmus_entry *entries, size_t count)
{
	const struct sv_litmus_prescan *prescan = translator->prescan;
	const int64_t origin_ns = prescan->dialect.origin_ns,
		      end_ns = sv_litmus_end_ns(prescan) - origin_ns;

	for (const struct sv_litmus_entry *entry = entries; entry < entries + count; entry++) {
		const bool has_task = sv_litmus_has_task(entry);
		const struct sv_record_note note = {
			entry->time_ns - origin_ns,
			entry->position,
			translator->types[entry->type],
			has_task ? sv_litmus_task_of(prescan, entry->pid) : SV_NONE,
			translator->cpus[entry->cpu],
			.about = 0,
		};

		if (note.type == SV_NONE || note.cpu == SV_NONE ||
		    (has_task && note.task == SV_NONE))
			return false;
		/* A release is written ahead of its time. Past the end, it is only listed. */
		if (note.time_ns > end_ns) {
			reach_end(translator, end_ns);
			sv_tracker_record(translator->tracker, &note);
			sv_tracker_time(translator->tracker, end_ns);
			continue;
		}
		if (has_task && !translator->tasks.items[note.task].introduced)
			introduce(translator, note.task, note.time_ns);
		sv_tracker_record(translator->tracker, &note);
		if (translator->check)
			sv_litmus_check_reach(translator->check, note.time_ns, note.position);
		if (has_task)
			translate(translator, entry, note.task, note.cpu);
	}
	return true;
}

void sv_litmus_translate_end(struct sv_litmus_translator *translator)
{
	struct sv_trace_info *info = &translator->tracker->registry->info;

	reach_end(translator,
		  sv_litmus_end_ns(translator->prescan) - translator->prescan->dialect.origin_ns);
	if (translator->check)
		sv_litmus_check_reach(translator->check, INT64_MAX, 0);
	/* The recording may stop before the release that it announces. */
	info->end_ns = sv_max(info->end_ns, 0);
}

void sv_litmus_translator_free(struct sv_litmus_translator *translator)
{
	sv_litmus_check_free(translator->check);
	free(translator->tasks.items);
	*translator = (struct sv_litmus_translator){ 0 };
}
