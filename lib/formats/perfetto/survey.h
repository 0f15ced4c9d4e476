/* A first pass over a trace's packets. Records are far from time order in the file, and what names
 * them may come last, so this notes where each block is, how early it reaches, and those names. */
#ifndef SV_PERFETTO_SURVEY_H
#define SV_PERFETTO_SURVEY_H

#include "formats/perfetto/sequences.h"

/* In these two, a name is an index in the survey's names, or SV_NONE. */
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

/* A zeroed survey has yet to be made. It does not change afterwards, so threads may share it. */
struct sv_perfetto_survey {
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
	struct sv_perfetto_damage damage;
	int64_t size, whole_size; /* of the input, and of the packets that could be told apart */
	bool cut_in_compression;
	bool cut; /* the rest is the start of a packet */
};

/* SV_STEP_END once it is made, and SV_STEP_WAIT until the input has ended. */
enum sv_step sv_perfetto_make_survey(struct sv_perfetto_survey *survey, struct sv_input *input,
				     struct sv_error *error);
void sv_perfetto_survey_free(struct sv_perfetto_survey *survey);

/* These give NULL for none. */
const struct sv_perfetto_descriptor *sv_perfetto_descriptor(const struct sv_perfetto_survey *survey,
							    uint64_t uuid);
const struct sv_perfetto_task *sv_perfetto_task(const struct sv_perfetto_tasks *tasks, int64_t id);
const char *sv_perfetto_task_name(const struct sv_perfetto_survey *survey,
				  const struct sv_perfetto_tasks *tasks, int64_t id);

/* Reads the packets of one part in file order. Zero it and set the first two. */
struct sv_perfetto_scan {
	const struct sv_perfetto_survey *survey;
	enum sv_perfetto_part part;
	size_t next_block;
	struct sv_perfetto_buffer buffer;
	const char *start; /* of the block that was last loaded */
};

/* No record of the blocks that are left is earlier. INT64_MAX if they have none. */
static inline int64_t sv_perfetto_unread_from_ns(const struct sv_perfetto_scan *scan)
{
	return scan->next_block < scan->survey->blocks.count
		       ? scan->survey->blocks.items[scan->next_block].from_ns[scan->part]
		       : INT64_MAX;
}

/* Loads the next block that holds some of the part. There must be one. */
bool sv_perfetto_scan_on(struct sv_perfetto_scan *scan, struct sv_error *error);

/* A place is a block's index, and an offset in its packets. Places rise in file order. */
enum {
	SV_PERFETTO_OFFSET_BITS = 27
};

static inline int64_t sv_perfetto_place(const struct sv_perfetto_scan *scan, const char *at)
{
	return (int64_t)(scan->next_block - 1) << SV_PERFETTO_OFFSET_BITS | (at - scan->start);
}

/* Where a place is in the input: in a compressed packet, that is the packet's start. */
int64_t sv_perfetto_offset(const struct sv_perfetto_survey *survey, int64_t place);

#endif
