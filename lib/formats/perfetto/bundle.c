#include "formats/perfetto/bundle.h"

#include "base/decimal.h"

enum bundle_field {
	CPU = 1,
	EVENT,
	LOST_EVENTS,
	COMPACT,
	CLOCK,
	FTRACE_TIME,
	BOOT_TIME,
};

enum {
	COMPACT_COMMS = 5,
	COMPACT_FIELDS = 13,
};

/* The arrays of the compact form. The first two of each list are the time and the name. */
enum column {
	DELTA,
	COMM,
	PID,
	PRIO,
	STATE_OR_TARGET,
	FLAGS, /* of wakings only, and not in older traces */
};

static const uint64_t switch_fields[] = { 1, 6, 3, 4, 2 },
		      waking_fields[] = { 7, 11, 8, 10, 9, 12 };

bool sv_perfetto_open_bundle(struct sv_perfetto_bundle *bundle, struct sv_wire_value message)
{
	struct sv_wire wire = sv_wire_of(message);
	struct sv_wire_value value;
	uint64_t ftrace_ns = 0, boot_ns = 0;

	*bundle = (struct sv_perfetto_bundle){ .events = wire };
	for (uint64_t field; sv_wire_next(&wire, &field, &value);) {
		if (field == EVENT)
			continue;
		if (field == CPU)
			bundle->cpu = (uint32_t)value.number;
		else if (field == LOST_EVENTS)
			bundle->after_loss = value.number;
		else if (field == COMPACT)
			bundle->compact = value;
		else if (field == CLOCK)
			bundle->clock = value.number;
		else if (field == FTRACE_TIME)
			ftrace_ns = value.number;
		else if (field == BOOT_TIME)
			boot_ns = value.number;
	}
	if (ftrace_ns && boot_ns && (ftrace_ns | boot_ns) < SV_TIME_LIMIT_NS)
		bundle->boot_ahead_ns = (int64_t)boot_ns - (int64_t)ftrace_ns;
	return sv_wire_ended(&wire);
}

static void give_up(struct sv_perfetto_cursor *cursor)
{
	for (size_t list = 0; list < SV_PERFETTO_LISTS; list++)
		cursor->times_ns[list] = INT64_MAX;
	cursor->malformed = true;
}

static inline void advance_plain(struct sv_perfetto_cursor *cursor)
{
	struct sv_wire_value message;

	if (!sv_wire_find(&cursor->events, EVENT, &message))
		cursor->times_ns[SV_PERFETTO_PLAIN] = INT64_MAX;
	else if (sv_perfetto_open_plain(&cursor->plain, message) &&
		 cursor->plain.time < SV_TIME_LIMIT_NS)
		cursor->times_ns[SV_PERFETTO_PLAIN] = (int64_t)cursor->plain.time;
	else
		give_up(cursor);
}

/* The arrays must end together. */
static inline void advance_compact(struct sv_perfetto_cursor *cursor, enum sv_perfetto_list list)
{
	struct sv_wire_numbers *columns =
		list == SV_PERFETTO_WAKINGS ? cursor->wakings : cursor->switches;
	int64_t *time_ns = &cursor->times_ns[list];
	uint64_t number;

	if (!sv_wire_next_number(&columns[DELTA], &number)) {
		*time_ns = INT64_MAX;
		for (enum column column = COMM; column < FLAGS; column++)
			if (sv_wire_next_number(&columns[column], &number))
				give_up(cursor);
	} else if (*time_ns < SV_TIME_LIMIT_NS &&
		   number < (uint64_t)(SV_TIME_LIMIT_NS - *time_ns)) {
		*time_ns += (int64_t)number;
	} else {
		give_up(cursor);
	}
}

static inline void choose_next(struct sv_perfetto_cursor *cursor)
{
	const int64_t *times_ns = cursor->times_ns;

	cursor->next = times_ns[SV_PERFETTO_WAKINGS] < times_ns[SV_PERFETTO_PLAIN]
			       ? SV_PERFETTO_WAKINGS
			       : SV_PERFETTO_PLAIN;
	if (times_ns[SV_PERFETTO_SWITCHES] < times_ns[cursor->next])
		cursor->next = SV_PERFETTO_SWITCHES;
}

