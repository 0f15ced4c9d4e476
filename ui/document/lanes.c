#include "ui/document/lanes.h"

#include "base/substring.h"
#include "ui/document/document.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	MOST_OPEN_QUEUE_ROWS = 3,
	MOST_OPEN_PROCESSORS = 4,
};

enum owner {
	NO_OWNER,
	TASK,
	CPU,
	CLUSTER,
	TRACK,
	GROUP,
};

/* A lane with no label here takes its owner's. */
static const struct {
	const char *name, *label;
	enum owner owner;
} kinds[SV_LANE_NONE + 1] = {
	[SV_LANE_TASK] = { "task", NULL, TASK },
	[SV_LANE_PRIORITY] = { "priority", " prio", TASK },
	[SV_LANE_SERVER] = { "server", " server", TASK },
	[SV_LANE_BUDGET] = { "budget", " budget", TASK },
	[SV_LANE_CPU] = { "cpu", NULL, CPU },
	[SV_LANE_CPU_GROUP] = { "cpus", NULL, CPU },
	[SV_LANE_FREQUENCY] = { "frequency", "MHz", CLUSTER },
	[SV_LANE_CORES] = { "cores", "cores", CLUSTER },
	[SV_LANE_SPANS] = { "spans", NULL, TRACK },
	[SV_LANE_INSTANTS] = { "instants", NULL, TRACK },
	[SV_LANE_COUNTER] = { "counter", NULL, TRACK },
	[SV_LANE_CLUSTER] = { "cluster", NULL, CLUSTER },
	[SV_LANE_UNUSED] = { "unused", "unused", NO_OWNER },
	[SV_LANE_PROCESS] = { "process", NULL, TASK },
	[SV_LANE_TROUBLE] = { "trouble", "in trouble", NO_OWNER },
	[SV_LANE_CAUSE] = { "cause", "cause:", NO_OWNER },
	[SV_LANE_TASKS] = { "tasks", "tasks", NO_OWNER },
	[SV_LANE_BACKGROUND] = { "background", "background", NO_OWNER },
	[SV_LANE_GROUP] = { "group", NULL, GROUP },
	[SV_LANE_PINNED] = { "pinned", "pinned", NO_OWNER },
	[SV_LANE_USABLE] = { "usable", "could use", NO_OWNER },
	[SV_LANE_HOLDERS] = { "holders", "held by", NO_OWNER },
};

const struct sv_track *sv_track_at(const struct sv_document *doc, uint32_t track)
{
	return &doc->run->track_store.tracks.items[track];
}

const struct sv_drawn_track *sv_drawn_at(const struct sv_document *doc, uint32_t track)
{
	return &doc->tracks.list.items[track];
}

/* A track or a group is keyed by its index, which is the same when the file is read again. */
struct sv_lane_key sv_lane_key_of(const struct sv_document *doc, const struct sv_lane_row *row)
{
	const struct sv_registry *registry = &doc->run->registry;

	switch (row->index == SV_NONE ? NO_OWNER : kinds[row->kind].owner) {
	case TASK:
		return (struct sv_lane_key){ row->kind, registry->tasks.items[row->index].id };
	case CPU:
		return (struct sv_lane_key){ row->kind, registry->processors.items[row->index].id };
	case CLUSTER:
		return (struct sv_lane_key){ row->kind, registry->clusters.items[row->index].id };
	case TRACK:
		return (struct sv_lane_key){ row->kind,
					     (int64_t)row->index * SV_MOST_SPAN_ROWS + row->depth };
	case GROUP:
		return (struct sv_lane_key){ row->kind, row->index };
	default:
		return (struct sv_lane_key){ row->kind, SV_UNKNOWN };
	}
}

struct sv_lane_row sv_lane_of_key(const struct sv_document *doc, struct sv_lane_key key)
{
	const struct sv_registry *registry = &doc->run->registry;
	const struct sv_drawn_tracks *tracks = &doc->tracks;
	const enum owner owner = kinds[key.kind].owner;
	struct sv_lane_row row = { .kind = key.kind, .index = SV_NONE };

