/* What the tracker works out, and the interface of whatever takes it.
 * Tasks, processors, clusters and types are registry indices, or SV_NONE. */
#ifndef SV_MODEL_SINK_H
#define SV_MODEL_SINK_H

#include "base/array.h"
#include "schedview.h"

/* Job numbers count from 1. */
enum {
	SV_NO_JOB = 0
};

struct sv_range {
	int64_t from_ns, to_ns;
};

#define SV_ALL_TIME ((struct sv_range){ INT64_MIN, INT64_MAX })

static inline int64_t sv_range_length(struct sv_range range)
{
	return range.to_ns - range.from_ns;
}

static inline bool sv_range_holds(struct sv_range range, int64_t time_ns)
{
	return time_ns >= range.from_ns && time_ns < range.to_ns;
}

static inline int64_t sv_range_overlap(struct sv_range range, int64_t start_ns, int64_t stop_ns)
{
	const int64_t from_ns = sv_max(start_ns, range.from_ns),
		      to_ns = sv_min(stop_ns, range.to_ns);

	return to_ns > from_ns ? to_ns - from_ns : 0;
}

static inline bool sv_same_range(struct sv_range a, struct sv_range b)
{
	return a.from_ns == b.from_ns && a.to_ns == b.to_ns;
}

/* Where a record is, and what it can be filtered by. */
struct sv_record_note {
	int64_t time_ns;
	int64_t position; /* below 2^48; it rises in file order, and only its reader knows more */
	uint32_t type, task, cpu;
	uint32_t about; /* the id, not the index, of a task that it concerns besides; 0 for none */
};

/* Never empty. */
struct sv_slice {
	int64_t start_ns, stop_ns;
	uint32_t task, cpu, job;
};

/* A job that has ended. Its waiting time is what the other three parts leave. */
struct sv_job {
	int64_t release_ns, end_ns;
	int64_t deadline_ns; /* the trace's own, or SV_UNKNOWN */
	int64_t start_ns;    /* its first dispatch, or SV_UNKNOWN */
	int64_t reported_ns; /* when the trace first called it late, or SV_UNKNOWN */
	int64_t running_ns, backlog_ns, blocked_ns;
	uint32_t task, number, preemptions, effective_preemptions, migrations;
	enum sv_job_status status;
	bool estimated, forced;
	bool miss_inferred; /* `reported_ns` is when it reached an age at which another was late */
	bool claims_slices; /* they came before it, with SV_NO_JOB */
};

/* Whether it is no job of its task, but stands for a response, a wake-up or another stretch. */
static inline bool sv_is_stretch(const struct sv_job *job)
{
	return job && job->number == SV_NO_JOB;
}

/* Either may be NULL. A stretch has no number, so only its address tells it from another. */
static inline bool sv_same_job(const struct sv_job *a, const struct sv_job *b)
{
	return a == b ||
	       (a && b && !sv_is_stretch(a) && a->task == b->task && a->number == b->number);
}

static inline int64_t sv_job_waiting_ns(const struct sv_job *job)
{
	return job->end_ns - job->release_ns - job->running_ns - job->backlog_ns - job->blocked_ns;
}

/* A counter holds its value until its next change. */
enum sv_counter_kind {
	/* Of a task: */
	SV_COUNTER_CURRENT_JOB, /* the number of the job that is next to run, or SV_NO_JOB */
	SV_COUNTER_BLOCKED,     /* an enum sv_block */
	SV_COUNTER_PRIORITY,    /* the lower, the more urgent */
	SV_COUNTER_BOOSTED,     /* its priority is inherited */
	SV_COUNTER_NON_PREEMPTIVE,
	SV_COUNTER_SERVER_STATE,
	SV_COUNTER_SERVER_DEADLINE,
	SV_COUNTER_BUDGET,
	SV_COUNTER_PINNED_CLUSTER, /* the only cluster that it may use */
	SV_COUNTER_PINNED_CPU,     /* the only processor, or SV_NONE */
	/* The nanoseconds of its cgroup's throttlings that end before the next change, or
	 * SV_NO_QUOTA. */
	SV_COUNTER_QUOTA_WAIT,
	/* Of a processor: */
	SV_COUNTER_ASLEEP,
	SV_COUNTER_LOST,    /* its events were dropped */
	SV_COUNTER_STALLED, /* it is changing its frequency or its sleep state */
	/* Of a cluster: */
	SV_COUNTER_FREQUENCY,
};

enum {
	SV_TASK_COUNTERS = SV_COUNTER_ASLEEP,
	SV_NO_QUOTA = -1,
};

