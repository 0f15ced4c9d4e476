#include "tables/jobs.h"

#include "tables/tables.h"

const char *sv_status_name(enum sv_job_status status)
{
	static const char *const names[] = { [SV_JOB_FINISHED] = "finished",
					     [SV_JOB_ABORTED] = "aborted",
					     [SV_JOB_PENDING] = "pending" };

	return names[status];
}

static struct sv_job_row job_row(const struct sv_run *run, const struct sv_job *job)
{
	const struct sv_job_info info = sv_run_job_info(run, job);

	return (struct sv_job_row){
		info,
		sv_status_name(info.status),
		info.missed,
		info.estimated,
		info.forced,
		sv_run_hides_running(run, job->task) ? SV_UNKNOWN : job->effective_preemptions
	};
}

struct sv_job_row sv_miss_row(const struct sv_run *run, const struct sv_miss *miss)
{
	const struct sv_job *job = sv_job_of_miss(run, miss, SV_LOCAL(sv_job));

	static const struct sv_column columns[] = { SV_JOB_COLUMNS,
						    SV_EFFECTIVE_PREEMPTIONS_COLUMN };
	struct sv_job_row row = { 0 };

	if (job)
		return job_row(run, job);
	for (size_t i = 0; i < SV_COUNT(columns); i++)
		if (columns[i].kind != SV_VALUE_STRING)
			*(int64_t *)((char *)&row + columns[i].offset) = SV_UNKNOWN;
	row.info.task = run->registry.tasks.items[miss->task].id;
	row.info.name = run->registry.tasks.items[miss->task].name;
	row.info.end_ns = SV_UNKNOWN;
	row.missed = true;
	return row;
}

struct sv_value sv_if_started(struct sv_value value, const void *row)
{
	const struct sv_job_row *job = row;

	return job->info.running_ns == 0 ? sv_optional(value, row) : value;
}

struct sv_value sv_if_finished(struct sv_value value, const void *row)
{
	const struct sv_job_row *job = row;

	return job->info.status == SV_JOB_FINISHED ? value : SV_NOTHING;
}

/* A key stands for all of a task's rows, and is ordered by the number of the first. */
static bool open_jobs(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_run *run = cursor->run;

	for (size_t i = 0; i < run->order.tasks.count; i++) {
		const uint32_t task = run->order.tasks.items[i];
		const size_t first = sv_stored_job_seek(sv_run_task(run, task),
							cursor->window.from_ns),
			     last = sv_stored_job_seek(sv_run_task(run, task),
						       cursor->window.to_ns);
		const struct sv_row_key key = { { (int64_t)cursor->count }, task, (uint32_t)first };

		if (first >= last || !sv_cursor_has_task(cursor, task))
			continue;
		if (!SV_APPEND(cursor->keys, key))
			return sv_fail_memory(error);
		cursor->count += last - first;
	}
	return true;
}

/* The task, and then the index among its jobs. */
static uint64_t identify_job(const struct sv_cursor *cursor, size_t number)
{
	const struct sv_row_key *key =
		&cursor->keys.items[SV_COUNT_UP_TO(cursor->keys, order, (int64_t)number) - 1];

	return (uint64_t)key->owner << 32 | (key->index + number - (uint64_t)key->order[0]);
}

static const void *read_job(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	const uint64_t id = identify_job(cursor, number);
	struct sv_job_row *row = cursor->state;

	(void)error;
	*row = job_row(cursor->run,
		       SV_COPIED(sv_stored_job(sv_run_task(cursor->run, (uint32_t)(id >> 32)),
					       (uint32_t)id)));
	return row;
}

static int64_t release_of(const struct sv_run *run, const struct sv_miss *miss)
{
	const struct sv_job *job = sv_job_of_miss(run, miss, SV_LOCAL(sv_job));

	return job ? job->release_ns : miss->time_ns;
}

bool sv_cursor_has_miss(const struct sv_cursor *cursor, const struct sv_miss *miss)
{
	return sv_range_holds(cursor->window, release_of(cursor->run, miss)) &&
	       sv_cursor_has_task(cursor, miss->task);
}

static bool open_misses(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_misses *misses = sv_run_misses(cursor->run);
	bool ok = misses && SV_RESERVE(cursor->keys, misses->list.count);

	for (uint32_t i = 0; ok && i < misses->list.count; i++) {
		const struct sv_miss *miss = &misses->list.items[i];
		const struct sv_row_key key = {
			{ release_of(cursor->run, miss),
			  cursor->run->registry.tasks.items[miss->task].id, i },
			miss->task,
			i,
		};

		if (sv_cursor_has_miss(cursor, miss))
			ok = SV_APPEND(cursor->keys, key);
	}
	return ok || sv_fail_memory(error);
}

static const void *read_miss(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	struct sv_job_row *row = cursor->state;

	(void)error;
	*row = sv_miss_row(cursor->run,
			   &cursor->run->misses->list.items[cursor->keys.items[number].index]);
	return row;
}

static const struct sv_column columns[] = { SV_JOB_COLUMNS,
					    SV_EFFECTIVE_PREEMPTIONS_COLUMN,
					    { 0 } };

const struct sv_table sv_jobs_table = {
	.name = "jobs",
	.columns = columns,
	.needs = SV_KEEP_SCHEDULE,
	.selects = SV_SELECTS_TASKS,
	.state_size = sizeof(struct sv_job_row),
	.open = open_jobs,
	.read = read_job,
	.identify = identify_job,
};

const struct sv_table sv_misses_table = {
	.name = "misses",
	.columns = columns,
	.needs = SV_KEEP_SCHEDULE,
	.selects = SV_SELECTS_TASKS,
	.state_size = sizeof(struct sv_job_row),
	.open = open_misses,
	.read = read_miss,
};