	if (owner == TASK || owner == CPU || owner == CLUSTER)
		row.index = sv_idmap_find(owner == TASK  ? &registry->task_ids
					  : owner == CPU ? &registry->processor_ids
							 : &registry->cluster_ids,
					  key.id);
	if (owner == GROUP && key.id >= 0 && key.id < (int64_t)doc->run->track_store.groups.count)
		row.index = (uint32_t)key.id;
	if (owner == TRACK && key.id >= 0 &&
	    key.id / SV_MOST_SPAN_ROWS < (int64_t)tracks->list.count) {
		row.depth = (uint32_t)(key.id % SV_MOST_SPAN_ROWS);
		if (key.kind != SV_LANE_SPANS ||
		    row.depth < tracks->list.items[key.id / SV_MOST_SPAN_ROWS].rows.count)
			row.index = (uint32_t)(key.id / SV_MOST_SPAN_ROWS);
	}
	return row;
}

static uint32_t flags_of(const struct sv_lanes *lanes, struct sv_lane_key key)
{
	const uint32_t flags = sv_idmap_find(&lanes->flags[key.kind], key.id);

	return flags == SV_NONE ? 0 : flags;
}

bool sv_lane_has_flag(const struct sv_document *doc, const struct sv_lane_row *row,
		      enum sv_lane_flag flag)
{
	return flags_of(&doc->lanes, sv_lane_key_of(doc, row)) & flag;
}

static bool has_cluster_per_processor(const struct sv_registry *registry)
{
	return registry->info.scheduler.has_run_queues && registry->clusters.count > 1 &&
	       registry->clusters.count == registry->processors.count;
}

uint32_t sv_listed_cluster(const struct sv_document *doc, uint32_t cpu)
{
	const struct sv_registry *registry = &doc->run->registry;

	return has_cluster_per_processor(registry) ? SV_NONE
						   : sv_registry_cluster_of(registry, cpu);
}

/* A lane that is empty in one run must still be compared with the other's. */
bool sv_is_unused(const struct sv_document *doc, uint32_t cpu)
{
	const struct sv_run *run = doc->run;

	return !doc->other && !doc->growing && !run->scope.cpus.narrowed &&
	       !run->registry.info.hides_running && !sv_run_cpu(run, cpu)->lane.slices.count &&
	       !sv_run_cpu(run, cpu)->lost.points.count;
}

static bool starts_folded(const struct sv_document *doc, const struct sv_lane_row *row)
{
	if (row->kind == SV_LANE_TASK)
		return !sv_series_any(
			&sv_run_task(doc->run, row->index)->counters[SV_COUNTER_BOOSTED],
			SV_ALL_TIME);
	if (row->kind == SV_LANE_SPANS)
		return !sv_track_nests(sv_track_at(doc, row->index)) &&
		       sv_drawn_at(doc, row->index)->rows.count > MOST_OPEN_QUEUE_ROWS;
	if (row->kind == SV_LANE_CPU)
		return has_cluster_per_processor(&doc->run->registry) ||
		       doc->run->registry.processors.count > MOST_OPEN_PROCESSORS;
	return row->kind == SV_LANE_BACKGROUND || row->kind == SV_LANE_UNUSED;
}

bool sv_lane_is_folded(const struct sv_document *doc, const struct sv_lane_row *row)
{
	const struct sv_lane_row first = { .kind = row->kind, .index = row->index };

	return sv_lane_has_flag(doc, &first, SV_LANE_IS_TOGGLED) != starts_folded(doc, row);
}

bool sv_lane_is_queue(const struct sv_document *doc, const struct sv_lane_row *row)
{
	return row->kind == SV_LANE_SPANS && !sv_track_nests(sv_track_at(doc, row->index)) &&
	       sv_drawn_at(doc, row->index)->rows.count > 1 && sv_lane_is_folded(doc, row);
}

