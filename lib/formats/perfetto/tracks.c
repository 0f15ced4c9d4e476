#include "formats/perfetto/tracks.h"

#include <math.h>
#include <stdlib.h>

enum {
	MOST_ANCESTORS = 32, /* parents may form a circle */
	FEW_KEYS = 4096,
};

struct sv_perfetto_track {
	const char *name;      /* or NULL */
	int64_t pid, tid;      /* each may be SV_UNKNOWN; the pid may be an ancestor's */
	uint32_t thread_track; /* in the track store, or SV_NONE until it is needed */
};

/* An event, with its track and its name looked up. */
struct subject {
	struct sv_perfetto_tracks *tracks;
	struct sv_track_store *store;
	const struct sv_perfetto_named_entry *named;
	int64_t time_ns, position;
	uint32_t track, name;
};

static struct sv_perfetto_track describe_track(const struct sv_perfetto_prescan *prescan,
					       uint64_t uuid)
{
	const struct sv_perfetto_descriptor *own = sv_perfetto_descriptor(prescan, uuid),
					    *ancestor = own;

	for (int i = 0; i < MOST_ANCESTORS && ancestor && ancestor->pid == SV_UNKNOWN; i++)
		ancestor = sv_perfetto_descriptor(prescan, ancestor->parent);
	return (struct sv_perfetto_track){
		own && own->name != SV_NONE ? sv_names_text(&prescan->names, own->name) : NULL,
		ancestor ? ancestor->pid : SV_UNKNOWN, own ? own->tid : SV_UNKNOWN, SV_NONE
	};
}

/* These two return SV_NONE when memory runs out. */
static uint32_t find_track(struct sv_perfetto_tracks *tracks, uint64_t uuid)
{
	const uint32_t index = sv_idmap_find(&tracks->by_uuid, (int64_t)uuid),
		       count = (uint32_t)tracks->list.count;

	if (index != SV_NONE)
		return index;
	return SV_APPEND(tracks->list, describe_track(tracks->prescan, uuid)) &&
			       sv_idmap_put(&tracks->by_uuid, (int64_t)uuid, count)
		       ? count
		       : SV_NONE;
}

static uint32_t find_name(struct sv_perfetto_tracks *tracks, struct sv_names *names,
			  const struct sv_perfetto_named_entry *named)
{
	const size_t slot = named->name ? (size_t)named->entry.name + 1 : 0;
	const char *const text = named->name ? named->name : "";

	if (!SV_EXTEND(tracks->names, slot + 1))
		return SV_NONE;
	if (!tracks->names.items[slot])
		tracks->names.items[slot] = sv_names_add(names, text, strlen(text)) + 1;
	return tracks->names.items[slot] - 1;
}

static struct sv_perfetto_track *track_of(const struct subject *subject)
{
	return &subject->tracks->list.items[subject->track];
}

static uint32_t add_track(const struct subject *subject, enum sv_track_kind kind, const char *id,
			  struct sv_error *error)
{
	const int64_t pid = track_of(subject)->pid;
	const uint32_t group =
		pid == SV_UNKNOWN ? SV_NONE : sv_perfetto_group(subject->store, pid, error);

	return pid != SV_UNKNOWN && group == SV_NONE
		       ? SV_NONE
		       : sv_track_store_track(subject->store, group, kind, id, error);
}

static uint32_t thread_track(const struct subject *subject, struct sv_error *error)
{
	struct sv_perfetto_track *track = track_of(subject);

	if (track->thread_track == SV_NONE)
		track->thread_track = add_track(subject, SV_TRACK_THREAD,
						sv_plain_integer(track->tid).text, error);
	return track->thread_track;
}

/* Chrome has a track for each request, so those of one process and label are made one. Steps are
 * instants within legacy async spans, which no figure counts. */
