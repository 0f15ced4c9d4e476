/* Turns the binary records of tracepoints into events, whatever file or buffer they came in. The
 * fields that an event needs are found by name once, when their format is added. */
#ifndef SV_TRACEFS_TRACEPOINTS_H
#define SV_TRACEFS_TRACEPOINTS_H

#include "formats/tracefs/event_format.h"
#include "formats/tracefs/name_table.h"
#include "formats/tracefs/task_state.h"

struct sv_tracepoint_task_fields {
	const struct sv_tracefs_field *comm, *pid, *prio;
};

struct sv_tracepoint {
	struct sv_tracefs_format format;
	enum sv_linux_event_kind kind;
	/* A record of this size holds all the integers below. None does if a field is missing. */
	uint32_t least_size;

	/* Those that its kind does not use are NULL. */
	const struct sv_tracefs_field *common_flags, *common_pid;
	struct sv_tracepoint_task_fields task, next;
	const struct sv_tracefs_field *state, *cpu, *number, *text;
	const struct sv_tracefs_field *function, *soft_expires, *now;
	struct sv_task_state_bits state_bits;
};

/* All that one kernel says of its records. A zeroed set is empty. */
struct sv_tracepoints {
	SV_ARRAY(struct sv_tracepoint) list;
	struct sv_idmap by_id;
	struct sv_tracefs_name_table comms, functions;
	bool names_functions; /* some tracepoint has a use for `functions` */
};

/* Adds the tracepoint of a format file, unless the text is not well formed or its id is taken. */
bool sv_tracepoints_add(struct sv_tracepoints *tracepoints, const char *format, size_t length,
			struct sv_error *error);
void sv_tracepoints_free(struct sv_tracepoints *tracepoints);

/* The tracepoint that wrote a record, or NULL if it is unknown. */
static inline const struct sv_tracepoint *sv_tracepoint_of(const struct sv_tracepoints *tracepoints,
							   const struct sv_tracefs_record *record)
{
	if (record->size < sizeof(uint16_t))
		return NULL;

	const uint64_t id = sv_load_unsigned(record->bytes, sizeof(uint16_t), record->big_endian);
	const uint32_t index = sv_idmap_find(&tracepoints->by_id, (int64_t)id);

	return index == SV_NONE ? NULL : &tracepoints->list.items[index];
}

/* Sets all of the event but its time, position, processor and `after_loss`. Its texts point into
 * the record and the tracepoints. False if the record is damaged, or of no known tracepoint. */
bool sv_tracepoints_decode(const struct sv_tracepoints *tracepoints,
			   const struct sv_tracefs_record *record, struct sv_linux_event *event);

/* For a record that could not be decoded: why, in words that follow "the first". */
static inline const char *sv_tracepoints_damage(const struct sv_tracepoints *tracepoints,
						const struct sv_tracefs_record *record)
{
	return sv_tracepoint_of(tracepoints, record) ? "lacks the fields of its event"
						     : "is of an event whose format the file lacks";
}

#endif
