/* A tracing instance of our own. This is all that uses libtracefs or writes to tracefs, and it
 * writes to nothing outside instances that are named as ours are. */
#ifndef SV_RECORD_INSTANCE_H
#define SV_RECORD_INSTANCE_H

#include "base/string_list.h"

/* Zero it first. */
struct sv_instance {
	struct tracefs_instance *handle;
	/* While this is open the instance cannot be removed. Closing it, even by dying, stops
	 * tracing and frees the buffers. */
	int free_buffer;
	SV_ARRAY(int) buffers; /* each processor's trace_pipe_raw, by id; reads do not block */
};

/* Where tracefs is mounted. Fails unless instances can be made there, and says what to do. */
const char *sv_find_tracefs(struct sv_error *error);
/* Removes what killed recorders left, and makes an instance with those events and tracing off.
 * Each processor gets a buffer of that size, or with 0 one that suits the machine. Close the
 * instance even on failure. */
bool sv_instance_open(struct sv_instance *instance, const struct sv_strings *events,
		      int64_t buffer_bytes, struct sv_error *error);
bool sv_instance_set_tracing(const struct sv_instance *instance, bool on, struct sv_error *error);
/* Removes it, and fails if it is still there. */
bool sv_instance_close(struct sv_instance *instance, struct sv_error *error);

#endif
