/* Compares two stored runs: which tasks and jobs are the same, and what became of them. */
#ifndef SV_ANALYSIS_COMPARE_COMPARISON_H
#define SV_ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/metrics/metrics.h"

enum sv_side {
	SV_A,
	SV_B,
	SV_SIDES
};

/* The side that lacks the task, or the span name, has NULL. */
struct sv_task_pair {
	const struct sv_task_row *rows[SV_SIDES];
};

struct sv_name_pair {
	const struct sv_span_row *rows[SV_SIDES];
};

/* A job that is missed in one run only. The other may not have it, and then has SV_NONE. */
struct sv_changed_job {
	uint32_t tasks[SV_SIDES], job_indices[SV_SIDES];
	enum sv_side missed_in;
	int64_t miss_ns;
};

enum sv_divergence_kind {
	SV_DIVERGENCE_UNKNOWN, /* the runs hold nothing of one kind to compare */
	SV_DIVERGENCE_NEVER,
	SV_DIVERGENCE_SLICE,
	SV_DIVERGENCE_JOB,
	SV_DIVERGENCE_FREQUENCY,
	SV_DIVERGENCE_SPAN, /* or an instant, or a counter */
};

/* The first instant at which the runs differ, and what differs then. */
struct sv_divergence {
	enum sv_divergence_kind kind;
	int64_t time_ns;
	uint32_t tasks[SV_SIDES];           /* SV_NONE where a side has none */
	struct sv_span_ref spans[SV_SIDES]; /* likewise, by their track */
	struct sv_text words;               /* "T1 runs on cpu 2 in A, and does not run in B" */
};

/* It points into the runs and their metrics, so it lasts until either is refreshed. */
struct sv_comparison {
	const struct sv_run *runs[SV_SIDES];
	bool same_format;
	bool same_kind;   /* both are schedules, or neither is; if not, only what both have is
			     compared */
	bool with_export; /* one is a schedule exported as spans, so no figure is compared */
	SV_ARRAY(uint32_t) partners[SV_SIDES];   /* by task: the other run's, or SV_NONE */
	SV_ARRAY(struct sv_task_pair) tasks;     /* the selected ones; worsened most first */
	SV_ARRAY(struct sv_name_pair) names;     /* grown most first */
	SV_ARRAY(struct sv_changed_job) changed; /* by the time of the miss */
	const struct sv_task_pair *lost_task;    /* one with deadlines that B lacks, or NULL */
	struct sv_divergence divergence;
};

/* Zero the comparison, set `with_export`, and free it even when memory runs out. */
bool sv_compare_runs(struct sv_comparison *comparison, const struct sv_run *a,
		     const struct sv_run *b);
/* Leaves it zeroed. */
void sv_comparison_free(struct sv_comparison *comparison);

/* The same job in the other run, or NULL. */
const struct sv_job *sv_partner_job(const struct sv_comparison *comparison, enum sv_side side,
				    const struct sv_job *job, struct sv_job *copy);

/* The job as one side has it, or NULL. */
static inline const struct sv_job *sv_changed_job_in(const struct sv_comparison *comparison,
						     const struct sv_changed_job *changed,
						     enum sv_side side, struct sv_job *copy)
{
	return sv_run_job_at(comparison->runs[side], changed->tasks[side],
			     changed->job_indices[side], copy);
}

size_t sv_tasks_that_miss_more(const struct sv_comparison *comparison);
/* Whether B stopped so much sooner than A that having no more misses says little. */
bool sv_comparison_ends_early(const struct sv_comparison *comparison);
/* A task of which that is true, even one that B lacks; or NULL. */
const struct sv_task_pair *sv_task_that_ends_early(const struct sv_comparison *comparison);
/* Whether it is certain that no task misses more in B. */
bool sv_comparison_proves_no_worse(const struct sv_comparison *comparison);

static inline enum sv_side sv_other_side(enum sv_side side)
{
	return side == SV_A ? SV_B : SV_A;
}

static inline char sv_side_letter(enum sv_side side)
{
	return side == SV_A ? 'A' : 'B';
}

/* B's row, or A's where B has none. */
static inline const struct sv_task_row *sv_either_task(const struct sv_task_pair *pair)
{
	return pair->rows[SV_B] ? pair->rows[SV_B] : pair->rows[SV_A];
}

static inline const struct sv_span_row *sv_either_name(const struct sv_name_pair *pair)
{
	return pair->rows[SV_B] ? pair->rows[SV_B] : pair->rows[SV_A];
}

#endif
