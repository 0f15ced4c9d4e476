#include "formats/qemu/log.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAGIC UINT64_C(0xf2b177cb0aa429b4)
#define DROPPED_ID UINT64_C(0xfffffffffffffffe)

enum {
	VERSION = 4,
	HEADER_SIZE = 24,
	MAPPING = 0,
	EVENT = 1,
	/* Offsets in a record: */
	ID_AT = 8,
	NAME_LENGTH_AT = 16,
	NAME_AT = 20,
	TIME_AT = 16,
	LENGTH_AT = 24,
	PID_AT = 28,
	PAYLOAD_AT = 32,

	ORIGIN_WITHIN = 16 << 10,
	SEARCH_A_STEP = 64,
};

/* What the bytes at a position are. */
struct shape {
	enum {
		UNFINISHED,
		DAMAGED,
		IS_MAPPING,
		IS_EVENT
	} kind;
	size_t size;
	const char *damage;
};

static uint64_t u64_at(const struct sv_qemu_log *log, const char *at)
{
	return sv_qemu_u64(at, log->swapped);
}

enum sv_match sv_qemu_match_header(const struct sv_window *head, bool enough)
{
	const uint64_t ours[] = { UINT64_MAX, MAGIC };
	const uint64_t theirs[] = { UINT64_MAX, __builtin_bswap64(MAGIC) };
	const size_t length = (size_t)sv_min((int64_t)sv_window_left(head), sizeof(ours));

	if (memcmp(head->at, ours, length) != 0 && memcmp(head->at, theirs, length) != 0)
		return SV_MATCH_NO;
	if (length < sizeof(ours) && !enough)
		return SV_MATCH_UNDECIDED;
	return length > sizeof(ours[0]) ? SV_MATCH_YES : SV_MATCH_NO;
}

static uint32_t add_type(struct sv_qemu_log *log, const char *name, size_t length,
			 struct sv_error *error)
{
	const uint32_t index = SV_RESERVE(log->types, log->types.count + 1)
				       ? sv_names_add(&log->names, name, length)
				       : SV_NONE;

	if (index == SV_NONE) {
		sv_fail_memory(error);
	} else if (index == log->types.count) {
		const char *kept = sv_names_text(&log->names, index);

		log->types.items[log->types.count++] =
			(struct sv_qemu_type){ kept, sv_qemu_declared(log->declarations, kept) };
	}
	return index;
}

static bool add_id(struct sv_qemu_log *log, uint64_t id, const char *name, size_t length,
		   struct sv_error *error)
{
	const uint32_t type = add_type(log, name, length, error);
	const uint32_t known = sv_idmap_find(&log->pass.ids, (int64_t)id);

	if (type == SV_NONE)
		return false;
	if (known != SV_NONE && known != type)
		return sv_fail(error, SV_ERROR_INPUT, "event %" PRIu64 " is named both %s and %s",
			       id, log->types.items[known].name, log->types.items[type].name);
	if (known == SV_NONE && log->pass.ids.count == SV_TYPE_LIMIT)
		return sv_fail(error, SV_ERROR_INPUT, "more kinds of event than the limit of %d",
			       SV_TYPE_LIMIT);
	return sv_idmap_put(&log->pass.ids, (int64_t)id, type) || sv_fail_memory(error);
}

/* Without a header, an id is an index among the declarations. */
static bool add_id_by_index(struct sv_qemu_log *log, uint64_t id, struct sv_error *error)
{
	char numbered[32];
	const char *name = numbered;

	if (id < log->declarations->list.count)
		name = log->declarations->list.items[id].name;
	else
		snprintf(numbered, sizeof(numbered), "event_%" PRIu64, id);
	return add_id(log, id, name, strlen(name), error);
}

bool sv_qemu_log_open(struct sv_qemu_log *log, struct sv_input *input,
		      const struct sv_qemu_declarations *declarations, bool headerless,
		      struct sv_error *error)
{
	static const struct sv_qemu_argument count = { "num_events_dropped", SV_QEMU_UNSIGNED, 0,
						       UINT64_MAX };
	static const struct sv_qemu_declaration dropped = {
		"Dropped_Event", { (struct sv_qemu_argument *)&count, 1, 1 }, SV_NONE
	};