void sv_toggle_lane_flag(struct sv_document *doc, struct sv_lane_key key, enum sv_lane_flag flag)
{
	sv_must(sv_idmap_put(&doc->lanes.flags[key.kind], key.id,
			     flags_of(&doc->lanes, key) ^ flag));
	doc->lanes.stale = true;
}

static struct sv_lane_row heading_of_task(const struct sv_document *doc, uint32_t task)
{
	const uint32_t process =
		task < doc->lanes.tasks.count ? doc->lanes.tasks.items[task].process : SV_NONE;

	if (sv_is_background(doc, task))
		return *SV_ROW(SV_LANE_BACKGROUND, 0);
	return process == SV_NONE ? *SV_ROW(SV_LANE_TASKS, 0) : *SV_ROW(SV_LANE_PROCESS, process);
}

static struct sv_lane_row heading_of_processor(const struct sv_document *doc, uint32_t cpu)
{
	return sv_is_unused(doc, cpu) ? *SV_ROW(SV_LANE_UNUSED, 0)
				      : *SV_ROW(SV_LANE_CLUSTER, sv_listed_cluster(doc, cpu));
}

static struct sv_lane_row owner_of_strip(const struct sv_document *doc, uint32_t cluster)
{
	const struct sv_registry *registry = &doc->run->registry;

	for (uint32_t cpu = 0;
	     has_cluster_per_processor(registry) && cpu < registry->processors.count; cpu++)
		if (sv_registry_cluster_of(registry, cpu) == cluster)
			return *SV_ROW(SV_LANE_CPU, cpu);
	return *SV_ROW(SV_LANE_CLUSTER, cluster);
}

struct sv_lane_row sv_lane_above(const struct sv_document *doc, const struct sv_lane_row *row)
{
	const struct sv_run *run = doc->run;
	const struct sv_track *track =
		kinds[row->kind].owner == TRACK ? &run->track_store.tracks.items[row->index] : NULL;

	if (sv_is_heading(row->kind))
		return (struct sv_lane_row){ .kind = SV_LANE_NONE };
	if (row->depth || (sv_is_task_lane(row->kind) && row->kind != SV_LANE_TASK))
		return (struct sv_lane_row){ .kind = row->depth ? SV_LANE_SPANS : SV_LANE_TASK,
					     .index = row->index };
	if (row->kind == SV_LANE_TASK)
		return heading_of_task(doc, row->index);
	if (track && track->owner != SV_NONE)
		return (struct sv_lane_row){ .kind = track->kind == SV_TRACK_INTERRUPTS
							     ? SV_LANE_CPU
							     : SV_LANE_TASK,
					     .index = track->owner };
	if (track)
		return (struct sv_lane_row){ .kind = track->group == SV_NONE ? SV_LANE_NONE
									     : SV_LANE_GROUP,
					     .index = track->group };
	return kinds[row->kind].owner == CPU ? heading_of_processor(doc, row->index)
					     : owner_of_strip(doc, row->index);
}

bool sv_is_background(const struct sv_document *doc, uint32_t task)
{
	const struct sv_run *run = doc->run;

	if (sv_run_task(run, task)->jobs.count ||
	    (task < doc->lanes.tasks.count && doc->lanes.tasks.items[task].in_trouble))
		return false;
	return run->registry.info.hides_running && run->registry.tasks.items[task].has_slices
		       ? sv_idmap_find(&doc->tracks.first_of_task, task) == SV_NONE
		       : run->registry.tasks.items[task].kind == SV_TASK_BACKGROUND;
}

bool sv_scope_has_lane(const struct sv_scope *scope, const struct sv_lane_row *row)
{
	const struct sv_choice *const choices[] = { [TASK] = &scope->tasks,
						    [CPU] = &scope->cpus,
						    [CLUSTER] = &scope->clusters,
						    [TRACK] = &scope->tracks };

	return sv_chosen(choices[kinds[row->kind].owner], row->index);
}

