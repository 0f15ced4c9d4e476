#include "analysis/tally.h"

#include <math.h>
#include <stdlib.h>

static bool reach_task(struct sv_tally *tally, size_t count)
{
	while (tally->tasks.count < count)
		if (!SV_APPEND(tally->tasks, (struct sv_task_tally){
						     .folded = { .longest_response_ns = SV_UNKNOWN,
								 .longest_wait_ns = SV_UNKNOWN,
								 .score = SV_NO_SCORE },
						     .judged = SV_NO_SCORE,
						     .max_wakeup_latency_ns = SV_UNKNOWN }))
			return false;
	return true;
}

static bool reach_cpu(struct sv_tally *tally, size_t count)
{
	while (tally->cpus.count < count) {
		const bool selected = sv_selection_has_cpu(
			tally->selection, tally->roster->processors.items[tally->cpus.count].id);

		if (!SV_APPEND(tally->cpus,
			       (struct sv_cpu_tally){ .selected = selected, .energy_mj = NAN }))
			return false;
	}
	return true;
}

static struct sv_task_tally *task_at(struct sv_tally *tally, uint32_t index)
{
	return index < tally->tasks.count || reach_task(tally, (size_t)index + 1)
		       ? &tally->tasks.items[index]
		       : NULL;
}

static struct sv_cpu_tally *cpu_at(struct sv_tally *tally, uint32_t index)
{
	return index < tally->cpus.count || reach_cpu(tally, (size_t)index + 1)
		       ? &tally->cpus.items[index]
		       : NULL;
}

static bool count_record(void *self, const struct sv_record_note *note)
{
	struct sv_tally *tally = self;

	if (!SV_EXTEND(tally->types, (size_t)note->type + 1))
		return false;
	tally->types.items[note->type] += sv_range_holds(tally->window, note->time_ns);
	return true;
}

static bool count_slice(void *self, const struct sv_slice *slice)
{
	struct sv_tally *tally = self;
	struct sv_task_tally *task = task_at(tally, slice->task);
	struct sv_cpu_tally *cpu = cpu_at(tally, slice->cpu);
	const int64_t length_ns =
		sv_range_overlap(tally->window, sv_max(slice->start_ns, 0), slice->stop_ns);

	if (!task || !cpu)
		return false;
	cpu->busy_ns += length_ns;
	task->run_ns += cpu->selected ? length_ns : 0;
	return true;
}

static inline void add_score(struct sv_score *sum, const struct sv_score *more)
{
	sum->misses += more->misses;
	sum->unfinished_misses += more->unfinished_misses;
	sum->estimated_misses += more->estimated_misses;
	sum->most_late_ns = sv_max(sum->most_late_ns, more->most_late_ns);
	if (!more->with_deadline)
		return;
	/* A release and a deadline that were each rounded may be a nanosecond out. */
	if (!sum->with_deadline || more->deadline_ns == SV_UNKNOWN)
		sum->deadline_ns = more->deadline_ns;
	else if (sum->deadline_ns < more->deadline_ns - 1 ||
		 sum->deadline_ns > more->deadline_ns + 1)
		sum->deadline_ns = SV_UNKNOWN;
	sum->with_deadline += more->with_deadline;
}

static inline void add_verdict(struct sv_score *score, const struct sv_job *job,
			       int64_t relative_deadline_ns)
{
	const struct sv_verdict verdict = sv_judge(job, relative_deadline_ns);
	const bool with_deadline = verdict.deadline_ns != SV_UNKNOWN;
	const struct sv_score one = {
		.with_deadline = with_deadline,
		.misses = verdict.missed,
		.unfinished_misses = verdict.missed && job->status != SV_JOB_FINISHED,
		.estimated_misses = verdict.missed && job->estimated,
		.most_late_ns = verdict.lateness_ns,
		.deadline_ns = with_deadline ? verdict.deadline_ns - job->release_ns : SV_UNKNOWN,
	};

	add_score(score, &one);
}

