#include "formats/qemu/spans.h"

#include "formats/qemu/tracks.h"

#include <stdlib.h>

enum {
	LEAST_KEYS = 4096 /* fewer are not worth pruning */
};

/* In the order that they act, so that one event can end a span and begin the next. */
enum action {
	END,
	CANCEL,
	BEGIN,
	ACTIONS
};

struct role {
	uint32_t pair;
	enum action action;
	uint32_t key, condition; /* indices of arguments, or SV_NONE */
};

/* What events of one type do. */
struct sv_qemu_roles {
	bool known;
	SV_ARRAY(struct role) list;
};

/* The latest begin of a key. Times are on the recorded clock. */
struct begin {
	int64_t time_ns, position;
	int64_t key;
	uint32_t vcpu;   /* or SV_NONE */
	uint32_t handle; /* in the track store, if it is shown; or SV_NONE */
	bool open;
};

struct sv_qemu_closed {
	int64_t start_ns, stop_ns; /* the stop is unknown if the begin was repeated */
	int64_t position, end_position;
	uint32_t pair, vcpu;
};

struct sv_qemu_matcher {
	SV_ARRAY(struct begin) begins;
	struct sv_idmap by_key;
	struct sv_names long_keys; /* if it has any, they are all its keys */
	struct sv_text scratch;
	size_t keys_kept;     /* when they were last pruned */
	int64_t unread_at;    /* the position of its last event whose key could not be read */
	uint32_t name, track; /* in the track store, plus one; 0 until they are needed */
	bool any_end, per_vcpu;
};

static bool add_roles(struct sv_qemu_spans *spans, const struct sv_qemu_type *type,
		      enum action action, struct sv_qemu_roles *roles)
{
	for (uint32_t i = 0; i < spans->pairs.list.count; i++) {
		const struct sv_qemu_pair *pair = &spans->pairs.list.items[i];
		const char *const events[ACTIONS] = { pair->end, pair->cancel, pair->begin };
		struct role role = { i, action, SV_NONE, SV_NONE };

		if (!events[action] || strcmp(events[action], type->name) != 0)
			continue;
		if (pair->key)
			role.key = sv_qemu_argument_named(type->declaration, pair->key);
		if (pair->condition && action == BEGIN)
			role.condition = sv_qemu_argument_named(type->declaration, pair->condition);
		if ((pair->key && role.key == SV_NONE) ||
		    (pair->condition && action == BEGIN && role.condition == SV_NONE))
			continue;
		if (!SV_APPEND(roles->list, role))
			return false;
		spans->matchers.items[i].per_vcpu =
			pair->key && strcmp(pair->key, SV_QEMU_VCPU_ARGUMENT) == 0;
	}
	return true;
}

static bool learn_type(struct sv_qemu_spans *spans, const struct sv_qemu_log *log, uint32_t index)
{
	const struct sv_qemu_type *type = &log->types.items[index];

	if (!SV_EXTEND(spans->roles, (size_t)index + 1) ||
	    !sv_qemu_pairs_add_command(&spans->pairs, type->name) ||
	    !SV_EXTEND(spans->matchers, spans->pairs.list.count))
		return false;
	spans->roles.items[index].known = true;
	for (enum action action = END; action < ACTIONS; action++)
		if (!add_roles(spans, type, action, &spans->roles.items[index]))
			return false;
	return true;
}

/* A log with no header may mix processes, and each has addresses of its own. Such a key, or a
 * string, is known by its index. */
static bool find_long_key(struct sv_qemu_matcher *matcher, const struct sv_qemu_event *event,
			  bool headerless, struct sv_qemu_value value, int64_t *key)
{
	const uint32_t pid = headerless ? event->pid : 0;
	struct sv_text *text = &matcher->scratch;

	sv_text_clear(text);
	sv_text_add_bytes(text, (const char *)&pid, sizeof(pid));
	sv_text_add_bytes(text, value.string ? value.string : (const char *)&value.number,
			  value.string ? value.number : sizeof(value.number));
	*key = text->failed
		       ? SV_NONE
		       : sv_names_add(&matcher->long_keys, text->bytes.items, text->bytes.count);
	return *key != SV_NONE;
}

/* Lets go of the keys that have nothing open. */
static bool prune(struct sv_qemu_matcher *matcher)
{
	struct sv_names old = matcher->long_keys;
	size_t kept = 0;
	bool ok = true;

	matcher->long_keys = (struct sv_names){ 0 };
	sv_idmap_free(&matcher->by_key);
	for (size_t i = 0; ok && i < matcher->begins.count; i++) {
		struct begin begin = matcher->begins.items[i];

		if (!begin.open)
			continue;
		if (old.list.count)
			begin.key =
				sv_names_add(&matcher->long_keys, old.list.items[begin.key].text,
					     old.list.items[begin.key].key.length);
		ok = (!old.list.count || begin.key != SV_NONE) &&
		     sv_idmap_put(&matcher->by_key, begin.key, (uint32_t)kept);
		matcher->begins.items[kept++] = begin;
	}
	matcher->keys_kept = matcher->begins.count = kept;
	sv_names_free(&old);
	return ok;
}

