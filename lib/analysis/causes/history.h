/* A task's jobs in order, or else a periodic thread's responses, which are then jobs with no
 * number; and what their explanations share. The run keeps that until it is refreshed. */
#ifndef SV_ANALYSIS_CAUSES_HISTORY_H
#define SV_ANALYSIS_CAUSES_HISTORY_H

#include "analysis/causes/work.h"

struct sv_backlogs;

struct sv_history {
	const struct sv_run *run;
	uint32_t task;
	bool of_jobs;
	size_t count;

	bool has_usual, has_usual_ns;
	struct sv_usual usual;
	int64_t usual_ns;
	struct sv_backlogs *backlogs; /* root.c's, in one allocation; NULL until a job inherits */
};

/* The history that the job is of. NULL when memory runs out. */
struct sv_history *sv_history_of(struct sv_run *run, uint32_t task, bool of_jobs);
struct sv_job sv_history_job(const struct sv_history *history, size_t index);
/* SV_NONE for a job with no number that is none of the task's responses. */
uint32_t sv_history_index(const struct sv_history *history, const struct sv_job *job);
/* Of its finished jobs; or of about a thousand, spread over all, where there are more. False when
 * memory runs out. */
bool sv_history_usual(struct sv_history *history, struct sv_usual *usual);

/* SV_UNKNOWN for a job that did not finish. */
int64_t sv_history_response_ns(const struct sv_history *history, size_t index);
/* The median response time of the same jobs; or, for responses and for jobs that are spans, the
 * lower quartile of those in the window, which findings call usual. 0 if none finished. False when
 * memory runs out. */
bool sv_history_usual_ns(struct sv_history *history, int64_t *usual_ns);

/* For two runs that share a store, of which the first has no histories. */
void sv_move_histories(struct sv_run *to, struct sv_run *from);
void sv_histories_free(struct sv_histories *histories);

#endif
