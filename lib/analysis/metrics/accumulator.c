#include "analysis/metrics/accumulator.h"

#include <math.h>
#include <stdlib.h>

static __attribute__((cold)) bool reach_task(struct sv_accumulator *accumulator, size_t count)
{
	while (accumulator->tasks.count < count)
		if (!SV_APPEND(accumulator->tasks,
			       (struct sv_task_accumulator){
				       .folded = { .longest_response_ns = SV_UNKNOWN,
						   .longest_wait_ns = SV_UNKNOWN,
						   .verdicts = SV_NO_VERDICTS },
				       .judged = SV_NO_VERDICTS,
				       .max_wakeup_latency_ns = SV_UNKNOWN }))
			return false;
	return true;
}

static __attribute__((cold)) bool reach_cpu(struct sv_accumulator *accumulator, size_t count)
{
	while (accumulator->cpus.count < count) {
		const bool selected = sv_selection_has_cpu(
			accumulator->selection,
			accumulator->registry->processors.items[accumulator->cpus.count].id);

		if (!SV_APPEND(accumulator->cpus, (struct sv_cpu_accumulator){ .selected = selected,
									       .energy_mj = NAN }))
			return false;
	}
	return true;
}

static struct sv_task_accumulator *task_at(struct sv_accumulator *accumulator, uint32_t index)
{
	return index < accumulator->tasks.count || reach_task(accumulator, (size_t)index + 1)
		       ? &accumulator->tasks.items[index]
		       : NULL;
}

static struct sv_cpu_accumulator *cpu_at(struct sv_accumulator *accumulator, uint32_t index)
{
	return index < accumulator->cpus.count || reach_cpu(accumulator, (size_t)index + 1)
		       ? &accumulator->cpus.items[index]
		       : NULL;
}

static bool count_record(void *self, const struct sv_record_note *note)
{
	struct sv_accumulator *accumulator = self;

	if (!SV_EXTEND(accumulator->types, (size_t)note->type + 1))
		return false;
	accumulator->types.items[note->type] += sv_range_holds(accumulator->window, note->time_ns);
	return true;
}

static bool count_slice(void *self, const struct sv_slice *slice)
{
	struct sv_accumulator *accumulator = self;
	struct sv_task_accumulator *task = task_at(accumulator, slice->task);
	struct sv_cpu_accumulator *cpu = cpu_at(accumulator, slice->cpu);
	const int64_t length_ns =
		sv_range_overlap(accumulator->window, sv_max(slice->start_ns, 0), slice->stop_ns);

	if (!task || !cpu)
		return false;
	cpu->busy_ns += length_ns;
	task->run_ns += cpu->selected ? length_ns : 0;
	return true;
}

static inline void add_verdict_sums(struct sv_verdict_sums *sum, const struct sv_verdict_sums *more)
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

static inline void add_verdict(struct sv_verdict_sums *verdicts, const struct sv_job *job,
			       int64_t relative_deadline_ns)
{
	const struct sv_verdict verdict = sv_judge(job, relative_deadline_ns);
	const bool with_deadline = verdict.deadline_ns != SV_UNKNOWN;
	const struct sv_verdict_sums one = {
		.with_deadline = with_deadline,
		.misses = verdict.missed,
		.unfinished_misses = verdict.missed && job->status != SV_JOB_FINISHED,
		.estimated_misses = verdict.missed && job->estimated,
		.most_late_ns = verdict.lateness_ns,
		.deadline_ns = with_deadline ? verdict.deadline_ns - job->release_ns : SV_UNKNOWN,
	};

	add_verdict_sums(verdicts, &one);
}

