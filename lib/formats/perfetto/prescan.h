/* A first pass over a trace's packets. Records are far from time order in the file, and what names
 * them may come last, so this notes where each block is, how early it reaches, and those names. */
#ifndef SV_PERFETTO_PRESCAN_H
#define SV_PERFETTO_PRESCAN_H

#include "formats/perfetto/sequences.h"
#include "input/merge.h"

/* In these two, a name is an index in the prescan's names, or SV_NONE. */
struct sv_perfetto_descriptor {
	uint64_t parent;
	int64_t pid, tid; /* each is SV_UNKNOWN unless the track is that process's or thread's */
	int64_t multiplier;
	uint32_t name;
	bool incremental;
};

struct sv_perfetto_task {
	int64_t pid;
	uint32_t name;
};

struct sv_perfetto_tasks {
	SV_ARRAY(struct sv_perfetto_task) list;
	struct sv_idmap ids;
};

/* A zeroed prescan has yet to be made. It does not change afterwards, so threads may share it. */
struct sv_perfetto_prescan {
	struct sv_input *input;
	bool made;
	SV_ARRAY(struct sv_perfetto_block) blocks;
	struct sv_perfetto_clocks clocks;
	int64_t kernel_offset_ns;  /* from the times of the kernel's events to the trace's clock */
	bool kernel_clock_unknown; /* so that is a guess */

	struct sv_names names;
	SV_ARRAY(struct sv_perfetto_descriptor) tracks;
	struct sv_idmap track_ids;
	struct sv_perfetto_tasks processes, threads;

	int64_t dropped_events; /* by the kernel */
	bool dropped_packets;   /* by the recorder */
	bool starts_late;       /* some processor has lost its first events */
	bool has_frames;
	struct sv_damage damage;
	int64_t size, whole_size; /* of the input, and of the packets that could be told apart */
	bool cut_in_compression;
	bool cut; /* the rest is the start of a packet */
};

/* SV_STEP_END once it is made, and SV_STEP_WAIT until the input has ended. */
enum sv_step sv_perfetto_make_prescan(struct sv_perfetto_prescan *prescan, struct sv_input *input,
				      struct sv_error *error);
void sv_perfetto_prescan_free(struct sv_perfetto_prescan *prescan);

/* These give NULL for none. */
const struct sv_perfetto_descriptor *
sv_perfetto_descriptor(const struct sv_perfetto_prescan *prescan, uint64_t uuid);
const struct sv_perfetto_task *sv_perfetto_task(const struct sv_perfetto_tasks *tasks, int64_t id);
const char *sv_perfetto_task_name(const struct sv_perfetto_prescan *prescan,
				  const struct sv_perfetto_tasks *tasks, int64_t id);

/* Reads the packets of one part in file order. Zero it and set the first two. */
struct sv_perfetto_scan {
	const struct sv_perfetto_prescan *prescan;
	enum sv_perfetto_part part;
	size_t next_block;
	struct sv_perfetto_buffer buffer;
	const char *start; /* of the block that was last loaded */
};

/* Sets *time_ns to that of the merge's first record, or to INT64_MAX. Returns whether a block that
 * is left has an earlier one. */
static inline bool sv_perfetto_must_scan_on(const struct sv_perfetto_scan *scan,
					    const struct sv_merge *merge, int64_t *time_ns)
{
	*time_ns = sv_merge_first(merge) ? sv_merge_first(merge)->time_ns : INT64_MAX;
	return scan->next_block < scan->prescan->blocks.count &&
	       scan->prescan->blocks.items[scan->next_block].from_ns[scan->part] < *time_ns;
}

/* Loads the next block that holds some of the part. There must be one. */
bool sv_perfetto_scan_on(struct sv_perfetto_scan *scan, struct sv_error *error);

/* An address is a block's index, and an offset in its packets. Addresses rise in file order. */
enum {
	SV_PERFETTO_OFFSET_BITS = 27
};

static inline int64_t sv_perfetto_address(const struct sv_perfetto_scan *scan, const char *at)
{
	return (int64_t)(scan->next_block - 1) << SV_PERFETTO_OFFSET_BITS | (at - scan->start);
}

/* Where an address is in the input: in a compressed packet, that is the packet's start. */
int64_t sv_perfetto_offset(const struct sv_perfetto_prescan *prescan, int64_t address);

#endif
