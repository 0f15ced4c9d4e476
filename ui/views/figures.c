#include "ui/views/figures.h"

#include "analysis/metrics/intervals.h"
#include "tables/metrics.h"
#include "tables/value.h"
#include "ui/position.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool add(struct sv_entries *entries, struct sv_entry entry, const char *format, ...)
	SV_PRINTF(3, 4);

static bool add(struct sv_entries *entries, struct sv_entry entry, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(entry.label, sizeof(entry.label), format, arguments);
	va_end(arguments);
	return SV_APPEND(entries->list, entry);
}

static const struct sv_entry heading = { .kind = SV_ENTRY_HEADING,
					 .lane.kind = SV_LANE_NONE,
					 .time_ns = SV_UNKNOWN };

static const struct sv_entry awaited = { .kind = SV_ENTRY_TOTAL,
					 .lane.kind = SV_LANE_NONE,
					 .time_ns = SV_UNKNOWN };

static bool add_totals(const struct sv_viewer *viewer, const struct sv_metrics *metrics,
		       struct sv_entries *entries)
{
	const struct sv_clock clock = sv_run_clock(viewer->run, metrics->totals.duration_ns);
	bool ok = metrics->windowed ? add(entries, heading, "totals from %s to %s",
					  sv_instant(metrics->range.from_ns, clock).text,
					  sv_instant(metrics->range.to_ns, clock).text)
				    : add(entries, heading, "totals");

	for (const struct sv_column *total = sv_total_columns; ok && total->name; total++) {
		const struct sv_value value = sv_column_value(total, &metrics->totals);
		const bool gating =
			strstr(total->name, "miss") &&
			(value.kind == SV_VALUE_COUNT ? value.integer > 0 : value.real > 0);
		const enum sv_role role = gating                     ? SV_ROLE_LATE
					  : sv_value_is_known(value) ? SV_ROLE_STRONG
								     : SV_ROLE_QUIET;

		/* A trace of spans has no use for a scheduler's figures. */
		if (!metrics->schedules &&
		    (!sv_value_is_known(value) ||
		     (metrics->totals.deadline_misses == SV_UNKNOWN &&
		      (strstr(total->name, "jobs") || strstr(total->name, "arrivals")))))
			continue;
		ok = add(entries,
			 (struct sv_entry){ SV_ENTRY_TOTAL, .value = sv_value_readable(value),
					    .role = role, .key = total->name,
					    .lane.kind = SV_LANE_NONE, .time_ns = SV_UNKNOWN },
			 "%s", total->label);
	}
	return ok;
}

static bool add_spans(const struct sv_metrics *metrics, struct sv_entries *entries)
{
	bool ok = !metrics->spans.present || add(entries, heading, "spans");

	for (size_t i = 0; ok && metrics->spans.present && i < SV_SPAN_COUNTS; i++) {
		const struct sv_span_count count = sv_span_count_at(&metrics->spans, i);

		ok = add(entries,
			 (struct sv_entry){ SV_ENTRY_TOTAL, .value = sv_count(count.count),
					    .role = SV_ROLE_STRONG, .key = count.key,
					    .lane.kind = SV_LANE_NONE, .time_ns = SV_UNKNOWN },
			 "%s", count.many);
	}
	return ok;
}

static bool add_event_counts(const struct sv_metrics *metrics, struct sv_entries *entries)
{
	bool ok = !metrics->event_counts.count || add(entries, heading, "records of each type");

	for (size_t i = 0; ok && i < metrics->event_counts.count; i++)
		ok = add(entries,
			 (struct sv_entry){ SV_ENTRY_TOTAL,
					    .value = sv_count(metrics->event_counts.items[i].count),
					    .role = SV_ROLE_STRONG,
					    .type = metrics->event_counts.items[i].type,
					    .lane.kind = SV_LANE_NONE, .time_ns = SV_UNKNOWN },
			 "%s", metrics->event_counts.items[i].type);
	return ok;
}

static bool add_processors(const struct sv_metrics *metrics, bool energy,
			   struct sv_entries *entries)
{
	double most_mj = 0;
	bool ok = true;

