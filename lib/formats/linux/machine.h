/* The traced machine's threads and processors. What a first pass learns of them outlives a
 * restart; each one's `now` does not. */
#ifndef SV_LINUX_MACHINE_H
#define SV_LINUX_MACHINE_H

#include "formats/format.h"
#include "formats/linux/jobs.h"
#include "formats/linux/line.h"

enum {
	SV_LINUX_NAME_SIZE = 64
};

enum sv_linux_doubt {
	SV_LINUX_NO_DOUBT,
	SV_LINUX_NO_JOBS,
	SV_LINUX_NO_PERIOD,
	SV_LINUX_WEAK_PERIOD,
	SV_LINUX_UNSEEN_YIELDS,
	SV_LINUX_YIELDS_ALONE,
	SV_LINUX_LATE_TIMERS,
	SV_LINUX_NEVER_WOKEN,
	SV_LINUX_SLOW_EXIT,
	SV_LINUX_SLEPT_THROUGH,
	SV_LINUX_EVENTS_MISSING,
	SV_LINUX_ID_REUSED,
	SV_LINUX_DOUBTS,
};

struct sv_linux_thread {
	int64_t tid;
	struct sv_linux_history history;
	struct sv_linux_period found;
	int64_t given_period_ns; /* above 0 if there is one */
	struct sv_linux_plan plan;
	enum sv_linux_doubt doubt;
	bool events_missing, id_reused;

	struct sv_linux_thread_state {
		uint32_t task;
		uint32_t cpu; /* that it is running on, or SV_NONE */
		bool seen;    /* in a switch or a wake-up */
		bool asleep, dead, boosted, real_time;
		int64_t priority, own_priority;
		int64_t ran_ns;
		int64_t wakeups;
		int64_t deferred_wakeups; /* by a thread that runs timers */
		int64_t yields;           /* or throttlings, which look the same */

		/* Since its first S sleep, by when a program has usually set its affinity. */
		uint32_t only_cpu;
		bool has_slept, roams;

		/* From sched_waking, which runs in the waker, until sched_wakeup, which may not. */
		int64_t waking_ns;
		uint32_t waker;
		enum sv_linux_waker waker_kind;
		int64_t woken_ns, woken_for_cpu; /* until it is dispatched */

		size_t released, ended; /* of its planned jobs */
		size_t name_length;
		char name[SV_LINUX_NAME_SIZE];
	} now;
};

struct sv_linux_clock_change {
	int64_t time_ns, khz;
};

/* It begins after a record of its processor, or else with the trace. */
struct sv_linux_loss {
	struct sv_range range;
	int64_t after_place; /* or SV_UNKNOWN */
};

struct sv_linux_cpu {
	int64_t id;
	SV_ARRAY(struct sv_linux_clock_change) clock;
	SV_ARRAY(struct sv_linux_loss) losses;
	int64_t domain;

	struct sv_linux_cpu_state {
		uint32_t processor, cluster;
		uint32_t thread; /* SV_NONE if it is idle, or unknown */
		bool known;
		int64_t switched_ns;
		int64_t last_ns, last_place; /* of its latest record */
		int64_t lost_until_ns;       /* the end of its latest loss */
		size_t losses_begun;

		uint32_t interrupts_track;
		SV_ARRAY(uint32_t) interrupts; /* the open ones, as spans on that track */
		size_t interrupt_depth;
	} now;
};

/* Zero it and set the settings. */
struct sv_linux_machine {
	const struct sv_read_settings *settings;
	struct sv_tracker *tracker;
	SV_ARRAY(struct sv_linux_thread) threads;
	SV_ARRAY(struct sv_linux_cpu) cpus;
	struct sv_idmap thread_ids, cpu_ids;

	bool surveyed;        /* the first pass is over */
	bool wakes_by_waking; /* the trace is taken to have no sched_wakeup */
	int64_t start_ns, end_ns;
	struct sv_linux_counts {
		int64_t switches, wakings, wakeups, idles, frequencies, losses;
		int64_t unflagged_wakers, surprises;
	} counts;
};

uint32_t sv_linux_add_thread(struct sv_linux_machine *machine, int64_t tid, struct sv_error *error);
uint32_t sv_linux_add_cpu(struct sv_linux_machine *machine, int64_t id, struct sv_error *error);

/* These find or add an entry, and return SV_NONE on failure. Adding moves the others. */
static inline uint32_t sv_linux_thread(struct sv_linux_machine *machine, int64_t tid,
				       struct sv_error *error)
{
	const uint32_t index = sv_idmap_find(&machine->thread_ids, tid);

	return index != SV_NONE ? index : sv_linux_add_thread(machine, tid, error);
}

static inline uint32_t sv_linux_cpu(struct sv_linux_machine *machine, int64_t id,
				    struct sv_error *error)
{
	const uint32_t index = sv_idmap_find(&machine->cpu_ids, id);

	return index != SV_NONE ? index : sv_linux_add_cpu(machine, id, error);
}

bool sv_linux_name_thread(struct sv_linux_machine *machine, struct sv_linux_thread *thread,
			  struct sv_linux_words name, struct sv_error *error);
/* Enters what is known in an empty roster, for a second pass. */
bool sv_linux_machine_begin_again(struct sv_linux_machine *machine, struct sv_error *error);
/* Gives each task its standing, period, rule and home, once its records have been read. */
void sv_linux_describe_threads(const struct sv_linux_machine *machine);
/* Leaves a machine that has only its settings. */
void sv_linux_machine_clear(struct sv_linux_machine *machine);

bool sv_linux_is_kernel_thread(const char *name);
struct sv_figure sv_linux_priority_name(double priority);

/* Sets each processor's domain, from its changes of frequency. False when memory runs out. */
bool sv_linux_find_domains(struct sv_linux_machine *machine);
/* Makes each domain a cluster. */
bool sv_linux_place_cpus(struct sv_linux_machine *machine, struct sv_error *error);

#endif
