/* Makes the events of LTTng's kernel tracer into those of lib/linux.
 *
 * They lack three things that ftrace's have. The thread that logged an event is found from its
 * processor's last switch, its context from the handlers that have begun there, and the function of
 * a timer from what that timer does. */
#ifndef SV_CTF_LTTNG_H
#define SV_CTF_LTTNG_H

#include "formats/ctf/types.h"
#include "linux/event.h"

struct sv_lttng_cpu;
struct sv_lttng_thread;

struct sv_lttng {
	const struct sv_ctf_types *types;
	struct sv_ctf_binding *bindings;
	bool shows_context; /* an event outside every handler is known to be a thread's */

	SV_ARRAY(struct sv_lttng_cpu) cpus; /* by id */
	SV_ARRAY(struct sv_lttng_thread) threads;
	struct sv_idmap thread_ids;
	struct sv_idmap *sleep_functions; /* the addresses of those that threads sleep on */
};

/* Whether the trace has a kernel's schedule. */
bool sv_lttng_schedules(const struct sv_ctf_types *types);
/* The map is the caller's, and gains what is learnt. Free it even if memory runs out. */
bool sv_lttng_start(struct sv_lttng *lttng, const struct sv_ctf_types *types,
		    struct sv_idmap *sleep_functions);
/* Takes the next event of any tracer, and sets its thread. False when memory runs out. */
bool sv_lttng_translate(struct sv_lttng *lttng, struct sv_ctf_event *from,
			struct sv_linux_event *event);
/* Writes the brief form of a record of that event, if one is wanted. */
void sv_lttng_write_brief(const struct sv_lttng *lttng, const struct sv_ctf_event *from,
			  struct sv_record *record);
void sv_lttng_free(struct sv_lttng *lttng);

#endif
