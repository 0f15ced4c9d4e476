/* Holds a followed trace within --keep: its detail within that much memory, and the copies of its
 * inputs within that much disk. When either is reached, it is cut: the older half goes. */
#ifndef SV_FOLLOW_RETENTION_H
#define SV_FOLLOW_RETENTION_H

#include "follow/inputs.h"
#include "load/trace.h"

/* How far an input has been read: before and after unpacking. */
struct sv_input_offsets {
	int64_t source, unpacked;
};

/* Where reading had got to when the trace reached half the limit. */
struct sv_halfway {
	int64_t time_ns;
	size_t records; /* in the store's log */
	SV_ARRAY(struct sv_input_offsets) inputs;
};

/* Zeroed, it is ready. */
struct sv_retention {
	unsigned cuts;
	bool past_halfway;
	struct sv_halfway halfway;
	int64_t measured_at;  /* the bytes of input that had been read then */
	int64_t copies_freed; /* bytes */
};

/* Call it after each step of a trace that streams. Errors are not located. */
bool sv_retention_apply(struct sv_retention *retention, int64_t limit_bytes, struct sv_trace *trace,
			struct sv_inputs *inputs, struct sv_error *error);
/* The trace has begun to read its input again. */
void sv_retention_restart(struct sv_retention *retention, struct sv_trace *trace);
/* Leaves it zeroed. */
void sv_retention_free(struct sv_retention *retention);

#endif