static bool count_job(void *self, const struct sv_job *job)
{
	struct sv_tally *tally = self;
	struct sv_task_tally *task = task_at(tally, job->task);

	if (!task || !sv_range_holds(tally->window, job->release_ns))
		return task != NULL;

	const bool judged = job->deadline_ns != SV_UNKNOWN;
	const struct sv_sample sample = { job->end_ns - job->release_ns,
					  job->start_ns == SV_UNKNOWN
						  ? SV_UNKNOWN
						  : job->start_ns - job->release_ns };
	const unsigned flags =
		job->status | (job->reported_ns != SV_UNKNOWN ? SV_SAMPLE_REPORTED : 0U) |
		(job->estimated ? SV_SAMPLE_ESTIMATED : 0U) | (judged ? SV_SAMPLE_JUDGED : 0U);

	task->has_own_deadlines |= judged;
	if (judged)
		add_verdict(&task->judged, job, SV_UNKNOWN);
	return SV_APPEND(task->flags, (uint8_t)flags) && SV_APPEND(task->samples, sample);
}

bool sv_tally_job(struct sv_tally *tally, const struct sv_job *job)
{
	return count_job(tally, job);
}

static enum sv_job_status status_of(const struct sv_task_tally *task, size_t index)
{
	return (enum sv_job_status)(task->flags.items[index] & SV_SAMPLE_STATUS);
}

static inline void add_sample(struct sv_job_sums *sums, const struct sv_task_tally *task,
			      size_t index, int64_t relative_deadline_ns)
{
	const uint8_t flags = task->flags.items[index];
	const struct sv_job job = {
		.end_ns = task->samples.items[index].elapsed_ns,
		.deadline_ns = SV_UNKNOWN,
		.reported_ns = flags & SV_SAMPLE_REPORTED ? 0 : SV_UNKNOWN,
		.status = status_of(task, index),
		.estimated = flags & SV_SAMPLE_ESTIMATED,
	};

	sums->count++;
	sums->by_status[job.status]++;
	sums->estimated += job.estimated;
	if (job.status == SV_JOB_FINISHED)
		sums->longest_response_ns = sv_max(sums->longest_response_ns, job.end_ns);
	sums->longest_wait_ns =
		sv_max(sums->longest_wait_ns, task->samples.items[index].to_start_ns);
	if (!(flags & SV_SAMPLE_JUDGED))
		add_verdict(&sums->score, &job, relative_deadline_ns);
}

static struct sv_job_sums sum_samples(struct sv_task_tally *task, int64_t relative_deadline_ns)
{
	size_t index = task->summed_deadline_ns == relative_deadline_ns ? task->summed_samples : 0;
	struct sv_job_sums sums = index ? task->summed : task->folded;

	/* A pending job may yet be taken back, or last longer. */
	for (; index < task->samples.count && status_of(task, index) != SV_JOB_PENDING; index++)
		add_sample(&sums, task, index, relative_deadline_ns);
	task->summed = sums;
	task->summed_samples = index;
	task->summed_deadline_ns = relative_deadline_ns;
	for (; index < task->samples.count; index++)
		add_sample(&sums, task, index, relative_deadline_ns);
	return sums;
}

struct sv_job_sums sv_tally_sums(struct sv_task_tally *task, int64_t relative_deadline_ns)
{
	struct sv_job_sums sums = sum_samples(task, relative_deadline_ns);

	add_score(&sums.score, &task->judged);
	sums.score.misses += task->marks[SV_MARK_LONE_MISS];
	return sums;
}

static void fold_task(struct sv_task_tally *task, int64_t relative_deadline_ns)
{
	task->folded = sum_samples(task, relative_deadline_ns);
	for (size_t i = 0; i < task->samples.count; i++) {
		const struct sv_sample *sample = &task->samples.items[i];

		if (status_of(task, i) == SV_JOB_FINISHED)
			sv_digest_add(&task->folded_responses, sample->elapsed_ns);
		if (sample->to_start_ns != SV_UNKNOWN)
			sv_digest_add(&task->folded_waits, sample->to_start_ns);
	}
	task->samples.count = task->flags.count = task->summed_samples = 0;
}

void sv_tally_fold(struct sv_tally *tally, const struct sv_terms *terms)
{
	tally->folded = true;
	for (size_t i = 0; i < tally->tasks.count; i++)
		fold_task(&tally->tasks.items[i], terms[i].deadline_ns);
}

