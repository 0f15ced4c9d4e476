#include "formats/perfetto/ftrace.h"

#include "formats/perfetto/bundle.h"

#include <stdlib.h>

/* One allocation, with the symbols and then the bundle's bytes. */
struct sv_perfetto_held {
	struct sv_perfetto_cursor cursor;
	int64_t address;
	const char *bytes;
	uint32_t cpu;
	bool after_loss;
	size_t symbol_count;
	uint32_t symbols[]; /* the sequence's, since their ids change from bundle to bundle */
};

struct sv_perfetto_ftrace sv_perfetto_ftrace_new(const struct sv_perfetto_prescan *prescan,
						 struct sv_names *names)
{
	return (struct sv_perfetto_ftrace){ .scan = { prescan, .part = SV_PERFETTO_BUNDLES },
					    .sequences = { &prescan->clocks, .names = names } };
}

static void free_held(struct sv_perfetto_held *held)
{
	if (held)
		free(held->cursor.comms.items);
	free(held);
}

static struct sv_perfetto_cpu *find_cpu(struct sv_perfetto_ftrace *ftrace, int64_t id)
{
	const uint32_t index = sv_idmap_find(&ftrace->cpu_ids, id),
		       count = (uint32_t)ftrace->cpus.count;

	if (index != SV_NONE)
		return &ftrace->cpus.items[index];
	return SV_APPEND(ftrace->cpus, (struct sv_perfetto_cpu){ id, .tid = -1 }) &&
			       sv_idmap_put(&ftrace->cpu_ids, id, count)
		       ? &ftrace->cpus.items[count]
		       : NULL;
}

static void note_damage(struct sv_perfetto_ftrace *ftrace, int64_t address)
{
	sv_note_damage(&ftrace->damage, sv_perfetto_offset(ftrace->scan.prescan, address),
		       "is a malformed bundle of kernel events");
}

static struct sv_perfetto_held *copy_bundle(const struct sv_perfetto_sequence *sequence,
					    struct sv_wire_value message)
{
	const size_t count = sequence->symbols.count, size = SV_BYTES(sequence->symbols);
	struct sv_perfetto_held *held = malloc(sizeof(*held) + size + message.number + SV_PADDING);

	if (!held)
		return NULL;
	held->cursor.comms.items = NULL;
	held->bytes = memcpy(held->symbols + count, message.bytes, message.number + SV_PADDING);
	held->symbol_count = count;
	if (count)
		memcpy(held->symbols, sequence->symbols.items, size);
	return held;
}

/* A packet that was dropped or is malformed may have been any processor's. A loss that an empty
 * bundle tells of is kept for the next. False when memory runs out. */
static bool hold(struct sv_perfetto_ftrace *ftrace, const struct sv_perfetto_packet *packet)
{
	int64_t time_ns;
	const struct sv_perfetto_sequence *sequence =
		sv_perfetto_follow(&ftrace->sequences, packet, &time_ns);
	struct sv_perfetto_held *held = sequence ? copy_bundle(sequence, packet->payload) : NULL;
	struct sv_perfetto_bundle bundle;

	if (!held)
		return false;
	held->address = sv_perfetto_address(&ftrace->scan, packet->payload.bytes);
	if (!sv_perfetto_open_bundle(
		    &bundle, (struct sv_wire_value){ packet->payload.number, held->bytes })) {
		note_damage(ftrace, held->address);
		ftrace->sequences.losses++;
		free_held(held);
		return true;
	}

	struct sv_perfetto_cpu *cpu = find_cpu(ftrace, bundle.cpu);
	bool ok = cpu && sv_perfetto_start_cursor(&held->cursor, &bundle);

	if (ok) {
		time_ns = sv_perfetto_cursor_ns(&held->cursor);
		held->cpu = (uint32_t)(cpu - ftrace->cpus.items);
		held->after_loss = bundle.after_loss || cpu->losses != ftrace->sequences.losses;
		ftrace->has_gaps |= bundle.after_loss;
		cpu->losses = time_ns == INT64_MAX && (held->after_loss || held->cursor.malformed)
				      ? -1
				      : ftrace->sequences.losses;
		if (held->cursor.malformed)
			note_damage(ftrace, held->address);
		if (time_ns != INT64_MAX &&
		    (ok = sv_merge_add(&ftrace->merge,
				       (struct sv_merge_head){ time_ns, held->address, held })))
			return true;
	}
	free_held(held);
	return ok;
}

static bool hold_block(struct sv_perfetto_ftrace *ftrace, struct sv_error *error)
{
	struct sv_perfetto_packet packet;

	if (!sv_perfetto_scan_on(&ftrace->scan, error))
		return false;
	while (sv_perfetto_next_packet(&ftrace->scan.buffer.packets, &packet))
		if (packet.malformed)
			ftrace->sequences.losses++;
		else if (packet.kind == SV_PERFETTO_BUNDLE && !hold(ftrace, &packet))
			return sv_fail_memory(error);
	return true;
}

