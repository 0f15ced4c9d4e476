/* libschedview: read scheduler traces, measure them, and say why a job was late.
 *
 * Times are int64 nanoseconds from the trace's origin, and intervals exclude their stop.
 * What a trace cannot tell is SV_UNKNOWN (integers) or NAN (reals), never 0.
 *
 * A call that can fail takes a struct sv_error, which it fills when it returns false or NULL.
 * The library never prints or exits and has no global state: separate objects may be used from
 * separate threads. Free what a _new, _open, _load or _of_ call returns; a free function accepts
 * NULL. A const pointer is borrowed, and lives as long as the object it came from.
 * A path may be "-" for standard input, a pipe, or compressed with gzip, zstd or xz. */
#ifndef SCHEDVIEW_H
#define SCHEDVIEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define SV_UNKNOWN INT64_MIN

const char *sv_version(void);

/* ---- Errors ---- */

enum sv_error_code {
	SV_OK,
	SV_ERROR_SYSTEM,    /* a file could not be opened, read or written */
	SV_ERROR_MEMORY,    /* an allocation failed */
	SV_ERROR_INPUT,     /* empty, broken, or past a limit */
	SV_ERROR_FOREIGN,   /* in no format that is known */
	SV_ERROR_COMPANION, /* a file that accompanies traces, such as a scenario */
	SV_ERROR_ARGUMENT,  /* a bad option, selector or index */
			    /* Only in warnings: */
	SV_ERROR_PARTIAL,   /* the input is cut short or damaged */
	SV_ERROR_DOUBT,     /* misses may have gone unseen */
	SV_ERROR_NOTE,
};

struct sv_error {
	enum sv_error_code code;
	int64_t line;    /* from 1, or SV_UNKNOWN */
	int64_t offset;  /* bytes into the uncompressed input, or SV_UNKNOWN */
	char text[1024]; /* "FILE: line N: cause", free of control characters */
};

/* ---- Options ----
 * Each setter takes the text of the command-line option with the same name. Wherever options
 * are asked for, NULL means the defaults. Loading only reads them, so threads may share them;
 * they must outlive a trace that was loaded with them. */

struct sv_options;

enum sv_option {
	SV_OPTION_FROM,
	SV_OPTION_TO,
	SV_OPTION_TASK,
	SV_OPTION_CPU,
	SV_OPTION_EVENT,
	SV_OPTION_DEADLINE,
	SV_OPTION_PERIOD,
	SV_OPTION_IMPLICIT_DEADLINES, /* takes no text */
	SV_OPTION_SCENARIO,
	SV_OPTION_PLATFORM,
	SV_OPTION_INPUT_FORMAT,
	SV_OPTION_TIME_UNIT,
	SV_OPTION_ABSOLUTE, /* takes no text */
	SV_OPTION_MIN_DURATION,
	SV_OPTION_CHAIN,
	SV_OPTION_CHAIN_SKIP_ANY, /* takes no text */
	SV_OPTION_PAIR,
	SV_OPTION_TRACE_EVENTS,
	SV_OPTION_NO_HEADER, /* takes no text */
};

struct sv_options *sv_options_new(struct sv_error *error);
/* A value that is refused leaves the options as they were. */
bool sv_options_set(struct sv_options *options, enum sv_option option, const char *text,
		    struct sv_error *error);
void sv_options_free(struct sv_options *options);

/* ---- Records ----
 * A record is one entry of a trace file: a time, a type and named fields. */

struct sv_record;

enum sv_field_kind {
	SV_FIELD_NUMBER,
	SV_FIELD_STRING,
	SV_FIELD_JSON, /* true, false, null, an array or an object, as JSON text */
};

struct sv_field {
	const char *name;
	const char *text; /* a number's digits as written; a string without its escapes */
	enum sv_field_kind kind;
};

