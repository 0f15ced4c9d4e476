#include "output/tables.h"

#include "analysis/metrics/intervals.h"
#include "analysis/metrics/metrics.h"
#include "output/events.h"
#include "output/span_tables.h"
#include "output/totals.h"

#include <stdlib.h>
#include <string.h>

static struct sv_run *run_of(void *context)
{
	return ((struct sv_table_request *)context)->run;
}

static void job_values(const struct sv_job_info *job, struct sv_value *values)
{

	const bool finished = job->status == SV_JOB_FINISHED;
	const struct sv_value row[SV_JOB_COLUMN_COUNT] = {
		SV_INTEGER(ID, job->task),
		SV_STRING(job->name),
		SV_INTEGER(ID, job->job),
		SV_STRING(sv_status_name(job->status)),
		SV_INTEGER(INSTANT, job->release_ns),
		SV_INTEGER(INSTANT, job->deadline_ns),
		job->start_ns == SV_UNKNOWN && job->running_ns == 0
			? SV_NOTHING
			: SV_INTEGER(INSTANT, job->start_ns),
		finished ? SV_INTEGER(INSTANT, job->finish_ns) : SV_NOTHING,
		finished ? SV_INTEGER(DURATION, job->response_ns) : SV_NOTHING,
		finished ? SV_INTEGER(DURATION, job->lateness_ns) : SV_NOTHING,
		SV_INTEGER(FLAG, job->missed),
		SV_INTEGER(DURATION, job->running_ns),
		SV_INTEGER(DURATION, job->backlog_ns),
		SV_INTEGER(DURATION, job->waiting_ns),
		SV_INTEGER(DURATION, job->blocked_ns),
		SV_INTEGER(COUNT, job->preemptions),
		SV_INTEGER(COUNT, job->migrations),
		SV_INTEGER(FLAG, job->estimated),
		SV_INTEGER(FLAG, job->forced),
	};

	memcpy(values, row, sizeof(row));
}

void sv_miss_values(const struct sv_run *run, const struct sv_miss *miss, struct sv_value *values)
{
	static const char *const columns[] = { SV_JOB_COLUMNS };
	const struct sv_task *task = &run->registry.tasks.items[miss->task];
	const struct sv_job_info info = miss->job ? sv_run_job_info(run, miss->job)
						  : (struct sv_job_info){ .task = task->id,
									  .name = task->name,
									  .missed = true };

	job_values(&info, values);
	for (size_t i = 2; !miss->job && i < SV_JOB_COLUMN_COUNT; i++)
		if (strcmp(columns[i], "missed") != 0)
			values[i] = SV_INTEGER(ID, SV_UNKNOWN);
}

static bool put_job(const struct sv_job_info *job, void *table)
{
	struct sv_value values[SV_JOB_COLUMN_COUNT];

	job_values(job, values);
	return sv_table_row(table, values);
}

static bool job_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	(void)error;
	sv_run_walk_jobs(run_of(context), put_job, table);
	return true;
}

struct sort_key {
	int64_t time_ns, id;
	size_t index;
	uint32_t owner;
};

static int compare_keys(const void *left, const void *right)
{
	const struct sort_key *a = left, *b = right;

	if (a->time_ns != b->time_ns)
		return sv_compare(a->time_ns, b->time_ns);
	return a->id != b->id ? sv_compare(a->id, b->id)
			      : sv_compare((int64_t)a->index, (int64_t)b->index);
}

static bool miss_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	struct sv_run *run = run_of(context);
	const struct sv_misses *misses = sv_run_misses(run);
	struct sort_key *keys = misses ? calloc(misses->list.count + 1, sizeof(*keys)) : NULL;
	bool going = true;

	if (!keys)
		return sv_fail_memory(error);
	for (size_t i = 0; i < misses->list.count; i++) {
		const struct sv_miss *miss = &misses->list.items[i];

		keys[i] = (struct sort_key){ miss->job ? miss->job->release_ns : miss->time_ns,
					     run->registry.tasks.items[miss->task].id, i,
					     miss->task };
	}
	sv_sort(keys, misses->list.count, sizeof(*keys), compare_keys);
	for (size_t i = 0; i < misses->list.count && going; i++) {
		struct sv_value values[SV_JOB_COLUMN_COUNT];

		sv_miss_values(run, &misses->list.items[keys[i].index], values);
		going = sv_table_row(table, values);
	}
	free(keys);
	return true;
}

