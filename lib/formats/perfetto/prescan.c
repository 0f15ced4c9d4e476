#include "formats/perfetto/prescan.h"

#include "formats/perfetto/bundle.h"

#include <stdlib.h>

enum {
	BLOCK_SIZE = 128 << 10,
	LONGEST_HEADER = 11, /* of a packet */
	SNAPSHOT_TRACE_CLOCK = 2,
	TREE_PROCESSES = 1,
	TREE_THREADS = 2,
	STATS_PHASE = 1,
	STATS_CPUS = 2,
	PHASE_START = 1,
	STATS_BUFFERS = 1,
};

enum track_field {
	TRACK_UUID = 1,
	TRACK_NAME,
	TRACK_PROCESS,
	TRACK_THREAD,
	TRACK_PARENT,
	TRACK_COUNTER = 8,
	TRACK_STATIC_NAME = 10,
	TRACK_FIELDS,
};

/* Of the messages within a track's descriptor, and within the process tree. */
enum inner_field {
	PID = 1,
	THREAD_TID = 2,
	THREAD_NAME = 5,
	PROCESS_NAME = 6,
	COUNTER_MULTIPLIER = 4,
	COUNTER_INCREMENTAL = 5,
	TREE_ARGV = 3,
	TREE_TID = 1,
	TREE_THREAD_NAME = 2,
	TREE_THREAD_PID = 3,
};

/* What is needed only while the prescan is made. */
struct work {
	struct sv_perfetto_prescan *prescan;
	struct sv_perfetto_sequences sequences;
	struct sv_perfetto_block block;
	struct sv_perfetto_buffer plain, compressed;
	uint32_t named_clock; /* the trace's, by the first snapshot that says; or 0 */
	struct sv_idmap heard_cpus;
	struct sv_perfetto_bundle first_bundle;
	int64_t first_bundle_ns;
	bool has_start_stats;
	int64_t dropped_at_start, dropped_at_end;
};

static bool add_name(struct sv_perfetto_prescan *prescan, struct sv_wire_value text, uint32_t *name)
{
	return !sv_wire_text(text).length ||
	       (*name = sv_perfetto_intern(&prescan->names, text)) != SV_NONE;
}

/* Trees are partial and add up. */
static bool add_task(struct sv_perfetto_prescan *prescan, struct sv_perfetto_tasks *tasks,
		     int32_t id, int32_t pid, struct sv_wire_value name)
{
	uint32_t index = sv_idmap_find(&tasks->ids, id);

	if (index == SV_NONE) {
		index = (uint32_t)tasks->list.count;
		if (!SV_APPEND(tasks->list, (struct sv_perfetto_task){ .name = SV_NONE }) ||
		    !sv_idmap_put(&tasks->ids, id, index))
			return false;
	}
	tasks->list.items[index].pid = pid;
	return add_name(prescan, name, &tasks->list.items[index].name);
}

static int32_t id_in(struct sv_wire_value message, enum inner_field field)
{
	return (int32_t)sv_wire_get(message, field).number;
}

static struct sv_wire_value first_argument(struct sv_wire_value process)
{
	struct sv_wire wire = sv_wire_of(process);
	struct sv_wire_value argument;

	return sv_wire_find(&wire, TREE_ARGV, &argument) ? argument : (struct sv_wire_value){ 0 };
}

static bool take_tree(struct sv_perfetto_prescan *prescan, struct sv_wire_value tree)
{
	struct sv_wire wire = sv_wire_of(tree);
	struct sv_wire_value task;
	bool ok = true;

	for (uint64_t field; ok && sv_wire_next(&wire, &field, &task);)
		if (field == TREE_PROCESSES)
			ok = add_task(prescan, &prescan->processes, id_in(task, PID),
				      id_in(task, PID), first_argument(task));
		else if (field == TREE_THREADS)
			ok = add_task(prescan, &prescan->threads, id_in(task, TREE_TID),
				      id_in(task, TREE_THREAD_PID),
				      sv_wire_get(task, TREE_THREAD_NAME));
	return ok;
}

