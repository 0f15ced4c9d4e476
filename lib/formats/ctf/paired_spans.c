#include "formats/ctf/paired_spans.h"

#include "formats/pairs.h"
#include "formats/span_deadlines.h"

#include <stdlib.h>
#include <string.h>

enum {
	FEW_KEYS = 4096 /* fewer are not worth dropping */
};

struct sv_ctf_pair {
	struct sv_pair_words words;
	uint32_t name, track; /* in the track store */
	int64_t repeated;     /* begins that another followed with no end between */
};

struct role {
	uint32_t pair;
	bool begins;
	uint32_t key, owner; /* indices of fields, or SV_NONE */
};

/* Ends come first, so that one event can end a span and begin the next. */
struct sv_ctf_pair_roles {
	SV_ARRAY(struct role) list;
};

struct sv_ctf_open_span {
	uint32_t handle; /* or SV_NONE */
	uint32_t losses; /* when it began */
};

/* The payload's field of that name, or else the context's. */
static uint32_t find_key(const struct sv_ctf_type *type, const char *name)
{
	char context[256];
	const uint32_t own = sv_ctf_find_field(type, name);

	snprintf(context, sizeof(context), SV_CTF_CONTEXT_PREFIX "%s", name);
	return own != SV_NONE ? own : sv_ctf_find_field(type, context);
}

static bool fail_unknown_key(const struct sv_pair_words *words, const struct sv_ctf_type *type,
			     struct sv_error *error)
{
	struct sv_text names = { 0 };

	for (size_t i = 0; i < type->fields.count; i++)
		sv_text_format(&names, "%s, ", type->fields.items[i].name);
	sv_error_set(error, SV_ERROR_ARGUMENT, "--pair %s: %s has no field '%s'; give %s%sno key",
		     words->name, type->name, words->key, sv_text_string(&names),
		     names.bytes.count ? "or " : "");
	sv_text_free(&names);
	return false;
}

/* A key is an address as a rule, and so its process's own. Without one, each thread has a span. */
static bool add_roles(struct sv_ctf_pairs *pairs, uint32_t index, bool begins,
		      struct sv_error *error)
{
	const struct sv_pair_words *words = &pairs->list.items[index].words;
	struct sv_nearest_events nearest = { .name = begins ? words->begin : words->end };
	bool found = false;

	for (size_t i = 0; i < pairs->types->list.count; i++) {
		const struct sv_ctf_type *type = &pairs->types->list.items[i];

		sv_consider_event(&nearest, type->name);
		if (strcmp(type->name, nearest.name) != 0)
			continue;

		const struct role role = {
			index, begins, words->key ? find_key(type, words->key) : SV_NONE,
			type->is_kernel ? SV_NONE
					: sv_ctf_find_field(type, words->key ? "common_vpid"
									     : "common_vtid")
		};

		if (words->key && role.key == SV_NONE)
			return fail_unknown_key(words, type, error);
		if (!SV_APPEND(pairs->roles.items[i].list, role))
			return sv_fail_memory(error);
		found = true;
	}
	return found || sv_fail_unknown_event(words->name, "the trace", &nearest, error);
}

static bool add_pair(struct sv_ctf_pairs *pairs, const char *text, struct sv_error *error)
{
	struct sv_track_store *store = pairs->track_store;
	const uint32_t group = sv_track_store_group(store, "spans", error);
	struct sv_ctf_pair pair = { 0 };

	if (group == SV_NONE || !sv_parse_pair(text, &pairs->words, &pair.words, error))
		return false;
	store->groups.items[group].order = -1;
	pair.name = sv_names_add(&store->names, pair.words.name, strlen(pair.words.name));
	pair.track = sv_track_store_track(store, group, SV_TRACK_REQUESTS, pair.words.name, error);
	return pair.track != SV_NONE &&
	       ((pair.name != SV_NONE && SV_APPEND(pairs->list, pair)) || sv_fail_memory(error));
}

bool sv_ctf_pairs_start(struct sv_ctf_pairs *pairs, struct sv_error *error)
{
	const struct sv_strings *texts = &pairs->settings->pairs;
	bool ok = !texts->list.count || SV_EXTEND(pairs->roles, pairs->types->list.count) ||
		  sv_fail_memory(error);

	if (texts->list.count > SV_PAIR_LIMIT)
		return sv_fail(error, SV_ERROR_ARGUMENT, "more pairs than the limit of %d",
			       SV_PAIR_LIMIT);
	for (uint32_t i = 0; ok && i < texts->list.count; i++)
		ok = add_pair(pairs, texts->list.items[i], error) &&
		     add_roles(pairs, i, false, error) && add_roles(pairs, i, true, error);
	return ok;
}

bool sv_ctf_pairs_want(const struct sv_ctf_pairs *pairs, uint32_t type)
{
	return pairs->roles.count && pairs->roles.items[type].list.count;
}