enum sv_block {
	SV_UNRECORDED = -1, /* it is on a processor that was not traced */
	SV_NOT_BLOCKED,
	SV_BLOCKED,
	SV_BLOCKED_UNINTERRUPTIBLY, /* as for a disk; state D in Linux */
	SV_SPINNING,                /* on a lock, while its slice goes on */
};

enum sv_server_state {
	SV_SERVER_INACTIVE,
	SV_SERVER_READY,
	SV_SERVER_RUNNING,
	SV_SERVER_NOT_CONTENDING,
};

struct sv_counter {
	int64_t time_ns;
	enum sv_counter_kind kind;
	uint32_t owner;
	double value;
};

/* Something that happened at an instant, and is counted. */
enum sv_point_kind {
	/* Of a task, where `where` is a processor: */
	SV_POINT_DISPATCH,
	SV_POINT_PREEMPTION,
	SV_POINT_EFFECTIVE_PREEMPTION,
	SV_POINT_MIGRATION,
	/* Of a task: */
	SV_POINT_CLUSTER_MOVE,
	SV_POINT_REJECTION,
	SV_POINT_UNADMITTED_ARRIVAL, /* the trace records it as an arrival, then rejects it */
	SV_POINT_THROTTLED,
	SV_POINT_ACTION,         /* of the scheduler; `where` is its code */
	SV_POINT_WOKEN,          /* `where` is the waker, or SV_NONE for an interrupt */
	SV_POINT_DEFERRED_TIMER, /* the thread in `where`, and no interrupt, ran the timer that woke
				    it */
	SV_POINT_PAGE_FAULT,
	SV_POINT_RAN_ON, /* it was running, long after it was due to be preempted */
	/* In these four, `where` is one of the track store's names: */
	SV_POINT_DISK_REQUEST, /* the device */
	SV_POINT_SLEPT_IN,     /* the function of its last uninterruptible sleep */
	SV_POINT_SLEPT_IN_IO,  /* likewise, where that was for I/O */
	SV_POINT_AWAITED_LOCK, /* the lock that it waited for until now */
	SV_POINT_LONE_MISS,    /* of a job whose release is not in the trace */
	SV_POINT_LONE_FINISH,  /* likewise */
	/* Of the processor or cluster in `where`: */
	SV_POINT_CORE_STATE,
	SV_POINT_FREQUENCY_REQUEST,
	SV_POINT_TRANSITION,
};

enum {
	SV_TASK_POINT_KINDS = SV_POINT_CORE_STATE
};

struct sv_point_event {
	int64_t time_ns;
	enum sv_point_kind kind;
	uint32_t task, where;
};

enum sv_sample_kind {
	SV_SAMPLE_ENERGY, /* of a processor, for the whole run */
	SV_SAMPLE_BUSY,   /* likewise */
	/* Of a task. Each ends at the sample's time: */
	SV_SAMPLE_WAKEUP_LATENCY,
	SV_SAMPLE_RESPONSE, /* of a periodic thread to a release, whether or not it has jobs */
	SV_SAMPLE_STUCK,    /* a wait that is far too long, and lasts to the end of the trace */
};

struct sv_sample {
	int64_t time_ns;
	enum sv_sample_kind kind;
	uint32_t owner;
	union {
		int64_t duration_ns;
		double energy_mj;
	};
};

/* One run of a handler, with any that are nested in it. The name is one of the track store's. */
struct sv_interrupt {
	int64_t start_ns, stop_ns;
	uint32_t cpu, name;
};

/* The tracker skips a call that is NULL. Each returns false when memory runs out. Records, and the
 * slices of one task or processor, come in time order; a point event or job may come after later
 * ones of its task. */
struct sv_sink {
	void *self;
	bool (*record)(void *self, const struct sv_record_note *note);
	bool (*slice)(void *self, const struct sv_slice *slice);
	bool (*job)(void *self, const struct sv_job *job);
	bool (*counter)(void *self, const struct sv_counter *counter);
	bool (*point)(void *self, const struct sv_point_event *point);
	bool (*sample)(void *self, const struct sv_sample *sample);
	/* Not from the tracker: a finished span that a deadline has made a job. It is told again,
	 * with the same position, whenever its number may have changed. */
	bool (*span_job)(void *self, const struct sv_job *job, int64_t position);
	/* Rolling back undoes all that the sink was told since the checkpoint. They alternate. */
	bool (*checkpoint)(void *self);
	void (*rollback)(void *self);
	bool (*interrupt)(void *self, const struct sv_interrupt *interrupt);
};

#endif