static bool task_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct sv_task_metrics *task;

	(void)error;
	for (size_t i = 0; (task = sv_metrics_task(run_of(context)->metrics, i)); i++) {
		enum {
			BEFORE_STATS = 8
		};
		struct sv_value values[BEFORE_STATS + SV_STAT_COUNT] = {
			SV_INTEGER(ID, task->id),
			SV_STRING(task->name),
			SV_INTEGER(DURATION, task->period_ns),
			SV_INTEGER(COUNT, task->jobs),
			SV_INTEGER(COUNT, task->deadline_misses),
			SV_INTEGER(DURATION, task->min_slack_ns),
			SV_INTEGER(DURATION, task->run_time_ns),
			SV_INTEGER(DURATION, task->max_wakeup_latency_ns),
		};

		for (size_t stat = 0; stat < SV_STAT_COUNT; stat++)
			values[BEFORE_STATS + stat] =
				SV_INTEGER(DURATION, sv_stat_value(&task->response, stat));
		if (!sv_table_row(table, values))
			break;
	}
	return true;
}

static bool put_slice(struct sv_table *table, const struct sv_run *run, const struct sort_key *key)
{
	const struct sv_lane_slice *slice =
		&run->store->cpus.items[key->owner].lane.slices.items[key->index];
	const struct sv_value values[] = {
		SV_INTEGER(ID, key->id),
		SV_INTEGER(ID, run->registry.tasks.items[slice->who].id),
		SV_INTEGER(ID, slice->job == SV_NO_JOB ? SV_UNKNOWN : slice->job),
		SV_INTEGER(INSTANT, key->time_ns),
		SV_INTEGER(INSTANT, sv_min(slice->stop_ns, run->scope.window.to_ns)),
	};

	return sv_table_row(table, values);
}

static bool slice_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct sv_run *run = run_of(context);
	const struct sv_range window = run->scope.window;
	SV_ARRAY(struct sort_key) keys = { 0 };
	bool ok = true;

	for (uint32_t cpu = 0; cpu < run->store->cpus.count; cpu++) {
		const struct sv_lane *lane = &run->store->cpus.items[cpu].lane;

		if (!sv_chosen(&run->scope.cpus, cpu))
			continue;
		for (size_t i = sv_lane_seek(lane, window.from_ns);
		     ok && i < lane->slices.count && lane->slices.items[i].start_ns < window.to_ns;
		     i++) {
			const struct sort_key key = {
				sv_max(lane->slices.items[i].start_ns, window.from_ns),
				run->registry.processors.items[cpu].id, i, cpu
			};

			ok = !sv_chosen(&run->scope.tasks, lane->slices.items[i].who) ||
			     SV_APPEND(keys, key);
		}
	}
	SV_SORT(keys, compare_keys);
	for (size_t i = 0; ok && i < keys.count; i++)
		if (!put_slice(table, run, &keys.items[i]))
			break;
	free(keys.items);
	return ok || sv_fail_memory(error);
}

struct interval_table {
	struct sv_table *table;
	enum sv_interval_kind kind;
};

static bool put_interval(const struct sv_interval *interval, void *context)
{
	const struct interval_table *target = context;
	const struct sv_value cores = SV_INTEGER(COUNT, interval->active_cores);
	const struct sv_value values[] = {
		SV_INTEGER(ID, interval->cluster),
		SV_INTEGER(INSTANT, interval->start_ns),
		SV_INTEGER(INSTANT, interval->stop_ns),
		target->kind == SV_INTERVALS_CORES ? cores : SV_REAL(REAL, interval->frequency_mhz),
		cores,
	};

	return sv_table_row(target->table, values);
}

static bool interval_rows(struct sv_table *table, void *context, enum sv_interval_kind kind)
{
	sv_walk_intervals(run_of(context), kind, put_interval,
			  &(struct interval_table){ table, kind });
	return true;
}

static bool frequency_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	(void)error;
	return interval_rows(table, context, SV_INTERVALS_FREQUENCY);
}