int64_t sv_record_time(const struct sv_record *record);
const char *sv_record_type(const struct sv_record *record);
size_t sv_record_field_count(const struct sv_record *record);
/* These return false if there is no such field, or it does not hold such a value. */
bool sv_record_field_at(const struct sv_record *record, size_t index, struct sv_field *field);
bool sv_record_field(const struct sv_record *record, const char *name, struct sv_field *field);
bool sv_record_integer(const struct sv_record *record, const char *name, int64_t *value);
bool sv_record_real(const struct sv_record *record, const char *name, double *value);
bool sv_record_seconds(const struct sv_record *record, const char *name, int64_t *value_ns);

/* To build a record, start it and add fields; one record can be started again and again.
 * If these run out of memory, emitting the record says so. */
struct sv_record *sv_record_new(struct sv_error *error);
void sv_record_start(struct sv_record *record, int64_t time_ns, const char *type);
void sv_record_add_integer(struct sv_record *record, const char *name, int64_t value);
void sv_record_add_real(struct sv_record *record, const char *name, double value);
void sv_record_add_seconds(struct sv_record *record, const char *name, int64_t value_ns);
void sv_record_add_string(struct sv_record *record, const char *name, const char *value);
void sv_record_free(struct sv_record *record);

/* ---- Reading records, in file order and constant memory ---- */

struct sv_reader;

struct sv_reader *sv_reader_open(const char *path, const struct sv_options *options,
				 struct sv_error *error);
/* The next usable record, valid until the next call. NULL with SV_OK in the error is the end. */
const struct sv_record *sv_reader_next(struct sv_reader *reader, struct sv_error *error);
/* After the end: false, with the place and cause, if the file was cut short or damaged. */
bool sv_reader_complete(const struct sv_reader *reader, struct sv_error *warning);
/* After the end: all that the records should be read with, such as that QEMU's declarations may be
 * of another version; NULL past the last. */
const struct sv_error *sv_reader_warning(const struct sv_reader *reader, size_t index);
void sv_reader_free(struct sv_reader *reader);

/* Returns false to stop the run. */
typedef bool sv_record_handler(const struct sv_record *record, void *context);

struct sv_type_handler {
	const char *type;
	sv_record_handler *handle;
};

/* Any member may be NULL. `end` is called after the last record, and after a handler stops the
 * run, but not after an error. */
struct sv_analyser {
	void (*begin)(void *context);
	const struct sv_type_handler *handlers; /* ends with a NULL type */
	sv_record_handler *catch_all;           /* takes the types that have no handler */
	void (*end)(void *context);
};

bool sv_analyse(struct sv_reader *reader, const struct sv_analyser *analyser, void *context,
		struct sv_error *error);

/* ---- Writing records ---- */

struct sv_writer;

struct sv_writer *sv_writer_new_null(struct sv_error *error);
struct sv_writer *sv_writer_new_memory(struct sv_error *error);
/* Streams schedsim JSON in constant memory. A file that was never finished opens as cut short. */
struct sv_writer *sv_writer_new_file(const char *path, struct sv_error *error);
bool sv_writer_emit(struct sv_writer *writer, const struct sv_record *record,
		    struct sv_error *error);
/* Completes the output, and reports any write that failed, now or earlier. */
bool sv_writer_finish(struct sv_writer *writer, struct sv_error *error);
/* The records emitted since the writer was made or cleared. */
size_t sv_writer_count(const struct sv_writer *writer);
/* Memory writers only. A record is valid until the writer next changes. */
const struct sv_record *sv_writer_record(const struct sv_writer *writer, size_t index,
					 struct sv_error *error);
bool sv_writer_clear(struct sv_writer *writer, struct sv_error *error);
void sv_writer_free(struct sv_writer *writer);

/* ---- Statistics ---- */

/* Exact, then rounded to the nanosecond. With a count of 0 the rest are SV_UNKNOWN. */
struct sv_stats {
	int64_t count;
	int64_t min_ns, max_ns, mean_ns, median_ns, stddev_ns, p95_ns, p99_ns;
};

/* An empty list is an error. */
bool sv_stats_compute(const int64_t *times_ns, size_t count, struct sv_stats *stats,
		      struct sv_error *error);