static bool count_task_mark(struct sv_tally *tally, const struct sv_mark *mark)
{
	struct sv_task_tally *task = task_at(tally, mark->task);
	bool counts = true;

	if (mark->kind <= SV_MARK_MIGRATION && tally->selection->cpus.count) {
		if (mark->where != SV_NONE && !cpu_at(tally, mark->where))
			return false;
		counts = mark->where != SV_NONE && tally->cpus.items[mark->where].selected;
	}
	if (task)
		task->marks[mark->kind] += counts;
	return task != NULL;
}

static bool count_mark(void *self, const struct sv_mark *mark)
{
	struct sv_tally *tally = self;

	if (!sv_range_holds(tally->window, mark->time_ns))
		return true;
	if ((int)mark->kind < SV_TASK_MARKS)
		return count_task_mark(tally, mark);
	if (mark->kind == SV_MARK_CORE_STATE) {
		struct sv_cpu_tally *cpu = cpu_at(tally, mark->where);

		if (cpu)
			cpu->core_states++;
		return cpu != NULL;
	}
	if (!SV_EXTEND(tally->clusters, (size_t)mark->where + 1))
		return false;
	tally->clusters.items[mark->where].requests += mark->kind == SV_MARK_FREQUENCY_REQUEST;
	tally->clusters.items[mark->where].transitions += mark->kind == SV_MARK_TRANSITION;
	return true;
}

static bool count_amount(void *self, const struct sv_amount *amount)
{
	struct sv_tally *tally = self;

	if (amount->kind == SV_AMOUNT_WAKEUP_LATENCY) {
		struct sv_task_tally *task = task_at(tally, amount->owner);

		if (task && sv_range_holds(tally->window, amount->time_ns))
			task->max_wakeup_latency_ns =
				sv_max(task->max_wakeup_latency_ns, amount->duration_ns);
		return task != NULL;
	}

	struct sv_cpu_tally *cpu = cpu_at(tally, amount->owner);

	/* These are recorded for the whole run, so a window has no share of them. */
	if (!cpu || sv_is_windowed(tally->window))
		return cpu != NULL;
	if (amount->kind == SV_AMOUNT_ENERGY) {
		cpu->energy_mj = (isnan(cpu->energy_mj) ? 0 : cpu->energy_mj) + amount->energy_mj;
	} else {
		tally->states_busy_time = true;
		if (cpu->stated_busy_ns == SV_UNKNOWN ||
		    __builtin_add_overflow(cpu->stated_busy_ns, amount->duration_ns,
					   &cpu->stated_busy_ns))
			cpu->stated_busy_ns = SV_UNKNOWN;
	}
	return true;
}

struct sv_sink sv_tally_sink(struct sv_tally *tally, const struct sv_roster *roster,
			     const struct sv_selection *selection, struct sv_range window)
{
	tally->roster = roster;
	tally->selection = selection;
	tally->window = window;
	return (struct sv_sink){ tally, count_record, count_slice, count_job,
				 NULL,  count_mark,   count_amount };
}

bool sv_tally_settle(struct sv_tally *tally)
{
	const struct sv_roster *roster = tally->roster;

	return reach_task(tally, roster->tasks.count) &&
	       reach_cpu(tally, roster->processors.count) &&
	       SV_EXTEND(tally->clusters, roster->clusters.count) &&
	       SV_EXTEND(tally->types, roster->types.list.count);
}

size_t sv_tally_bytes(const struct sv_tally *tally)
{
	size_t bytes = 0;

	for (size_t i = 0; i < tally->tasks.count; i++)
		bytes += SV_BYTES(tally->tasks.items[i].samples) +
			 SV_BYTES(tally->tasks.items[i].flags);
	return bytes;
}

void sv_tally_free(struct sv_tally *tally)
{
	for (size_t i = 0; i < tally->tasks.count; i++) {
		free(tally->tasks.items[i].samples.items);
		free(tally->tasks.items[i].flags.items);
	}
	free(tally->tasks.items);
	free(tally->cpus.items);
	free(tally->clusters.items);
	free(tally->types.items);
	*tally = (struct sv_tally){ 0 };
}
