#include "model/registry.h"

#include "base/string_list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool admit(struct sv_idmap *ids, int64_t id, bool has_room, size_t limit, const char *what,
		  struct sv_error *error)
{
	if (ids->count == limit)
		return sv_fail(error, SV_ERROR_INPUT, "more %s than the limit of %zu", what, limit);
	return (has_room && sv_idmap_put(ids, id, (uint32_t)ids->count)) || sv_fail_memory(error);
}

uint32_t sv_registry_task(struct sv_registry *registry, int64_t id, struct sv_error *error)
{
	const uint32_t known = sv_idmap_find(&registry->task_ids, id);

	if (known != SV_NONE)
		return known;

	const size_t index = registry->tasks.count;
	char *name = strdup("");

	if (!admit(&registry->task_ids, id, name && SV_RESERVE(registry->tasks, index + 1),
		   SV_TASK_LIMIT, "tasks", error)) {
		free(name);
		return SV_NONE;
	}
	registry->tasks.items[registry->tasks.count++] = (struct sv_task){
		.id = id,
		.process = SV_UNKNOWN,
		.name = name,
		.period_ns = SV_UNKNOWN,
		.wcet_ns = SV_UNKNOWN,
		.has_slices = true,
		.has_recorded_id = true,
	};
	return (uint32_t)index;
}

uint32_t sv_registry_processor(struct sv_registry *registry, int64_t id, struct sv_error *error)
{
	const uint32_t known = sv_idmap_find(&registry->processor_ids, id);
	const size_t index = registry->processors.count;

	if (known != SV_NONE)
		return known;
	if (!admit(&registry->processor_ids, id, SV_RESERVE(registry->processors, index + 1),
		   SV_PROCESSOR_LIMIT, "processors", error))
		return SV_NONE;
	registry->processors.items[registry->processors.count++] =
		(struct sv_processor){ id, SV_NONE, .interrupt_track = SV_NONE };
	return (uint32_t)index;
}

void sv_registry_note_frequency(struct sv_registry *registry, uint32_t cluster, double mhz)
{
	if (cluster < registry->clusters.count)
		registry->clusters.items[cluster].highest_mhz =
			fmax(registry->clusters.items[cluster].highest_mhz, mhz);
}

uint32_t sv_registry_cluster(struct sv_registry *registry, int64_t id, struct sv_error *error)
{
	const uint32_t known = sv_idmap_find(&registry->cluster_ids, id);
	const size_t index = registry->clusters.count;

	if (known != SV_NONE)
		return known;
	if (!admit(&registry->cluster_ids, id, SV_RESERVE(registry->clusters, index + 1),
		   SV_PROCESSOR_LIMIT, "clusters", error))
		return SV_NONE;
	registry->clusters.items[registry->clusters.count++] = (struct sv_cluster){ id, NAN, NAN };
	return (uint32_t)index;
}

void sv_error_set_type_limit(struct sv_error *error)
{
	sv_error_set(error, SV_ERROR_INPUT, "more record types than the limit of %d",
		     SV_TYPE_LIMIT);
}

uint32_t sv_registry_type(struct sv_registry *registry, const char *name, size_t length,
			  struct sv_error *error)
{
	const uint32_t type = sv_names_add(&registry->types, name, length);

	if (type < SV_TYPE_LIMIT)
		return type;
	if (type == SV_NONE)
		sv_fail_memory(error);
	else
		sv_error_set_type_limit(error);
	return SV_NONE;
}

bool sv_registry_name_task(struct sv_registry *registry, uint32_t task, const char *name,
			   struct sv_error *error)
{
	return sv_replace_string(&registry->tasks.items[task].name, name, error);
}

uint32_t sv_registry_cluster_of(const struct sv_registry *registry, uint32_t cpu)
{
	return registry->clusters.count == 1 ? 0 : registry->processors.items[cpu].cluster;
}

static int compare_slots(const void *a, const void *b)
{
	return sv_compare(((const struct sv_idmap_slot *)a)->id,
			  ((const struct sv_idmap_slot *)b)->id);
}

static bool sort_ids(const struct sv_idmap *ids, uint32_t *indices, size_t *count)
{
	struct sv_idmap_slot *used = calloc(ids->count + 1, sizeof(*used));

	if (!used)
		return false;
	*count = 0;
	for (size_t slot = 0; ids->slots && slot <= ids->mask; slot++)
		if (ids->slots[slot].index != SV_NONE)
			used[(*count)++] = ids->slots[slot];
	sv_sort(used, *count, sizeof(*used), compare_slots);
	for (size_t i = 0; i < *count; i++)
		indices[i] = used[i].index;
	free(used);
	return true;
}

#define SORT_IDS(ids, order)                                                                       \
	((order).count == (ids).count ||                                                           \
	 (SV_RESERVE(order, (ids).count) && sort_ids(&(ids), (order).items, &(order).count)))

bool sv_registry_sort(const struct sv_registry *registry, struct sv_registry_order *order)
{
	return SORT_IDS(registry->task_ids, order->tasks) &&
	       SORT_IDS(registry->processor_ids, order->processors) &&
	       SORT_IDS(registry->cluster_ids, order->clusters);
}

void sv_registry_order_free(struct sv_registry_order *order)
{
	free(order->tasks.items);
	free(order->processors.items);
	free(order->clusters.items);
	*order = (struct sv_registry_order){ 0 };
}

bool sv_registry_copy(struct sv_registry *copy, const struct sv_registry *registry)
{
	*copy = (struct sv_registry){ .info = registry->info };

	bool ok = SV_RESERVE(copy->tasks, registry->tasks.count) &&
		  SV_COPY(copy->processors, registry->processors) &&
		  SV_COPY(copy->clusters, registry->clusters) &&
		  sv_idmap_copy(&copy->task_ids, &registry->task_ids) &&
		  sv_idmap_copy(&copy->processor_ids, &registry->processor_ids) &&
		  sv_idmap_copy(&copy->cluster_ids, &registry->cluster_ids);

	for (size_t i = 0; ok && i < registry->tasks.count; i++) {
		struct sv_task *task = &copy->tasks.items[copy->tasks.count++];

		*task = registry->tasks.items[i];
		task->name = strdup(task->name);
		ok = task->name != NULL;
	}
	for (size_t i = 0; ok && i < registry->types.list.count; i++) {
		const struct sv_name *type = &registry->types.list.items[i];

		ok = sv_names_add(&copy->types, type->text, type->key.length) != SV_NONE;
	}
	return ok;
}

void sv_registry_free(struct sv_registry *registry)
{
	for (size_t i = 0; i < registry->tasks.count; i++)
		free(registry->tasks.items[i].name);
	free(registry->tasks.items);
	free(registry->processors.items);
	free(registry->clusters.items);
	sv_names_free(&registry->types);
	sv_idmap_free(&registry->task_ids);
	sv_idmap_free(&registry->processor_ids);
	sv_idmap_free(&registry->cluster_ids);
	*registry = (struct sv_registry){ 0 };
}