/* ---- Metrics ----
 * The members are named after the keys of the JSON summary. */

struct sv_metrics;

struct sv_totals {
	const char *format;
	bool complete;
	int64_t records, skipped_records, lost_events, origin_ns, duration_ns;
	int64_t total_jobs, completed_jobs, aborted_jobs, estimated_jobs, rejected_arrivals;
	int64_t deadline_misses, unfinished_misses, estimated_misses;
	int64_t preemptions, effective_preemptions, context_switches, migrations,
		cluster_migrations;
	int64_t transitions, frequency_requests, core_state_requests;
	double acceptance_rate, miss_rate, total_energy_mj, average_power_mw, average_utilization;
};

struct sv_processor_metrics {
	int64_t id, cluster, busy_ns;
	double utilization, energy_mj;
};

struct sv_task_metrics {
	int64_t id;
	const char *name;
	int64_t period_ns;
	int64_t deadline_ns; /* relative; unknown unless all its jobs have the same */
	int64_t jobs, deadline_misses, rejected_arrivals;
	int64_t min_slack_ns, run_time_ns, max_wakeup_latency_ns;
	struct sv_stats response, waiting;
};

struct sv_event_count {
	const char *type;
	int64_t count;
};

/* Reads the file as a stream: memory grows with its jobs, not with its size. */
struct sv_metrics *sv_metrics_of_file(const char *path, const struct sv_options *options,
				      struct sv_error *error);
/* Memory writers only. The writer is left as it was. */
struct sv_metrics *sv_metrics_of_writer(const struct sv_writer *writer,
					const struct sv_options *options, struct sv_error *error);
const struct sv_totals *sv_metrics_totals(const struct sv_metrics *metrics);
/* In order of id, or of type; NULL past the last. */
const struct sv_processor_metrics *sv_metrics_processor(const struct sv_metrics *metrics,
							size_t index);
const struct sv_task_metrics *sv_metrics_task(const struct sv_metrics *metrics, size_t index);
const struct sv_event_count *sv_metrics_event_count(const struct sv_metrics *metrics, size_t index);
/* What the figures should be read with, such as where a file is cut; NULL past the last. */
const struct sv_error *sv_metrics_warning(const struct sv_metrics *metrics, size_t index);
void sv_metrics_free(struct sv_metrics *metrics);

/* ---- Whole traces: jobs, intervals and explanations ----
 * A visitor returns false to stop the walk. Walks keep to the selection in the options. */

struct sv_trace;

struct sv_trace *sv_trace_load(const char *path, const struct sv_options *options,
			       struct sv_error *error);
const struct sv_metrics *sv_trace_metrics(const struct sv_trace *trace);
void sv_trace_free(struct sv_trace *trace);

enum sv_job_status {
	SV_JOB_FINISHED,
	SV_JOB_ABORTED,
	SV_JOB_PENDING,
};

/* A row of `--table jobs`. The four parts add up to end_ns - release_ns. */
struct sv_job_info {
	int64_t task;
	const char *name;
	int64_t job;
	enum sv_job_status status;
	int64_t release_ns, deadline_ns, start_ns, finish_ns, end_ns, response_ns, lateness_ns;
	int64_t running_ns, backlog_ns, waiting_ns, blocked_ns;
	int64_t preemptions, migrations;
	bool missed, estimated, forced;
};

typedef bool sv_job_visitor(const struct sv_job_info *job, void *context);

/* By task, then job. */
void sv_trace_walk_jobs(const struct sv_trace *trace, sv_job_visitor *visit, void *context);

enum sv_interval_kind {
	SV_INTERVALS_FREQUENCY, /* active_cores is unknown */
	SV_INTERVALS_CORES,     /* frequency_mhz is unknown */
	SV_INTERVALS_CONFIG,    /* both */
};

struct sv_interval {
	int64_t cluster, start_ns, stop_ns;
	double frequency_mhz;
	int64_t active_cores;
};

typedef bool sv_interval_visitor(const struct sv_interval *interval, void *context);

