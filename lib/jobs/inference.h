/* The inference of a thread that has parameters, which are a period or a deadline from the user. It
 * holds the thread's steps (steps.h) until nothing later can change how they are cut into jobs:
 * until the grid of releases is learnt, and it is plain that the thread is not on its way to exit.
 * What it holds is bounded, and a file is cut just as a stream is. */
#ifndef SV_JOBS_INFERENCE_H
#define SV_JOBS_INFERENCE_H

#include "jobs/splitter.h"
#include "model/plan.h"

struct sv_jobs_params {
	int64_t period_ns, deadline_ns; /* as given; each may be SV_UNKNOWN */
	bool implicit;                  /* neither is, and the deadline is the period found */
};

struct sv_jobs_inference {
	struct sv_jobs_params params;
	struct sv_jobs_splitter splitter;
	bool shifted;      /* its releases left a grid that had been trusted */
	bool yields_alone; /* it has no rule for that reason */

	SV_ARRAY(struct sv_jobs_event) steps;
	/* How many have been cut; are known not to be an exit's; and suit the rule and the grid. */
	size_t cut, vouched, confirmed;
	struct sv_jobs_unconfirmed {
		int64_t wakeups, astray, yields;
		int64_t next_lesson; /* at that many wake-ups */
		int64_t early_ns;    /* the latest, if it came just before a release */
	} unconfirmed;
	bool has_rule, trusted;
	bool asleep; /* by its latest step */
	unsigned estimator_version;

	/* How far an early wake-up moved the phase; the least lateness since, and of how many. */
	int64_t pulled_ns, least_late_ns, on_time;
};

static inline bool sv_jobs_has_params(struct sv_jobs_params params)
{
	return params.period_ns != SV_UNKNOWN || params.deadline_ns != SV_UNKNOWN ||
	       params.implicit;
}

/* Whether its jobs wait for a period to be found. */
static inline bool sv_jobs_needs_period(const struct sv_jobs_inference *inference)
{
	return inference && inference->params.period_ns == SV_UNKNOWN &&
	       sv_jobs_has_params(inference->params);
}

/* These return NULL when memory runs out. */
struct sv_jobs_inference *sv_jobs_inference_new(struct sv_jobs_output *output, uint32_t task);
struct sv_jobs_inference *sv_jobs_inference_copy(const struct sv_jobs_inference *inference,
						 struct sv_jobs_output *output);
void sv_jobs_inference_free(struct sv_jobs_inference *inference);

/* The steps that are held, and those to come, are cut by these. A new inference has none. */
void sv_jobs_inference_set_params(struct sv_jobs_inference *inference,
				  struct sv_jobs_params params);
/* The estimator has had the step already. */
void sv_jobs_inference_add(struct sv_jobs_inference *inference, const struct sv_jobs_event *step,
			   const struct sv_jobs_period *estimator);
/* How long the thread has been doing what would be no job if it now exited. */
int64_t sv_jobs_inference_awake_ns(const struct sv_jobs_inference *inference, int64_t now_ns);
/* After these it cuts no more jobs. The estimator has been ended, unless it has a period. */
void sv_jobs_inference_exit(struct sv_jobs_inference *inference,
			    const struct sv_jobs_period *estimator);
void sv_jobs_inference_end(struct sv_jobs_inference *inference,
			   const struct sv_jobs_period *estimator, int64_t end_ns);

#endif
