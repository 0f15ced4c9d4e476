/* The traced kernel's threads and processors. */
#ifndef SV_LINUX_KERNEL_H
#define SV_LINUX_KERNEL_H

#include "jobs/chains.h"
#include "jobs/inference.h"
#include "linux/event.h"
#include "linux/markers.h"
#include "model/plan.h"

enum {
	SV_LINUX_NAME_SIZE = 64
};

/* The timer that a thread last started for itself. */
struct sv_linux_timer {
	int64_t expiry_ns; /* on the timers' clock; SV_UNKNOWN if none is running */
	bool is_sleep;
	bool began_job; /* the thread started it at the beginning of a job */
};

/* The parameters of SCHED_DEADLINE. */
struct sv_linux_reservation {
	int64_t runtime_ns, deadline_ns, period_ns;
};

/* In order, and apart. */
struct sv_linux_gaps {
	SV_ARRAY(struct sv_range) list;
};

struct sv_linux_thread {
	int64_t tid;
	uint32_t task;
	uint32_t cpu; /* that it is running on, or SV_NONE */
	bool seen;    /* in a switch or a wake-up */
	bool asleep;
	bool blocked;      /* that sleep is in state D */
	bool exited, dead; /* it has begun to exit; it has left its processor for good */
	bool boosted, real_time;
	bool events_missing;
	uint32_t unseen_wakeups; /* sleeps that ended with a dispatch alone */
	int64_t priority, own_priority;
	int64_t ran_ns;
	int64_t left_ns; /* when it last left a processor */

	/* These are since its first S sleep, by when a program has usually set its affinity. */
	uint32_t only_cpu;
	bool has_slept, roams;
	bool was_pinned; /* the tracker was told so */

	/* A wake-up lasts from sched_waking, which runs in the waker, to sched_wakeup, which may
	 * not. Its time is SV_UNKNOWN outside one. */
	struct sv_thread_event waking;
	uint32_t waker_task; /* SV_NONE for an interrupt */
	uint32_t timer_task; /* the kernel thread that ran the timer, or SV_NONE */
	int64_t waking_position;
	int64_t woken_ns, woken_for_cpu; /* until it is dispatched */
	int64_t last_woken_ns;
	struct sv_linux_timer timer;

	/* Until it is dispatched: the id of the processor that it was last queued on, if that had
	 * no record by then, and since when. The id is -1 otherwise. */
	int64_t silent_cpu, queued_ns;
	struct sv_linux_gaps gaps; /* its times on processors that were not traced */

	bool asked; /* for its parameters, under the name that it has */
	uint32_t jobs_given, jobs_queued;
	struct sv_range overdue; /* work that outlasted its deadline, unless events prove lost */

	/* From a recorder's facts; zeroed without them. */
	struct sv_linux_reservation reservation; /* its latest */
	bool left_reservation;                   /* so its jobs have ended, as at an exit */
	bool may_roam, is_recorder;
	int64_t cgroup;

	bool is_kthread, is_executor;
	bool has_sure_name; /* from an event's fields, and not from the tracer's cache of names */
	size_t name_length;
	char name[SV_LINUX_NAME_SIZE];

	struct sv_inference inference;
};

/* What holds only if a processor has not lost events since its last record. */
struct sv_linux_deferred {
	uint32_t thread;
	bool is_latency; /* else it is a wake-up of the thread that runs there */
	int64_t latency_ns;
	struct sv_thread_event wakeup;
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
	int64_t resched_due_ns; /* when a flag first showed it, unless that was before the last
				   switch */
	int64_t ran_on_ns; /* when its thread was first seen to run on long after that; likewise */
	int64_t last_ns;   /* of its latest record, or else the start */
	int64_t timerlat_due_ns; /* of its latest timerlat interrupt, until that wakes its thread */
	struct sv_linux_gaps gaps;
	SV_ARRAY(struct sv_linux_deferred) deferred;

	int64_t top_khz;   /* from a recorder's facts, or 0 */
	bool starts_known; /* its first change is no event, but such a fact */
	uint32_t domain;
	SV_ARRAY(struct sv_linux_clock_change) clock; /* until its domain is final */
};

/* Processors whose changes of frequency have been the same so far. */
struct sv_linux_domain {
	uint32_t cluster;
	bool is_final; /* it is held to be one from here on */
	size_t members, agreed;
	size_t ahead;      /* members that have a change beyond the agreed ones */
	int64_t oldest_ns; /* of those changes */
};

/* A job that lost events may yet take back, or that is behind one. */
struct sv_linux_queued_job {
	struct sv_job job;
	uint32_t thread;
};

/* What the model is asked for. */
struct sv_linux_options {
	/* Fills in the parameters that the user gives a registry's tasks. NULL if none are given.
	 */
	bool (*find_params)(const void *context, struct sv_registry *registry,
			    struct sv_task_params *params, struct sv_error *error);
	const void *params_context;
	int64_t processors;  /* how many there are, even if some log nothing; or 0 */
	bool may_start_late; /* some processors may have lost their first events */
	bool counts_offline; /* `processors` includes any that were offline */
	bool following;      /* the trace may never end, so a miss must show before its job ends */
	const struct sv_strings *chains; /* as the user wrote them */
	const struct sv_idmap *untraced; /* the processors that an earlier pass found to be so */
};