	*log = (struct sv_qemu_log){ .input = input,
				     .declarations = declarations,
				     .headerless = headerless,
				     .origin_ns = SV_UNKNOWN,
				     .pass.cut_at = SV_UNKNOWN };
	if (add_type(log, dropped.name, strlen(dropped.name), error) == SV_NONE)
		return false;
	log->types.items[SV_QEMU_DROPPED].declaration = &dropped;
	return true;
}

void sv_qemu_log_close(struct sv_qemu_log *log)
{
	/* That stops the threads that use the declarations. */
	if (log->input)
		sv_input_rewind(log->input);
	free(log->types.items);
	sv_names_free(&log->names);
	sv_idmap_free(&log->pass.ids);
}

void sv_qemu_log_start(struct sv_qemu_log *log)
{
	sv_idmap_free(&log->pass.ids);
	log->pass = (struct sv_qemu_pass){ .cut_at = SV_UNKNOWN };
}

static bool is_record(struct shape shape)
{
	return shape.kind == IS_MAPPING || shape.kind == IS_EVENT;
}

static struct shape damaged(const char *damage)
{
	return (struct shape){ DAMAGED, 0, damage };
}

static struct shape shape_of_mapping(const struct sv_qemu_log *log, const char *at, size_t left)
{
	if (left < NAME_AT)
		return (struct shape){ UNFINISHED, 0, NULL };

	const size_t length = sv_qemu_u32(at + NAME_LENGTH_AT, log->swapped);

	if (length <= SV_QEMU_LONGEST_NAME && left < NAME_AT + length)
		return (struct shape){ UNFINISHED, 0, NULL };
	if (!sv_qemu_is_name(at + NAME_AT, length))
		return damaged("gives an event an impossible name");
	return (struct shape){ IS_MAPPING, NAME_AT + length, NULL };
}

static inline struct shape shape_at(const struct sv_qemu_log *log, const char *at, const char *end)
{
	const size_t left = (size_t)(end - at);

	if (left >= ID_AT && u64_at(log, at) != EVENT)
		return u64_at(log, at) == MAPPING ? shape_of_mapping(log, at, left)
						  : damaged("is neither an event nor a mapping");
	if (left < PAYLOAD_AT)
		return (struct shape){ UNFINISHED, 0, NULL };

	/* The length leaves out the first word. */
	const uint64_t size = (uint64_t)sv_qemu_u32(at + LENGTH_AT, log->swapped) + ID_AT;

	if (size < PAYLOAD_AT || size > PAYLOAD_AT + SV_QEMU_LONGEST_PAYLOAD ||
	    (u64_at(log, at + ID_AT) == DROPPED_ID && size != PAYLOAD_AT + 8))
		return damaged("has an impossible length");
	if (u64_at(log, at + TIME_AT) >= SV_TIME_LIMIT_NS)
		return damaged("has a time beyond 146 years");
	return (struct shape){ left < size ? UNFINISHED : IS_EVENT, (size_t)size, NULL };
}

static uint32_t type_at(const struct sv_qemu_log *log, const char *at)
{
	const uint64_t id = u64_at(log, at + ID_AT);

	return id == DROPPED_ID ? SV_QEMU_DROPPED : sv_idmap_find(&log->pass.ids, (int64_t)id);
}

static bool has_known_id(const struct sv_qemu_log *log, const char *at)
{
	return type_at(log, at) != SV_NONE ||
	       (log->headerless && u64_at(log, at + ID_AT) < SV_TYPE_LIMIT);
}

/* A length that nothing else confirms is believed only if a record, or the end, follows. */
static struct shape confirm(const struct sv_qemu_log *log, const char *at, struct shape shape)
{
	if (log->input->window.end - (at + shape.size) < ID_AT)
		return log->input->ended ? shape : (struct shape){ UNFINISHED, 0, NULL };
	return u64_at(log, at + shape.size) <= EVENT ? shape
						     : damaged("has a length that leads nowhere");
}

/* The stricter test for a position that no record points to. */
static struct shape shape_of_candidate(const struct sv_qemu_log *log, const char *at)
{
	const struct shape shape = shape_at(log, at, log->input->window.end);

