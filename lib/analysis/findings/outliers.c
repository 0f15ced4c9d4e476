#include "analysis/findings/outliers.h"

#include <stdlib.h>

enum {
	FIRST_OCTAVE = 10, /* the first bucket has all times below two to this power */
	STEP_BITS = 3,     /* an octave has two to this power of buckets */
};

static size_t bucket_of(int64_t time_ns)
{
	if (time_ns < 1 << FIRST_OCTAVE)
		return 0;

	const int octave = 63 - __builtin_clzll((uint64_t)time_ns);

	return 1 + ((size_t)(octave - FIRST_OCTAVE - 1) << STEP_BITS) +
	       (size_t)(time_ns >> (octave - STEP_BITS));
}

static int64_t start_of(size_t bucket)
{
	const size_t steps = 1 << STEP_BITS;

	if (!bucket--)
		return 0;
	return bucket / steps + FIRST_OCTAVE > 62
		       ? INT64_MAX
		       : (int64_t)(steps + bucket % steps)
				 << (bucket / steps + FIRST_OCTAVE - STEP_BITS);
}

static bool add_time(struct sv_time_histogram *times, struct sv_range range)
{
	const size_t bucket = bucket_of(sv_range_length(range));

	if (!SV_EXTEND(times->buckets, bucket + 1))
		return false;
	times->buckets.items[bucket]++;
	if (!times->count++ || sv_range_length(range) > sv_range_length(times->longest))
		times->longest = range;
	return true;
}

int64_t sv_rough_quartile_ns(const struct sv_time_histogram *times)
{
	size_t bucket = 0;

	for (int64_t below = 0; below <= (times->count - 1) / 4; bucket++)
		below += times->buckets.items[bucket];
	return start_of(bucket);
}

int64_t sv_count_at_least(const struct sv_time_histogram *times, int64_t *least_ns)
{
	const size_t first = bucket_of(*least_ns - 1) + 1;
	int64_t count = 0;

	*least_ns = start_of(first);
	for (size_t bucket = first; bucket < times->buckets.count; bucket++)
		count += times->buckets.items[bucket];
	return count;
}

static bool take_sample(void *self, const struct sv_sample *sample)
{
	struct sv_outliers *outliers = self;

	if (sample->kind < SV_SAMPLE_WAKEUP_LATENCY || outliers->in_trial)
		return true;

	const struct sv_range range = { sample->time_ns - sample->duration_ns, sample->time_ns };

	if (!sv_range_holds(outliers->window, range.from_ns))
		return true;
	if (!SV_EXTEND(outliers->tasks, (size_t)sample->owner + 1))
		return false;

	struct sv_task_outliers *task = &outliers->tasks.items[sample->owner];

	if (sample->kind != SV_SAMPLE_STUCK)
		return add_time(sample->kind == SV_SAMPLE_RESPONSE ? &task->responses
								   : &task->latencies,
				range);
	task->stuck = range;
	return true;
}

static int64_t lateness_of(const struct sv_job *job)
{
	return job->end_ns - (job->deadline_ns == SV_UNKNOWN ? job->release_ns : job->deadline_ns);
}

static void note_job(struct sv_task_outliers *task, const struct sv_job *job)
{
	if (!task->has_jobs || lateness_of(job) > lateness_of(&task->latest_job))
		task->latest_job = *job;
	task->has_jobs = true;
}

bool sv_add_span_job_outlier(struct sv_task_outliers *task, const struct sv_job *job)
{
	/* Where only some have deadlines, the others cannot be the latest. */
	if (job->deadline_ns != SV_UNKNOWN && task->latest_job.deadline_ns == SV_UNKNOWN)
		task->has_jobs = false;
	if (job->deadline_ns != SV_UNKNOWN || !task->has_jobs ||
	    task->latest_job.deadline_ns == SV_UNKNOWN)
		note_job(task, job);
	return job->status != SV_JOB_FINISHED ||
	       add_time(&task->responses, (struct sv_range){ job->release_ns, job->end_ns });
}

static bool take_job(void *self, const struct sv_job *job)
{
	struct sv_outliers *outliers = self;

	if (outliers->in_trial || !sv_range_holds(outliers->window, job->release_ns))
		return true;
	if (!SV_EXTEND(outliers->tasks, (size_t)job->task + 1))
		return false;
	note_job(&outliers->tasks.items[job->task], job);
	return true;
}

static bool checkpoint(void *self)
{
	return ((struct sv_outliers *)self)->in_trial = true;
}

static void rollback(void *self)
{
	((struct sv_outliers *)self)->in_trial = false;
}

struct sv_sink sv_outliers_sink(struct sv_outliers *outliers, struct sv_range window)
{
	outliers->window = window;
	return (struct sv_sink){ outliers, .job = take_job, .sample = take_sample,
				 .checkpoint = checkpoint, .rollback = rollback };
}

void sv_outliers_free(struct sv_outliers *outliers)
{
	for (size_t i = 0; i < outliers->tasks.count; i++) {
		free(outliers->tasks.items[i].responses.buckets.items);
		free(outliers->tasks.items[i].latencies.buckets.items);
	}
	free(outliers->tasks.items);
	*outliers = (struct sv_outliers){ 0 };
}