static void hide(struct sv_qemu_spans *spans, struct begin *begin)
{
	if (begin->handle != SV_NONE)
		sv_track_store_cancel(spans->track_store, begin->handle);
	begin->handle = SV_NONE;
}

static inline bool close_begin(struct sv_qemu_spans *spans, uint32_t pair, struct begin *begin,
			       const struct sv_qemu_event *event, enum action action)
{
	begin->open = false;
	hide(spans, begin);
	/* Threads race for the buffer, so an end can carry the earlier time. */
	return action == CANCEL || begin->position < spans->matchers.items[pair].unread_at ||
	       SV_APPEND(
		       spans->held,
		       (struct sv_qemu_closed){
			       begin->time_ns,
			       action == END ? sv_max(event->time_ns, begin->time_ns) : SV_UNKNOWN,
			       begin->position, event->position, pair, begin->vcpu });
}

static bool act(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
		const struct sv_qemu_event *event, const struct role *role)
{
	struct sv_qemu_matcher *matcher = &spans->matchers.items[role->pair];
	struct sv_qemu_value value = { 0 };
	enum action action = role->action;

	if (role->key != SV_NONE && !event->declaration) {
		matcher->unread_at = event->position;
		return true;
	}
	if (role->key != SV_NONE)
		value = event->values[role->key];
	if (role->condition != SV_NONE &&
	    event->values[role->condition].number != spans->pairs.list.items[role->pair].wanted)
		action = CANCEL;

	int64_t key = (int64_t)value.number;

	if ((value.string || log->headerless) &&
	    !find_long_key(matcher, event, log->headerless, value, &key))
		return false;

	uint32_t index = sv_idmap_find(&matcher->by_key, key);

	matcher->any_end |= action == END;
	if (index != SV_NONE && matcher->begins.items[index].open &&
	    !close_begin(spans, role->pair, &matcher->begins.items[index], event, action))
		return false;
	if (action != BEGIN)
		return true;
	if (index == SV_NONE) {
		const char *const name = spans->pairs.list.items[role->pair].name;

		index = (uint32_t)matcher->begins.count;
		if (!matcher->name)
			matcher->name =
				sv_names_add(&spans->track_store->names, name, strlen(name)) + 1;
		if (!matcher->name || !SV_EXTEND(matcher->begins, (size_t)index + 1) ||
		    !sv_idmap_put(&matcher->by_key, key, index))
			return false;
	}
	matcher->begins.items[index] =
		(struct begin){ event->time_ns,
				event->position,
				key,
				matcher->per_vcpu ? sv_qemu_vcpu_of(value) : SV_NONE,
				SV_NONE,
				true };
	return true;
}

static bool note_losses(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
			const struct sv_qemu_event *event)
{
	struct sv_qemu_losses *losses = &spans->losses;

	if (log->pass.damaged != spans->damaged) {
		spans->damaged = log->pass.damaged;
		if (!sv_qemu_losses_add(losses, event->position, event->position))
			return false;
	}
	if (event->type == SV_QEMU_DROPPED)
		return sv_qemu_losses_report(losses, event->position, event->time_ns);
	return !losses->pending ||
	       sv_qemu_losses_follow(losses, event->position, event->time_ns, event->size);
}

bool sv_qemu_spans_add(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
		       const struct sv_qemu_event *event)
{
	if (!note_losses(spans, log, event))
		return false;
	if ((event->type >= spans->roles.count || !spans->roles.items[event->type].known) &&
	    !learn_type(spans, log, event->type))
		return false;

	const struct sv_qemu_roles *roles = &spans->roles.items[event->type];

	for (size_t i = 0; i < roles->list.count; i++)
		if (!act(spans, log, event, &roles->list.items[i]))
			return false;
	return true;
}

/* Sets the span's name, and returns its track; or SV_NONE on failure. */
static inline uint32_t track_for_span(struct sv_qemu_spans *spans, uint32_t pair, uint32_t vcpu,
				      struct sv_span *span, struct sv_error *error)
{
	struct sv_qemu_matcher *matcher = &spans->matchers.items[pair];
	const char *const name = spans->pairs.list.items[pair].name;

	span->name = matcher->name - 1;
	if (vcpu != SV_NONE)
		return sv_qemu_vcpu_track(spans->track_store, &spans->vcpu_tracks,
					  SV_TRACK_REQUESTS, vcpu, error);
	if (!matcher->track)
		matcher->track = sv_qemu_span_track(spans->track_store, name, pair, error) + 1;
	return matcher->track - 1;
}

static bool is_near_loss(const struct sv_qemu_spans *spans, int64_t position, int64_t end_position)
{
	return spans->losses.ranges.count &&
	       sv_qemu_losses_between(&spans->losses, position, end_position);
}

