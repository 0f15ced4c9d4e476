#include "formats/perfetto/sequences.h"

#include <stdlib.h>

enum {
	DEFAULT_CLOCK = 58,
	TRACK_EVENT_DEFAULTS = 11,
	DEFAULT_TRACK = 11,
};

enum interned_field {
	CATEGORIES = 1,
	EVENT_NAMES = 2,
	KERNEL_SYMBOLS = 26,
};

enum name_field {
	ID = 1,
	TEXT,
	NAME_FIELDS,
};

static void clear_state(struct sv_perfetto_sequence *sequence)
{
	sv_idmap_free(&sequence->categories);
	sv_idmap_free(&sequence->event_names);
	sv_idmap_free(&sequence->sum_of_track);
	free(sequence->symbols.items);
	free(sequence->sums.items);
	*sequence = (struct sv_perfetto_sequence){ sequence->clocks,
						   .after_loss = sequence->after_loss };
}

static bool add_name(struct sv_perfetto_sequence *sequence, enum interned_field kind, uint64_t id,
		     uint32_t name)
{
	if (name == SV_NONE)
		return false;
	if (kind != KERNEL_SYMBOLS)
		return sv_idmap_put(kind == CATEGORIES ? &sequence->categories
						       : &sequence->event_names,
				    (int64_t)id, name);
	if (id >= SV_PERFETTO_MOST_SYMBOLS)
		return true;
	if (!SV_EXTEND(sequence->symbols, id + 1))
		return false;
	sequence->symbols.items[id] = name + 1;
	return true;
}

static bool add_names(struct sv_perfetto_sequence *sequence, struct sv_names *names,
		      struct sv_wire_value interned)
{
	struct sv_wire wire = sv_wire_of(interned);
	struct sv_wire_value value, fields[NAME_FIELDS];

	for (uint64_t field; sv_wire_next(&wire, &field, &value);)
		if ((field == CATEGORIES || field == EVENT_NAMES || field == KERNEL_SYMBOLS) &&
		    sv_wire_unpack(value, fields, NAME_FIELDS) &&
		    !add_name(sequence, (enum interned_field)field, fields[ID].number,
			      sv_perfetto_intern(names, fields[TEXT])))
			return false;
	return true;
}

/* The recorder marks a sequence's first packet as following a loss, which it does not. */
static struct sv_perfetto_sequence *find(struct sv_perfetto_sequences *sequences,
					 const struct sv_perfetto_packet *packet)
{
	const uint32_t index = sv_idmap_find(&sequences->ids, packet->sequence);
	const size_t count = sequences->list.count;

	if (index == SV_NONE)
		return SV_EXTEND(sequences->list, count + 1) &&
				       sv_idmap_put(&sequences->ids, packet->sequence,
						    (uint32_t)count)
			       ? &sequences->list.items[count]
			       : NULL;

	struct sv_perfetto_sequence *sequence = &sequences->list.items[index];

	if (packet->after_loss) {
		sequence->lost_state = sequence->after_loss = true;
		sequences->losses++;
	}
	return sequence;
}

struct sv_perfetto_sequence *sv_perfetto_follow(struct sv_perfetto_sequences *sequences,
						const struct sv_perfetto_packet *packet,
						int64_t *time_ns)
{
	struct sv_perfetto_sequence *sequence = find(sequences, packet);
	const uint32_t trace_clock = sequences->clocks->trace_clock;

	*time_ns = SV_UNKNOWN;
	if (!sequence)
		return NULL;
	if (packet->clears_state)
		clear_state(sequence);
	if (sv_perfetto_lacks_state(sequence, packet))
		return sequence;
	if (packet->defaults.bytes) {
		sequence->default_clock =
			(uint32_t)sv_wire_get(packet->defaults, DEFAULT_CLOCK).number;
		sequence->default_track =
			sv_wire_get(sv_wire_get(packet->defaults, TRACK_EVENT_DEFAULTS),
				    DEFAULT_TRACK)
				.number;
	}
	if (packet->interned.bytes && sequences->names &&
	    !add_names(sequence, sequences->names, packet->interned))
		return NULL;
	if (packet->kind == SV_PERFETTO_SNAPSHOT)
		return sv_perfetto_set_private_clocks(&sequence->clocks, trace_clock,
						      packet->payload)
			       ? sequence
			       : NULL;
	if (packet->has_time)
		*time_ns =
			sv_perfetto_read_clock(sequences->clocks, &sequence->clocks,
					       packet->clock             ? packet->clock
					       : sequence->default_clock ? sequence->default_clock
									 : trace_clock,
					       packet->time);
	return sequence;
}

void sv_perfetto_sequences_free(struct sv_perfetto_sequences *sequences)
{
	for (size_t i = 0; i < sequences->list.count; i++) {
		clear_state(&sequences->list.items[i]);
		free(sequences->list.items[i].clocks.list.items);
	}
	free(sequences->list.items);
	sv_idmap_free(&sequences->ids);
}