static uint32_t shared_track(const struct subject *subject, enum sv_track_kind kind, bool of_steps,
			     struct sv_error *error)
{
	struct sv_perfetto_tracks *tracks = subject->tracks;
	const struct sv_perfetto_track *track = track_of(subject);
	const struct sv_perfetto_named_entry *named = subject->named;
	const int64_t head[] = { track->pid, kind };
	struct sv_text *key = &tracks->label;

	sv_text_clear(key);
	sv_text_add_bytes(key, (const char *)head, sizeof(head));
	sv_text_add(key, track->name && track->tid == SV_UNKNOWN ? track->name
			 : kind == SV_TRACK_COUNTER ? (named->name ? named->name : "counter")
			 : named->category          ? named->category
						    : "async");
	sv_text_add(key, of_steps ? " steps" : "");

	const uint32_t index =
		key->failed || !SV_RESERVE(tracks->shared, tracks->shared.count + 1)
			? SV_NONE
			: sv_names_add(&tracks->shared_keys, key->bytes.items, key->bytes.count);

	if (index == SV_NONE) {
		sv_fail_memory(error);
		return SV_NONE;
	}
	if (index == tracks->shared.count) {
		const uint32_t added =
			add_track(subject, kind, sv_text_string(key) + sizeof(head), error);

		tracks->shared.items[tracks->shared.count++] = added;
		if (added != SV_NONE)
			subject->store->tracks.items[added].uncounted = of_steps;
	}
	return tracks->shared.items[index];
}

static uint32_t own_track(const struct subject *subject, struct sv_error *error)
{
	return track_of(subject)->tid != SV_UNKNOWN
		       ? thread_track(subject, error)
		       : shared_track(subject, SV_TRACK_ASYNC, false, error);
}

static bool add_instant(const struct subject *subject, uint32_t track, struct sv_error *error)
{
	return track != SV_NONE &&
	       (sv_track_add_instant(&subject->store->tracks.items[track],
				     (struct sv_instant){ subject->time_ns, subject->position,
							  subject->name }) ||
		sv_fail_memory(error));
}

static bool add_sample(const struct subject *subject, struct sv_error *error)
{
	const struct sv_counter_sample sample = { subject->time_ns, subject->position,
						  subject->named->entry.value };
	const uint32_t track = shared_track(subject, SV_TRACK_COUNTER, false, error);

	return track != SV_NONE &&
	       (!isfinite(sample.value) ||
		sv_track_add_sample(&subject->store->tracks.items[track], sample) ||
		sv_fail_memory(error));
}

static struct sv_span span_of(const struct subject *subject)
{
	return (struct sv_span){ subject->time_ns, .position = subject->position,
				 .name = subject->name };
}

static bool add_whole_span(const struct subject *subject, struct sv_error *error)
{
	const int64_t duration_ns = subject->named->entry.duration_ns;
	const uint32_t track = own_track(subject, error);
	struct sv_span span = span_of(subject);

	span.stop_ns = duration_ns == SV_UNKNOWN ? SV_UNKNOWN : span.start_ns + duration_ns;
	span.self_ns = SV_UNKNOWN;
	return track != SV_NONE && (sv_track_add_span(&subject->store->tracks.items[track], span) ||
				    sv_fail_memory(error));
}

static bool is_async(const struct subject *subject, const struct sv_pairing *pairing)
{
	return pairing == &subject->tracks->by_id || track_of(subject)->tid == SV_UNKNOWN;
}

static bool begin(const struct subject *subject, struct sv_pairing *pairing, uint32_t key,
		  uint32_t track, struct sv_error *error)
{
	if (track == SV_NONE)
		return false;

	const uint32_t handle = sv_track_store_begin(subject->store, track, span_of(subject));

	return (handle != SV_NONE &&
		(!is_async(subject, pairing) ||
		 sv_self_times_begin(&subject->tracks->self_times, handle,
				     sv_pairing_latest(pairing, key), subject->time_ns)) &&
		sv_pairing_begin(pairing, key, subject->name, handle)) ||
	       sv_fail_memory(error);
}