static bool count_job(void *self, const struct sv_job *job)
{
	struct sv_accumulator *accumulator = self;
	struct sv_task_accumulator *task = task_at(accumulator, job->task);

	if (!task || !sv_range_holds(accumulator->window, job->release_ns))
		return task != NULL;

	const bool judged = job->deadline_ns != SV_UNKNOWN;
	const struct sv_job_sample sample = { job->end_ns - job->release_ns,
					      job->start_ns == SV_UNKNOWN
						      ? SV_UNKNOWN
						      : job->start_ns - job->release_ns };
	const unsigned flags = job->status |
			       (job->reported_ns != SV_UNKNOWN ? SV_JOB_SAMPLE_REPORTED : 0U) |
			       (job->estimated ? SV_JOB_SAMPLE_ESTIMATED : 0U) |
			       (judged ? SV_JOB_SAMPLE_JUDGED : 0U);

	task->has_own_deadlines |= judged;
	if (judged)
		add_verdict(&task->judged, job, SV_UNKNOWN);
	return SV_APPEND(task->flags, (uint8_t)flags) && SV_APPEND(task->samples, sample);
}

bool sv_accumulator_job(struct sv_accumulator *accumulator, const struct sv_job *job)
{
	return count_job(accumulator, job);
}

void sv_accumulator_truncate_jobs(struct sv_accumulator *accumulator, uint32_t task, size_t count)
{
	if (task >= accumulator->tasks.count)
		return;

	struct sv_task_accumulator *counted = &accumulator->tasks.items[task];

	counted->samples.count = counted->flags.count = count;
	if (!count)
		counted->judged = SV_NO_VERDICTS;
	if (counted->summed_samples > count)
		counted->summed_samples = 0;
}

static enum sv_job_status status_of(const struct sv_task_accumulator *task, size_t index)
{
	return (enum sv_job_status)(task->flags.items[index] & SV_JOB_SAMPLE_STATUS);
}

static inline void add_sample(struct sv_job_sums *sums, const struct sv_task_accumulator *task,
			      size_t index, int64_t relative_deadline_ns)
{
	const uint8_t flags = task->flags.items[index];
	const struct sv_job job = {
		.end_ns = task->samples.items[index].elapsed_ns,
		.deadline_ns = SV_UNKNOWN,
		.reported_ns = flags & SV_JOB_SAMPLE_REPORTED ? 0 : SV_UNKNOWN,
		.status = status_of(task, index),
		.estimated = flags & SV_JOB_SAMPLE_ESTIMATED,
	};

	sums->count++;
	sums->by_status[job.status]++;
	sums->estimated += job.estimated;
	if (job.status == SV_JOB_FINISHED)
		sums->longest_response_ns = sv_max(sums->longest_response_ns, job.end_ns);
	sums->longest_wait_ns =
		sv_max(sums->longest_wait_ns, task->samples.items[index].to_start_ns);
	if (!(flags & SV_JOB_SAMPLE_JUDGED))
		add_verdict(&sums->verdicts, &job, relative_deadline_ns);
}

static struct sv_job_sums sum_samples(struct sv_task_accumulator *task,
				      int64_t relative_deadline_ns, size_t most)
{
	const bool cache_holds =
		task->summed_deadline_ns == relative_deadline_ns ||
		task->judged.with_deadline == task->folded.count + (int64_t)task->samples.count;
	const size_t count = most < task->samples.count ? most : task->samples.count;
	size_t index = cache_holds ? task->summed_samples : 0;
	struct sv_job_sums sums = index ? task->summed : task->folded;

	/* A pending job may yet be taken back, or last longer. */
	for (; index < count && status_of(task, index) != SV_JOB_PENDING; index++)
		add_sample(&sums, task, index, relative_deadline_ns);
	task->summed = sums;
	task->summed_samples = index;
	task->summed_deadline_ns = relative_deadline_ns;
	for (; index < count; index++)
		add_sample(&sums, task, index, relative_deadline_ns);
	return sums;
}

struct sv_job_sums sv_accumulator_sums(struct sv_task_accumulator *task,
				       int64_t relative_deadline_ns, size_t most)
{
	struct sv_job_sums sums = sum_samples(task, relative_deadline_ns, most);

	add_verdict_sums(&sums.verdicts, &task->judged);
	sums.verdicts.misses += task->points[SV_POINT_LONE_MISS];
	return sums;
}