static bool drop_closed_keys(struct sv_ctf_pairs *pairs)
{
	if (pairs->open.count < FEW_KEYS + 2 * pairs->keys_kept)
		return true;

	uint32_t *renumbered = calloc(pairs->keys.list.count, sizeof(*renumbered));

	for (size_t i = 0; renumbered && i < pairs->open.count; i++)
		renumbered[i] = pairs->open.items[i].handle;

	const bool ok = renumbered && sv_names_prune(&pairs->keys, renumbered);

	for (size_t i = 0; ok && i < pairs->open.count; i++)
		if (renumbered[i] != SV_NONE)
			pairs->open.items[renumbered[i]] = pairs->open.items[i];
	if (ok)
		pairs->open.count = pairs->keys_kept = pairs->keys.list.count;
	free(renumbered);
	return ok;
}

/* NULL when memory runs out. */
static struct sv_ctf_open_span *find_span(struct sv_ctf_pairs *pairs, const struct role *role,
					  const struct sv_ctf_event *event)
{
	const struct sv_ctf_type *type = &pairs->types->list.items[event->type];
	const struct sv_ctf_value key = sv_ctf_value_of(type, event, role->key);
	/* An interrupt is its processor's, but it ends in the thread that it began in. */
	const int64_t thread = event->tid != SV_UNKNOWN ? event->tid : -1 - event->cpu;
	const int64_t numbers[] = { role->pair, key.number,
				    type->is_kernel && role->key == SV_NONE
					    ? thread
					    : sv_ctf_value_of(type, event, role->owner).number };
	struct sv_text *text = &pairs->scratch;

	sv_text_clear(text);
	sv_text_add_bytes(text, (const char *)numbers, sizeof(numbers));
	if (key.number == SV_UNKNOWN)
		sv_text_add_bytes(text, key.text, key.length);
	if (text->failed || !drop_closed_keys(pairs) ||
	    !SV_RESERVE(pairs->open, pairs->open.count + 1))
		return NULL;

	const uint32_t index = sv_names_add(&pairs->keys, text->bytes.items, text->bytes.count);

	if (index == pairs->open.count)
		pairs->open.items[pairs->open.count++].handle = SV_NONE;
	return index == SV_NONE ? NULL : &pairs->open.items[index];
}

static uint32_t losses_by(const struct sv_ctf_event *event)
{
	return event->kernel_losses + event->other_losses;
}

bool sv_ctf_pairs_take(struct sv_ctf_pairs *pairs, const struct sv_ctf_event *event,
		       int64_t time_ns)
{
	const struct sv_ctf_pair_roles *roles = &pairs->roles.items[event->type];

	for (size_t i = 0; i < roles->list.count; i++) {
		const struct role *role = &roles->list.items[i];
		struct sv_ctf_pair *pair = &pairs->list.items[role->pair];
		struct sv_ctf_open_span *open = find_span(pairs, role, event);

		if (!open)
			return false;

		const bool is_open = open->handle != SV_NONE,
			   is_sure = is_open && open->losses == losses_by(event);

		pair->repeated += is_sure && role->begins;
		if (is_sure && !role->begins)
			sv_track_store_end(pairs->track_store, open->handle, time_ns);
		else if (is_open)
			sv_track_store_cancel(pairs->track_store, open->handle);
		*open = (struct sv_ctf_open_span){ SV_NONE, losses_by(event) };
		if (!role->begins)
			continue;
		open->handle = sv_track_store_begin(pairs->track_store, pair->track,
						    (struct sv_span){ .start_ns = time_ns,
								      .position = event->position,
								      .name = pair->name });
		if (open->handle == SV_NONE)
			return false;
	}
	return true;
}

bool sv_ctf_pairs_finish(struct sv_ctf_pairs *pairs, uint32_t losses, struct sv_error *error)
{
	for (size_t i = 0; i < pairs->open.count; i++)
		if (pairs->open.items[i].handle != SV_NONE && pairs->open.items[i].losses != losses)
			sv_track_store_cancel(pairs->track_store, pairs->open.items[i].handle);
	for (size_t i = 0; i < pairs->list.count; i++) {
		const struct sv_ctf_pair *pair = &pairs->list.items[i];
		bool is_judged = false;

		if (!pair->repeated)
			continue;
		if (!sv_find_span_deadline(pairs->settings, pair->words.name, &is_judged, error))
			return false;
		sv_warn(pairs->settings->warnings, is_judged ? SV_WARN_INCONCLUSIVE : SV_WARN_NOTE,
			"%s%s %s of %s began again before %s ended, and %s left out; give the pair a key that tells them apart",
			is_judged ? "misses may go unseen: " : "", sv_count(pair->repeated).text,
			sv_plural(pair->repeated, "span", "spans"), pair->words.name,
			sv_plural(pair->repeated, "it", "they"),
			sv_plural(pair->repeated, "is", "are"));
	}
	return true;
}

void sv_ctf_pairs_free(struct sv_ctf_pairs *pairs)
{
	for (size_t i = 0; i < pairs->roles.count; i++)
		free(pairs->roles.items[i].list.items);
	free(pairs->roles.items);
	free(pairs->list.items);
	free(pairs->open.items);
	sv_names_free(&pairs->words);
	sv_names_free(&pairs->keys);
	sv_text_free(&pairs->scratch);
	*pairs = (struct sv_ctf_pairs){ 0 };
}