static bool take_descriptor(struct sv_perfetto_prescan *prescan, struct sv_wire_value message)
{
	struct sv_wire_value fields[TRACK_FIELDS];

	sv_wire_unpack(message, fields, TRACK_FIELDS);

	const struct sv_wire_value
		process = fields[TRACK_PROCESS],
		thread = fields[TRACK_THREAD], counter = fields[TRACK_COUNTER],
		name = fields[fields[TRACK_NAME].bytes ? TRACK_NAME : TRACK_STATIC_NAME],
		thread_name = sv_wire_get(thread, THREAD_NAME);
	const int32_t pid = id_in(thread.bytes ? thread : process, PID),
		      tid = id_in(thread, THREAD_TID);
	struct sv_perfetto_descriptor track = {
		.parent = fields[TRACK_PARENT].number,
		.pid = thread.bytes || process.bytes ? pid : SV_UNKNOWN,
		.tid = thread.bytes ? tid : SV_UNKNOWN,
		.multiplier = (int64_t)sv_wire_get(counter, COUNTER_MULTIPLIER).number,
		.name = SV_NONE,
		.incremental = sv_wire_get(counter, COUNTER_INCREMENTAL).number,
	};
	const int64_t uuid = (int64_t)fields[TRACK_UUID].number;
	const uint32_t known = sv_idmap_find(&prescan->track_ids, uuid),
		       index = known == SV_NONE ? (uint32_t)prescan->tracks.count : known;

	if (!add_name(prescan, name, &track.name) ||
	    !SV_EXTEND(prescan->tracks, (size_t)index + 1) ||
	    !sv_idmap_put(&prescan->track_ids, uuid, index))
		return false;
	prescan->tracks.items[index] = track;
	if (thread.bytes)
		return add_task(prescan, &prescan->threads, tid, pid,
				thread_name.bytes ? thread_name : name);
	return !process.bytes ||
	       add_task(prescan, &prescan->processes, pid, pid, sv_wire_get(process, PROCESS_NAME));
}

/* The sum of three fields over a repeated message. No true count comes near its limit. */
static int64_t sum_of(struct sv_wire_value stats, uint64_t repeated, const uint64_t fields[3])
{
	const uint64_t most = UINT64_C(1) << 53;
	struct sv_wire_value message;
	uint64_t sum = 0;

	for (struct sv_wire wire = sv_wire_of(stats); sv_wire_find(&wire, repeated, &message);)
		for (size_t i = 0; i < 3; i++)
			sum = (sum + sv_wire_get(message, fields[i]).number % most) % most;
	return (int64_t)sum;
}

/* The counts run on from before the trace, and are given again at each flush. */
static void take_kernel_stats(struct work *work, struct sv_wire_value stats)
{
	/* Overruns, commit overruns and dropped events. */
	const int64_t dropped = sum_of(stats, STATS_CPUS, (const uint64_t[]){ 3, 4, 8 });

	if (sv_wire_get(stats, STATS_PHASE).number != PHASE_START)
		work->dropped_at_end = dropped;
	else if (!work->has_start_stats)
		work->dropped_at_start = dropped;
	work->has_start_stats |= sv_wire_get(stats, STATS_PHASE).number == PHASE_START;
}

static void take_buffer_stats(struct sv_perfetto_prescan *prescan, struct sv_wire_value stats)
{
	/* Chunks that were overwritten or discarded, and packets that a writer lost. */
	if (sum_of(stats, STATS_BUFFERS, (const uint64_t[]){ 3, 18, 19 }))
		prescan->dropped_packets = prescan->starts_late = true;
}

static void reach(struct work *work, enum sv_perfetto_part part, int64_t time_ns)
{
	work->block.from_ns[part] = sv_min(work->block.from_ns[part], time_ns);
}

