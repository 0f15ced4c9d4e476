/* The tables of what processors did: `slices`, `frequency`, `cores` and `config`. Their rows are
 * cut at the edges of the run's window. */
#include "analysis/metrics/intervals.h"
#include "tables/tables.h"

#include <stdlib.h>

struct slice_row {
	int64_t cpu, task, job, start_ns, stop_ns;
};

static bool open_slices(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_run *run = cursor->run;

	for (uint32_t cpu = 0; cpu < run->registry.processors.count; cpu++) {
		const struct sv_lane *lane = &sv_run_cpu(run, cpu)->lane;

		if (!sv_chosen(&run->scope.cpus, cpu) || !sv_chosen(&cursor->filter->cpus, cpu))
			continue;
		for (size_t i = sv_lane_seek(lane, cursor->window.from_ns);
		     i < lane->slices.count &&
		     sv_lane_slice(lane, i).start_ns < cursor->window.to_ns;
		     i++) {
			const struct sv_row_key key = {
				{ sv_max(sv_lane_slice(lane, i).start_ns,
					 run->scope.window.from_ns),
				  run->registry.processors.items[cpu].id, (int64_t)i },
				cpu,
				(uint32_t)i,
			};

			if (sv_cursor_has_task(cursor, sv_lane_slice(lane, i).who) &&
			    !SV_APPEND(cursor->keys, key))
				return sv_fail_memory(error);
		}
	}
	return true;
}

static const void *read_slice(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	const struct sv_run *run = cursor->run;
	const struct sv_row_key *key = &cursor->keys.items[number];
	const struct sv_lane_slice slice =
		sv_lane_slice(&sv_run_cpu(run, key->owner)->lane, key->index);
	struct slice_row *row = cursor->state;

	(void)error;
	*row = (struct slice_row){
		.cpu = run->registry.processors.items[key->owner].id,
		.task = run->registry.tasks.items[slice.who].id,
		.job = slice.job == SV_NO_JOB ? SV_UNKNOWN : slice.job,
		.start_ns = key->order[0],
		.stop_ns = sv_min(slice.stop_ns, run->scope.window.to_ns),
	};
	return row;
}

#define SLICE(...) SV_COLUMN(struct slice_row, __VA_ARGS__)

static const struct sv_column slice_columns[] = {
	{ SLICE("cpu", ID, cpu), .index = SV_BY_CPU },
	{ SLICE("task", ID, task), .index = SV_BY_TASK },
	{ SLICE("job", ID, job) },
	{ SLICE("start", INSTANT, start_ns), .index = SV_BY_TIME },
	{ SLICE("stop", INSTANT, stop_ns) },
	{ 0 },
};

const struct sv_table sv_slices_table = {
	.name = "slices",
	.columns = slice_columns,
	.needs = SV_KEEP_SCHEDULE,
	.selects = SV_SELECTS_TASKS | SV_SELECTS_CPUS,
	.state_size = sizeof(struct slice_row),
	.open = open_slices,
	.read = read_slice,
};

/* An interval joins equal neighbours of up to two series, so it is stored nowhere else. */
struct intervals {
	SV_ARRAY(struct sv_interval) list;
	bool failed;
};

static bool keep_interval(const struct sv_interval *interval, void *state)
{
	struct intervals *intervals = state;

	intervals->failed = !SV_APPEND(intervals->list, *interval);
	return !intervals->failed;
}

static bool open_intervals(struct sv_cursor *cursor, struct sv_error *error)
{
	struct intervals *intervals = cursor->state;

	sv_walk_intervals(cursor->run,
			  cursor->table == &sv_frequency_table ? SV_INTERVALS_FREQUENCY
			  : cursor->table == &sv_cores_table   ? SV_INTERVALS_CORES
							       : SV_INTERVALS_CONFIG,
			  keep_interval, intervals);
	cursor->count = intervals->list.count;
	return !intervals->failed || sv_fail_memory(error);
}

static const void *read_interval(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	(void)error;
	return &((struct intervals *)cursor->state)->list.items[number];
}

static void release_intervals(void *state)
{
	free(((struct intervals *)state)->list.items);
}

/* clang-format off */
#define INTERVAL(...) { SV_COLUMN(struct sv_interval, __VA_ARGS__) }
#define INTERVAL_TABLE(name, ...) { \
	name, \
	(const struct sv_column[]){ \
		INTERVAL("cluster_id", ID, cluster), \
		INTERVAL("start", INSTANT, start_ns), \
		INTERVAL("stop", INSTANT, stop_ns), \
		__VA_ARGS__, \
		{ 0 }, \
	}, \
	SV_KEEP_SCHEDULE, SV_SELECTS_CPUS, sizeof(struct intervals), \
	.open = open_intervals, .read = read_interval, .release = release_intervals, \
}
/* clang-format on */
#define FREQUENCY INTERVAL("frequency", REAL, frequency_mhz)
#define CORES INTERVAL("active_cores", COUNT, active_cores)

const struct sv_table sv_frequency_table = INTERVAL_TABLE("frequency", FREQUENCY);
const struct sv_table sv_cores_table = INTERVAL_TABLE("cores", CORES);
const struct sv_table sv_config_table = INTERVAL_TABLE("config", FREQUENCY, CORES);