	if (!is_record(shape))
		return shape;
	/* Among events, a zero, a number and a string argument look just like a mapping. */
	if (shape.kind == IS_MAPPING ? log->pass.events > 0 : !has_known_id(log, at))
		return damaged(NULL);
	return confirm(log, at, shape);
}

static void decode(const struct sv_qemu_log *log, const struct sv_window *window, size_t size,
		   uint32_t type, struct sv_qemu_event *event)
{
	const struct sv_qemu_declaration *declaration = log->types.items[type].declaration;

	event->position = sv_window_offset(window, window->at);
	event->time_ns = (int64_t)u64_at(log, window->at + TIME_AT);
	event->type = type;
	event->pid = sv_qemu_u32(window->at + PID_AT, log->swapped);
	event->payload = window->at + PAYLOAD_AT;
	event->size = size - PAYLOAD_AT;
	event->declaration =
		declaration && sv_qemu_split(event, declaration, log->swapped) ? declaration : NULL;
}

static bool decode_usual(void *state, struct sv_window *window, void *record)
{
	const struct sv_qemu_style *style = state;
	struct sv_qemu_event *event = record;
	const char *const at = window->at;
	const bool swapped = style->swapped;

	if (sv_window_left(window) < PAYLOAD_AT || sv_qemu_u64(at, swapped) != EVENT)
		return false;

	const uint64_t id = sv_qemu_u64(at + ID_AT, swapped),
		       time_ns = sv_qemu_u64(at + TIME_AT, swapped),
		       size = (uint64_t)sv_qemu_u32(at + LENGTH_AT, swapped) + ID_AT;
	const struct sv_qemu_usual_type *usual = &style->types[id % SV_COUNT(style->types)];

	if (usual->id != id || !usual->declaration || size - PAYLOAD_AT > SV_QEMU_LONGEST_PAYLOAD ||
	    size > sv_window_left(window) || time_ns >= SV_TIME_LIMIT_NS)
		return false;
	event->position = sv_window_offset(window, at);
	event->time_ns = (int64_t)time_ns;
	event->type = usual->type;
	event->pid = sv_qemu_u32(at + PID_AT, swapped);
	event->payload = at + PAYLOAD_AT;
	event->size = (size_t)size - PAYLOAD_AT;
	event->declaration = usual->declaration;
	if (!sv_qemu_split(event, usual->declaration, swapped))
		return false;
	window->at += size;
	return true;
}

/* An event's first word is 1 in either byte order, and its length leads to another's. */
static const char *find_event(const char *at, const char *end)
{
	for (at++; end - at >= PAYLOAD_AT; at++) {
		const bool native = sv_qemu_u64(at, false) == EVENT;

		if (!native && sv_qemu_u64(at, true) != EVENT)
			continue;

		const uint64_t size = (uint64_t)sv_qemu_u32(at + LENGTH_AT, !native) + ID_AT;

		if (size >= PAYLOAD_AT && size + ID_AT <= (uint64_t)(end - at) &&
		    memcmp(at + size, at, ID_AT) == 0)
			return at;
	}
	return NULL;
}

static const struct sv_chunk_decoder chunk_decoder = { sizeof(struct sv_qemu_style),
						       sizeof(struct sv_qemu_event), find_event,
						       decode_usual };

/* From an event that the window is at. */
static void learn_type(struct sv_qemu_log *log, const struct sv_qemu_event *event)
{
	struct sv_qemu_style *style = &log->pass.style;
	const uint64_t id = u64_at(log, log->input->window.at + ID_AT);
	struct sv_qemu_usual_type *usual = &style->types[id % SV_COUNT(style->types)];

	if (usual->declaration || !event->declaration || id == DROPPED_ID)
		return;
	style->swapped = log->swapped;
	*usual = (struct sv_qemu_usual_type){ id, event->declaration, event->type };
	sv_input_set_chunk_decoder(log->input, &chunk_decoder, style);
}

const struct sv_qemu_event *sv_qemu_log_take_usual(struct sv_qemu_log *log,
						   struct sv_qemu_event *room)
{
	const struct sv_qemu_event *event =
		log->pass.resyncing
			? NULL
			: sv_input_decode(log->input, &chunk_decoder, &log->pass.style, room);

