#include "tables/metrics.h"

#include "analysis/metrics/metrics.h"
#include "tables/tables.h"

const struct sv_column sv_total_columns[] = { SV_TOTAL_COLUMNS, { 0 } };

const struct sv_column sv_processor_columns[] = { SV_PROCESSOR_COLUMNS, { 0 } };

/* `path` leads to the members of a struct sv_stats in the row. */
/* clang-format off */
#define STATS(row, prefix, path) \
	{ SV_COLUMN(row, prefix "min", DURATION, path min_ns) }, \
	{ SV_COLUMN(row, prefix "max", DURATION, path max_ns) }, \
	{ SV_COLUMN(row, prefix "mean", DURATION, path mean_ns) }, \
	{ SV_COLUMN(row, prefix "median", DURATION, path median_ns) }, \
	{ SV_COLUMN(row, prefix "stddev", DURATION, path stddev_ns) }, \
	{ SV_COLUMN(row, prefix "p95", DURATION, path p95_ns) }, \
	{ SV_COLUMN(row, prefix "p99", DURATION, path p99_ns) }
/* clang-format on */

const struct sv_column sv_stat_columns[] = { STATS(struct sv_stats, "", ), { 0 } };

static bool open_tasks(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_metrics *metrics = cursor->run->metrics;

	for (uint32_t i = 0; i < metrics->tasks.count; i++)
		if (sv_cursor_has_task(cursor, metrics->tasks.items[i].index) &&
		    !SV_APPEND(cursor->keys, (struct sv_row_key){ { i }, 0, i }))
			return sv_fail_memory(error);
	return true;
}

static const void *read_task(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	(void)error;
	return &cursor->run->metrics->tasks.items[cursor->keys.items[number].index];
}

#define TASK(...) SV_COLUMN(struct sv_task_row, __VA_ARGS__)

static const struct sv_column task_columns[] = {
	{ TASK("task", ID, figures.id), .index = SV_BY_TASK },
	{ TASK("name", STRING, figures.name) },
	{ TASK("period", DURATION, figures.period_ns) },
	{ TASK("jobs", COUNT, figures.jobs) },
	{ TASK("deadline_misses", COUNT, figures.deadline_misses) },
	{ TASK("min_slack", DURATION, figures.min_slack_ns) },
	{ TASK("run_time", DURATION, figures.run_time_ns) },
	{ TASK("max_wakeup_latency", DURATION, figures.max_wakeup_latency_ns) },
	STATS(struct sv_task_row, "response_", figures.response.),
	{ TASK("waiting_max", DURATION, figures.waiting.max_ns), .hidden = true },
	{ TASK("deadline", DURATION, figures.deadline_ns), .hidden = true },
	{ TASK("priority", COUNT, priority), .hidden = true, .needs_store = true },
	{ TASK("rejected_arrivals", COUNT, figures.rejected_arrivals), .hidden = true },
	{ TASK("wcet", DURATION, wcet_ns), .hidden = true },
	{ TASK("utilization", SHARE, utilization), .hidden = true },
	{ TASK("effective_preemptions", COUNT, effective_preemptions), .hidden = true },
	{ TASK("runnable_time", DURATION, states.runnable_ns), .hidden = true,
	  .needs_store = true },
	{ TASK("sleeping_time", DURATION, states.sleeping_ns), .hidden = true,
	  .needs_store = true },
	{ TASK("uninterruptible_time", DURATION, states.uninterruptible_ns), .hidden = true,
	  .needs_store = true },
	{ 0 },
};

const struct sv_table sv_tasks_table = {
	.name = "tasks",
	.columns = task_columns,
	.needs = SV_KEEP_TRACKS,
	.selects = SV_SELECTS_TASKS | SV_SELECTS_CPUS,
	.open = open_tasks,
	.read = read_task,
};

static bool open_span_names(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_span_metrics *spans = &cursor->run->metrics->spans;

	for (uint32_t i = 0; i < spans->rows.count; i++)
		if (sv_chosen(&cursor->filter->span_names, spans->rows.items[i].name_index) &&
		    !SV_APPEND(cursor->keys, (struct sv_row_key){ { i }, 0, i }))
			return sv_fail_memory(error);
	return true;
}

static const void *read_span_name(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	(void)error;
	return &cursor->run->metrics->spans.rows.items[cursor->keys.items[number].index];
}

#define SPAN_NAME(...) SV_COLUMN(struct sv_span_row, __VA_ARGS__)

static const struct sv_column span_name_columns[] = {
	{ SPAN_NAME("name", STRING, name) },        { SPAN_NAME("count", COUNT, durations.count) },
	{ SPAN_NAME("total", DURATION, total_ns) }, { SPAN_NAME("self", DURATION, self_ns) },
	STATS(struct sv_span_row, "", durations.),  { 0 },
};

const struct sv_table sv_span_names_table = {
	.name = "span_names",
	.columns = span_name_columns,
	.needs = SV_KEEP_TRACKS,
	.open = open_span_names,
	.read = read_span_name,
};
