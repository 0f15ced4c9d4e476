#include "formats/chrome/threads.h"

#include <stdlib.h>
#include <string.h>

static uint32_t fail_memory(struct sv_error *error)
{
	sv_fail_memory(error);
	return SV_NONE;
}

static void start_key(struct sv_text *key, uint32_t process)
{
	sv_text_clear(key);
	sv_text_add_bytes(key, (const char *)&process, sizeof(process));
}

static uint32_t thread_by_text(struct sv_chrome_threads *threads, const struct sv_json_token *pid,
			       const struct sv_json_token *tid, struct sv_error *error)
{
	struct sv_text *key = &threads->key;

	sv_text_clear(key);
	sv_chrome_add_plainly(key, pid);

	const uint32_t process =
		key->failed ? SV_NONE
			    : sv_names_add(&threads->pids, sv_text_string(key), key->bytes.count);

	if (process == SV_NONE ||
	    (process == threads->processes.count &&
	     !SV_APPEND(threads->processes, (struct sv_chrome_process){ .group = SV_NONE })))
		return fail_memory(error);
	start_key(key, process);
	sv_chrome_add_plainly(key, tid);

	const uint32_t thread = key->failed ? SV_NONE
					    : sv_names_add(&threads->thread_keys, key->bytes.items,
							   key->bytes.count);

	if (thread < threads->list.count)
		return thread;
	if (thread == SV_TRACK_LIMIT) {
		sv_error_set(error, SV_ERROR_INPUT, "more threads than the limit of %d",
			     SV_TRACK_LIMIT);
		return SV_NONE;
	}
	if (thread == SV_NONE ||
	    !SV_APPEND(threads->list, (struct sv_chrome_thread){ .process = process,
								 .track = SV_NONE,
								 .unbound_ns = INT64_MIN }))
		return fail_memory(error);
	return thread;
}

uint32_t sv_chrome_thread_of(struct sv_chrome_threads *threads, const struct sv_chrome_event *event,
			     struct sv_error *error)
{
	uint32_t thread = sv_idmap_find(&threads->by_short_ids, event->short_ids);

	if (thread != SV_NONE)
		return thread;
	thread = thread_by_text(threads, sv_chrome_pid(event), sv_chrome_tid(event), error);
	return thread == SV_NONE || event->short_ids < 0 ||
			       sv_idmap_put(&threads->by_short_ids, event->short_ids, thread)
		       ? thread
		       : fail_memory(error);
}

static const char *tid_of(const struct sv_chrome_threads *threads, uint32_t thread)
{
	return sv_names_text(&threads->thread_keys, thread) + sizeof(uint32_t);
}

static uint32_t add_track(struct sv_chrome_threads *threads, uint32_t process,
			  enum sv_track_kind kind, const char *id, struct sv_error *error)
{
	threads->has_news = true;
	if (process == SV_NONE)
		return sv_track_store_track(threads->track_store, SV_NONE, kind, id, error);

	uint32_t *group = &threads->processes.items[process].group;

	if (*group == SV_NONE)
		*group = sv_track_store_group(threads->track_store,
					      sv_names_text(&threads->pids, process), error);
	return *group == SV_NONE
		       ? SV_NONE
		       : sv_track_store_track(threads->track_store, *group, kind, id, error);
}

uint32_t sv_chrome_thread_track(struct sv_chrome_threads *threads, uint32_t thread,
				struct sv_error *error)
{
	struct sv_chrome_thread *own = &threads->list.items[thread];

	if (own->track == SV_NONE)
		own->track = add_track(threads, own->process, SV_TRACK_THREAD,
				       tid_of(threads, thread), error);
	return own->track;
}

/* Its id is its label, with a number if another track has that. */
static uint32_t add_distinct_track(struct sv_chrome_threads *threads, uint32_t process,
				   enum sv_track_kind kind, const char *label,
				   struct sv_error *error)
{
	const size_t before = threads->track_store->tracks.count;
	uint32_t track = add_track(threads, process, kind, label, error);
	struct sv_text id = { 0 };

	sv_text_add(&id, label);
	while (track < before) {
		sv_text_format(&id, " #%zu", before);
		track = id.failed ? fail_memory(error)
				  : add_track(threads, process, kind, sv_text_string(&id), error);
	}
	sv_text_free(&id);
	return track;
}

uint32_t sv_chrome_shared_track(struct sv_chrome_threads *threads, uint32_t process,
				enum sv_track_kind kind, const char *label, const char *key,
				struct sv_error *error)
{
	struct sv_text *whole = &threads->key;

	start_key(whole, process);
	sv_text_add_bytes(whole, &(char){ (char)kind }, 1);
	sv_text_add_bytes(whole, label, strlen(label) + 1);
	sv_text_add(whole, key);

	const uint32_t index = whole->failed ? SV_NONE
					     : sv_names_add(&threads->track_keys,
							    whole->bytes.items, whole->bytes.count);

	if (index == SV_NONE)
		return fail_memory(error);
	if (index < threads->keyed_tracks.count)
		return threads->keyed_tracks.items[index];

	const uint32_t track = add_distinct_track(threads, process, kind, label, error);

	return SV_APPEND(threads->keyed_tracks, track) ? track : fail_memory(error);
}

static bool take_text(struct sv_chrome_threads *threads, const char *key, char **kept,
		      struct sv_error *error)
{
	const struct sv_json_token *token = sv_chrome_member(threads->decoder, key);

