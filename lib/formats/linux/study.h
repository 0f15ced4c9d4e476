/* The study of a thread that has parameters, which are a period or a deadline from the user. It
 * holds the thread's acts (acts.h) until nothing later can change how they are cut into jobs: until
 * the grid of releases is learnt, and it is plain that the thread is not on its way to exit. What
 * it holds is bounded, and a file is cut just as a stream is. */
#ifndef SV_LINUX_STUDY_H
#define SV_LINUX_STUDY_H

#include "formats/linux/jobs.h"
#include "model/plan.h"

struct sv_linux_params {
	int64_t period_ns, deadline_ns; /* as given; each may be SV_UNKNOWN */
	bool implicit;                  /* neither is, and the deadline is the period found */
};

struct sv_linux_study {
	struct sv_linux_params params;
	struct sv_linux_cutter cutter;
	bool shifted;      /* its releases left a grid that had been trusted */
	bool yields_alone; /* it has no rule for that reason */

	SV_ARRAY(struct sv_linux_act) acts;
	/* How many have been cut; are known not to be an exit's; and suit the rule and the grid. */
	size_t cut, vouched, confirmed;
	struct sv_linux_unconfirmed {
		int64_t wakeups, astray, yields;
		int64_t next_lesson; /* at that many wake-ups */
		int64_t early_ns;    /* the latest, if it came just before a release */
	} unconfirmed;
	bool has_rule, trusted;
	bool asleep; /* by its latest act */
	unsigned pace_version;

	/* How far an early wake-up moved the phase; the least lateness since, and of how many. */
	int64_t pulled_ns, least_late_ns, on_time;
};

static inline bool sv_linux_has_params(struct sv_linux_params params)
{
	return params.period_ns != SV_UNKNOWN || params.deadline_ns != SV_UNKNOWN ||
	       params.implicit;
}

/* Whether its jobs wait for a period to be found. */
static inline bool sv_linux_needs_pace(const struct sv_linux_study *study)
{
	return study && study->params.period_ns == SV_UNKNOWN && sv_linux_has_params(study->params);
}

/* These return NULL when memory runs out. */
struct sv_linux_study *sv_linux_study_new(struct sv_linux_outlet *outlet, uint32_t task);
struct sv_linux_study *sv_linux_study_copy(const struct sv_linux_study *study,
					   struct sv_linux_outlet *outlet);
void sv_linux_study_free(struct sv_linux_study *study);

/* The acts that are held, and those to come, are cut by these. A new study has none. */
void sv_linux_study_set_params(struct sv_linux_study *study, struct sv_linux_params params);
/* The pace has had the act already. */
void sv_linux_study_add(struct sv_linux_study *study, const struct sv_linux_act *act,
			const struct sv_linux_pace *pace);
/* How long the thread has been doing what would be no job if it now exited. */
int64_t sv_linux_study_awake_ns(const struct sv_linux_study *study, int64_t now_ns);
/* After these it cuts no more jobs. The pace has been ended, unless it has a period. */
void sv_linux_study_exit(struct sv_linux_study *study, const struct sv_linux_pace *pace);
void sv_linux_study_end(struct sv_linux_study *study, const struct sv_linux_pace *pace,
			int64_t end_ns);

#endif