/* By cluster, then start. None is empty, and equal neighbours are one. */
void sv_trace_walk_intervals(const struct sv_trace *trace, enum sv_interval_kind kind,
			     sv_interval_visitor *visit, void *context);

enum sv_cause {
	SV_CAUSE_UNKNOWN,       /* the trace does not show when the job ran */
	SV_CAUSE_OWN_WORK,      /* nothing unusual: it ran for as long as it needs */
	SV_CAUSE_OVERRUN,       /* it had more work than usual, or than its WCET */
	SV_CAUSE_LOW_FREQUENCY, /* it ran below the cluster's highest frequency */
	SV_CAUSE_INTERFERENCE,  /* it waited behind other tasks */
	SV_CAUSE_THROTTLED,     /* it waited because its budget had run out */
	SV_CAUSE_UNDISPATCHED,  /* it waited while a processor was idle or asleep */
	SV_CAUSE_BACKLOG,       /* it queued behind an earlier job of its own task */
	SV_CAUSE_BLOCKED,       /* it was suspended */
	SV_CAUSE_INTERRUPTS,    /* handlers held its processor */
	SV_CAUSE_LATE_RELEASE,  /* it was woken after its release */
	SV_CAUSE_STALLED,       /* it waited for a processor that was changing its state */
};

/* "overrun", "low_frequency" and so on, as in `--explain --format json`. */
const char *sv_cause_name(enum sv_cause cause);

/* The first thing that went wrong, and so what to mend. */
enum sv_root_cause {
	SV_ROOT_UNKNOWN,
	SV_ROOT_OVERRUN,  /* a job passed its WCET or its usual work */
	SV_ROOT_OWN_WORK, /* a usual job does not fit */
	SV_ROOT_BUDGET,   /* a usual job does not fit its budget */
	SV_ROOT_LOW_FREQUENCY,
	SV_ROOT_STALLED,       /* a processor was changing its frequency, or waking */
	SV_ROOT_PREEMPTED,     /* by a task that outranks it */
	SV_ROOT_SAME_PRIORITY, /* a peer kept its time slice */
	SV_ROOT_PRIORITY_INVERSION,
	SV_ROOT_BLOCKED, /* its waker was doing its own work */
	SV_ROOT_INTERRUPT,
	SV_ROOT_INTERRUPTS_OFF,
	SV_ROOT_PREEMPTION_OFF,
	SV_ROOT_RT_THROTTLING,
	SV_ROOT_CPU_QUOTA,
	SV_ROOT_IO,
	SV_ROOT_PAGE_FAULTS,
};

/* "overrun", "interrupts_off" and so on. */
const char *sv_root_cause_name(enum sv_root_cause cause);

struct sv_diagnosis {
	enum sv_root_cause root_cause;
	const char *culprit;               /* the name of a task or a handler, or NULL */
	int64_t culprit_task, culprit_job; /* each may be SV_UNKNOWN */
	bool certain;       /* the trace shows it; otherwise it is the likeliest reading */
	const char *remedy; /* what usually mends it, and what to record to be sure; may be "" */
};

/* A task that ran, while the job waited, on a processor that the job could use. */
struct sv_holder {
	int64_t task;
	const char *name;
	int64_t held_ns;            /* processor time */
	int64_t server_deadline_ns; /* the earliest that it was scheduled by meanwhile */
};

struct sv_explanation {
	struct sv_job_info job;
	enum sv_cause cause;
	const char *summary; /* one sentence, naming the root cause */
	/* Sentences on each part; "" where the part is empty or unknown. */
	const char *running_text, *backlog_text, *waiting_text, *blocked_text;

	int64_t median_running_ns; /* of the task's finished jobs */
	int64_t wcet_ns;
	double lowest_mhz, mean_mhz, highest_mhz; /* that it ran at */
	double top_mhz;                           /* that its cluster offers */
	int64_t running_at_top_ns;                /* the same cycles at top_mhz */
	int64_t would_fit_at_top;                 /* 1, 0 or SV_UNKNOWN */

