/* A trace's events in time order, as the child process sends them. An event's position is its
 * offset in the child's output, so reading again costs no decoding. */
#ifndef SV_CTF_EVENTS_H
#define SV_CTF_EVENTS_H

#include "formats/ctf/child.h"
#include "formats/ctf/types.h"
#include "formats/warnings.h"

/* Of a processor's kernel streams. */
struct sv_ctf_cpu_losses {
	uint32_t losing; /* streams */
	bool lost;       /* since its last kernel event */
};

/* All that a rewind forgets. */
struct sv_ctf_pass {
	bool started, ended;
	size_t types;
	int64_t events, first_ns;
	int64_t kernel_cpus;
	int64_t lost_events;
	bool starts_with_loss;
	uint32_t kernel_losses, other_losses, others_losing;
	SV_ARRAY(struct sv_ctf_cpu_losses) cpus;
	struct sv_warning_list warnings;
};

/* Zero it, and set the first two members. */
struct sv_ctf_events {
	const char *trace;
	bool all_fields; /* see SV_CTF_SCALAR_FIELDS */

	struct sv_ctf_child child;
	struct sv_ctf_types types;
	struct sv_ctf_pass pass;
	struct sv_window back_window;
};

/* Reads the types, and then returns SV_STEP_END. Like the next function, it may wait. */
enum sv_step sv_ctf_events_start(struct sv_ctf_events *events, struct sv_error *error);
/* The event's body lasts until the next call. A trace with no events fails. */
enum sv_step sv_ctf_events_next(struct sv_ctf_events *events, struct sv_ctf_event *event,
				struct sv_error *error);
/* The event at a position, without what it owed to those before it. */
bool sv_ctf_events_read_back(struct sv_ctf_events *events, int64_t position,
			     struct sv_ctf_event *event, struct sv_error *error);
void sv_ctf_events_rewind(struct sv_ctf_events *events);
void sv_ctf_events_close(struct sv_ctf_events *events);

/* Once the events have ended. */
void sv_ctf_add_warnings(const struct sv_ctf_events *events, struct sv_warning_list *warnings);

static inline const struct sv_ctf_type *sv_ctf_type_of(const struct sv_ctf_events *events,
						       const struct sv_ctf_event *event)
{
	return &events->types.list.items[event->type];
}

#endif