/* A bundle that is malformed has no time, but must be reached to be reported. */
static bool take_bundle(struct work *work, struct sv_wire_value message)
{
	struct sv_perfetto_bundle bundle;
	const bool whole = sv_perfetto_open_bundle(&bundle, message);
	const int64_t first_ns = whole ? sv_perfetto_bundle_start_ns(&bundle) : INT64_MAX;

	reach(work, SV_PERFETTO_BUNDLES, sv_min(first_ns, SV_TIME_LIMIT_NS - 1));
	if (first_ns == INT64_MAX || sv_idmap_find(&work->heard_cpus, bundle.cpu) != SV_NONE)
		return true;
	if (!work->heard_cpus.count) {
		work->first_bundle = bundle;
		work->first_bundle_ns = first_ns;
	}
	work->prescan->starts_late |= bundle.after_loss;
	return sv_idmap_put(&work->heard_cpus, bundle.cpu, 0);
}

static bool take_packet(struct work *work, const struct sv_perfetto_packet *packet, int64_t offset)
{
	struct sv_perfetto_prescan *prescan = work->prescan;
	int64_t time_ns;

	if (packet->malformed || packet->kind == SV_PERFETTO_ZLIB ||
	    packet->kind == SV_PERFETTO_ZSTD) {
		sv_note_damage(&prescan->damage, offset, "is a malformed packet");
		return true;
	}
	if (!sv_perfetto_follow(&work->sequences, packet, &time_ns))
		return false;
	work->block.holds[packet->kind == SV_PERFETTO_BUNDLE ? SV_PERFETTO_BUNDLES
							     : SV_PERFETTO_ENTRIES] = true;
	switch (packet->kind) {
	case SV_PERFETTO_BUNDLE:
		return take_bundle(work, packet->payload);
	case SV_PERFETTO_FRAME:
	case SV_PERFETTO_TRACK_EVENT:
		prescan->has_frames |= packet->kind == SV_PERFETTO_FRAME;
		reach(work, SV_PERFETTO_ENTRIES,
		      time_ns == SV_UNKNOWN ? SV_TIME_LIMIT_NS : time_ns);
		return true;
	case SV_PERFETTO_SNAPSHOT:
		if (!work->named_clock)
			work->named_clock =
				(uint32_t)sv_wire_get(packet->payload, SNAPSHOT_TRACE_CLOCK).number;
		/* A snapshot that is the file's first sets the clock before any time needs it. */
		if (work->named_clock && !prescan->blocks.count && !prescan->clocks.list.count &&
		    work->block.from_ns[SV_PERFETTO_ENTRIES] == INT64_MAX)
			prescan->clocks.trace_clock = work->named_clock;
		return sv_perfetto_share_snapshot(&prescan->clocks, packet->payload);
	case SV_PERFETTO_PROCESS_TREE:
		return take_tree(prescan, packet->payload);
	case SV_PERFETTO_TRACK:
		return take_descriptor(prescan, packet->payload);
	case SV_PERFETTO_KERNEL_STATS:
		take_kernel_stats(work, packet->payload);
		return true;
	case SV_PERFETTO_BUFFER_STATS:
		take_buffer_stats(prescan, packet->payload);
		return true;
	default:
		return true;
	}
}

static bool take_compressed(struct work *work, struct sv_error *error)
{
	struct sv_perfetto_prescan *prescan = work->prescan;
	struct sv_perfetto_buffer *buffer = &work->compressed;
	struct sv_perfetto_packet packet;

	if (!sv_perfetto_load(buffer, prescan->input, &work->block, error))
		return false;
	while (sv_perfetto_next_packet(&buffer->packets, &packet))
		if (!take_packet(work, &packet, work->block.offset))
			return sv_fail_memory(error);
	if (!sv_wire_ended(&buffer->packets))
		sv_note_damage(&prescan->damage, work->block.offset,
			       "is a compressed packet that is broken, or grows past the limit");
	return true;
}

/* How much of the input the next block may take: enough for its first packet. 0 if there is none.
 */
