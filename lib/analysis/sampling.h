/* Which of a task's jobs stand for all, where reading every one would take too long. */
#ifndef SV_ANALYSIS_SAMPLING_H
#define SV_ANALYSIS_SAMPLING_H

#include "analysis/run.h"

enum {
	SV_MOST_SAMPLED = 1023
};

struct sv_sampling {
	size_t count, out_of;
};

static inline struct sv_sampling sv_sampling_of(size_t jobs)
{
	return (struct sv_sampling){ jobs < SV_MOST_SAMPLED ? jobs : SV_MOST_SAMPLED, jobs };
}

static inline struct sv_sampling sv_sampling_all(size_t jobs)
{
	return (struct sv_sampling){ jobs, jobs };
}

/* A median is exact, except while a large trace loads. */
static inline struct sv_sampling sv_sampling_for_median(const struct sv_run *run, uint32_t task)
{
	const size_t jobs = sv_run_task(run, task)->jobs.count;

	return run->maxima_only ? sv_sampling_of(jobs) : sv_sampling_all(jobs);
}

/* Multiples of the golden ratio fall in step with no pattern of jobs, as an even stride may. */
static inline size_t sv_sampled_index(struct sv_sampling sampling, size_t nth)
{
	const uint32_t fraction = (uint32_t)nth * UINT32_C(0x9e3779b9);

	return sampling.count == sampling.out_of
		       ? nth
		       : (size_t)((uint64_t)fraction * sampling.out_of >> 32);
}

#endif