/* Counts the begins whose spans are left out. */
static bool give(struct sv_qemu_spans *spans, const struct sv_qemu_closed *closed,
		 int64_t origin_ns, struct sv_error *error)
{
	if (!sv_qemu_selects(spans->settings, closed->vcpu))
		return true;
	if (is_near_loss(spans, closed->position, closed->end_position)) {
		spans->pairs.list.items[closed->pair].near_losses++;
		return true;
	}
	spans->given_to = closed->end_position;
	if (closed->stop_ns == SV_UNKNOWN) {
		spans->pairs.list.items[closed->pair].repeated++;
		return true;
	}

	struct sv_span span = { .start_ns = closed->start_ns - origin_ns,
				.stop_ns = closed->stop_ns - origin_ns,
				.position = closed->position };
	const uint32_t track = track_for_span(spans, closed->pair, closed->vcpu, &span, error);

	return track != SV_NONE &&
	       (sv_track_add_span(&spans->track_store->tracks.items[track], span) ||
		sv_fail_memory(error));
}

bool sv_qemu_spans_give(struct sv_qemu_spans *spans, const struct sv_qemu_log *log, bool early,
			struct sv_error *error)
{
	const struct sv_window *window = &log->input->window;
	const int64_t safe =
		sv_qemu_losses_reach(&spans->losses, sv_window_offset(window, window->at));
	const int64_t before = early && !spans->losses.pending ? INT64_MAX : safe;
	size_t given = 0;

	for (; given < spans->held.count && spans->held.items[given].end_position < before; given++)
		if (!give(spans, &spans->held.items[given], log->origin_ns, error))
			return false;
	SV_DROP_FIRST(spans->held, given);
	sv_qemu_losses_forget(&spans->losses, safe);
	for (size_t i = 0; i < spans->matchers.count; i++) {
		struct sv_qemu_matcher *matcher = &spans->matchers.items[i];

		if (matcher->begins.count + matcher->long_keys.list.count >=
			    4 * (matcher->keys_kept + LEAST_KEYS) &&
		    !prune(matcher))
			return sv_fail_memory(error);
	}
	return true;
}

bool sv_qemu_spans_given_too_early(const struct sv_qemu_spans *spans)
{
	return spans->given_to && is_near_loss(spans, spans->given_to, spans->given_to);
}

static bool show_begins(struct sv_qemu_spans *spans, uint32_t pair, int64_t origin_ns,
			struct sv_error *error)
{
	const struct sv_qemu_matcher *matcher = &spans->matchers.items[pair];

	for (size_t i = 0; i < matcher->begins.count; i++) {
		struct begin *begin = &matcher->begins.items[i];
		struct sv_span span = { .start_ns = begin->time_ns - origin_ns,
					.position = begin->position };
		const bool wanted = begin->open && begin->position >= matcher->unread_at &&
				    sv_qemu_selects(spans->settings, begin->vcpu);
		const bool affected = wanted && is_near_loss(spans, begin->position, INT64_MAX);

		spans->open_near_losses += affected;
		if (!wanted || affected)
			hide(spans, begin);
		if (!wanted || affected || begin->handle != SV_NONE)
			continue;

		const uint32_t track = track_for_span(spans, pair, begin->vcpu, &span, error);

		if (track == SV_NONE)
			return false;
		begin->handle = sv_track_store_begin(spans->track_store, track, span);
		if (begin->handle == SV_NONE)
			return sv_fail_memory(error);
	}
	return true;
}

bool sv_qemu_spans_show_open(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
			     struct sv_error *error)
{
	bool any_command_ends = false;

	spans->open_near_losses = 0;
	for (size_t i = 0; i < spans->matchers.count; i++)
		any_command_ends |=
			spans->pairs.list.items[i].of_command && spans->matchers.items[i].any_end;
	/* Events are enabled one by one, so a known pair with no end at all was not traced. */
	for (uint32_t i = 0; i < spans->matchers.count; i++) {
		const struct sv_qemu_pair *pair = &spans->pairs.list.items[i];
		const bool traced = pair->given || spans->matchers.items[i].any_end ||
				    (pair->of_command && any_command_ends);

		spans->pairs.list.items[i].traced = traced;
		if (traced && !pair->may_not_end && !show_begins(spans, i, log->origin_ns, error))
			return false;
	}
	return true;
}

bool sv_qemu_spans_end(struct sv_qemu_spans *spans, const struct sv_qemu_log *log)
{
	const struct sv_window *window = &log->input->window;
	const struct sv_qemu_event end = { .position = sv_window_offset(window, window->end),
					   .time_ns = INT64_MAX,
					   .type = SV_NONE };

	return note_losses(spans, log, &end);
}

void sv_qemu_spans_free(struct sv_qemu_spans *spans)
{
	for (size_t i = 0; i < spans->matchers.count; i++) {
		free(spans->matchers.items[i].begins.items);
		sv_idmap_free(&spans->matchers.items[i].by_key);
		sv_text_free(&spans->matchers.items[i].scratch);
		sv_names_free(&spans->matchers.items[i].long_keys);
	}
	for (size_t i = 0; i < spans->roles.count; i++)
		free(spans->roles.items[i].list.items);
	free(spans->matchers.items);
	free(spans->roles.items);
	free(spans->held.items);
	sv_idmap_free(&spans->vcpu_tracks);
	free(spans->losses.ranges.items);
	free(spans->losses.progress.items);
	sv_qemu_pairs_free(&spans->pairs);
	*spans = (struct sv_qemu_spans){ 0 };
}