	int64_t behind_job; /* the job it queued behind */
	int64_t first_job;  /* the first late job in that unbroken run */
	enum sv_cause first_cause;

	const struct sv_holder *holders; /* longest first */
	size_t holder_count;
	int64_t idle_ns;   /* of the wait, with a usable processor awake and idle */
	int64_t asleep_ns; /* of the wait, with none idle but one asleep */
	int64_t budget_exhaustions;
	int64_t throttled_ns; /* of the wait, what the exhaustions brought about */

	const struct sv_diagnosis *diagnosis;
	int64_t interrupted_ns;   /* of running and waiting, with a handler on its processor */
	int64_t release_delay_ns; /* of blocked, from its release until it was woken */
	int64_t effective_preemptions;
};

/* Explains any job, missed or not. Free the result before the trace. */
struct sv_explanation *sv_explanation_of_job(struct sv_trace *trace, int64_t task, int64_t job,
					     struct sv_error *error);
void sv_explanation_free(struct sv_explanation *explanation);

/* A stretch in which a task held a processor. */
struct sv_slice_info {
	int64_t cpu, task;
	int64_t job; /* or SV_UNKNOWN */
	int64_t start_ns, stop_ns;
};

typedef bool sv_slice_visitor(const struct sv_slice_info *slice, void *context);

/* By processor, then start; clipped to the window. */
void sv_trace_walk_slices(const struct sv_trace *trace, sv_slice_visitor *visit, void *context);

/* ---- Findings ----
 * A finding is one thing that is wrong in a trace, with all its occurrences. */

enum sv_finding_kind {
	SV_FINDING_MISS,      /* missed jobs of one task and root cause */
	SV_FINDING_LATE,      /* responses of a periodic thread that stand far out */
	SV_FINDING_LATENCY,   /* long wake-ups of a thread that has no period */
	SV_FINDING_SLOW_SPAN, /* spans that stand far out from others of their name */
	SV_FINDING_REJECTED,
	SV_FINDING_LOST,
	SV_FINDING_STUCK, /* a thread that never came back */
};

/* "miss", "slow_span" and so on. */
const char *sv_finding_kind_name(enum sv_finding_kind kind);

/* A row of `--table findings`. */
struct sv_finding_info {
	enum sv_finding_kind kind;
	int64_t task;     /* or SV_UNKNOWN */
	const char *name; /* of the task or the spans, or NULL */
	int64_t count;
	int64_t time_ns, cost_ns;             /* of the worst occurrence */
	const struct sv_diagnosis *diagnosis; /* likewise; NULL where no cause is sought */
	const char *summary;
};

typedef bool sv_finding_visitor(const struct sv_finding_info *finding, void *context);

/* Most important first. What the visitor is given lasts as long as the trace. */
bool sv_trace_walk_findings(struct sv_trace *trace, sv_finding_visitor *visit, void *context,
			    struct sv_error *error);

/* ---- Spans ----
 * A span is a named interval on a thread or an async track; so is a chain (SV_OPTION_CHAIN). */

enum sv_span_kind {
	SV_SPAN_PLAIN, /* on a thread, or made from a pair of events */
	SV_SPAN_ASYNC,
	SV_SPAN_CHAIN,
};

/* The members are named after the keys of the JSON summary's `spans`. */
struct sv_span_totals {
	int64_t count, unclosed, async, chains, threads, instants, counter_samples, flows;
};

/* Of the closed spans of one name and kind. A sum past the range of times is unknown. */
struct sv_span_figures {
	const char *name;
	enum sv_span_kind kind;
	int64_t total_ns, self_ns;
	struct sv_stats durations;
};

/* False, with every total unknown, if the trace cannot tell of spans. */
bool sv_metrics_span_totals(const struct sv_metrics *metrics, struct sv_span_totals *totals);
/* By total, longest first; false past the last. */
bool sv_metrics_span_figures(const struct sv_metrics *metrics, size_t index,
			     struct sv_span_figures *figures);

