#include "formats/btf/tracks.h"

#include <string.h>

enum {
	/* A task's calls that are deeper than this have lost their ends. */
	MOST_CALLS = 64
};

uint32_t sv_btf_label(struct sv_btf_system *system, uint32_t name)
{
	uint32_t *label = &system->entities.items[name].label;
	const char *const text = system->entities.items[name].name;

	if (*label == SV_NONE)
		*label = sv_names_add(&system->tracker->track_store->names, text, strlen(text));
	return *label;
}

static uint32_t add_track(struct sv_track_store *track_store, const char *group,
			  enum sv_track_kind kind, const char *id, struct sv_error *error)
{
	const uint32_t index = sv_track_store_group(track_store, group, error);

	return index == SV_NONE ? SV_NONE
				: sv_track_store_track(track_store, index, kind, id, error);
}

/* Its handle, or SV_NONE. */
static uint32_t begin_span(const struct sv_tracker *tracker, uint32_t track, uint32_t label,
			   const struct sv_btf_entry *entry, struct sv_error *error)
{
	const struct sv_span span = { tracker->now_ns, .position = entry->position, .name = label };
	const uint32_t handle = label == SV_NONE
					? SV_NONE
					: sv_track_store_begin(tracker->track_store, track, span);

	if (handle == SV_NONE)
		sv_fail_memory(error);
	return handle;
}

static bool add_own_track(struct sv_btf_system *system, uint32_t task, struct sv_error *error)
{
	struct sv_track_store *track_store = system->tracker->track_store;
	const struct sv_task *owner = &system->tracker->registry->tasks.items[task];
	const uint32_t track = add_track(track_store, "tasks", SV_TRACK_THREAD,
					 sv_plain_integer(owner->id).text, error);

	if (track == SV_NONE)
		return false;
	system->tasks.items[task].track = track;
	track_store->tracks.items[track].owner = task;
	system->tracker->registry->info.has_spans = true;
	return sv_heading_rename(&track_store->tracks.items[track].heading, owner->name, error);
}

bool sv_btf_begin_call(struct sv_btf_system *system, uint32_t task,
		       const struct sv_btf_entry *entry, struct sv_error *error)
{
	struct sv_btf_task *state = &system->tasks.items[task];

	if (state->track == SV_NONE && !add_own_track(system, task, error))
		return false;
	if (state->calls.count == MOST_CALLS) {
		sv_track_store_end(system->tracker->track_store, state->calls.items->handle,
				   SV_UNKNOWN);
		SV_DROP_FIRST(state->calls, 1);
	}

	const uint32_t handle = begin_span(system->tracker, state->track,
					   sv_btf_label(system, entry->target), entry, error);

	system->entities.items[entry->target].caller = task;
	return handle != SV_NONE &&
	       (SV_APPEND(state->calls, (struct sv_btf_call){ entry->target, handle }) ||
		sv_fail_memory(error));
}

void sv_btf_end_call(struct sv_btf_system *system, uint32_t task, const struct sv_btf_entry *entry)
{
	typeof(system->tasks.items->calls) *calls = &system->tasks.items[task].calls;

	for (size_t i = calls->count; i-- > 0;) {
		if (calls->items[i].name != entry->target)
			continue;
		sv_track_store_end(system->tracker->track_store, calls->items[i].handle,
				   system->tracker->now_ns);
		for (calls->count--; i < calls->count; i++)
			calls->items[i] = calls->items[i + 1];
		return;
	}
}

void sv_btf_end_all_calls(struct sv_btf_system *system, uint32_t task)
{
	typeof(system->tasks.items->calls) *calls = &system->tasks.items[task].calls;

	while (calls->count)
		sv_track_store_end(system->tracker->track_store,
				   calls->items[--calls->count].handle, system->tracker->now_ns);
}

static bool find_named_track(struct sv_btf_system *system, const char *group,
			     enum sv_track_kind kind, uint32_t name, struct sv_error *error)
{
	uint32_t *track = &system->entities.items[name].track;

	if (*track == SV_NONE)
		*track = add_track(system->tracker->track_store, group, kind,
				   system->entities.items[name].name, error);
	return *track != SV_NONE;
}

bool sv_btf_set_holder(struct sv_btf_system *system, uint32_t holder,
		       const struct sv_btf_entry *entry, struct sv_error *error)
{
	struct sv_btf_entity *lock = &system->entities.items[entry->target];
	struct sv_track_store *track_store = system->tracker->track_store;

	if (lock->hold != SV_NONE)
		sv_track_store_end(track_store, lock->hold, system->tracker->now_ns);
	lock->hold = SV_NONE;
	lock->holder = holder;
	lock->is_lock = true;
	if (holder == SV_NONE || !system->keeps_schedule)
		return true;
	if (!find_named_track(system, "locks", SV_TRACK_ASYNC, entry->target, error))
		return false;
	track_store->tracks.items[lock->track].uncounted = true;
	lock->hold = begin_span(system->tracker, lock->track, sv_btf_label(system, entry->source),
				entry, error);
	return lock->hold != SV_NONE;
}

bool sv_btf_add_stimulus(struct sv_btf_system *system, const struct sv_btf_entry *entry,
			 struct sv_error *error)
{
	struct sv_track_store *track_store = system->tracker->track_store;

	if (!system->keeps_schedule)
		return true;
	if (!system->stimuli) {
		system->stimuli =
			add_track(track_store, "stimuli", SV_TRACK_ASYNC, "triggers", error) + 1;
		if (!system->stimuli)
			return false;
		track_store->tracks.items[system->stimuli - 1].uncounted = true;
	}

	const struct sv_instant instant = { system->tracker->now_ns, entry->position,
					    sv_btf_label(system, entry->target) };

	return (instant.name != SV_NONE &&
		sv_track_add_instant(&track_store->tracks.items[system->stimuli - 1], instant)) ||
	       sv_fail_memory(error);
}

bool sv_btf_add_sample(struct sv_btf_system *system, const struct sv_btf_entry *entry,
		       struct sv_error *error)
{
	const struct sv_counter_sample sample = { system->tracker->now_ns, entry->position,
						  (double)entry->value };

	if (!find_named_track(system, "stimuli", SV_TRACK_COUNTER, entry->target, error))
		return false;
	system->tracker->registry->info.has_spans = true;
	return sv_track_add_sample(&system->tracker->track_store->tracks
					    .items[system->entities.items[entry->target].track],
				   sample) ||
	       sv_fail_memory(error);
}
