/* The kernel's events as Perfetto writes them: each type is a message with a number of its own. */
#ifndef SV_PERFETTO_TRACEPOINTS_H
#define SV_PERFETTO_TRACEPOINTS_H

#include "base/names.h"
#include "formats/perfetto/wire.h"
#include "model/record.h"

enum {
	SV_PERFETTO_SCHED_SWITCH = 4,
	SV_PERFETTO_SCHED_WAKING = 20,
	SV_PERFETTO_GENERIC = 327, /* an event that carries its own name */
	SV_PERFETTO_NO_FLAGS = -1,
};

/* The fields of switches and wake-ups. */
enum {
	SV_PERFETTO_COMM = 1,
	SV_PERFETTO_PID,
	SV_PERFETTO_PRIO,
	SV_PERFETTO_PREV_STATE,
	SV_PERFETTO_TARGET_CPU,
	SV_PERFETTO_NEXT_TASK = 4, /* is added to the first three */
	SV_PERFETTO_FIELDS = 8,
};

struct sv_perfetto_plain {
	uint64_t time, type;
	int32_t tid, flags;
	struct sv_wire_value body; /* absent in the compact form */
};

struct sv_perfetto_raw {
	struct sv_perfetto_plain plain;
	struct sv_wire_value fields[SV_PERFETTO_FIELDS]; /* the first of the body's */
};

struct sv_perfetto_type {
	const char *name;
	const char *fields; /* their names, with a space after each */
	enum sv_linux_event_kind kind;
	uint8_t subject; /* the field with the tid that an uninterpreted event is about, or 0 */
	uint8_t symbol;  /* the field with the id of a kernel's function, or 0 */
};

/* The types of all of a trace's records. A zeroed table is empty. */
struct sv_perfetto_types {
	struct sv_names names;
	SV_ARRAY(struct sv_perfetto_type) list; /* by name */
	struct sv_idmap by_number;
};

static inline bool sv_perfetto_open_plain(struct sv_perfetto_plain *plain,
					  struct sv_wire_value message)
{
	enum {
		TIME = 1,
		TID = 2,
		FLAGS = 5
	};
	struct sv_wire wire = sv_wire_of(message);
	struct sv_wire_value value;

	*plain = (struct sv_perfetto_plain){ .time = UINT64_MAX, .flags = SV_PERFETTO_NO_FLAGS };
	for (uint64_t field; sv_wire_next(&wire, &field, &value);) {
		if (value.bytes) {
			plain->type = field;
			plain->body = value;
		} else if (field == TIME) {
			plain->time = value.number;
		} else if (field == TID) {
			plain->tid = (int32_t)value.number;
		} else if (field == FLAGS) {
			plain->flags = (uint8_t)value.number;
		}
	}
	return sv_wire_ended(&wire);
}

static inline bool sv_perfetto_unpack_body(struct sv_perfetto_raw *raw)
{
	return sv_wire_unpack(raw->plain.body, raw->fields, SV_PERFETTO_FIELDS);
}

/* Finds or adds a type. SV_NONE on failure. */
uint32_t sv_perfetto_type_of(struct sv_perfetto_types *types, const struct sv_perfetto_raw *raw,
			     struct sv_error *error);
void sv_perfetto_types_free(struct sv_perfetto_types *types);

/* Fills in all but the event's time, position, processor and loss. */
void sv_perfetto_interpret(const struct sv_perfetto_types *types, uint32_t type,
			   const struct sv_perfetto_raw *raw, struct sv_linux_event *event);
/* Starts a record with every field of the event. */
void sv_perfetto_describe_raw(const struct sv_perfetto_type *type,
			      const struct sv_perfetto_raw *raw, const struct sv_linux_event *event,
			      struct sv_record *record);

#endif
