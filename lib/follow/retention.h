/* Holds a followed trace within --keep: its detail within that much memory, and the copies of its
 * inputs within that much disk. When either is reached, the older half goes. */
#ifndef SV_FOLLOW_RETENTION_H
#define SV_FOLLOW_RETENTION_H

#include "input/tail.h"
#include "load/trace.h"

/* How far an input has been read: before and after unpacking. */
struct sv_input_offsets {
	int64_t source, unpacked;
};

/* A point that reading has passed. */
struct sv_milestone {
	int64_t time_ns;
	size_t records; /* in the store's log */
	SV_ARRAY(struct sv_input_offsets) inputs;
};

/* Zero it, and set the limit. */
struct sv_retention {
	int64_t limit_bytes;
	unsigned cuts; /* since the trace last started */

	unsigned restarts;
	int64_t weighed_at, cut_at; /* bytes of input; and of those, the ones that have copies */
	bool past_halfway;
	struct sv_milestone halfway;
};

/* Call it after each step of the trace. It leaves the tails' copies alone if `tails` is
 * NULL. */
bool sv_retention_apply(struct sv_retention *retention, struct sv_trace *trace,
			struct sv_tail *tails, struct sv_error *error);
void sv_retention_free(struct sv_retention *retention);

/* The unpacked bytes that the reader has taken, of all its inputs. */
int64_t sv_bytes_taken(struct sv_reader *reader);

#endif
