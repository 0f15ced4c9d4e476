/* A perf.data's records in time order, with a count of what is lost or damaged.
 *
 * perf writes in rounds, each of which empties one processor's buffer after another. So no record
 * is earlier than the latest of the round before last. A scan runs that far ahead, and notes only
 * the place and the earliest time of each block of records. A block is read again when that time
 * comes, which leaves about two in memory for each processor, however long the rounds are.
 *
 * Where the file is cut or damaged, all events end with the processor that is known least far: the
 * others' alone could show a miss that never was. */
#ifndef SV_PERF_ORDER_H
#define SV_PERF_ORDER_H

#include "formats/perf/ending.h"
#include "formats/perf/stream.h"
#include "formats/warnings.h"
#include "input/merge.h"

enum {
	SV_PERF_HELD_LIMIT = 1 << 30 /* of all blocks in memory at once */
};

struct sv_perf_block;

/* Zero it, and set the first three members. */
struct sv_perf_order {
	const struct sv_perf_headers *headers;
	struct sv_perf_stream *stream;
	bool keeps_records; /* they may be read again at any time */

	struct sv_merge merge;       /* of the blocks */
	struct sv_perf_block *spent; /* the latest item was its last */
	int64_t held, forgotten_size;

	int64_t safe_ns;             /* the scan has passed all records up to this time */
	int64_t round_ns, latest_ns; /* the latest time up to the last round's end; and of all */
	bool has_rounds, in_round;
	SV_ARRAY(int64_t) cpu_latest_ns; /* by id; 0 for one that has no record */

	int64_t lost_samples; /* as the kernel counted them at the end */
	struct sv_damage damage;
	struct sv_perf_ending ending;
	enum sv_tracefs_outcome end; /* of the stream */
};

/* The item lasts until the next call. */
enum sv_step sv_perf_order_next(struct sv_perf_order *order, struct sv_perf_item *item,
				struct sv_error *error);
void sv_perf_count_damage(struct sv_perf_order *order, int64_t address, const char *cause);
void sv_perf_order_free(struct sv_perf_order *order);

#endif
