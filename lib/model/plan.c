#include "model/plan.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	/* A simulator rounds the times that it writes. */
	ARRIVAL_TOLERANCE_NS = 1000,
	PERIOD_TOLERANCE_SHARE = 1000,
	JITTER_SHARE = 10,
};

bool sv_scenario_name_tasks(const struct sv_scenario *scenario, struct sv_registry *registry,
			    struct sv_error *error)
{
	for (size_t i = 0; i < scenario->tasks.count; i++) {
		const struct sv_planned_task *planned = &scenario->tasks.items[i];
		const uint32_t task = sv_idmap_find(&registry->task_ids, planned->id);

		if (task != SV_NONE && planned->name &&
		    !sv_registry_name_task(registry, task, planned->name, error))
			return false;
	}
	return true;
}

/* A run may be cut off and may refuse arrivals, so it need have only some of those that are listed.
 */
static bool has_arrivals(const struct sv_planned_task *planned, const struct sv_arrivals *seen)
{
	const int64_t *const listed = planned->arrivals_ns.items;
	const size_t count = planned->arrivals_ns.count;
	const size_t first = sv_count_below(listed, count, sizeof(*listed), 0,
					    seen->first_ns - ARRIVAL_TOLERANCE_NS),
		     end = sv_count_below(listed, count, sizeof(*listed), 0,
					  seen->last_ns + ARRIVAL_TOLERANCE_NS + 1);
	const uint64_t tolerance_ns = (uint64_t)seen->count * ARRIVAL_TOLERANCE_NS;
	uint64_t excess_ns = seen->sum_ns;

	if (end < first + (size_t)seen->count ||
	    listed[first] > seen->first_ns + ARRIVAL_TOLERANCE_NS ||
	    listed[end - 1] < seen->last_ns - ARRIVAL_TOLERANCE_NS)
		return false;
	if (end > first + (size_t)seen->count)
		return true;
	for (size_t i = first; i < end; i++)
		excess_ns -= (uint64_t)listed[i];
	return excess_ns + tolerance_ns <= 2 * tolerance_ns;
}

/* Without a recorded period, only arrivals that come too often for one contradict it. */
static bool has_period(const struct sv_planned_task *planned, const struct sv_task *task)
{
	const int64_t period_ns = planned->params.period_ns, gaps = task->arrivals.count - 1;

	if (period_ns == SV_UNKNOWN)
		return true;
	if (task->period_ns != SV_UNKNOWN)
		return llabs(task->period_ns - period_ns) <= 1 + period_ns / PERIOD_TOLERANCE_SHARE;
	return !gaps || planned->arrivals_ns.count ||
	       (task->arrivals.last_ns - task->arrivals.first_ns) / gaps >=
		       period_ns - period_ns / JITTER_SHARE / gaps - 1;
}

bool sv_scenario_check_task(const struct sv_scenario *scenario,
			    const struct sv_planned_task *planned,
			    const struct sv_registry *registry, uint32_t index,
			    struct sv_error *error)
{
	const struct sv_task *task = &registry->tasks.items[index];
	const struct sv_arrivals *seen = &task->arrivals;

	if (!seen->count)
		return true;
	/* The record that gives the period may be one that was skipped. */
	if (!registry->info.skipped_records && !has_period(planned, task))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"%s is not this run's scenario: it gives %.40s a period of %s, and the trace shows %s",
			scenario->path, task->name, sv_duration(planned->params.period_ns).text,
			sv_duration(task->period_ns != SV_UNKNOWN
					    ? task->period_ns
					    : (seen->last_ns - seen->first_ns) / (seen->count - 1))
				.text);
	return !planned->arrivals_ns.count || has_arrivals(planned, seen) ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "%s is not this run's scenario: %.40s arrives at other times in the trace",
		       scenario->path, task->name);
}

static bool has_id(size_t count, int64_t first_id, int64_t id)
{
	return id >= first_id && id - first_id < (int64_t)count;
}

/* Fails unless the trace fits the platform with ids that count from `first_id`. */
static bool check_platform(const struct sv_platform *platform, int64_t first_id,
			   const struct sv_registry *registry, struct sv_error *error)
{
	for (size_t i = 0; i < registry->processors.count; i++) {
		const struct sv_processor *cpu = &registry->processors.items[i];

		if (!has_id(platform->cluster_of.count, first_id, cpu->id))
			return sv_fail(
				error, SV_ERROR_ARGUMENT,
				"%s is not this trace's platform: it lacks processor %" PRId64,
				platform->path, cpu->id);

		const int64_t planned = first_id + platform->cluster_of.items[cpu->id - first_id];

		if (cpu->cluster != SV_NONE && registry->clusters.items[cpu->cluster].id != planned)
			return sv_fail(error, SV_ERROR_ARGUMENT,
				       "%s is not this trace's platform: it has processor %" PRId64
				       " in cluster %" PRId64
				       ", and the trace has it in cluster %" PRId64,
				       platform->path, cpu->id, planned,
				       registry->clusters.items[cpu->cluster].id);
	}
	for (size_t i = 0; i < registry->clusters.count; i++)
		if (!has_id(platform->top_mhz.count, first_id, registry->clusters.items[i].id))
			return sv_fail(error, SV_ERROR_ARGUMENT,
				       "%s is not this trace's platform: it lacks cluster %" PRId64,
				       platform->path, registry->clusters.items[i].id);
	return true;
}

static int64_t choose_first_id(const struct sv_platform *platform,
			       const struct sv_registry *registry)
{
	struct sv_error misfit;

	return platform->may_count_from_one &&
	       sv_idmap_find(&registry->processor_ids, 0) == SV_NONE &&
	       sv_idmap_find(&registry->cluster_ids, 0) == SV_NONE &&
	       !check_platform(platform, 0, registry, &misfit);
}

bool sv_platform_apply(const struct sv_platform *platform, struct sv_registry *registry,
		       struct sv_error *error)
{
	const int64_t first_id = choose_first_id(platform, registry);

	if (platform->path && !check_platform(platform, first_id, registry, error))
		return false;
	for (uint32_t i = 0; i < platform->top_mhz.count; i++) {
		const uint32_t cluster = sv_registry_cluster(registry, first_id + i, error);

		if (cluster == SV_NONE)
			return false;
		registry->clusters.items[cluster].top_mhz = platform->top_mhz.items[i];
	}
	for (uint32_t i = 0; i < platform->cluster_of.count; i++) {
		const uint32_t cpu = sv_registry_processor(registry, first_id + i, error);

		if (cpu == SV_NONE)
			return false;
		/* The legacy simulator, which counts from 1, left no energy to check a model by. */
		if (registry->info.is_simulated && first_id == 0)
			registry->processors.items[cpu].power = platform->power.items[i];
		registry->processors.items[cpu].cluster = sv_idmap_find(
			&registry->cluster_ids, first_id + platform->cluster_of.items[i]);
	}
	return true;
}

void sv_scenario_free(struct sv_scenario *scenario)
{
	for (size_t i = 0; i < scenario->tasks.count; i++) {
		free(scenario->tasks.items[i].name);
		free(scenario->tasks.items[i].arrivals_ns.items);
	}
	free(scenario->tasks.items);
	free(scenario->path);
	*scenario = (struct sv_scenario){ 0 };
}

void sv_platform_free(struct sv_platform *platform)
{
	free(platform->top_mhz.items);
	free(platform->cluster_of.items);
	free(platform->power.items);
	free(platform->path);
	*platform = (struct sv_platform){ 0 };
}
