/* The tables `processors` and `power`. A column whose name starts with "computed" comes from the
 * platform's power model, and is not in the trace. */
#include "analysis/metrics/metrics.h"
#include "analysis/metrics/power.h"
#include "tables/metrics.h"
#include "tables/tables.h"

#include <math.h>
#include <stdlib.h>

struct processor_row {
	struct sv_processor_metrics figures;
	double computed_energy_mj;
};

static bool open_processors(struct sv_cursor *cursor, struct sv_error *error)
{
	(void)error;
	cursor->count = cursor->run->metrics->processors.count;
	return true;
}

static const void *read_processor(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	const struct sv_processor_row *processor = &cursor->run->metrics->processors.items[number];
	struct processor_row *row = cursor->state;

	(void)error;
	row->figures = processor->figures;
	row->computed_energy_mj =
		cursor->quick ? NAN : sv_computed_energy_mj(cursor->run, processor->index);
	return row;
}

static const struct sv_column processor_columns[] = {
	SV_PROCESSOR_COLUMNS,
	{ SV_COLUMN(struct processor_row, "computed_energy_mj", ENERGY, computed_energy_mj),
	  .slow = true },
	{ 0 },
};

const struct sv_table sv_processors_table = {
	.name = "processors",
	.columns = processor_columns,
	.needs = SV_KEEP_SCHEDULE,
	.selects = SV_SELECTS_CPUS,
	.state_size = sizeof(struct processor_row),
	.open = open_processors,
	.read = read_processor,
};

struct power_rows {
	SV_ARRAY(struct sv_power_interval) list;
};

static bool keep_interval(const struct sv_power_interval *interval, void *rows)
{
	return SV_APPEND(((struct power_rows *)rows)->list, *interval);
}

static bool open_power(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_metrics *metrics = cursor->run->metrics;
	struct power_rows *rows = cursor->state;

	for (size_t i = 0; i < metrics->processors.count; i++)
		if (!sv_walk_power(cursor->run, metrics->processors.items[i].index, keep_interval,
				   rows))
			return sv_fail_memory(error);
	cursor->count = rows->list.count;
	return true;
}

static const void *read_power(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	(void)error;
	return &((struct power_rows *)cursor->state)->list.items[number];
}

static void release_power(void *rows)
{
	free(((struct power_rows *)rows)->list.items);
}

static bool check_power(const struct sv_run *run, struct sv_error *error)
{
	bool known = run->registry.processors.count > 0;

	for (size_t i = 0; i < run->registry.processors.count; i++)
		known &= run->registry.processors.items[i].power.is_known;
	return known ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "%s: computing power needs a trace of schedsim, not of the legacy simulator, and a --platform with a power_model for each cluster",
		       run->name);
}

#define POWER(...) SV_COLUMN(struct sv_power_interval, __VA_ARGS__)

static const struct sv_column power_columns[] = {
	{ POWER("cpu", ID, cpu) },
	{ POWER("cluster_id", ID, cluster) },
	{ POWER("start", INSTANT, start_ns) },
	{ POWER("stop", INSTANT, stop_ns) },
	{ POWER("asleep", FLAG, asleep) },
	{ POWER("frequency", REAL, frequency_mhz), .amend = sv_optional },
	{ POWER("computed_power_mw", POWER, power_mw) },
	{ POWER("computed_energy_mj", ENERGY, energy_mj) },
	{ 0 },
};

const struct sv_table sv_power_table = {
	.name = "power",
	.columns = power_columns,
	.needs = SV_KEEP_SCHEDULE,
	.selects = SV_SELECTS_CPUS,
	.state_size = sizeof(struct power_rows),
	.open = open_power,
	.read = read_power,
	.release = release_power,
	.check = check_power,
};