void sv_unfold_above(struct sv_document *doc, struct sv_lane_row row)
{
	for (struct sv_lane_row above; row.kind != SV_LANE_NONE; row = above) {
		if (sv_lane_has_flag(doc, &row, SV_LANE_IS_HIDDEN))
			sv_toggle_lane_flag(doc, sv_lane_key_of(doc, &row), SV_LANE_IS_HIDDEN);
		above = sv_lane_above(doc, &row);

		/* A thread's spans show whether or not it is folded. */
		const bool hides =
			above.kind != SV_LANE_NONE &&
			(above.kind != SV_LANE_TASK || sv_is_task_lane(row.kind) ||
			 doc->run->track_store.tracks.items[row.index].kind == SV_TRACK_INVERSIONS);

		if (hides && sv_lane_is_folded(doc, &above))
			sv_toggle_lane_flag(doc, sv_lane_key_of(doc, &above), SV_LANE_IS_TOGGLED);
	}
}

const struct sv_lane *sv_slices_of_lane(const struct sv_document *doc,
					const struct sv_lane_row *row)
{
	if (!row || row->index == SV_NONE)
		return NULL;
	if (row->kind == SV_LANE_CPU)
		return &doc->run->store->cpus.items[row->index].lane;
	if (row->kind == SV_LANE_SPANS)
		return &sv_drawn_at(doc, row->index)->rows.items[row->depth];
	return row->kind == SV_LANE_TASK ? &sv_run_task(doc->run, row->index)->lane : NULL;
}

const struct sv_series *sv_series_of_lane(const struct sv_document *doc,
					  const struct sv_lane_row *row)
{
	const struct sv_store *store = doc->run->store;

	switch (row->kind) {
	case SV_LANE_PRIORITY:
		return &store->tasks.items[row->index].counters[SV_COUNTER_PRIORITY];
	case SV_LANE_SERVER:
		return &store->tasks.items[row->index].counters[SV_COUNTER_SERVER_STATE];
	case SV_LANE_BUDGET:
		return &store->tasks.items[row->index].counters[SV_COUNTER_BUDGET];
	case SV_LANE_FREQUENCY:
		return &store->clusters.items[row->index].frequency.series;
	case SV_LANE_CORES:
		return &store->clusters.items[row->index].sleeping.series;
	case SV_LANE_COUNTER:
		return &sv_drawn_at(doc, row->index)->counter.series;
	default:
		return NULL;
	}
}

const struct sv_times *sv_misses_of_lane(const struct sv_document *doc,
					 const struct sv_lane_row *row)
{
	if (row->kind == SV_LANE_CPU)
		return &doc->misses->cpus.items[row->index];
	if (row->kind == SV_LANE_TASK)
		return &doc->misses->tasks.items[row->index].misses;
	return sv_lane_is_folded(doc, row) ? sv_misses_of_track(doc->misses, row->index)
					   : sv_misses_of_row(doc->misses, row->index, row->depth);
}

static bool is_number(const char *text)
{
	return !text[strspn(text, "-0123456789")];
}

static void add_heading_label(struct sv_text *text, const struct sv_heading *heading,
			      const char *noun)
{
	sv_text_format(text, "%s%s", !heading->name && is_number(heading->id) ? noun : "",
		       sv_heading_label(heading));
}

static void add_track_label(struct sv_text *text, const struct sv_document *doc,
			    const struct sv_lane_row *row)
{
	const struct sv_track *track = sv_track_at(doc, row->index);

	if (row->depth)
		return;
	if (track->kind == SV_TRACK_INTERRUPTS || track->kind == SV_TRACK_INVERSIONS)
		sv_text_add(text, track->kind == SV_TRACK_INTERRUPTS ? " irq" : " inversion");
	else if (row->kind == SV_LANE_INSTANTS &&
		 (track->owner != SV_NONE || sv_drawn_at(doc, row->index)->rows.count))
		sv_text_add(text, " instants");
	else if (track->owner != SV_NONE && row->kind == SV_LANE_SPANS)
		sv_text_add(text, " spans");
	else
		add_heading_label(text, &track->heading,
				  track->kind == SV_TRACK_THREAD ? "thread " : "");
}