	log->pass.events += event != NULL;
	return event;
}

static enum sv_step fail_here(const struct sv_qemu_log *log, struct sv_error *error)
{
	if (error->code != SV_ERROR_MEMORY)
		error->offset = sv_window_offset(&log->input->window, log->input->window.at);
	return SV_STEP_FAILED;
}

/* Reaching the end counts as progress: the caller looks again, knowing that it has all. */
static enum sv_step fill(struct sv_qemu_log *log, struct sv_error *error)
{
	const enum sv_step step = sv_input_fill(log->input, error);

	return step == SV_STEP_END ? SV_STEP_MORE : step;
}

static enum sv_step start_without_header(struct sv_qemu_log *log, struct sv_error *error)
{
	const struct sv_window *window = &log->input->window;

	log->swapped = sv_window_left(window) >= ID_AT && sv_qemu_u64(window->at, true) == EVENT;
	log->pass.past_header = true;
	if (log->headerless && shape_at(log, window->at, window->end).kind != DAMAGED)
		return SV_STEP_MORE;
	sv_error_set(error, SV_ERROR_FOREIGN, "not a QEMU simpletrace log: %s",
		     log->headerless
			     ? "it starts with neither a header nor a record"
			     : "it lacks the header; if it never had one, give --no-header");
	return fail_here(log, error);
}

static enum sv_step read_header(struct sv_qemu_log *log, struct sv_error *error)
{
	struct sv_window *window = &log->input->window;

	if (sv_window_left(window) < PAYLOAD_AT && !log->input->ended)
		return fill(log, error);
	if (sv_qemu_match_header(window, true) == SV_MATCH_NO)
		return start_without_header(log, error);
	if (sv_window_left(window) < HEADER_SIZE) {
		sv_error_set(error, SV_ERROR_INPUT, "a QEMU log that is cut short in its header");
		return SV_STEP_FAILED;
	}
	log->headerless = false;
	log->swapped = sv_qemu_u64(window->at + 8, false) != MAGIC;
	window->at += HEADER_SIZE - 8;
	if (u64_at(log, window->at) != VERSION) {
		sv_error_set(error, SV_ERROR_INPUT,
			     "a QEMU log of format version %" PRIu64
			     "; only version %d can be read",
			     u64_at(log, window->at), VERSION);
		return fail_here(log, error);
	}
	window->at += 8;
	log->pass.past_header = true;
	return SV_STEP_MORE;
}

static enum sv_step find_origin(struct sv_qemu_log *log, struct sv_error *error)
{
	const struct sv_window *window = &log->input->window;

	if (sv_window_left(window) < ORIGIN_WITHIN && !log->input->ended) {
		const enum sv_step step = fill(log, error);

		if (step != SV_STEP_WAIT)
			return step;
	}

	const char *const end = window->at + sv_min((int64_t)sv_window_left(window), ORIGIN_WITHIN);
	struct shape shape;

	log->origin_ns = (int64_t)u64_at(log, window->at + TIME_AT);
	/* A record that may yet be skipped as damaged must not set the origin. */
	for (const char *at = window->at;
	     (shape = shape_at(log, at, end)).kind == IS_EVENT && has_known_id(log, at) &&
	     confirm(log, at, shape).kind == IS_EVENT;
	     at += shape.size)
		log->origin_ns = sv_min(log->origin_ns, (int64_t)u64_at(log, at + TIME_AT));
	return SV_STEP_MORE;
}

/* With a size of 0, the next record has to be searched for. */
static enum sv_step skip_damage(struct sv_qemu_log *log, const char *damage, size_t size)
{
	struct sv_window *window = &log->input->window;

	if (log->pass.damaged++ == 0) {
		log->pass.first_damage_at = sv_window_offset(window, window->at);
		log->pass.first_damage = damage;
	}
	log->pass.resyncing = !size;
	window->at += size ? size : 1;
	return SV_STEP_MORE;
}

static enum sv_step search(struct sv_qemu_log *log, struct sv_error *error)
{
	struct sv_window *window = &log->input->window;