static void fold_task(struct sv_task_accumulator *task, int64_t relative_deadline_ns)
{
	task->folded = sum_samples(task, relative_deadline_ns, SIZE_MAX);
	for (size_t i = 0; i < task->samples.count; i++) {
		const struct sv_job_sample *sample = &task->samples.items[i];

		if (status_of(task, i) == SV_JOB_FINISHED)
			sv_digest_add(&task->folded_responses, sample->elapsed_ns);
		if (sample->to_start_ns != SV_UNKNOWN)
			sv_digest_add(&task->folded_waits, sample->to_start_ns);
	}
	task->samples.count = task->flags.count = task->summed_samples = 0;
}

void sv_accumulator_fold(struct sv_accumulator *accumulator, const struct sv_task_params *params)
{
	accumulator->folded = true;
	for (size_t i = 0; i < accumulator->tasks.count; i++)
		fold_task(&accumulator->tasks.items[i], params[i].deadline_ns);
}

static bool count_task_point(struct sv_accumulator *accumulator, const struct sv_point_event *point)
{
	struct sv_task_accumulator *task = task_at(accumulator, point->task);
	bool counts = true;

	if (point->kind <= SV_POINT_MIGRATION && accumulator->selection->cpus.count) {
		if (point->where != SV_NONE && !cpu_at(accumulator, point->where))
			return false;
		counts = point->where != SV_NONE && accumulator->cpus.items[point->where].selected;
	}
	if (task)
		task->points[point->kind] += counts;
	return task != NULL;
}

static bool count_point(void *self, const struct sv_point_event *point)
{
	struct sv_accumulator *accumulator = self;

	if (!sv_range_holds(accumulator->window, point->time_ns))
		return true;
	if ((int)point->kind < SV_TASK_POINT_KINDS)
		return count_task_point(accumulator, point);
	if (point->kind == SV_POINT_CORE_STATE) {
		struct sv_cpu_accumulator *cpu = cpu_at(accumulator, point->where);

		if (cpu)
			cpu->core_states++;
		return cpu != NULL;
	}
	if (!SV_EXTEND(accumulator->clusters, (size_t)point->where + 1))
		return false;
	accumulator->clusters.items[point->where].requests +=
		point->kind == SV_POINT_FREQUENCY_REQUEST;
	accumulator->clusters.items[point->where].transitions += point->kind == SV_POINT_TRANSITION;
	return true;
}

static bool count_sample(void *self, const struct sv_sample *sample)
{
	struct sv_accumulator *accumulator = self;

	if (sample->kind > SV_SAMPLE_WAKEUP_LATENCY)
		return true;
	if (sample->kind == SV_SAMPLE_WAKEUP_LATENCY) {
		struct sv_task_accumulator *task = task_at(accumulator, sample->owner);

		if (task && sv_range_holds(accumulator->window, sample->time_ns))
			task->max_wakeup_latency_ns =
				sv_max(task->max_wakeup_latency_ns, sample->duration_ns);
		return task != NULL;
	}

	struct sv_cpu_accumulator *cpu = cpu_at(accumulator, sample->owner);

	/* These are recorded for the whole run, so a window has no share of them. */
	if (!cpu || sv_is_windowed(accumulator->window))
		return cpu != NULL;
	if (sample->kind == SV_SAMPLE_ENERGY) {
		cpu->energy_mj = (isnan(cpu->energy_mj) ? 0 : cpu->energy_mj) + sample->energy_mj;
	} else {
		accumulator->states_busy_time = true;
		if (cpu->stated_busy_ns == SV_UNKNOWN ||
		    __builtin_add_overflow(cpu->stated_busy_ns, sample->duration_ns,
					   &cpu->stated_busy_ns))
			cpu->stated_busy_ns = SV_UNKNOWN;
	}
	return true;
}

