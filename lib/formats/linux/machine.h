/* The traced machine's threads and processors. */
#ifndef SV_LINUX_MACHINE_H
#define SV_LINUX_MACHINE_H

#include "formats/format.h"
#include "formats/linux/line.h"
#include "formats/linux/study.h"

enum {
	SV_LINUX_NAME_SIZE = 64
};

struct sv_linux_thread {
	uint32_t task;
	uint32_t cpu; /* that it is running on, or SV_NONE */
	bool seen;    /* in a switch or a wake-up */
	bool asleep, dead, boosted, real_time;
	bool events_missing, id_reused;
	int64_t last_ns;       /* of the latest record about it */
	int64_t head_named_ns; /* of the line whose head named it */
	int64_t priority, own_priority;
	int64_t ran_ns;
	int64_t wakeups;
	int64_t deferred_wakeups; /* by a thread that runs timers */

	/* Since its first S sleep, by when a program has usually set its affinity. */
	uint32_t only_cpu;
	bool has_slept, roams;
	bool has_home; /* the tracker was told so */

	/* From sched_waking, which runs in the waker, until sched_wakeup, which may not. */
	bool woken_by_waking;
	int64_t waking_ns;
	uint32_t waker;
	enum sv_linux_waker waker_kind;
	int64_t woken_ns, woken_for_cpu; /* until it is dispatched */

	struct sv_linux_career {
		struct sv_linux_study *study; /* from when it is first given parameters */
		struct sv_linux_pace pace;
		int64_t acted_ns, slept_ns; /* its latest act, and its latest S sleep */
		bool resting;               /* that act was a sleep */
		bool asked;                 /* for its parameters, under the name that it has */
		bool ended;                 /* it has exited, or the trace has ended */
		bool exited;
		int64_t exiting_ns; /* from its last job to its exit */

		/* Its first acts, in case it is about to get the name that has parameters. */
		SV_ARRAY(struct sv_linux_act) early;
		bool outgrew_early, named_late;

		int64_t roused_ns; /* by an interrupt, if it has only run or waited since */
		bool has_missed, suspected;
		int64_t overdue_ns;     /* the deadline that it is suspected of having missed */
		uint32_t jobs, waiting; /* given to the tracker; and in the queue */
	} career;

	int64_t tid;
	bool of_kernel;
	size_t name_length;
	char name[SV_LINUX_NAME_SIZE];
};

/* In order, and apart. */
struct sv_linux_gaps {
	SV_ARRAY(struct sv_range) list;
};

/* What holds only if a processor has not lost events since its last record. */
struct sv_linux_proviso {
	uint32_t thread;
	bool is_latency; /* else it is a wake-up of the thread that runs there */
	int64_t latency_ns;
	struct sv_linux_act act;
};

struct sv_linux_clock_change {
	int64_t time_ns, khz;
};

struct sv_linux_cpu {
	int64_t id;
	uint32_t processor;
	uint32_t thread; /* SV_NONE if it is idle, or unknown */
	bool known;      /* which of those */
	bool heard;      /* it has a record */
	int64_t switched_ns;
	int64_t touched_ns; /* when a line, perhaps of another processor, last settled its state */
	int64_t last_ns;    /* of its latest record, or else the start */
	struct sv_linux_gaps gaps;
	SV_ARRAY(struct sv_linux_proviso) provisos;

	uint32_t domain;
	SV_ARRAY(struct sv_linux_clock_change) clock; /* until its domain is settled */

	uint32_t interrupts_track;
	SV_ARRAY(uint32_t) interrupts; /* the open ones, as the track store's handles */
	size_t interrupt_depth;
};

/* Processors whose changes of frequency have been the same so far. */
struct sv_linux_domain {
	uint32_t cluster;
	bool settled; /* it is held to be one from here on */
	size_t members, agreed;
	size_t ahead;      /* members that have a change beyond the agreed ones */
	int64_t oldest_ns; /* of those changes */
};

/* A job, or with `number` 0 a stretch that shows a miss, that lost events may yet take back. */
struct sv_linux_waiting {
	struct sv_job job;
	uint32_t thread;
};

/* Zero it, and set the settings and both trackers. */
struct sv_linux_machine {
	const struct sv_read_settings *settings;
	struct sv_tracker *tracker;
	SV_ARRAY(struct sv_linux_thread) threads;
	SV_ARRAY(struct sv_linux_cpu) cpus;
	struct sv_idmap thread_ids, cpu_ids;

	bool wakes_by_waking; /* the trace is taken to have no sched_wakeup, so far */
	int64_t start_ns, end_ns;
	struct sv_linux_counts {
		int64_t switches, wakings, wakeups, idles, frequencies, losses;
		int64_t unflagged_wakers, surprises, jobs;
	} counts;

	struct sv_linux_outlet outlet;
	SV_ARRAY(struct sv_linux_waiting) queue;
	size_t queue_head;
	struct sv_linux_gaps gaps; /* of all processors */
	size_t unheard;            /* processors */
	bool may_start_late;       /* the header leaves it open that some have lost their start */
	int64_t blind_until_ns;    /* the end of the last such loss */
	uint32_t laggard;          /* the processor that was heard longest ago, */
	int64_t laggard_ns;        /* when last looked for */

	SV_ARRAY(struct sv_linux_domain) domains;
	int64_t clocks_due_ns; /* with domains: when a change will have waited long enough */
	int64_t clocks_ns;     /* when they were last acted on */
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

/* The one processor that it has run on, or SV_NONE. */
static inline uint32_t sv_linux_home(const struct sv_linux_thread *thread)
{
	return thread->roams ? SV_NONE : thread->only_cpu;
}

bool sv_linux_name_thread(struct sv_linux_machine *machine, struct sv_linux_thread *thread,
			  struct sv_linux_words name, struct sv_error *error);
/* Gives each task its standing, period, rule and home, as the records so far have them. */
void sv_linux_describe_threads(struct sv_linux_machine *machine);
/* Leaves a machine that has only its settings. */
void sv_linux_machine_clear(struct sv_linux_machine *machine);

struct sv_figure sv_linux_priority_name(double priority);

#endif
