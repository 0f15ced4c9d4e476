/* Gives the tracker the schedule of a Zephyr recording, and its threads' jobs. */
#ifndef SV_CTF_ZEPHYR_H
#define SV_CTF_ZEPHYR_H

#include "formats/ctf/types.h"
#include "formats/format.h"
#include "jobs/inference.h"

struct sv_zephyr_thread;

/* What a recording shows only in time, and a restart must not forget. */
struct sv_zephyr_traits {
	bool has_wakeups;
	bool has_unnamed_idle; /* the idle thread has no name, and this id: */
	int64_t idle_id;
};

struct sv_zephyr {
	const struct sv_ctf_types *types;
	const struct sv_read_settings *settings;
	struct sv_tracker *tracker;
	struct sv_zephyr_traits *traits;
	struct sv_ctf_binding *bindings;

	uint32_t processor;
	SV_ARRAY(struct sv_zephyr_thread) threads; /* by task */
	uint32_t running;                          /* a task, or SV_NONE */
	uint32_t last_out; /* likewise; a switch to the idle thread counts for it */
	bool has_switched, has_interrupts, has_named_idle;
	int64_t unexpected_switches; /* switches that show that events were lost */
	uint32_t handler_name;
	uint32_t other_track; /* of instants outside threads, plus one; 0 until there are any */
	struct sv_job_output output;
};

bool sv_is_zephyr(const struct sv_ctf_types *types);
/* Zero it, and set the first four members. Free it even if this fails. */
bool sv_zephyr_start(struct sv_zephyr *zephyr, struct sv_error *error);
/* The note has the event's time and type, and the rest is filled in. Returns SV_STEP_RESTART if the
 * traits have changed in a way that bears on earlier events. */
enum sv_step sv_zephyr_take(struct sv_zephyr *zephyr, const struct sv_ctf_event *event,
			    struct sv_record_note *note, struct sv_error *error);
/* Gives the last jobs, and adds warnings. */
void sv_zephyr_finish(struct sv_zephyr *zephyr);
void sv_zephyr_free(struct sv_zephyr *zephyr);

#endif
