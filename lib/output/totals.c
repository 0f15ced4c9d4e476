#include "output/totals.h"

#include <string.h>

#define TOTAL(key, label, kind)                                                                    \
	{                                                                                          \
#key, label, SV_VALUE_##kind, offsetof(struct sv_totals, key)                      \
	}

static const struct sv_total totals_table[] = {
	TOTAL(format, "format", STRING),
	TOTAL(records, "records", COUNT),
	TOTAL(complete, "complete", TRUTH),
	TOTAL(skipped_records, "skipped records", COUNT),
	TOTAL(lost_events, "lost events", COUNT),
	TOTAL(origin_ns, "origin (ns)", ID),
	{ "duration", "duration", SV_VALUE_DURATION, offsetof(struct sv_totals, duration_ns) },
	TOTAL(total_jobs, "jobs", COUNT),
	TOTAL(completed_jobs, "completed jobs", COUNT),
	TOTAL(aborted_jobs, "aborted jobs", COUNT),
	TOTAL(estimated_jobs, "estimated jobs", COUNT),
	TOTAL(rejected_arrivals, "rejected arrivals", COUNT),
	TOTAL(acceptance_rate, "acceptance rate", SHARE),
	TOTAL(deadline_misses, "deadline misses", COUNT),
	TOTAL(unfinished_misses, "unfinished misses", COUNT),
	TOTAL(estimated_misses, "estimated misses", COUNT),
	TOTAL(miss_rate, "miss rate", SHARE),
	TOTAL(preemptions, "preemptions recorded", COUNT),
	TOTAL(effective_preemptions, "effective preemptions", COUNT),
	TOTAL(context_switches, "context switches", COUNT),
	TOTAL(migrations, "migrations", COUNT),
	TOTAL(cluster_migrations, "cluster migrations", COUNT),
	TOTAL(transitions, "frequency transitions", COUNT),
	TOTAL(frequency_requests, "frequency requests", COUNT),
	TOTAL(core_state_requests, "core state changes", COUNT),
	TOTAL(total_energy_mj, "energy", ENERGY),
	TOTAL(average_power_mw, "average power", POWER),
	TOTAL(average_utilization, "average utilization", SHARE),
};

const struct sv_total *sv_total_at(size_t index)
{
	return index < SV_COUNT(totals_table) ? &totals_table[index] : NULL;
}

const struct sv_total *sv_total_named(const char *key)
{
	for (size_t i = 0; i < SV_COUNT(totals_table); i++)
		if (strcmp(totals_table[i].key, key) == 0)
			return &totals_table[i];
	return NULL;
}

struct sv_value sv_total_value(const struct sv_total *total, const struct sv_totals *totals)
{
	const void *member = (const char *)totals + total->offset;

	if (total->kind == SV_VALUE_TRUTH)
		return SV_INTEGER(TRUTH, *(const bool *)member);
	if (total->kind >= SV_VALUE_STRING)
		return SV_STRING(*(const char *const *)member);
	if (total->kind >= SV_VALUE_REAL)
		return (struct sv_value){ total->kind, .real = *(const double *)member };
	return (struct sv_value){ total->kind, .integer = *(const int64_t *)member };
}

const char *sv_status_name(enum sv_job_status status)
{
	static const char *const statuses[] = { [SV_JOB_FINISHED] = "finished",
						[SV_JOB_ABORTED] = "aborted",
						[SV_JOB_PENDING] = "pending" };

	return statuses[status];
}

const char *sv_stat_name(size_t index)
{
	static const char *const names[SV_STAT_COUNT] = { "min",    "max", "mean", "median",
							  "stddev", "p95", "p99" };

	return names[index];
}

int64_t sv_stat_value(const struct sv_stats *stats, size_t index)
{
	const int64_t values[SV_STAT_COUNT] = { stats->min_ns,    stats->max_ns,    stats->mean_ns,
						stats->median_ns, stats->stddev_ns, stats->p95_ns,
						stats->p99_ns };

	return values[index];
}