static bool find_extent(struct work *work, size_t *extent, struct sv_error *error)
{
	struct sv_perfetto_prescan *prescan = work->prescan;
	struct sv_window *window = &work->plain.window;
	const int64_t left = prescan->size - prescan->whole_size;

	*extent = 0;
	if (!sv_input_seek(prescan->input, window, prescan->whole_size,
			   (size_t)sv_min(left, BLOCK_SIZE), error))
		return false;
	if (!sv_window_left(window) || *window->at != '\n')
		return true;

	struct sv_wire header = { window->at + 1, window->end };
	const uint64_t length = sv_wire_varint(&header);

	if (header.at <= header.end ? length > SV_RECORD_LIMIT : left >= LONGEST_HEADER)
		return true;

	const int64_t first =
		header.at > header.end ? INT64_MAX : header.at - window->at + (int64_t)length;

	prescan->cut = first > left;
	*extent = prescan->cut ? 0 : (size_t)sv_clamp(BLOCK_SIZE, first, left);
	return true;
}

/* A compressed packet is a block of its own. */
static bool take_block(struct work *work, size_t extent, struct sv_error *error)
{
	struct sv_perfetto_block *block = &work->block;
	struct sv_perfetto_packet packet;

	*block = (struct sv_perfetto_block){ work->prescan->whole_size, (uint32_t)extent,
					     .from_ns = { INT64_MAX, INT64_MAX } };
	if (!sv_perfetto_load(&work->plain, work->prescan->input, block, error))
		return false;

	struct sv_wire packets = work->plain.packets;

	for (block->length = 0; sv_perfetto_next_packet(&packets, &packet);) {
		const uint32_t before = block->length;
		const bool compressed = !packet.malformed && (packet.kind == SV_PERFETTO_ZLIB ||
							      packet.kind == SV_PERFETTO_ZSTD);

		if (compressed && before)
			break;
		block->length = (uint32_t)(packets.at - work->plain.packets.at);
		if (compressed) {
			block->compression = (uint8_t)packet.kind;
			return take_compressed(work, error);
		}
		if (!take_packet(work, &packet, block->offset + before))
			return sv_fail_memory(error);
	}
	return block->length || sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
}

/* One offset serves the whole trace, so that no two events change places. */
static void align_kernel_clock(const struct work *work)
{
	struct sv_perfetto_prescan *prescan = work->prescan;
	const struct sv_perfetto_bundle *bundle = &work->first_bundle;
	const bool is_raw = bundle->clock == SV_PERFETTO_FTRACE_RAW && !bundle->boot_ahead_ns;
	const int64_t first_ns = sv_perfetto_convert(
		&prescan->clocks, is_raw ? SV_PERFETTO_MONOTONIC_RAW : SV_PERFETTO_BOOTTIME,
		work->first_bundle_ns + bundle->boot_ahead_ns);

	if (!work->heard_cpus.count)
		return;
	prescan->kernel_offset_ns = first_ns == SV_UNKNOWN ? 0 : first_ns - work->first_bundle_ns;
	prescan->kernel_clock_unknown =
		first_ns == SV_UNKNOWN || (bundle->clock && !is_raw && !bundle->boot_ahead_ns);
}

static void finish(const struct work *work)
{
	struct sv_perfetto_prescan *prescan = work->prescan;
	struct sv_perfetto_block *blocks = prescan->blocks.items;

	sv_perfetto_sort_clocks(&prescan->clocks);
	align_kernel_clock(work);
	for (size_t i = prescan->blocks.count; i-- > 1;)
		for (size_t part = 0; part < SV_PERFETTO_PARTS; part++)
			blocks[i - 1].from_ns[part] =
				sv_min(blocks[i - 1].from_ns[part], blocks[i].from_ns[part]);
	prescan->dropped_events = sv_max(0, work->dropped_at_end - work->dropped_at_start);
	prescan->dropped_packets |= work->sequences.losses > 0;
	prescan->made = true;
}

/* Sets *clock to the one that the trace names, if it names any. */
static bool prescan_on_clock(struct sv_perfetto_prescan *prescan, uint32_t *clock,
			     struct sv_error *error)
{
	struct work work = { prescan, .sequences.clocks = &prescan->clocks };
	size_t extent;
	bool ok;