	if (!metrics->processors.count || (energy && isnan(metrics->totals.total_energy_mj)))
		return true;
	for (size_t i = 0; i < metrics->processors.count; i++)
		most_mj = fmax(most_mj, metrics->processors.items[i].figures.energy_mj);
	ok = add(entries, heading, "%s", energy ? "energy" : "utilization");
	for (size_t i = 0; ok && i < metrics->processors.count; i++) {
		const struct sv_processor_row *row = &metrics->processors.items[i];
		const struct sv_entry entry = {
			SV_ENTRY_BAR,
			.value = energy ? sv_from_milli(row->figures.energy_mj, "J")
					: sv_percent(row->figures.utilization),
			.share = !energy       ? row->figures.utilization
				 : most_mj > 0 ? row->figures.energy_mj / most_mj
					       : 0,
			.role = energy ? SV_ROLE_FREQUENCY : SV_ROLE_CORES,
			.lane = { .kind = SV_LANE_CPU, .index = row->index },
			.time_ns = SV_UNKNOWN,
		};

		ok = add(entries, entry, "cpu %" PRId64, row->figures.id);
	}
	return ok;
}

static bool add_residences(const struct sv_viewer *viewer, const struct sv_metrics *metrics,
			   uint32_t cluster, enum sv_interval_kind kind, struct sv_entries *entries)
{
	const bool cores = kind == SV_INTERVALS_CORES;
	struct sv_residences residences = { 0 };
	struct sv_entry entry = { SV_ENTRY_BAR, .role = cores ? SV_ROLE_CORES : SV_ROLE_FREQUENCY,
				  .lane = { .kind = cores ? SV_LANE_CORES : SV_LANE_FREQUENCY,
					    .index = cluster } };
	int64_t unknown_ns = metrics->totals.duration_ns;
	const struct sv_range kept = { sv_max(metrics->range.from_ns,
					      sv_trace_extent(viewer).from_ns),
				       metrics->range.to_ns };
	bool ok = sv_find_residences(viewer->run, cluster, kept, kind, &residences) &&
		  (!residences.list.count ||
		   add(entries, heading, "cluster %" PRId64 ": time at each %s",
		       viewer->run->registry.clusters.items[cluster].id,
		       cores ? "core count" : "frequency"));

	for (size_t i = 0;
	     ok && i < residences.list.count + (residences.list.count && unknown_ns > 0); i++) {
		const struct sv_residence residence =
			i < residences.list.count
				? residences.list.items[i]
				: (struct sv_residence){ NAN, unknown_ns, metrics->range.from_ns };

		entry.value = sv_duration(residence.time_ns);
		entry.share = (double)residence.time_ns / (double)metrics->totals.duration_ns;
		entry.time_ns = residence.first_ns;
		unknown_ns -= residence.time_ns;
		ok = add(entries, entry, "%s%s", sv_real(residence.value, 7).text,
			 isnan(residence.value) ? ""
			 : !cores               ? " MHz"
			 : residence.value == 1 ? " core"
						: " cores");
	}
	free(residences.list.items);
	return ok;
}

bool sv_list_figures(struct sv_viewer *viewer, struct sv_entries *entries)
{
	const struct sv_metrics *of_range = sv_range_metrics(viewer),
				*metrics = of_range ? of_range : viewer->run->metrics;
	const struct sv_run *run = viewer->run;

	entries->list.count = 0;
	if (viewer->range.awaits_metrics)
		return add(entries, heading, "totals of the range") &&
		       add(entries, awaited, "measuring");

	bool ok = (metrics->schedules || add_spans(metrics, entries)) &&
		  add_totals(viewer, metrics, entries) && add_processors(metrics, false, entries) &&
		  add_processors(metrics, true, entries);

	for (size_t i = 0; ok && i < run->order.clusters.count; i++) {
		const uint32_t cluster = run->order.clusters.items[i];

		ok = !sv_chosen(&run->scope.clusters, cluster) ||
		     (add_residences(viewer, metrics, cluster, SV_INTERVALS_FREQUENCY, entries) &&
		      add_residences(viewer, metrics, cluster, SV_INTERVALS_CORES, entries));
	}
	return ok && (!metrics->schedules || add_spans(metrics, entries)) &&
	       add_event_counts(metrics, entries);
}

static bool find_first(const struct sv_point_events *marks, enum sv_point_kind kind,
		       struct sv_range range, struct sv_stored_point_event *first)
{
	for (size_t i = sv_point_events_seek(marks, range.from_ns);
	     i < marks->list.count &&
	     marks->list.items[i].time_ns < sv_min(range.to_ns, first->time_ns);
	     i++) {
		if (marks->list.items[i].kind == kind) {
			*first = marks->list.items[i];
			return true;
		}
	}
	return false;
}

