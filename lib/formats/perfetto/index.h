/* What it takes to describe each record again, in the order that they were given. A record may rely
 * on any earlier packet, so only a plain kernel event's body is left in the input. */
#ifndef SV_PERFETTO_INDEX_H
#define SV_PERFETTO_INDEX_H

#include "base/packed.h"
#include "formats/perfetto/entries.h"
#include "formats/perfetto/ftrace.h"

enum {
	SV_PERFETTO_CACHED_BLOCKS = 16
};

/* One of the two. */
struct sv_perfetto_record {
	bool is_entry;
	struct sv_perfetto_entry entry;
	struct sv_perfetto_kernel_event event;
};

/* Zero it and set the first three. */
struct sv_perfetto_index {
	const struct sv_perfetto_prescan *prescan;
	const struct sv_perfetto_types *types;
	struct sv_names *names;
	struct sv_packed rows;
	struct {
		size_t block; /* one more than the index of the one that it holds, or 0 */
		struct sv_perfetto_buffer buffer;
	} cache[SV_PERFETTO_CACHED_BLOCKS];
};

/* False when memory runs out. */
bool sv_perfetto_index_add(struct sv_perfetto_index *index,
			   const struct sv_perfetto_record *record);
/* The record lasts until the next call. */
bool sv_perfetto_index_find(struct sv_perfetto_index *index, int64_t position,
			    struct sv_perfetto_record *record, struct sv_error *error);
void sv_perfetto_index_free(struct sv_perfetto_index *index);

#endif
