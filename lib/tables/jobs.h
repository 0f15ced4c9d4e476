/* The row of the tables `jobs` and `misses`. */
#ifndef SV_TABLES_JOBS_H
#define SV_TABLES_JOBS_H

#include "analysis/metrics/misses.h"
#include "tables/cursor.h"

/* A miss whose job is not in the trace has only its task, and `missed`. */
struct sv_job_row {
	struct sv_job_info info;
	const char *status;
	int64_t missed, estimated, forced, effective_preemptions;
};

/* The miss need not have missed, or have a job. */
struct sv_job_row sv_miss_row(const struct sv_run *run, const struct sv_miss *miss);
/* Whether the miss is in the cursor's window, and of one of its tasks. */
bool sv_cursor_has_miss(const struct sv_cursor *cursor, const struct sv_miss *miss);
const char *sv_status_name(enum sv_job_status status);

/* For `amend`. */
struct sv_value sv_if_started(struct sv_value value, const void *row);
struct sv_value sv_if_finished(struct sv_value value, const void *row);

/* They suit any row that starts with a struct sv_job_row. */
/* clang-format off */
#define SV_JOB_COLUMN(...) SV_COLUMN(struct sv_job_row, __VA_ARGS__)
#define SV_JOB_COLUMNS \
	{ SV_JOB_COLUMN("task", ID, info.task), .index = SV_BY_TASK }, \
	{ SV_JOB_COLUMN("name", STRING, info.name) }, \
	{ SV_JOB_COLUMN("job", ID, info.job) }, \
	{ SV_JOB_COLUMN("status", STRING, status) }, \
	{ SV_JOB_COLUMN("release", INSTANT, info.release_ns), .index = SV_BY_TIME }, \
	{ SV_JOB_COLUMN("deadline", INSTANT, info.deadline_ns) }, \
	{ SV_JOB_COLUMN("start", INSTANT, info.start_ns), .amend = sv_if_started }, \
	{ SV_JOB_COLUMN("finish", INSTANT, info.finish_ns), .amend = sv_if_finished }, \
	{ SV_JOB_COLUMN("response", DURATION, info.response_ns), .amend = sv_if_finished }, \
	{ SV_JOB_COLUMN("lateness", DURATION, info.lateness_ns), .amend = sv_if_finished }, \
	{ SV_JOB_COLUMN("missed", FLAG, missed) }, \
	{ SV_JOB_COLUMN("running", DURATION, info.running_ns) }, \
	{ SV_JOB_COLUMN("backlog", DURATION, info.backlog_ns) }, \
	{ SV_JOB_COLUMN("waiting", DURATION, info.waiting_ns) }, \
	{ SV_JOB_COLUMN("blocked", DURATION, info.blocked_ns) }, \
	{ SV_JOB_COLUMN("preemptions", COUNT, info.preemptions) }, \
	{ SV_JOB_COLUMN("migrations", COUNT, info.migrations) }, \
	{ SV_JOB_COLUMN("estimated", FLAG, estimated) }, \
	{ SV_JOB_COLUMN("forced", FLAG, forced) }
/* Each table has it after the columns that scripts may have counted. */
#define SV_EFFECTIVE_PREEMPTIONS_COLUMN \
	{ SV_JOB_COLUMN("effective_preemptions", COUNT, effective_preemptions) }
/* clang-format on */

#endif
