/* A trace's tasks, processors, clusters and record types, and what is known of it as a whole. A
 * reader fills it in as it goes; everything else refers to its entries by index. */
#ifndef SV_MODEL_REGISTRY_H
#define SV_MODEL_REGISTRY_H

#include "base/error.h"
#include "base/names.h"
#include "base/units.h"
#include "model/stream_status.h"

enum {
	SV_TASK_LIMIT = 1000000,
	SV_PROCESSOR_LIMIT = 65000, /* and as many clusters */
	SV_TYPE_LIMIT = 65000,
};

/* A task's kind decides how prominently it is shown. */
enum sv_task_kind {
	SV_TASK_ORDINARY,
	SV_TASK_REAL_TIME,
	SV_TASK_BACKGROUND, /* such as a kernel thread that hardly ran */
};

/* The times of a task's arrivals, in brief. The sum wraps round. */
struct sv_arrivals {
	int64_t count, first_ns, last_ns;
	uint64_t sum_ns;
};

struct sv_task {
	int64_t id;
	int64_t process; /* the id of the one that it is a thread of, or SV_UNKNOWN */
	char *name;
	int64_t period_ns, wcet_ns;  /* as the trace records them */
	int64_t budget_ns;           /* for each period, where the trace records one; or 0 */
	struct sv_arrivals arrivals; /* only where a simulator takes them from a scenario */
	const char *job_rule;        /* static words for how its jobs were inferred, or NULL */
	enum sv_task_kind kind;
	bool will_miss; /* the whole trace will show a miss of it, whose job may be yet to come */
	int64_t known_to_ns; /* see struct sv_stream_status */
	/* A new task is a scheduler's. analysis/spans/jobs.h makes the other kind. */
	bool has_slices; /* it runs on processors, and waits for them */
	/* Words for a value of its SV_COUNTER_PRIORITY, or NULL. */
	struct sv_figure (*priority_name)(double priority);
	bool is_pinned;        /* the trace records that it may use only one processor */
	bool has_recorded_id;  /* otherwise its id is made up, and its name identifies it */
	bool is_kernel_worker; /* it is meant to wait behind others, and has no rhythm of its own */
	bool has_incidental_period; /* its period is not its own, and implies no deadline */
	bool jobs_are_spans;        /* they come from the track store, and not from the tracker */
};

/* What a processor draws, as a platform file has it. */
struct sv_power_model {
	bool is_known;
	double coefficients[4]; /* awake, in mW: of 1, and of the powers of its frequency in GHz */
	double asleep_mw;       /* or NAN */
	double initial_mhz;     /* until the trace records a change */
};

struct sv_processor {
	int64_t id;
	uint32_t cluster;         /* as stated; ask sv_registry_cluster_of() */
	uint32_t interrupt_track; /* in the track store, or SV_NONE */
	struct sv_power_model power;
};

struct sv_cluster {
	int64_t id;
	double top_mhz;     /* from a platform file or a recorder, or NAN */
	double highest_mhz; /* in the trace, or NAN */
};

/* A runnable task of an earlier class is always dispatched before one of a later. */
enum sv_sched_class {
	SV_CLASS_UNKNOWN,
	SV_CLASS_DEADLINE,
	SV_CLASS_REAL_TIME,
	SV_CLASS_NORMAL,
};

/* How the traced scheduler behaves, which its events do not say. */
struct sv_scheduler_traits {
	bool interrupts_wake;     /* a wake-up with no waker is an interrupt's */
	bool throttles;           /* a task whose budget is spent waits, even if processors sleep */
	bool lacks_job_deadlines; /* any deadline is the user's, and nothing was scheduled by it */
	bool has_run_queues; /* a task waits for one processor, and not for whichever is free */
	/* The share of each period that real-time tasks may take; both 0 if no limit is known. */
	double real_time_share;
	int64_t real_time_period_ns;
	/* The class of a value of SV_COUNTER_PRIORITY; NULL if there are no classes. */
	enum sv_sched_class (*class_of)(double priority);
};

struct sv_trace_info {
	const char *format;
	int64_t origin_ns; /* on the recorded clock */
	int64_t end_ns;    /* the latest record so far */
	int64_t records, skipped_records, lost_events;
	int64_t strays;                   /* records that lie far outside the rest, */
	int64_t bulk_from_ns, bulk_to_ns; /* and where the rest are, if there are any such */
	uint32_t guest_cpus; /* records name this many virtual processors; their reader applies
				--cpu */
	bool complete;
	bool reports_misses;  /* the format would have recorded a miss */
	bool records_budgets; /* a task that has one has a deadline with it */
	bool hides_running;   /* jobs ran, but the trace does not say when or where */
	bool hides_waits;     /* a task stops running, and nothing says why or until when */
	bool hides_jobs; /* its threads have jobs, and it lacks the events that tell them apart */
	bool hides_frequency, hides_sleep; /* a change would not have been recorded */
	bool is_simulated;                 /* so a platform's power model is what it ran by */
	bool has_spans;                    /* span figures of 0 mean that there were none */
	const char *dispatch_record;       /* the record that would have shown running, or NULL */
	struct sv_scheduler_traits scheduler;
	struct sv_stream_status stream;
	bool checked_inversions; /* the track store has every inversion against global EDF */
};

struct sv_registry {
	struct sv_trace_info info;
	SV_ARRAY(struct sv_task) tasks;
	SV_ARRAY(struct sv_processor) processors;
	SV_ARRAY(struct sv_cluster) clusters;
	struct sv_names types;
	struct sv_idmap task_ids, processor_ids, cluster_ids;
};

/* These find or add an entry, and return SV_NONE on failure. A new task has an empty name. */
uint32_t sv_registry_task(struct sv_registry *registry, int64_t id, struct sv_error *error);
uint32_t sv_registry_processor(struct sv_registry *registry, int64_t id, struct sv_error *error);
uint32_t sv_registry_cluster(struct sv_registry *registry, int64_t id, struct sv_error *error);
uint32_t sv_registry_type(struct sv_registry *registry, const char *name, size_t length,
			  struct sv_error *error);

/* For a reader that numbers types itself, and has come to SV_TYPE_LIMIT. */
void sv_error_set_type_limit(struct sv_error *error);

bool sv_registry_name_task(struct sv_registry *registry, uint32_t task, const char *name,
			   struct sv_error *error);
/* Raises the cluster's `highest_mhz`. It does nothing for SV_NONE. */
void sv_registry_note_frequency(struct sv_registry *registry, uint32_t cluster, double mhz);
/* The stated cluster, or else the only one, or else SV_NONE. */
uint32_t sv_registry_cluster_of(const struct sv_registry *registry, uint32_t cpu);

/* Indices in order of id. */
struct sv_registry_order {
	SV_ARRAY(uint32_t) tasks, processors, clusters;
};

bool sv_registry_sort(const struct sv_registry *registry, struct sv_registry_order *order);
void sv_registry_order_free(struct sv_registry_order *order);

/* Free the copy even if memory runs out. */
bool sv_registry_copy(struct sv_registry *copy, const struct sv_registry *registry);
/* Leaves an empty registry. */
void sv_registry_free(struct sv_registry *registry);

#endif