	for (int i = 0; i < SEARCH_A_STEP && log->pass.resyncing; i++) {
		const struct shape shape = shape_of_candidate(log, window->at);

		if (shape.kind == UNFINISHED && !log->input->ended)
			return fill(log, error);
		if (is_record(shape) || window->at == window->end)
			log->pass.resyncing = false;
		else
			window->at++;
	}
	return SV_STEP_MORE;
}

static enum sv_step read_on(struct sv_qemu_log *log, struct sv_error *error)
{
	const struct sv_window *window = &log->input->window;

	if (!log->input->ended)
		return fill(log, error);
	for (const char *at = window->at; at < window->end; at++)
		if (is_record(shape_of_candidate(log, at)))
			return skip_damage(log, "has a length that reaches past the end", 0);
	if (window->at < window->end)
		log->pass.cut_at = sv_window_offset(window, window->at);
	return SV_STEP_END;
}

static enum sv_step take_mapping(struct sv_qemu_log *log, size_t size, struct sv_error *error)
{
	struct sv_window *window = &log->input->window;

	if (!add_id(log, u64_at(log, window->at + ID_AT), window->at + NAME_AT, size - NAME_AT,
		    error))
		return fail_here(log, error);
	window->at += size;
	return SV_STEP_MORE;
}

static enum sv_step take_unnamed(struct sv_qemu_log *log, struct shape shape,
				 struct sv_error *error)
{
	const char *const at = log->input->window.at;

	if (has_known_id(log, at))
		return add_id_by_index(log, u64_at(log, at + ID_AT), error) ? SV_STEP_MORE
									    : fail_here(log, error);
	shape = confirm(log, at, shape);
	return shape.kind == UNFINISHED
		       ? fill(log, error)
		       : skip_damage(log, "is of an event that the log has not named", shape.size);
}

static enum sv_step take_event(struct sv_qemu_log *log, struct shape shape,
			       struct sv_qemu_event *event, struct sv_error *error)
{
	struct sv_window *window = &log->input->window;
	struct sv_qemu_pass *pass = &log->pass;
	const uint32_t type = type_at(log, window->at);

	if (type == SV_NONE)
		return take_unnamed(log, shape, error);
	decode(log, window, shape.size, type, event);
	if (!event->declaration)
		shape = confirm(log, window->at, shape);
	if (shape.kind != IS_EVENT || log->origin_ns == SV_UNKNOWN) {
		event->type = SV_NONE;
		return shape.kind == IS_EVENT  ? find_origin(log, error)
		       : shape.kind == DAMAGED ? skip_damage(log, shape.damage, 0)
					       : fill(log, error);
	}
	if (!event->declaration && log->declarations->path && pass->undecoded++ == 0) {
		pass->first_undecoded_at = event->position;
		pass->first_undecoded_type = type;
	}
	learn_type(log, event);
	pass->events++;
	window->at += shape.size;
	return SV_STEP_MORE;
}

enum sv_step sv_qemu_log_next(struct sv_qemu_log *log, struct sv_qemu_event *event,
			      struct sv_error *error)
{
	event->type = SV_NONE;
	if (!log->pass.past_header)
		return read_header(log, error);
	if (log->pass.resyncing)
		return search(log, error);

	const struct shape shape = shape_at(log, log->input->window.at, log->input->window.end);

	if (shape.kind == IS_EVENT)
		return take_event(log, shape, event, error);
	if (shape.kind == IS_MAPPING)
		return take_mapping(log, shape.size, error);
	return shape.kind == DAMAGED ? skip_damage(log, shape.damage, 0) : read_on(log, error);
}

bool sv_qemu_log_reread(struct sv_qemu_log *log, struct sv_window *window, int64_t position,
			struct sv_qemu_event *event, struct sv_error *error)
{
	if (!sv_input_seek(log->input, window, position, PAYLOAD_AT, error))
		return false;

	struct shape shape = shape_at(log, window->at, window->end);

	if (shape.kind == UNFINISHED) {
		if (!sv_input_seek(log->input, window, position, shape.size, error))
			return false;
		shape = shape_at(log, window->at, window->end);
	}
	if (shape.kind != IS_EVENT || type_at(log, window->at) == SV_NONE)
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	decode(log, window, shape.size, type_at(log, window->at), event);
	return true;
}