static void go_to_first_mark(struct sv_viewer *viewer, enum sv_point_kind kind,
			     struct sv_range range)
{
	const struct sv_store *store = viewer->run->store;
	struct sv_stored_point_event first = { .time_ns = INT64_MAX };

	if (find_first(&store->points, kind, range, &first))
		sv_select_lane(viewer, SV_LANE_CPU, first.where);
	for (uint32_t cluster = 0; cluster < store->clusters.count; cluster++)
		if (find_first(&store->clusters.items[cluster].points, kind, range, &first))
			sv_select_lane(viewer, SV_LANE_FREQUENCY, cluster);
	for (uint32_t task = 0; task < store->tasks.count; task++)
		if (sv_chosen(&viewer->run->scope.tasks, task) &&
		    find_first(&store->tasks.items[task].points, kind, range, &first))
			sv_select_lane(viewer, SV_LANE_TASK, task);
	if (first.time_ns != INT64_MAX)
		sv_set_cursor(viewer, first.time_ns);
}

static void go_to_first_miss(struct sv_viewer *viewer, struct sv_range range, bool unfinished)
{
	for (size_t i = 0; i < viewer->misses->list.count; i++) {
		const struct sv_miss *miss = &viewer->misses->list.items[i];

		if (sv_range_holds(range, miss->job ? miss->job->release_ns : miss->time_ns) &&
		    (!unfinished || (miss->job && miss->job->status != SV_JOB_FINISHED))) {
			sv_frame_miss(viewer, miss);
			return;
		}
	}
}

/* A count leads to the first of what it counts. */
static void go_to_total(struct sv_viewer *viewer, const char *key)
{
	static const struct {
		const char *key;
		enum sv_point_kind kind;
	} counted[] = {
		{ "rejected_arrivals", SV_POINT_REJECTION },
		{ "acceptance_rate", SV_POINT_REJECTION },
		{ "preemptions", SV_POINT_PREEMPTION },
		{ "effective_preemptions", SV_POINT_EFFECTIVE_PREEMPTION },
		{ "context_switches", SV_POINT_DISPATCH },
		{ "migrations", SV_POINT_MIGRATION },
		{ "cluster_migrations", SV_POINT_CLUSTER_MOVE },
		{ "transitions", SV_POINT_TRANSITION },
		{ "frequency_requests", SV_POINT_FREQUENCY_REQUEST },
		{ "core_state_requests", SV_POINT_CORE_STATE },
	};
	const struct sv_range range =
		sv_range_metrics(viewer) ? sv_chosen_range(viewer) : SV_ALL_TIME;
	const bool unfinished =
		strcmp(key, "aborted_jobs") == 0 || strcmp(key, "unfinished_misses") == 0;

	if (unfinished || strstr(key, "miss")) {
		go_to_first_miss(viewer, range, unfinished);
		return;
	}
	for (size_t i = 0; i < SV_COUNT(counted); i++) {
		if (strcmp(key, counted[i].key) == 0) {
			go_to_first_mark(viewer, counted[i].kind, range);
			return;
		}
	}
	if (sv_is_windowed(range))
		sv_frame_range(viewer, range);
	else
		viewer->at.whole = true;
}

static void go_to_first_record(struct sv_viewer *viewer, const char *name)
{
	const struct sv_record_log *log = &viewer->run->store->log;
	const uint32_t type = sv_names_find(&viewer->run->registry.types, name, strlen(name));
	struct sv_record record = { 0 };
	struct sv_error unread;
	size_t index = 0;

	while (index < sv_log_count(log) && sv_log_cell(log, index, SV_LOG_TYPE) != type)
		index++;
	if (index < sv_log_count(log) && sv_log_read(log, index, &record, &unread))
		sv_set_cursor(viewer, record.time_ns);
	sv_record_release(&record);
}

void sv_go_to_figure(struct sv_viewer *viewer, const struct sv_entry *entry)
{
	if (entry->type)
		go_to_first_record(viewer, entry->type);
	if (entry->key)
		go_to_total(viewer, entry->key);
	if (entry->lane.kind != SV_LANE_NONE)
		sv_select_lane(viewer, entry->lane.kind, entry->lane.index);
	if (entry->time_ns != SV_UNKNOWN)
		sv_set_cursor(viewer, entry->time_ns);
}
