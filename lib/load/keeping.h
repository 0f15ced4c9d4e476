/* Holds a followed trace within --keep: its detail within that much memory, and the copies of its
 * inputs within that much disk. When either is reached, the older half goes. */
#ifndef SV_LOAD_KEEPING_H
#define SV_LOAD_KEEPING_H

#include "input/tail.h"
#include "load/trace.h"

/* How far an input has been read: before and after unpacking. */
struct sv_position {
	int64_t source, unpacked;
};

/* A point that reading has passed. */
struct sv_milestone {
	int64_t time_ns;
	size_t records; /* in the store's log */
	SV_ARRAY(struct sv_position) inputs;
};

/* Zero it, and set the limit. */
struct sv_keeping {
	int64_t limit_bytes;
	unsigned cuts; /* since the trace last started */

	unsigned restarts;
	int64_t weighed_at, cut_at; /* bytes of input; and of those, the ones that have copies */
	bool past_halfway;
	struct sv_milestone halfway;
};

/* Call it after each step of the trace. It leaves the tails' copies alone if `tails` is
 * NULL. */
bool sv_keep_within_limit(struct sv_keeping *keeping, struct sv_trace *trace, struct sv_tail *tails,
			  struct sv_error *error);
void sv_keeping_free(struct sv_keeping *keeping);

/* The unpacked bytes that the reader has taken, of all its inputs. */
int64_t sv_bytes_taken(struct sv_reader *reader);

#endif