/* An end that closes nothing is ignored. With no name, it closes the key's latest span. */
static bool end(const struct subject *subject, struct sv_pairing *pairing, uint32_t key,
		uint32_t name, struct sv_error *error)
{
	uint32_t handle;

	if (!sv_pairing_end(pairing, key, name, &handle))
		return sv_fail_memory(error);
	if (handle == SV_NONE)
		return true;

	struct sv_span *span = sv_track_store_begun(subject->store, handle);
	const int64_t self_ns =
		is_async(subject, pairing)
			? sv_self_times_end(&subject->tracks->self_times, subject->store, 0, handle,
					    subject->time_ns)
			: SV_UNKNOWN;

	sv_track_store_end(subject->store, handle, subject->time_ns);
	span->self_ns = self_ns;
	return true;
}

/* Their ends may be among the packets that were lost, and a later one must not be taken for it. */
static void leave_unclosed(const struct subject *subject)
{
	struct sv_pairing *pairing = &subject->tracks->by_track;

	for (uint32_t handle; track_of(subject)->tid != SV_UNKNOWN &&
			      sv_pairing_end(pairing, subject->track, SV_NONE, &handle) &&
			      handle != SV_NONE;)
		sv_track_store_end(subject->store, handle, SV_UNKNOWN);
}

/* Ids are seldom used twice, so only the keys of open spans are kept for long. */
static bool prune_id_keys(struct sv_perfetto_tracks *tracks)
{
	const size_t count = tracks->id_keys.list.count;

	if (count < FEW_KEYS + 2 * tracks->id_keys_kept)
		return true;

	uint32_t *renumbered = calloc(count, sizeof(*renumbered));

	for (uint32_t key = 0; renumbered && key < count; key++)
		renumbered[key] = sv_pairing_is_open(&tracks->by_id, key) ? key : SV_NONE;

	const bool ok =
		renumbered && sv_pairing_prune(&tracks->by_id, &tracks->id_keys, renumbered);

	tracks->id_keys_kept = tracks->id_keys.list.count;
	free(renumbered);
	return ok;
}

/* These pair as in Trace Event JSON: by category, scope and id, and then by name. */
static bool take_legacy_async(const struct subject *subject, struct sv_error *error)
{
	struct sv_perfetto_tracks *tracks = subject->tracks;
	const struct sv_perfetto_entry *entry = &subject->named->entry;
	const int64_t parts[] = { (int64_t)entry->id, entry->category, entry->scope,
				  entry->id_is_local ? track_of(subject)->pid : -1,
				  entry->phase == 'S' || entry->phase == 'F' };
	const uint32_t key =
		prune_id_keys(tracks)
			? sv_names_add(&tracks->id_keys, (const char *)parts, sizeof(parts))
			: SV_NONE;

	if (key == SV_NONE)
		return sv_fail_memory(error);
	if (entry->phase == 'b' || entry->phase == 'S')
		return begin(subject, &tracks->by_id, key,
			     shared_track(subject, SV_TRACK_ASYNC, false, error), error);
	return end(subject, &tracks->by_id, key,
		   subject->named->name && *subject->named->name ? subject->name : SV_NONE, error);
}

static bool take(const struct subject *subject, struct sv_error *error)
{
	const struct sv_perfetto_entry *entry = &subject->named->entry;
	struct sv_pairing *by_track = &subject->tracks->by_track;

	if (entry->kind == SV_PERFETTO_COUNTER)
		return add_sample(subject, error);
	switch (entry->kind == SV_PERFETTO_LEGACY ? entry->phase : " BEi"[entry->kind]) {
	case 'B':
		return begin(subject, by_track, subject->track, own_track(subject, error), error);
	case 'E':
		return end(subject, by_track, subject->track, SV_NONE, error);
	case 'X':
		return add_whole_span(subject, error);
	case 'i':
	case 'I':
	case 'R':
		return add_instant(subject, own_track(subject, error), error);
	case 'b':
	case 'e':
	case 'S':
	case 'F':
		return take_legacy_async(subject, error);
	case 'n':
	case 'T':
	case 'p':
		return add_instant(subject, shared_track(subject, SV_TRACK_ASYNC, true, error),
				   error);
	default:
		return true;
	}
}

