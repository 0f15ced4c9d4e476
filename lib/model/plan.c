#include "model/plan.h"

#include <inttypes.h>
#include <stdlib.h>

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

bool sv_platform_apply(const struct sv_platform *platform, struct sv_registry *registry,
		       struct sv_error *error)
{
	for (size_t i = 0; i < platform->clusters.count; i++) {
		const uint32_t cluster =
			sv_registry_cluster(registry, platform->clusters.items[i].id, error);

		if (cluster == SV_NONE)
			return false;
		registry->clusters.items[cluster] = platform->clusters.items[i];
	}
	for (size_t i = 0; i < platform->processors.count; i++) {
		const struct sv_planned_processor *planned = &platform->processors.items[i];
		const uint32_t cpu = sv_registry_processor(registry, planned->id, error);
		const uint32_t cluster = sv_idmap_find(&registry->cluster_ids, planned->cluster_id);

		if (cpu == SV_NONE)
			return false;

		const uint32_t stated = registry->processors.items[cpu].cluster;

		if (stated != SV_NONE && stated != cluster)
			return sv_fail(error, SV_ERROR_ARGUMENT,
				       "%s is not this trace's platform: it has processor %" PRId64
				       " in cluster %" PRId64
				       ", and the trace has it in cluster %" PRId64,
				       platform->path, planned->id, planned->cluster_id,
				       registry->clusters.items[stated].id);
		sv_registry_set_cluster(registry, cpu, cluster);
	}
	if (platform->path && (registry->processors.count > platform->processors.count ||
			       registry->clusters.count > platform->clusters.count))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"%s is not this trace's platform: the trace names a processor or cluster that it lacks",
			platform->path);
	return true;
}

void sv_scenario_free(struct sv_scenario *scenario)
{
	for (size_t i = 0; i < scenario->tasks.count; i++)
		free(scenario->tasks.items[i].name);
	free(scenario->tasks.items);
	free(scenario->path);
	*scenario = (struct sv_scenario){ 0 };
}

void sv_platform_free(struct sv_platform *platform)
{
	free(platform->clusters.items);
	free(platform->processors.items);
	free(platform->path);
	*platform = (struct sv_platform){ 0 };
}