static bool core_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	(void)error;
	return interval_rows(table, context, SV_INTERVALS_CORES);
}

static bool config_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	(void)error;
	return interval_rows(table, context, SV_INTERVALS_CONFIG);
}

static bool event_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct sv_table_request *request = context;

	return sv_event_rows(table, request->run, request->file_order, error);
}

#define COLUMNS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static const struct sv_named_table tables[] = {
	{ "jobs", SV_NEEDS_SCHEDULE, COLUMNS(SV_JOB_COLUMNS), job_rows },
	{ "misses", SV_NEEDS_SCHEDULE, COLUMNS(SV_JOB_COLUMNS), miss_rows },
	{ "tasks", SV_NEEDS_METRICS,
	  COLUMNS("task", "name", "period", "jobs", "deadline_misses", "min_slack", "run_time",
		  "max_wakeup_latency", "response_min", "response_max", "response_mean",
		  "response_median", "response_stddev", "response_p95", "response_p99"),
	  task_rows },
	{ "slices", SV_NEEDS_SCHEDULE, COLUMNS("cpu", "task", "job", "start", "stop"), slice_rows },
	{ "frequency", SV_NEEDS_SCHEDULE, COLUMNS("cluster_id", "start", "stop", "frequency"),
	  frequency_rows },
	{ "cores", SV_NEEDS_SCHEDULE, COLUMNS("cluster_id", "start", "stop", "active_cores"),
	  core_rows },
	{ "config", SV_NEEDS_SCHEDULE,
	  COLUMNS("cluster_id", "start", "stop", "frequency", "active_cores"), config_rows },
	{ "events", SV_NEEDS_RECORDS, COLUMNS("index", "time", "type", "cpu", "task", "fields"),
	  event_rows },
	{ "spans", SV_NEEDS_METRICS,
	  COLUMNS("pid", "tid", "thread", "name", "start", "stop", "depth", "self"), sv_span_rows },
	{ "counters", SV_NEEDS_METRICS, COLUMNS("pid", "name", "time", "value"), sv_counter_rows },
	{ "flows", SV_NEEDS_METRICS,
	  COLUMNS("name", "from_span", "from_time", "to_span", "to_time"), sv_flow_rows },
	{ "chains", SV_NEEDS_METRICS, COLUMNS("name", "start", "stop", "events"), sv_chain_rows },
	{ "inversions", SV_NEEDS_SCHEDULE, COLUMNS("task", "job", "start", "stop", "duration"),
	  sv_inversion_rows },
};

const struct sv_named_table *sv_table_named(const char *name, struct sv_error *error)
{
	struct sv_text names = { 0 };

	for (size_t i = 0; i < SV_COUNT(tables); i++)
		if (strcmp(tables[i].name, name) == 0)
			return &tables[i];
	for (size_t i = 0; i < SV_COUNT(tables); i++)
		sv_text_format(&names, "%s%s",
			       i == 0                     ? ""
			       : i + 1 < SV_COUNT(tables) ? ", "
							  : " or ",
			       tables[i].name);
	sv_error_set(error, SV_ERROR_ARGUMENT, "there is no table '%s': give %s", name,
		     sv_text_string(&names));
	sv_text_free(&names);
	return NULL;
}

bool sv_write_named_table(const struct sv_named_table *table, struct sv_table_request *request,
			  enum sv_form form, FILE *out, struct sv_error *error)
{
	const struct sv_clock clock = sv_run_clock(request->run, 0);
	const struct sv_table_spec spec = { table->columns, table->rows, request, clock.origin_ns,
					    .unit = clock.unit };
	const struct sv_trace_info *info = &request->run->registry.info;

	if (table->rows == sv_inversion_rows && !info->checked_inversions)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"%s: the G-EDF check needs a LITMUS^RT recording with switch records, and this %s",
			request->run->name, info->hides_running ? "has none" : "is not one");
	if (table->rows == event_rows && !sv_check_event_selection(request->run, error))
		return false;
	if (table->rows == sv_inversion_rows && form == SV_FORM_TEXT &&
	    !sv_write_inversion_preface(request->run, out, error))
		return false;
	return sv_table_write(&spec, form, out, error);
}
