/* The bytes of a simpletrace log: its header, its mappings, and its events in file order. */
#ifndef SV_QEMU_LOG_H
#define SV_QEMU_LOG_H

#include "formats/format.h"
#include "formats/qemu/arguments.h"

enum {
	SV_QEMU_DROPPED = 0,                /* the type of the records that count lost events */
	SV_QEMU_LONGEST_PAYLOAD = 64 << 10, /* QEMU's longest is ten strings of 512 bytes */
};

struct sv_qemu_type {
	const char *name;
	const struct sv_qemu_declaration *declaration; /* or NULL */
};

/* All that the chunk decoder needs: the declared types that have occurred, by their ids. */
struct sv_qemu_style {
	bool swapped;
	struct sv_qemu_usual_type {
		uint64_t id;
		const struct sv_qemu_declaration *declaration; /* NULL in a free slot */
		uint32_t type;
	} types[509];
};

/* What one reading of the log has found so far. */
struct sv_qemu_pass {
	bool past_header;
	bool resyncing;      /* it is looking for the record that follows a damaged one */
	struct sv_idmap ids; /* to types */
	int64_t events;
	int64_t cut_at; /* where the unfinished record starts, or SV_UNKNOWN */
	int64_t damaged, first_damage_at;
	const char *first_damage;
	int64_t undecoded, first_undecoded_at; /* events that have no values, and should have */
	uint32_t first_undecoded_type;
	struct sv_qemu_style style;
};

struct sv_qemu_log {
	struct sv_input *input;
	const struct sv_qemu_declarations *declarations;
	bool headerless, swapped;
	/* The earliest of the first events, since a log may open with a later one; SV_UNKNOWN until
	 * there is an event. */
	int64_t origin_ns;
	SV_ARRAY(struct sv_qemu_type) types; /* an index lasts as long as the log is open */
	struct sv_names names;               /* with the same indices */
	struct sv_qemu_pass pass;
};

enum sv_match sv_qemu_match_header(const struct sv_window *head, bool enough);

/* Close the log even if opening fails. */
bool sv_qemu_log_open(struct sv_qemu_log *log, struct sv_input *input,
		      const struct sv_qemu_declarations *declarations, bool headerless,
		      struct sv_error *error);
void sv_qemu_log_close(struct sv_qemu_log *log);
/* Begins another pass, once the input has been rewound. */
void sv_qemu_log_start(struct sv_qemu_log *log);

/* Takes one short step. The event's type is SV_NONE if that step passed no event. */
enum sv_step sv_qemu_log_next(struct sv_qemu_log *log, struct sv_qemu_event *event,
			      struct sv_error *error);
/* The quick way to most events. The event is in *room, or lasts until the next call. NULL leaves
 * the next step to sv_qemu_log_next(). */
const struct sv_qemu_event *sv_qemu_log_take_usual(struct sv_qemu_log *log,
						   struct sv_qemu_event *room);
/* Reads an event again, through a second window. */
bool sv_qemu_log_reread(struct sv_qemu_log *log, struct sv_window *window, int64_t position,
			struct sv_qemu_event *event, struct sv_error *error);

#endif