bool sv_perfetto_take_track_event(struct sv_perfetto_tracks *tracks, struct sv_tracker *tracker,
				  const struct sv_perfetto_named_entry *named, int64_t position,
				  struct sv_error *error)
{
	const struct subject subject = {
		tracks,
		tracker->track_store,
		named,
		tracker->now_ns,
		position,
		find_track(tracks, named->entry.track),
		find_name(tracks, &tracker->track_store->names, named),
	};

	if (subject.track == SV_NONE || subject.name == SV_NONE)
		return sv_fail_memory(error);
	if (named->entry.after_loss)
		leave_unclosed(&subject);
	return take(&subject, error);
}

static bool rename_heading(struct sv_heading *heading, const char *name, struct sv_error *error)
{
	return !name || (heading->name && strcmp(heading->name, name) == 0) ||
	       sv_heading_rename(heading, name, error);
}

/* A process's first thread is named after it. */
static const char *thread_name(const struct sv_perfetto_prescan *prescan, int64_t tid)
{
	const char *const name = sv_perfetto_task_name(prescan, &prescan->threads, tid);

	return name ? name : sv_perfetto_task_name(prescan, &prescan->processes, tid);
}

/* The kernel's events have the last word on a thread's name. */
static bool name_threads(const struct sv_perfetto_prescan *prescan, struct sv_registry *registry,
			 struct sv_error *error)
{
	for (uint32_t i = 0; i < registry->tasks.count; i++) {
		struct sv_task *task = &registry->tasks.items[i];
		const struct sv_perfetto_task *known =
			sv_perfetto_task(&prescan->threads, task->id);
		const char *const name = *task->name ? NULL : thread_name(prescan, task->id);

		known = known ? known : sv_perfetto_task(&prescan->processes, task->id);
		if (known && known->pid > 0)
			task->process = known->pid;
		if (name && !sv_registry_name_task(registry, i, name, error))
			return false;
	}
	return true;
}

static int64_t id_of(const struct sv_heading *heading)
{
	int64_t id;

	return sv_decimal_to_integer(heading->id, strlen(heading->id), &id) ? id : SV_UNKNOWN;
}

bool sv_perfetto_name_tasks(const struct sv_perfetto_prescan *prescan, struct sv_tracker *tracker,
			    struct sv_error *error)
{
	struct sv_track_store *store = tracker->track_store;
	struct sv_registry *registry = tracker->registry;
	bool ok = name_threads(prescan, registry, error);

	for (size_t i = 0; ok && i < store->groups.count; i++)
		ok = rename_heading(&store->groups.items[i],
				    sv_perfetto_task_name(prescan, &prescan->processes,
							  id_of(&store->groups.items[i])),
				    error);
	for (size_t i = 0; ok && i < store->tracks.count; i++) {
		struct sv_track *track = &store->tracks.items[i];

		if (track->kind != SV_TRACK_THREAD)
			continue;

		const int64_t tid = id_of(&track->heading);

		track->owner = sv_idmap_find(&registry->task_ids, tid);

		const char *const name = track->owner == SV_NONE
						 ? thread_name(prescan, tid)
						 : registry->tasks.items[track->owner].name;

		ok = rename_heading(&track->heading, name && *name ? name : track->heading.id,
				    error);
	}
	return ok;
}

void sv_perfetto_tracks_free(struct sv_perfetto_tracks *tracks)
{
	free(tracks->list.items);
	sv_idmap_free(&tracks->by_uuid);
	free(tracks->names.items);
	sv_names_free(&tracks->shared_keys);
	free(tracks->shared.items);
	sv_pairing_free(&tracks->by_track);
	sv_pairing_free(&tracks->by_id);
	sv_names_free(&tracks->id_keys);
	sv_self_times_free(&tracks->self_times);
	sv_text_free(&tracks->label);
}