void sv_add_lane_label(struct sv_text *text, const struct sv_document *doc,
		       const struct sv_lane_row *row)
{
	const int64_t id = sv_lane_key_of(doc, row).id;

	if (kinds[row->kind].label)
		sv_text_add(text, kinds[row->kind].label);
	else if (row->kind == SV_LANE_TASK)
		sv_text_add(text, sv_run_label(doc->run, row->index));
	else if (row->kind == SV_LANE_CPU)
		sv_text_format(text, "cpu %" PRId64, id);
	else if (row->kind == SV_LANE_CPU_GROUP)
		sv_text_format(text, "cpu %" PRId64 "-%" PRId64, id,
			       doc->run->registry.processors
				       .items[doc->lanes.members
						      .items[row->first_member + row->members - 1]]
				       .id);
	else if (row->kind == SV_LANE_GROUP)
		add_heading_label(text, &doc->run->track_store.groups.items[row->index],
				  "process ");
	else if (row->kind == SV_LANE_PROCESS)
		sv_text_format(text, "process %" PRId64,
			       doc->run->registry.tasks.items[row->index].process);
	else if (row->kind != SV_LANE_CLUSTER)
		add_track_label(text, doc, row);
	else if (id == SV_UNKNOWN || doc->run->registry.info.hides_frequency)
		sv_text_add(text, "cpus");
	else
		sv_text_format(text, "cluster %" PRId64, id);
}

void sv_add_lane_name(struct sv_text *text, struct sv_lane_key key)
{
	sv_text_add(text, kinds[key.kind].name);
	if (key.id != SV_UNKNOWN)
		sv_text_format(text, " %" PRId64, key.id);
}

bool sv_lane_named(const struct sv_document *doc, const char *name, struct sv_lane_key *key,
		   struct sv_error *error)
{
	const size_t length = strcspn(name, " ");
	const char *number = name + length + strspn(name + length, " ");

	for (key->kind = 0; key->kind < SV_LANE_NONE; key->kind++) {
		key->id = SV_UNKNOWN;
		if (!sv_substring_is((struct sv_substring){ name, length }, kinds[key->kind].name))
			continue;
		if (!*number &&
		    (kinds[key->kind].owner == NO_OWNER || key->kind == SV_LANE_CLUSTER))
			return true;
		if (sv_decimal_to_integer(number, strlen(number), &key->id))
			return sv_lane_of_key(doc, *key).index != SV_NONE ||
			       sv_fail(error, SV_ERROR_ARGUMENT, "there is no %s", name);
	}
	for (uint32_t index = 0; index < doc->tracks.list.count; index++) {
		const struct sv_track *track = sv_track_at(doc, index);

		if (track->owner == SV_NONE &&
		    strcmp(sv_heading_label(&track->heading), name) == 0) {
			*key = sv_lane_key_of(doc, SV_ROW(sv_first_lane_kind(doc, index), index));
			return true;
		}
	}

	const uint32_t task = sv_run_task_named(doc->run, name, error);

	if (task != SV_NONE)
		*key = (struct sv_lane_key){ SV_LANE_TASK,
					     doc->run->registry.tasks.items[task].id };
	return task != SV_NONE;
}

enum sv_lane_kind sv_first_lane_kind(const struct sv_document *doc, uint32_t track)
{
	if (sv_drawn_at(doc, track)->rows.count)
		return SV_LANE_SPANS;
	return sv_track_at(doc, track)->samples.count ? SV_LANE_COUNTER : SV_LANE_INSTANTS;
}

void sv_lanes_free(struct sv_lanes *lanes)
{
	free(lanes->rows.items);
	free(lanes->members.items);
	free(lanes->overview.items);
	free(lanes->ranked_tasks.items);
	free(lanes->tasks.items);
	free(lanes->moves.items);
	for (size_t kind = 0; kind < SV_LANE_NONE; kind++)
		sv_idmap_free(&lanes->flags[kind]);
}