	if (!token)
		return true;
	sv_text_clear(&threads->key);
	sv_chrome_add_text(&threads->key, token);
	free(*kept);
	*kept = token->length ? strdup(sv_text_string(&threads->key)) : NULL;
	return !token->length || (*kept && !threads->key.failed) || sv_fail_memory(error);
}

static void take_order(const struct sv_chrome_threads *threads, struct sv_heading *heading)
{
	const struct sv_json_token *token = sv_chrome_member(threads->decoder, "sort_index");
	int64_t order;

	if (token && sv_decimal_to_integer(token->text, token->length, &order))
		heading->order = order;
}

bool sv_chrome_take_metadata(struct sv_chrome_threads *threads, const struct sv_chrome_event *event,
			     struct sv_error *error)
{
	const uint32_t index = sv_chrome_thread_of(threads, event, error);

	if (index == SV_NONE)
		return false;

	struct sv_chrome_thread *thread = &threads->list.items[index];
	struct sv_chrome_process *process = &threads->processes.items[thread->process];

	threads->has_news = true;
	sv_chrome_open(threads->decoder, sv_chrome_field(event, SV_CHROME_ARGS));
	if (sv_chrome_says(event, SV_CHROME_NAME, "thread_name"))
		return take_text(threads, "name", &thread->heading.name, error);
	if (sv_chrome_says(event, SV_CHROME_NAME, "process_name"))
		return take_text(threads, "name", &process->heading.name, error);
	if (sv_chrome_says(event, SV_CHROME_NAME, "process_labels"))
		return take_text(threads, "labels", &process->labels, error);
	if (sv_chrome_says(event, SV_CHROME_NAME, "thread_sort_index"))
		take_order(threads, &thread->heading);
	if (sv_chrome_says(event, SV_CHROME_NAME, "process_sort_index"))
		take_order(threads, &process->heading);
	return true;
}

/* uftrace files a thread's name under a process, with no events, whose pid is the tid. */
static const char *name_of(struct sv_chrome_threads *threads, uint32_t thread)
{
	const char *own = threads->list.items[thread].heading.name, *tid = tid_of(threads, thread);
	const uint32_t process = sv_names_find(&threads->pids, tid, strlen(tid));

	if (own || process == SV_NONE || threads->processes.items[process].group != SV_NONE)
		return own;
	start_key(&threads->key, process);
	sv_text_add(&threads->key, tid);

	const uint32_t stand_in = sv_names_find(
		&threads->thread_keys, sv_text_string(&threads->key), threads->key.bytes.count);

	return stand_in == SV_NONE ? NULL : threads->list.items[stand_in].heading.name;
}

/* A name that was given before, and that later metadata took away, goes again. */
static bool rename_heading(struct sv_heading *heading, const char *name, bool *named,
			   struct sv_error *error)
{
	if (*named && !name) {
		free(heading->name);
		heading->name = NULL;
	}
	*named = name != NULL;
	return !name || sv_heading_rename(heading, name, error);
}

static bool name_group(struct sv_chrome_threads *threads, struct sv_chrome_process *process,
		       struct sv_error *error)
{
	struct sv_heading *heading = &threads->track_store->groups.items[process->group];
	struct sv_text *name = &threads->key;

	heading->order = process->heading.order;
	sv_text_clear(name);
	sv_text_add(name, process->heading.name ? process->heading.name : "");
	if (process->labels)
		sv_text_format(name, process->heading.name ? " (%s)" : "%s", process->labels);
	if (name->failed)
		return sv_fail_memory(error);
	return rename_heading(heading, name->bytes.count ? sv_text_string(name) : NULL,
			      &process->named, error);
}

bool sv_chrome_name_tracks(struct sv_chrome_threads *threads, struct sv_error *error)
{
	if (!threads->has_news)
		return true;
	threads->has_news = false;
	for (size_t i = 0; i < threads->processes.count; i++)
		if (threads->processes.items[i].group != SV_NONE &&
		    !name_group(threads, &threads->processes.items[i], error))
			return false;
	for (uint32_t i = 0; i < threads->list.count; i++) {
		struct sv_chrome_thread *thread = &threads->list.items[i];

		if (thread->track == SV_NONE)
			continue;

		struct sv_heading *heading =
			&threads->track_store->tracks.items[thread->track].heading;

		heading->order = thread->heading.order;
		if (!rename_heading(heading, name_of(threads, i), &thread->named, error))
			return false;
	}
	return true;
}

void sv_chrome_threads_free(struct sv_chrome_threads *threads)
{
	for (size_t i = 0; i < threads->processes.count; i++) {
		free(threads->processes.items[i].heading.name);
		free(threads->processes.items[i].labels);
	}
	for (size_t i = 0; i < threads->list.count; i++)
		free(threads->list.items[i].heading.name);
	free(threads->processes.items);
	free(threads->list.items);
	free(threads->keyed_tracks.items);
	sv_names_free(&threads->pids);
	sv_names_free(&threads->thread_keys);
	sv_names_free(&threads->track_keys);
	sv_idmap_free(&threads->by_short_ids);
	sv_text_free(&threads->key);
	*threads = (struct sv_chrome_threads){ .decoder = threads->decoder,
					       .track_store = threads->track_store };
}