struct sv_span_info {
	const char *name;
	enum sv_span_kind kind;
	const char *pid, *tid;              /* as the trace has them; NULL where it has none */
	const char *track;                  /* the name of its thread or async track */
	int64_t start_ns, stop_ns, self_ns; /* the last two are unknown if it was never closed */
	int64_t depth;                      /* known on threads */
	int64_t events;                     /* known for chains */
};

typedef bool sv_span_visitor(const struct sv_span_info *span, void *context);

/* By track, then start. */
void sv_trace_walk_spans(const struct sv_trace *trace, sv_span_visitor *visit, void *context);

/* ---- Building a trace of spans ----
 * A builder keeps events in the order that they are added, which need not be time order, and
 * numbers them from 0. Names may not be empty. `args` may be NULL; only its fields are used.
 * A call that fails leaves the builder as it was. */

struct sv_builder;

/* Neither may be negative. Some versions of Perfetto misplace tid 0. */
struct sv_thread {
	int32_t pid, tid;
};

enum sv_instant_scope {
	SV_INSTANT_THREAD,
	SV_INSTANT_PROCESS,
	SV_INSTANT_GLOBAL,
};

struct sv_built_event {
	const char *name;
	char phase; /* B, E, i or C; s and f are the ends of a flow */
	struct sv_thread thread;
	int64_t time_ns;
};

struct sv_builder *sv_builder_new(struct sv_error *error);
bool sv_builder_begin(struct sv_builder *builder, struct sv_thread thread, int64_t time_ns,
		      const char *name, const struct sv_record *args, struct sv_error *error);
/* Ends the thread's latest open span of that name. */
bool sv_builder_end(struct sv_builder *builder, struct sv_thread thread, int64_t time_ns,
		    const char *name, const struct sv_record *args, struct sv_error *error);
bool sv_builder_instant(struct sv_builder *builder, struct sv_thread thread, int64_t time_ns,
			const char *name, enum sv_instant_scope scope, const struct sv_record *args,
			struct sv_error *error);
/* A counter belongs to the thread's process. The value must be finite. */
bool sv_builder_counter(struct sv_builder *builder, struct sv_thread thread, int64_t time_ns,
			const char *name, double value, struct sv_error *error);
/* Adds the two ends of an arrow between spans, which are given by the numbers of their begins.
 * The second may not begin before the first. */
bool sv_builder_flow(struct sv_builder *builder, const char *name, size_t from, size_t to,
		     struct sv_error *error);
/* These add no event. */
bool sv_builder_name_process(struct sv_builder *builder, int32_t pid, const char *name,
			     struct sv_error *error);
bool sv_builder_name_thread(struct sv_builder *builder, struct sv_thread thread, const char *name,
			    struct sv_error *error);
/* The number that the next event will have. */
size_t sv_builder_count(const struct sv_builder *builder);
/* False past the last. */
bool sv_builder_event(const struct sv_builder *builder, size_t number,
		      struct sv_built_event *event);
/* Writes Trace Event JSON, whole or not at all: a failure leaves an earlier file as it was. */
bool sv_builder_write(const struct sv_builder *builder, const char *path, struct sv_error *error);
void sv_builder_free(struct sv_builder *builder);

struct sv_chains;

struct sv_chain {
	size_t first, last; /* the numbers of its events */
	int64_t start_ns, duration_ns;
};

/* The pattern is as for --chain, without the NAME=. The result does not refer to the builder. */
struct sv_chains *sv_chains_of_builder(const struct sv_builder *builder, const char *pattern,
				       bool skip_any, struct sv_error *error);
/* In the order of their events; NULL past the last. */
const struct sv_chain *sv_chains_at(const struct sv_chains *chains, size_t index);
void sv_chains_free(struct sv_chains *chains);
/* Adds a begin and an end. Chains of different patterns may overlap: give each its own thread. */
bool sv_builder_add_chain(struct sv_builder *builder, struct sv_thread thread,
			  const struct sv_chain *chain, const char *name, struct sv_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
