#include "formats/perfetto/index.h"

enum cell {
	TIME,
	TYPE, /* SV_NONE for an entry, whose words from `track` on fill the tail */
	CPU,
	TID,
	FLAGS,
	/* The tail of a plain event: */
	ADDRESS,
	LENGTH,
	NUMBER,
	SYMBOL,
	/* And of a compact one, whose first cell is -1 less its thread's name: */
	PID = LENGTH,
	PRIO,
	STATE_OR_TARGET,
	PREV_COMM,
	CELLS,
	HALF = CELLS / 2,
};

enum {
	ENTRY_TAIL = sizeof(struct sv_perfetto_entry) - offsetof(struct sv_perfetto_entry, track)
};

_Static_assert(ENTRY_TAIL <= HALF * sizeof(int64_t), "an entry fits in a row");

struct row {
	int64_t cells[CELLS];
};

#define CELL(index) SV_PACKED_COLUMN(row, cells[index], SV_AS_IS)

static const struct sv_packing packing =
	SV_PACKING(row, CELL(0), CELL(1), CELL(2), CELL(3), CELL(4), CELL(5), CELL(6), CELL(7),
		   CELL(8), CELL(9));

_Static_assert(CELLS == 10, "each cell has a column");

static bool switches(const struct sv_perfetto_index *index, uint32_t type)
{
	return index->types->list.items[type].kind == SV_LINUX_SWITCH;
}

/* A cell is one more than a name's index, or 0 for none. */
static bool keep_name(struct sv_perfetto_index *index, struct sv_wire_value text, int64_t *cell)
{
	return !text.bytes || (*cell = sv_perfetto_intern(index->names, text) + 1U) != 0;
}

static struct sv_wire_value name_in(const struct sv_perfetto_index *index, int64_t cell)
{
	const struct sv_name *name = cell ? &index->names->list.items[cell - 1] : NULL;

	return name ? (struct sv_wire_value){ name->key.length, name->text }
		    : (struct sv_wire_value){ 0 };
}

static bool fill_row(struct sv_perfetto_index *index, const struct sv_perfetto_kernel_event *event,
		     int64_t *row)
{
	const struct sv_perfetto_raw *raw = &event->raw;
	const bool is_switch = switches(index, event->type);
	const struct sv_wire_value *task = raw->fields + (is_switch ? SV_PERFETTO_NEXT_TASK : 0);

	row[TIME] = event->time_ns;
	row[TYPE] = event->type;
	row[CPU] = event->cpu;
	row[TID] = raw->plain.tid;
	row[FLAGS] = raw->plain.flags;
	if (raw->plain.body.bytes) {
		row[ADDRESS] = event->address;
		row[LENGTH] = (int64_t)raw->plain.body.number;
		row[NUMBER] = (int64_t)raw->plain.type;
		return keep_name(index, raw->fields[index->types->list.items[event->type].symbol],
				 &row[SYMBOL]);
	}
	row[PID] = (int64_t)task[SV_PERFETTO_PID].number;
	row[PRIO] = (int64_t)task[SV_PERFETTO_PRIO].number;
	row[STATE_OR_TARGET] =
		(int64_t)raw->fields[is_switch ? SV_PERFETTO_PREV_STATE : SV_PERFETTO_TARGET_CPU]
			.number;

	const bool ok =
		keep_name(index, task[SV_PERFETTO_COMM], &row[ADDRESS]) &&
		(!is_switch || keep_name(index, raw->fields[SV_PERFETTO_COMM], &row[PREV_COMM]));

	row[ADDRESS] = -1 - row[ADDRESS];
	return ok;
}

bool sv_perfetto_index_add(struct sv_perfetto_index *index, const struct sv_perfetto_record *record)
{
	int64_t row[CELLS] = { record->entry.time_ns, -1 };

	if (record->is_entry)
		memcpy(row + HALF, (const char *)(&record->entry + 1) - ENTRY_TAIL, ENTRY_TAIL);
	return (record->is_entry || fill_row(index, &record->event, row)) &&
	       sv_packed_append(&index->rows, &packing, row);
}

static void restore_compact(const struct sv_perfetto_index *index, const int64_t *row,
			    struct sv_perfetto_raw *raw)
{
	const bool is_switch = switches(index, (uint32_t)row[TYPE]);
	struct sv_wire_value *task = raw->fields + (is_switch ? SV_PERFETTO_NEXT_TASK : 0);

	raw->fields[SV_PERFETTO_COMM] = name_in(index, row[PREV_COMM]);
	raw->fields[SV_PERFETTO_PID].number = (uint64_t)row[TID];
	task[SV_PERFETTO_COMM] = name_in(index, -1 - row[ADDRESS]);
	task[SV_PERFETTO_PID].number = (uint64_t)row[PID];
	task[SV_PERFETTO_PRIO].number = (uint64_t)row[PRIO];
	raw->fields[is_switch ? SV_PERFETTO_PREV_STATE : SV_PERFETTO_TARGET_CPU].number =
		(uint64_t)row[STATE_OR_TARGET];
}

static bool restore_plain(struct sv_perfetto_index *index, const int64_t *row,
			  struct sv_perfetto_raw *raw, struct sv_error *error)
{
	const size_t block = (size_t)(row[ADDRESS] >> SV_PERFETTO_OFFSET_BITS);
	const int64_t offset = row[ADDRESS] % (1 << SV_PERFETTO_OFFSET_BITS);
	typeof(*index->cache) *cached = &index->cache[block % SV_PERFETTO_CACHED_BLOCKS];
	const struct sv_wire *packets = &cached->buffer.packets;

	if (cached->block != block + 1) {
		cached->block = 0;
		if (!sv_perfetto_load(&cached->buffer, index->prescan->input,
				      &index->prescan->blocks.items[block], error))
			return false;
		cached->block = block + 1;
	}
	if (offset + row[LENGTH] > packets->end - packets->at)
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	raw->plain.type = (uint64_t)row[NUMBER];
	raw->plain.body = (struct sv_wire_value){ (uint64_t)row[LENGTH], packets->at + offset };
	sv_perfetto_unpack_body(raw);
	if (row[SYMBOL])
		raw->fields[index->types->list.items[row[TYPE]].symbol] =
			name_in(index, row[SYMBOL]);
	return true;
}

bool sv_perfetto_index_find(struct sv_perfetto_index *index, int64_t position,
			    struct sv_perfetto_record *record, struct sv_error *error)
{
	int64_t row[CELLS];

	if ((uint64_t)position >= index->rows.count)
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	sv_packed_get(&index->rows, &packing, (size_t)position, row);
	*record = (struct sv_perfetto_record){
		.is_entry = row[TYPE] < 0,
		.entry.time_ns = row[TIME],
		.event = { .raw.plain = { .tid = (int32_t)row[TID], .flags = (int32_t)row[FLAGS] },
			   .type = (uint32_t)row[TYPE],
			   .time_ns = row[TIME],
			   .cpu = row[CPU] },
	};
	if (record->is_entry)
		memcpy((char *)(&record->entry + 1) - ENTRY_TAIL, row + HALF, ENTRY_TAIL);
	else if (row[ADDRESS] < 0)
		restore_compact(index, row, &record->event.raw);
	else
		return restore_plain(index, row, &record->event.raw, error);
	return true;
}

void sv_perfetto_index_free(struct sv_perfetto_index *index)
{
	sv_packed_free(&index->rows);
	for (size_t i = 0; i < SV_PERFETTO_CACHED_BLOCKS; i++)
		sv_perfetto_buffer_free(&index->cache[i].buffer);
}