bool sv_perfetto_peek_ftrace(struct sv_perfetto_ftrace *ftrace, int64_t *time_ns,
			     struct sv_error *error)
{
	while (sv_perfetto_must_scan_on(&ftrace->scan, &ftrace->merge, time_ns))
		if (!hold_block(ftrace, error))
			return false;
	if (*time_ns != INT64_MAX)
		*time_ns = sv_clamp(*time_ns + ftrace->scan.prescan->kernel_offset_ns, 0,
				    SV_TIME_LIMIT_NS - 1);
	return true;
}

/* The compact form leaves out whatever the processor's last switch has told. */
static void follow_switches(struct sv_perfetto_ftrace *ftrace, struct sv_perfetto_cpu *cpu,
			    struct sv_perfetto_raw *raw)
{
	const bool is_compact = !raw->plain.body.bytes;

	if (is_compact)
		raw->plain.tid = cpu->tid;
	if (raw->plain.type != SV_PERFETTO_SCHED_SWITCH)
		return;
	if (is_compact) {
		raw->fields[SV_PERFETTO_PID].number = (uint64_t)(int64_t)cpu->tid;
		raw->fields[SV_PERFETTO_COMM] =
			(struct sv_wire_value){ cpu->tid < 0 ? 0 : cpu->comm_length,
						memcpy(ftrace->prev_comm, cpu->comm,
						       sizeof(cpu->comm)) };
	}

	const struct sv_wire_value *next = raw->fields + SV_PERFETTO_NEXT_TASK;

	cpu->tid = (int32_t)next[SV_PERFETTO_PID].number;
	cpu->comm_length = (size_t)sv_min((int64_t)sv_wire_text(next[SV_PERFETTO_COMM]).length,
					  sizeof(cpu->comm));
	if (cpu->comm_length)
		memcpy(cpu->comm, next[SV_PERFETTO_COMM].bytes, sizeof(cpu->comm));
}

static void name_symbol(const struct sv_perfetto_ftrace *ftrace,
			const struct sv_perfetto_held *held, struct sv_wire_value *value)
{
	const uint32_t name = value->number < held->symbol_count ? held->symbols[value->number] : 0;

	if (name) {
		value->bytes = sv_names_text(ftrace->sequences.names, name - 1);
		value->number = strlen(value->bytes);
	}
}

bool sv_perfetto_take_ftrace(struct sv_perfetto_ftrace *ftrace, struct sv_perfetto_types *types,
			     struct sv_perfetto_kernel_event *event, struct sv_error *error)
{
	struct sv_perfetto_held *held = sv_merge_first(&ftrace->merge)->cursor;
	struct sv_perfetto_cpu *cpu = &ftrace->cpus.items[held->cpu];
	struct sv_perfetto_raw *raw = &event->raw;
	const bool taken = sv_perfetto_take_event(&held->cursor, raw);
	const int64_t next_ns = sv_perfetto_cursor_ns(&held->cursor);

	event->cpu = cpu->id;
	event->after_loss = held->after_loss || cpu->after_loss;
	held->after_loss = false;
	cpu->after_loss = held->cursor.malformed;
	if (event->after_loss)
		cpu->tid = -1;
	if (next_ns != INT64_MAX) {
		sv_merge_advance(&ftrace->merge,
				 (struct sv_merge_head){ next_ns, held->address, held });
	} else {
		if (held->cursor.malformed)
			note_damage(ftrace, held->address);
		sv_merge_remove(&ftrace->merge);
		free_held(ftrace->spent);
		ftrace->spent = held;
	}
	event->type = taken ? sv_perfetto_type_of(types, raw, error) : SV_NONE;
	if (event->type == SV_NONE)
		return !taken;
	event->address = raw->plain.body.bytes
				 ? held->address + (raw->plain.body.bytes - held->bytes)
				 : SV_UNKNOWN;
	follow_switches(ftrace, cpu, raw);
	if (types->list.items[event->type].symbol)
		name_symbol(ftrace, held, &raw->fields[types->list.items[event->type].symbol]);
	return true;
}

void sv_perfetto_ftrace_free(struct sv_perfetto_ftrace *ftrace)
{
	for (size_t i = 0; i < ftrace->merge.heads.count; i++)
		free_held(ftrace->merge.heads.items[i].cursor);
	free_held(ftrace->spent);
	sv_merge_free(&ftrace->merge);
	sv_perfetto_buffer_free(&ftrace->scan.buffer);
	sv_perfetto_sequences_free(&ftrace->sequences);
	free(ftrace->cpus.items);
	sv_idmap_free(&ftrace->cpu_ids);
}
