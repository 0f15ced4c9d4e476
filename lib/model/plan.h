/* What files beside a trace say about it: its tasks' timing, and its platform. */
#ifndef SV_MODEL_PLAN_H
#define SV_MODEL_PLAN_H

#include "model/registry.h"

/* A task's timing. Each may be SV_UNKNOWN; the deadline is relative. */
struct sv_task_params {
	int64_t period_ns, deadline_ns, wcet_ns;
};

#define SV_NO_TASK_PARAMS ((struct sv_task_params){ SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN })

struct sv_planned_task {
	int64_t id; /* or SV_UNKNOWN, and then it has a name */
	char *name; /* or NULL */
	struct sv_task_params params;
	SV_ARRAY(int64_t) arrivals_ns; /* in order; it may list none */
};

struct sv_scenario {
	char *path; /* NULL if there is none */
	SV_ARRAY(struct sv_planned_task) tasks;
};

/* Clusters and processors are numbered in order. */
struct sv_platform {
	char *path;                            /* NULL if there is none */
	SV_ARRAY(double) top_mhz;              /* of each cluster; NAN if it is unknown */
	SV_ARRAY(uint32_t) cluster_of;         /* each processor */
	SV_ARRAY(struct sv_power_model) power; /* of each processor */
	bool may_count_from_one;               /* for a trace that does not fit ids from 0 */
};

/* Gives its name to each task that the scenario lists with both an id and a name. */
bool sv_scenario_name_tasks(const struct sv_scenario *scenario, struct sv_registry *registry,
			    struct sv_error *error);
/* Fails if the task's period or arrivals in a simulator's trace contradict its entry. */
bool sv_scenario_check_task(const struct sv_scenario *scenario,
			    const struct sv_planned_task *planned,
			    const struct sv_registry *registry, uint32_t task,
			    struct sv_error *error);
/* Adds the platform to a finished registry. Fails if the trace is not of that platform. */
bool sv_platform_apply(const struct sv_platform *platform, struct sv_registry *registry,
		       struct sv_error *error);

void sv_scenario_free(struct sv_scenario *scenario);
void sv_platform_free(struct sv_platform *platform);

#endif