/* Finds, in one pass, the stretch of the message from each field's first value to its last. */
static void find_stretches(struct sv_wire_value compact, struct sv_wire stretches[COMPACT_FIELDS])
{
	struct sv_wire wire = sv_wire_of(compact);
	struct sv_wire_value value;
	uint64_t field;

	for (const char *at = wire.at; sv_wire_next(&wire, &field, &value); at = wire.at)
		if (field < COMPACT_FIELDS)
			stretches[field] =
				(struct sv_wire){ stretches[field].at ? stretches[field].at : at,
						  wire.at };
}

static void find_first_events(struct sv_perfetto_cursor *cursor,
			      const struct sv_perfetto_bundle *bundle)
{
	struct sv_wire stretches[COMPACT_FIELDS] = { 0 };

	find_stretches(bundle->compact, stretches);
	*cursor = (struct sv_perfetto_cursor){ .events = bundle->events };
	for (size_t i = 0; i < SV_COUNT(waking_fields); i++)
		cursor->wakings[i] =
			(struct sv_wire_numbers){ .message = stretches[waking_fields[i]],
						  .field = waking_fields[i] };
	for (size_t i = 0; i < SV_COUNT(switch_fields); i++)
		cursor->switches[i] =
			(struct sv_wire_numbers){ .message = stretches[switch_fields[i]],
						  .field = switch_fields[i] };
	advance_plain(cursor);
	advance_compact(cursor, SV_PERFETTO_WAKINGS);
	advance_compact(cursor, SV_PERFETTO_SWITCHES);
	choose_next(cursor);
}

int64_t sv_perfetto_bundle_start_ns(const struct sv_perfetto_bundle *bundle)
{
	struct sv_perfetto_cursor cursor;

	find_first_events(&cursor, bundle);
	return sv_perfetto_cursor_ns(&cursor);
}

bool sv_perfetto_start_cursor(struct sv_perfetto_cursor *cursor,
			      const struct sv_perfetto_bundle *bundle)
{
	struct sv_wire compact = sv_wire_of(bundle->compact);
	struct sv_wire_value comm;

	find_first_events(cursor, bundle);
	while (sv_wire_find(&compact, COMPACT_COMMS, &comm))
		if (!SV_APPEND(cursor->comms, comm))
			return false;
	if (!sv_wire_ended(&compact))
		give_up(cursor);
	return true;
}

static bool take_compact(struct sv_perfetto_cursor *cursor, struct sv_perfetto_raw *raw)
{
	const bool wakes = cursor->next == SV_PERFETTO_WAKINGS;
	struct sv_wire_numbers *columns = wakes ? cursor->wakings : cursor->switches;
	/* A switch says of the next thread what a waking says of its own, four fields later. */
	struct sv_wire_value *task = raw->fields + (wakes ? 0 : SV_PERFETTO_NEXT_TASK);
	uint64_t comm, pid, prio, state_or_target, flags;

	if (!sv_wire_next_number(&columns[COMM], &comm) ||
	    !sv_wire_next_number(&columns[PID], &pid) ||
	    !sv_wire_next_number(&columns[PRIO], &prio) ||
	    !sv_wire_next_number(&columns[STATE_OR_TARGET], &state_or_target) ||
	    comm >= cursor->comms.count)
		return false;
	raw->plain = (struct sv_perfetto_plain){
		.type = wakes ? SV_PERFETTO_SCHED_WAKING : SV_PERFETTO_SCHED_SWITCH,
		.flags = wakes && sv_wire_next_number(&columns[FLAGS], &flags)
				 ? (uint8_t)flags
				 : SV_PERFETTO_NO_FLAGS,
	};
	memset(raw->fields, 0, sizeof(raw->fields));
	task[SV_PERFETTO_COMM] = cursor->comms.items[comm];
	task[SV_PERFETTO_PID].number = pid;
	task[SV_PERFETTO_PRIO].number = prio;
	raw->fields[wakes ? SV_PERFETTO_TARGET_CPU : SV_PERFETTO_PREV_STATE].number =
		state_or_target;
	return true;
}

bool sv_perfetto_take_event(struct sv_perfetto_cursor *cursor, struct sv_perfetto_raw *raw)
{
	const bool is_plain = cursor->next == SV_PERFETTO_PLAIN;

	if (is_plain)
		raw->plain = cursor->plain;
	if (!(is_plain ? sv_perfetto_unpack_body(raw) : take_compact(cursor, raw))) {
		give_up(cursor);
		return false;
	}
	if (is_plain)
		advance_plain(cursor);
	else
		advance_compact(cursor, cursor->next);
	choose_next(cursor);
	return true;
}
