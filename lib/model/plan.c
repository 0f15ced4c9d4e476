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
		sv_registry_set_cluster(registry, cpu,
					sv_idmap_find(&registry->cluster_ids,
						      first_id + platform->cluster_of.items[i]));
	}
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
	free(platform->top_mhz.items);
	free(platform->cluster_of.items);
	free(platform->path);
	*platform = (struct sv_platform){ 0 };
}
