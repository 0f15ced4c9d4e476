/* Which thread's time a span is. A chain of threads, or a recorded job, has a stage for each. */
#ifndef SV_ANALYSIS_SPANS_STAGES_H
#define SV_ANALYSIS_SPANS_STAGES_H

#include "analysis/run.h"

enum {
	SV_LONGEST_BACKLOG = 256 /* of span jobs, that is followed to its start */
};

struct sv_thread_stretch {
	uint32_t task;
	struct sv_range range;
	bool on_timer; /* a sleep at its start is one that a timer should have ended */
};

/* Walks the stages of a span, which may have none. A stage's number is the id of its thread, or
 * SV_NONE. */
struct sv_stage_walk {
	struct sv_span stage;

	const struct sv_track *track; /* NULL if there are no stages */
	size_t next;
	int64_t position, to_ns; /* of the whole */
};

struct sv_stage_walk sv_walk_stages(const struct sv_run *run, struct sv_span_ref whole);
/* Moves to the first stage, and then to the next, and returns it. NULL past the last. */
const struct sv_span *sv_next_stage(struct sv_stage_walk *walk);

/* The stage of the same name in another span, which may be NULL; or NULL. */
const struct sv_span *sv_same_stage(const struct sv_run *run, const struct sv_span_ref *other,
				    const struct sv_span *stage, struct sv_span *copy);
/* It has no task unless the trace shows when the stage's thread ran. */
struct sv_thread_stretch sv_stretch_of_stage(const struct sv_run *run, struct sv_span_ref whole,
					     const struct sv_span *stage);
/* A job with no number, for a stretch that has a task. */
struct sv_job sv_job_of_thread_stretch(const struct sv_run *run, struct sv_thread_stretch stretch);

/* The stage that grew the most against a typical span's, or with NULL the longest; or NULL. */
const struct sv_span *sv_grown_stage(const struct sv_run *run, struct sv_span_ref whole,
				     const struct sv_span_ref *typical, struct sv_span *copy);
/* Sets `grown` to the span's time on its thread, or to its stage that grew the most against
 * the typical one, which may be NULL. `usual` is the same of that one, or has no task. False if the
 * trace does not show when the thread ran. */
bool sv_find_grown_stretch(const struct sv_run *run, struct sv_span_ref span,
			   const struct sv_span_ref *typical, struct sv_thread_stretch *grown,
			   struct sv_thread_stretch *usual);
/* The first job of the backlog that held up a job that is a span, or else `job` itself. */
const struct sv_job *sv_first_job_ahead(const struct sv_run *run, const struct sv_job *job,
					const struct sv_span_ref *typical, struct sv_job *copy);

#endif