	prescan->clocks.trace_clock = *clock;
	while ((ok = find_extent(&work, &extent, error)) && extent &&
	       (ok = take_block(&work, extent, error) &&
		     (SV_APPEND(prescan->blocks, work.block) || sv_fail_memory(error))))
		prescan->whole_size += work.block.length;
	if (ok)
		finish(&work);
	*clock = work.named_clock ? work.named_clock : *clock;
	sv_perfetto_sequences_free(&work.sequences);
	sv_perfetto_buffer_free(&work.plain);
	sv_perfetto_buffer_free(&work.compressed);
	sv_idmap_free(&work.heard_cpus);
	return ok;
}

enum sv_step sv_perfetto_make_prescan(struct sv_perfetto_prescan *prescan, struct sv_input *input,
				      struct sv_error *error)
{
	int64_t size;
	const enum sv_step step = sv_input_make_seekable(input, &size, error);

	if (step != SV_STEP_END)
		return step;
	/* A trace that names its clock late is prescanned twice. */
	for (uint32_t clock = SV_PERFETTO_BOOTTIME;
	     !prescan->made || clock != prescan->clocks.trace_clock;) {
		sv_perfetto_prescan_free(prescan);
		prescan->input = input;
		prescan->size = size;
		prescan->cut_in_compression = input->cut_short;
		if (!prescan_on_clock(prescan, &clock, error))
			return SV_STEP_FAILED;
	}
	return SV_STEP_END;
}

void sv_perfetto_prescan_free(struct sv_perfetto_prescan *prescan)
{
	free(prescan->blocks.items);
	sv_perfetto_clocks_free(&prescan->clocks);
	sv_names_free(&prescan->names);
	free(prescan->tracks.items);
	sv_idmap_free(&prescan->track_ids);
	free(prescan->processes.list.items);
	sv_idmap_free(&prescan->processes.ids);
	free(prescan->threads.list.items);
	sv_idmap_free(&prescan->threads.ids);
	*prescan = (struct sv_perfetto_prescan){ 0 };
}

const struct sv_perfetto_descriptor *
sv_perfetto_descriptor(const struct sv_perfetto_prescan *prescan, uint64_t uuid)
{
	const uint32_t index = sv_idmap_find(&prescan->track_ids, (int64_t)uuid);

	return index == SV_NONE ? NULL : &prescan->tracks.items[index];
}

const struct sv_perfetto_task *sv_perfetto_task(const struct sv_perfetto_tasks *tasks, int64_t id)
{
	const uint32_t index = sv_idmap_find(&tasks->ids, id);

	return index == SV_NONE ? NULL : &tasks->list.items[index];
}

const char *sv_perfetto_task_name(const struct sv_perfetto_prescan *prescan,
				  const struct sv_perfetto_tasks *tasks, int64_t id)
{
	const struct sv_perfetto_task *task = sv_perfetto_task(tasks, id);

	return task && task->name != SV_NONE ? sv_names_text(&prescan->names, task->name) : NULL;
}

bool sv_perfetto_scan_on(struct sv_perfetto_scan *scan, struct sv_error *error)
{
	const struct sv_perfetto_block *blocks = scan->prescan->blocks.items;

	while (!blocks[scan->next_block].holds[scan->part])
		scan->next_block++;
	if (!sv_perfetto_load(&scan->buffer, scan->prescan->input, &blocks[scan->next_block++],
			      error))
		return false;
	scan->start = scan->buffer.packets.at;
	return true;
}

int64_t sv_perfetto_offset(const struct sv_perfetto_prescan *prescan, int64_t address)
{
	const struct sv_perfetto_block *block =
		&prescan->blocks.items[address >> SV_PERFETTO_OFFSET_BITS];

	return block->offset + (block->compression ? 0 : address % (1 << SV_PERFETTO_OFFSET_BITS));
}
