/* The traced system: what each of a BTF file's names has turned out to be, and the state of its
 * tasks and cores. */
#ifndef SV_BTF_SYSTEM_H
#define SV_BTF_SYSTEM_H

#include "formats/btf/entry.h"
#include "model/tracker.h"

/* Each index is SV_NONE until the name is used that way. */
struct sv_btf_entity {
	const char *name;   /* the decoder's */
	uint32_t task, cpu; /* in the registry */
	uint32_t label;     /* in the track store's names */
	uint32_t track;     /* of a lock or a counter */
	uint32_t caller;    /* of a runnable: the task that last started it */

	/* Of a semaphore or an event: */
	uint32_t holder, giver; /* tasks: that has it, and that last gave it up or set it */
	int64_t given_ns;
	uint32_t hold; /* the handle of the holder's span */
	bool is_lock;
};

struct sv_btf_job {
	int64_t instance;
	uint32_t number; /* SV_NO_JOB once it has ended */
	bool started;
};

struct sv_btf_call {
	uint32_t name, handle; /* of a runnable, and of its span */
};

struct sv_btf_task {
	SV_ARRAY(struct sv_btf_job) jobs; /* in order, from `oldest` on */
	size_t oldest;
	uint32_t released;
	int64_t first_release_ns, last_release_ns, least_gap_ns, most_gap_ns;

	uint32_t cpu;      /* that it is running on, or SV_NONE */
	uint32_t only_cpu; /* that it has ever run on, unless it roams */
	bool roams;
	uint32_t awaited; /* the semaphore or the event that it last asked for, or SV_NONE */
	int64_t waits_since_ns;

	uint32_t track;
	SV_ARRAY(struct sv_btf_call) calls;
};

/* Zero it, and set the first two members. */
struct sv_btf_system {
	struct sv_tracker *tracker;
	bool keeps_schedule;

	SV_ARRAY(struct sv_btf_entity) entities; /* by name */
	SV_ARRAY(struct sv_btf_task) tasks;      /* by the registry's index */
	SV_ARRAY(uint32_t) last_tasks;           /* by processor */
	uint32_t stimuli;                        /* one more than their track, or 0 */
	int64_t next_cpu_id;
	int64_t first_hz,
		first_cores; /* of the first cluster; the former is 0 once it has changed */
	int64_t dispatches, rejections;
};

/* Makes an entity of each name so far. Adding moves the others. False when memory runs out. */
bool sv_btf_add_entities(struct sv_btf_system *system, const struct sv_names *names);
/* These find or add an entry, and return SV_NONE on failure. */
uint32_t sv_btf_task_with_id(struct sv_btf_system *system, int64_t id, uint32_t name,
			     struct sv_error *error);
uint32_t sv_btf_task_named(struct sv_btf_system *system, uint32_t name, struct sv_error *error);
uint32_t sv_btf_cpu_named(struct sv_btf_system *system, uint32_t name, struct sv_error *error);

/* The task is dispatched; and it leaves the processor that it is on, if any. */
void sv_btf_run(struct sv_btf_system *system, uint32_t task, uint32_t cpu, uint32_t job);
void sv_btf_stop(struct sv_btf_system *system, uint32_t task, enum sv_stop_reason reason);
bool sv_btf_set_frequency(struct sv_btf_system *system, uint32_t cpu, int64_t hz,
			  struct sv_error *error);

/* Gives each task its period and its affinity, as the records so far have them. */
void sv_btf_describe_tasks(const struct sv_btf_system *system);
/* Keeps only the first two members. */
void sv_btf_system_clear(struct sv_btf_system *system);

#endif
