/* The table `runs`, which has one row in each run. It reads only the metrics' totals and task
 * set, which is all that a batch keeps. */
#include "tables/runs.h"

#include "analysis/metrics/metrics.h"
#include "tables/metrics.h"
#include "tables/tables.h"

static struct sv_run *take_only_run(void *self, size_t index, const struct sv_table *table)
{
	(void)index;
	(void)table;
	return self;
}

static void keep_only_run(void *self, size_t index)
{
	(void)self;
	(void)index;
}

struct sv_runs sv_one_run(struct sv_run *run)
{
	return (struct sv_runs){ 1, &run->name, take_only_run, keep_only_run, run };
}

static bool open_runs(struct sv_cursor *cursor, struct sv_error *error)
{
	(void)error;
	cursor->count = 1;
	return true;
}

static const void *read_run(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	(void)number;
	(void)error;
	return cursor->run->metrics;
}

_Static_assert(offsetof(struct sv_metrics, totals) == 0, "the totals' columns suit the metrics");

#define FIGURE(name, member) SV_COLUMN(struct sv_metrics, name, REAL, member)

static const struct sv_column columns[] = {
	SV_TOTAL_COLUMNS,
	{ FIGURE("taskset_utilization", taskset.utilization) },
	{ FIGURE("max_task_utilization", taskset.max_task_utilization) },
	{ 0 },
};

const struct sv_table sv_runs_table = {
	.name = "runs",
	.columns = columns,
	.needs = SV_KEEP_METRICS,
	.open = open_runs,
	.read = read_run,
};
