/* The columns of a run's metrics. The rows of the tables `tasks` and `span_names` are the
 * metrics' own struct sv_task_row and struct sv_span_row, and last as long as they do. */
#ifndef SV_TABLES_METRICS_H
#define SV_TABLES_METRICS_H

#include "tables/column.h"

/* Of a struct sv_totals, in the order of the JSON summary. */
extern const struct sv_column sv_total_columns[];
/* clang-format off */
#define SV_TOTAL(member, kind) SV_COLUMN(struct sv_totals, #member, kind, member)
#define SV_TOTAL_COLUMNS \
	{ SV_TOTAL(format, STRING), .label = "format" }, \
	{ SV_TOTAL(records, COUNT), .label = "records" }, \
	{ SV_TOTAL(complete, TRUTH), .label = "complete" }, \
	{ SV_TOTAL(skipped_records, COUNT), .label = "skipped records" }, \
	{ SV_TOTAL(lost_events, COUNT), .label = "lost events" }, \
	{ SV_TOTAL(origin_ns, ID), .label = "origin (ns)" }, \
	{ SV_COLUMN(struct sv_totals, "duration", DURATION, duration_ns), .label = "duration" }, \
	{ SV_TOTAL(total_jobs, COUNT), .label = "jobs" }, \
	{ SV_TOTAL(completed_jobs, COUNT), .label = "completed jobs" }, \
	{ SV_TOTAL(aborted_jobs, COUNT), .label = "aborted jobs" }, \
	{ SV_TOTAL(estimated_jobs, COUNT), .label = "estimated jobs" }, \
	{ SV_TOTAL(rejected_arrivals, COUNT), .label = "rejected arrivals" }, \
	{ SV_TOTAL(acceptance_rate, SHARE), .label = "acceptance rate" }, \
	{ SV_TOTAL(deadline_misses, COUNT), .label = "deadline misses" }, \
	{ SV_TOTAL(unfinished_misses, COUNT), .label = "unfinished misses" }, \
	{ SV_TOTAL(estimated_misses, COUNT), .label = "estimated misses" }, \
	{ SV_TOTAL(miss_rate, SHARE), .label = "miss rate" }, \
	{ SV_TOTAL(preemptions, COUNT), .label = "preemptions recorded" }, \
	{ SV_TOTAL(effective_preemptions, COUNT), .label = "effective preemptions" }, \
	{ SV_TOTAL(context_switches, COUNT), .label = "context switches" }, \
	{ SV_TOTAL(migrations, COUNT), .label = "migrations" }, \
	{ SV_TOTAL(cluster_migrations, COUNT), .label = "cluster migrations" }, \
	{ SV_TOTAL(transitions, COUNT), .label = "frequency transitions" }, \
	{ SV_TOTAL(frequency_requests, COUNT), .label = "frequency requests" }, \
	{ SV_TOTAL(core_state_requests, COUNT), .label = "core state changes" }, \
	{ SV_TOTAL(total_energy_mj, ENERGY), .label = "energy" }, \
	{ SV_TOTAL(average_power_mw, POWER), .label = "average power" }, \
	{ SV_TOTAL(average_utilization, SHARE), .label = "average utilization" }
/* clang-format on */

/* Of a struct sv_processor_metrics. */
extern const struct sv_column sv_processor_columns[];
/* clang-format off */
#define SV_PROCESSOR_COLUMN(...) { SV_COLUMN(struct sv_processor_metrics, __VA_ARGS__) }
#define SV_PROCESSOR_COLUMNS \
	SV_PROCESSOR_COLUMN("cpu", ID, id), \
	SV_PROCESSOR_COLUMN("cluster", ID, cluster), \
	SV_PROCESSOR_COLUMN("busy", DURATION, busy_ns), \
	SV_PROCESSOR_COLUMN("utilization", SHARE, utilization), \
	SV_PROCESSOR_COLUMN("energy_mj", ENERGY, energy_mj)
/* clang-format on */

/* Of a struct sv_stats. */
extern const struct sv_column sv_stat_columns[];

#endif
