#include "formats/qemu/spans.h"

#include "formats/qemu/lanes.h"

#include <stdlib.h>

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
	uint32_t key, condition; /* positions of arguments, or SV_NONE */
};

/* What events of one type do. */
struct sv_qemu_roles {
	bool known;
	SV_ARRAY(struct role) list;
};

/* While a matcher holds a span, `name` is one of these, `self_ns` is the place of the event that
 * settled it, and `number` is its vCPU or SV_NONE. */
enum state {
	OPEN,
	CLOSED,
	REPEATED,
	CANCELLED,
};

struct sv_qemu_matcher {
	SV_ARRAY(struct sv_span) spans; /* in the order of their begins */
	struct sv_idmap latest;         /* each key's last span */
	struct sv_names long_keys;
	int64_t unread_at; /* the place of its last event whose key could not be read */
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

/* A log with no header may mix processes, and each has addresses of its own. */
static bool find_key(struct sv_qemu_matcher *matcher, const struct sv_qemu_log *log,
		     const struct sv_qemu_event *event, struct sv_qemu_value value, int64_t *key)
{
	*key = (int64_t)value.number;
	if (value.string)
		*key = sv_names_add(&matcher->long_keys, value.string, value.number);
	if (value.string && *key == SV_NONE)
		return false;
	if (!log->headerless)
		return true;

	const int64_t both[] = { event->pid, *key };

	*key = sv_names_add(&matcher->long_keys, (const char *)both, sizeof(both));
	return *key != SV_NONE;
}

static bool act(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
		const struct sv_qemu_event *event, const struct role *role)
{
	struct sv_qemu_matcher *matcher = &spans->matchers.items[role->pair];
	struct sv_qemu_value value = { 0 };
	enum action action = role->action;
	int64_t key;

	if (role->key != SV_NONE && !event->declaration) {
		matcher->unread_at = event->place;
		return true;
	}
	if (role->key != SV_NONE)
		value = event->values[role->key];
	if (role->condition != SV_NONE &&
	    event->values[role->condition].number != spans->pairs.list.items[role->pair].wanted)
		action = CANCEL;
	if (!find_key(matcher, log, event, value, &key))
		return false;

	const uint32_t latest = sv_idmap_find(&matcher->latest, key);
	struct sv_span *span = latest == SV_NONE ? NULL : &matcher->spans.items[latest];
	const int64_t time_ns = event->time_ns - log->origin_ns;

	matcher->any_end |= action == END;
	if (span && span->name == OPEN) {
		span->name = action == CANCEL || span->place < matcher->unread_at ? CANCELLED
			     : action == END                                      ? CLOSED
										  : REPEATED;
		/* Threads race for the buffer, so an end can carry the earlier time. */
		span->stop_ns = sv_max(time_ns, span->start_ns);
		span->self_ns = event->place;
	}
	if (action != BEGIN)
		return true;

	const struct sv_span begun = {
		time_ns,   SV_UNKNOWN,
		INT64_MAX, event->place,
		OPEN,      .number = matcher->per_vcpu ? sv_qemu_vcpu_of(value) : SV_NONE
	};

	return matcher->spans.count < SV_NONE &&
	       sv_idmap_put(&matcher->latest, key, (uint32_t)matcher->spans.count) &&
	       SV_APPEND(matcher->spans, begun);
}

static bool note_losses(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
			const struct sv_qemu_event *event)
{
	struct sv_qemu_losses *losses = &spans->losses;

	if (log->pass.damaged != spans->damaged) {
		spans->damaged = log->pass.damaged;
		if (!sv_qemu_losses_add(losses, event->place, event->place))
			return false;
	}
	if (event->type == SV_QEMU_DROPPED)
		return sv_qemu_losses_report(losses, event->place, event->time_ns);
	return !losses->pending ||
	       sv_qemu_losses_follow(losses, event->place, event->time_ns, event->size);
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

/* Counts the begins that are not believed. */
static bool is_believed(struct sv_qemu_spans *spans, size_t index, const struct sv_span *span)
{
	struct sv_qemu_pair *pair = &spans->pairs.list.items[index];

	if (span->name == CANCELLED ||
	    (span->name == OPEN &&
	     (pair->may_not_end || span->place < spans->matchers.items[index].unread_at)))
		return false;
	if (spans->losses.stretches.count &&
	    sv_qemu_losses_between(&spans->losses, span->place, span->self_ns)) {
		spans->near_losses++;
		return false;
	}
	pair->repeated += span->name == REPEATED;
	return span->name != REPEATED;
}

/* Puts a span after the first `count`, or a few places back. That leaves nearly every list in
 * order, which spares the book its sort. */
static void insert(struct sv_span *list, size_t count, struct sv_span span)
{
	enum {
		REACH = 64
	};
	size_t at = count;

	for (; at && count - at < REACH && list[at - 1].start_ns > span.start_ns; at--)
		list[at] = list[at - 1];
	list[at] = span;
}

static bool give_to_vcpu(struct sv_book *book, struct sv_idmap *tracks, uint32_t vcpu,
			 const struct sv_span *span, struct sv_error *error)
{
	const uint32_t track = sv_qemu_vcpu_track(book, tracks, SV_TRACK_REQUESTS, vcpu, error);

	return track != SV_NONE &&
	       (SV_APPEND(book->tracks.items[track].spans, *span) || sv_fail_memory(error));
}

static bool give_to_own_track(struct sv_qemu_matcher *matcher, const char *name, size_t order,
			      struct sv_book *book, struct sv_error *error)
{
	const uint32_t index = sv_qemu_span_track(book, name, (int64_t)order, error);

	if (index == SV_NONE)
		return false;

	struct sv_track *track = &book->tracks.items[index];

	if (!track->spans.items) {
		track->spans.items = matcher->spans.items;
		track->spans.count = matcher->spans.count;
		track->spans.capacity = matcher->spans.capacity;
		matcher->spans = (typeof(matcher->spans)){ 0 };
	}
	for (size_t i = 0; i < matcher->spans.count; i++)
		if (!SV_APPEND(track->spans, matcher->spans.items[i]))
			return sv_fail_memory(error);
	return true;
}

static bool give_spans(struct sv_qemu_spans *spans, size_t index, struct sv_book *book,
		       struct sv_idmap *vcpu_tracks, struct sv_error *error)
{
	struct sv_qemu_matcher *matcher = &spans->matchers.items[index];
	const char *const name = spans->pairs.list.items[index].name;
	uint32_t name_index = SV_NONE;
	size_t kept = 0;

	for (size_t i = 0; i < matcher->spans.count; i++) {
		const struct sv_span *held = &matcher->spans.items[i];

		if (!is_believed(spans, index, held))
			continue;
		if (name_index == SV_NONE)
			name_index = sv_names_add(&book->names, name, strlen(name));
		if (name_index == SV_NONE)
			return sv_fail_memory(error);

		const struct sv_span span = { .start_ns = held->start_ns,
					      .stop_ns = held->stop_ns,
					      .place = held->place,
					      .name = name_index };

		if (held->number == SV_NONE)
			insert(matcher->spans.items, kept++, span);
		else if (!give_to_vcpu(book, vcpu_tracks, held->number, &span, error))
			return false;
	}
	matcher->spans.count = kept;
	return !kept || give_to_own_track(matcher, name, index, book, error);
}

bool sv_qemu_spans_finish(struct sv_qemu_spans *spans, const struct sv_qemu_log *log,
			  struct sv_book *book, struct sv_error *error)
{
	const struct sv_window *window = &log->input->window;
	const struct sv_qemu_event end = { .place = sv_window_offset(window, window->end),
					   .time_ns = INT64_MAX,
					   .type = SV_NONE };
	struct sv_idmap vcpu_tracks = { 0 };
	bool sound = note_losses(spans, log, &end) || sv_fail_memory(error);
	bool any_command_ends = false;

	for (size_t i = 0; i < spans->matchers.count; i++)
		any_command_ends |=
			spans->pairs.list.items[i].of_command && spans->matchers.items[i].any_end;
	/* Events are enabled one by one, so a known pair with no end at all was not traced. */
	for (size_t i = 0; sound && i < spans->matchers.count; i++) {
		const struct sv_qemu_pair *pair = &spans->pairs.list.items[i];

		if (pair->given || spans->matchers.items[i].any_end ||
		    (pair->of_command && any_command_ends))
			sound = give_spans(spans, i, book, &vcpu_tracks, error);
	}
	sv_idmap_free(&vcpu_tracks);
	return sound;
}

void sv_qemu_spans_free(struct sv_qemu_spans *spans)
{
	for (size_t i = 0; i < spans->matchers.count; i++) {
		free(spans->matchers.items[i].spans.items);
		sv_idmap_free(&spans->matchers.items[i].latest);
		sv_names_free(&spans->matchers.items[i].long_keys);
	}
	for (size_t i = 0; i < spans->roles.count; i++)
		free(spans->roles.items[i].list.items);
	free(spans->matchers.items);
	free(spans->roles.items);
	free(spans->losses.stretches.items);
	sv_qemu_pairs_free(&spans->pairs);
	*spans = (struct sv_qemu_spans){ 0 };
}