static bool count_interrupt(void *self, const struct sv_interrupt *interrupt)
{
	struct sv_accumulator *accumulator = self;
	const struct sv_cpu_accumulator *cpu = cpu_at(accumulator, interrupt->cpu);
	const int64_t length_ns = interrupt->stop_ns - interrupt->start_ns;

	if (!cpu || !SV_EXTEND(accumulator->handlers, (size_t)interrupt->name + 1))
		return false;

	struct sv_handler_sums *sums = &accumulator->handlers.items[interrupt->name];

	if (cpu->selected && sv_range_holds(accumulator->window, interrupt->start_ns)) {
		sums->count++;
		sums->total_ns = sv_min(sums->total_ns, SV_TIME_LIMIT_NS - length_ns) + length_ns;
		sums->longest_ns = sv_max(sums->longest_ns, length_ns);
	}
	return true;
}

static bool copy_counts(struct sv_accumulator *to, const struct sv_accumulator *from)
{
	to->states_busy_time = from->states_busy_time;
	return SV_COPY(to->tasks, from->tasks) && SV_COPY(to->cpus, from->cpus) &&
	       SV_COPY(to->clusters, from->clusters) && SV_COPY(to->types, from->types);
}

static void free_counts(struct sv_accumulator *accumulator)
{
	free(accumulator->tasks.items);
	free(accumulator->cpus.items);
	free(accumulator->clusters.items);
	free(accumulator->types.items);
	free(accumulator->handlers.items);
}

static bool checkpoint(void *self)
{
	struct sv_accumulator *accumulator = self;

	if (!accumulator->checkpoint)
		accumulator->checkpoint = calloc(1, sizeof(*accumulator));
	return accumulator->checkpoint && sv_accumulator_refresh(accumulator) &&
	       copy_counts(accumulator->checkpoint, accumulator);
}

static void rollback(void *self)
{
	struct sv_accumulator *accumulator = self, *saved = accumulator->checkpoint;

	/* The samples have only been appended to, but may have moved. */
	for (size_t i = 0; i < saved->tasks.count; i++) {
		struct sv_task_accumulator *now = &accumulator->tasks.items[i],
					   *then = &saved->tasks.items[i];

		now->samples.count = now->flags.count = then->samples.count;
		then->samples = now->samples;
		then->flags = now->flags;
	}
	copy_counts(accumulator, saved); /* It has the room. */
}

struct sv_sink sv_accumulator_sink(struct sv_accumulator *accumulator,
				   const struct sv_registry *registry,
				   const struct sv_selection *selection, struct sv_range window)
{
	accumulator->registry = registry;
	accumulator->selection = selection;
	accumulator->window = window;
	return (struct sv_sink){ accumulator,  count_record,
				 count_slice,  count_job,
				 NULL,         count_point,
				 count_sample, .checkpoint = checkpoint,
				 rollback,     count_interrupt };
}

bool sv_accumulator_refresh(struct sv_accumulator *accumulator)
{
	const struct sv_registry *registry = accumulator->registry;

	return reach_task(accumulator, registry->tasks.count) &&
	       reach_cpu(accumulator, registry->processors.count) &&
	       SV_EXTEND(accumulator->clusters, registry->clusters.count) &&
	       SV_EXTEND(accumulator->types, registry->types.list.count);
}

size_t sv_accumulator_bytes(const struct sv_accumulator *accumulator)
{
	size_t bytes = 0;

	for (size_t i = 0; i < accumulator->tasks.count; i++)
		bytes += SV_BYTES(accumulator->tasks.items[i].samples) +
			 SV_BYTES(accumulator->tasks.items[i].flags);
	return bytes;
}

void sv_accumulator_free(struct sv_accumulator *accumulator)
{
	for (size_t i = 0; i < accumulator->tasks.count; i++) {
		free(accumulator->tasks.items[i].samples.items);
		free(accumulator->tasks.items[i].flags.items);
	}
	if (accumulator->checkpoint)
		free_counts(accumulator->checkpoint);
	free(accumulator->checkpoint);
	free_counts(accumulator);
	*accumulator = (struct sv_accumulator){ 0 };
}