/* How far the recorded clock is ahead of the timers' clock, and when that was last measured. */
struct sv_linux_clock_offset {
	int64_t ns, at_ns;
	bool known;
};

/* Zero it, and set the options and the tracker. */
struct sv_linux_kernel {
	struct sv_linux_options options;
	struct sv_tracker *tracker;
	SV_ARRAY(struct sv_linux_thread) threads;
	SV_ARRAY(struct sv_linux_cpu) cpus;
	struct sv_idmap thread_ids, cpu_ids;

	int64_t start_ns, end_ns;
	int64_t first_switch_ns;
	int64_t overdue_check_ns; /* when to look for overdue threads again */
	struct sv_linux_clock_offset timer_offset;
	bool clocks_agree;
	struct sv_linux_counts {
		int64_t switches, wakings, wakeups, idles, frequencies, losses;
		int64_t unflagged_wakers, unexpected_switches, jobs;
	} counts;

	struct sv_job_output output;
	SV_ARRAY(struct sv_thread_chain) chains;
	SV_ARRAY(struct sv_linux_queued_job) queue;
	size_t queue_head;
	struct sv_linux_gaps gaps; /* of all processors */
	size_t unheard;            /* processors */
	int64_t blind_until_ns;    /* the end of the last loss before a processor's first record */
	uint32_t laggard;          /* the processor that was heard longest ago, */
	int64_t laggard_ns;        /* when last looked for */

	SV_ARRAY(int64_t) doubted; /* the ids of silent processors that kept a thread for long */

	SV_ARRAY(struct sv_linux_domain) domains;
	int64_t clocks_due_ns; /* with domains: when a change will have waited long enough */

	struct sv_linux_markers markers;
	struct sv_idmap
		interrupt_names;  /* by kind and number: the last, in the track store's names */
	SV_ARRAY(uint32_t) types; /* by the decoder's index: one more than the registry's, or 0 */
	bool begun, finished;
	bool has_facts; /* a recorder's first comes before any record */
	size_t ended_threads;
};

uint32_t sv_linux_add_thread(struct sv_linux_kernel *kernel, int64_t tid, struct sv_error *error);
uint32_t sv_linux_add_cpu(struct sv_linux_kernel *kernel, int64_t id, struct sv_error *error);

/* These find or add an entry, and return SV_NONE on failure. Adding moves the others. */
static inline uint32_t sv_linux_thread(struct sv_linux_kernel *kernel, int64_t tid,
				       struct sv_error *error)
{
	const uint32_t index = sv_idmap_find(&kernel->thread_ids, tid);

	return index != SV_NONE ? index : sv_linux_add_thread(kernel, tid, error);
}

static inline uint32_t sv_linux_cpu(struct sv_linux_kernel *kernel, int64_t id,
				    struct sv_error *error)
{
	const uint32_t index = sv_idmap_find(&kernel->cpu_ids, id);

	return index != SV_NONE ? index : sv_linux_add_cpu(kernel, id, error);
}

/* Whether the recording counts more processors than its events have named so far. */
static inline bool sv_linux_lacks_cpus(const struct sv_linux_kernel *kernel)
{
	return (int64_t)kernel->cpus.count < kernel->options.processors;
}

/* Whether any thread may turn out to have jobs. */
static inline bool sv_linux_may_have_jobs(const struct sv_linux_kernel *kernel)
{
	return kernel->options.find_params || kernel->chains.count || kernel->has_facts;
}

/* The one processor that it has run on, unless it is known to be allowed others; or SV_NONE. */
static inline uint32_t sv_linux_pinned_cpu(const struct sv_linux_thread *thread)
{
	return thread->roams || thread->may_roam ? SV_NONE : thread->only_cpu;
}

/* The kernel's threads are often woken on the tick, and an executor for all its callbacks. */
static inline bool sv_linux_has_incidental_period(const struct sv_linux_thread *thread)
{
	return thread->is_kthread || thread->is_recorder || thread->is_executor;
}

/* A thread that changes a name that was sure is starting up, as after exec. */
bool sv_linux_name_thread(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread,
			  struct sv_substring name, bool sure, struct sv_error *error);
/* Gives each task its kind, period, rule and affinity, as the records so far have them. */
void sv_linux_describe_threads(struct sv_linux_kernel *kernel);
/* Gives each cluster its highest frequency, where that is known. */
void sv_linux_describe_clusters(const struct sv_linux_kernel *kernel);
/* Leaves a kernel that is zeroed. */
void sv_linux_kernel_clear(struct sv_linux_kernel *kernel);

enum sv_sched_class sv_linux_class_of(double priority);
struct sv_figure sv_linux_priority_name(double priority);
/* The same for a thread that is known to be under SCHED_RR. */
struct sv_figure sv_linux_round_robin_name(double priority);

#endif
