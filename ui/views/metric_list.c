#include "ui/views/metric_list.h"

#include "analysis/metrics/intervals.h"
#include "tables/metrics.h"
#include "tables/value.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add(struct sv_metric_list *entries, struct sv_metric_entry entry, const char *format,
		...) SV_PRINTF(3, 4);

static void add(struct sv_metric_list *entries, struct sv_metric_entry entry, const char *format,
		...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(entry.label, sizeof(entry.label), format, arguments);
	va_end(arguments);
	SV_PUSH(entries->list, entry);
}

static const struct sv_metric_entry heading = { .kind = SV_ENTRY_HEADING,
						.lane.kind = SV_LANE_NONE,
						.time_ns = SV_UNKNOWN };

static struct sv_metric_entry total_of(struct sv_figure value, enum sv_role role, const char *key,
				       const char *type)
{
	return (struct sv_metric_entry){ SV_ENTRY_TOTAL,       .value = value,
					 .role = role,         .key = key,
					 .type = type,         .lane.kind = SV_LANE_NONE,
					 .time_ns = SV_UNKNOWN };
}

static void add_totals(const struct sv_document *doc, const struct sv_metrics *metrics,
		       struct sv_metric_list *entries)
{
	const struct sv_clock clock = sv_run_clock(doc->run, metrics->totals.duration_ns);
	if (metrics->windowed)
		add(entries, heading, "totals from %s to %s",
		    sv_instant(metrics->range.from_ns, clock).text,
		    sv_instant(metrics->range.to_ns, clock).text);
	else
		add(entries, heading, "totals");

	for (const struct sv_column *total = sv_total_columns; total->name; total++) {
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
		add(entries, total_of(sv_value_readable(value), role, total->name, NULL), "%s",
		    total->label);
	}
}

static void add_spans(const struct sv_metrics *metrics, struct sv_metric_list *entries)
{
	if (!metrics->spans.present)
		return;
	add(entries, heading, "spans");
	for (size_t i = 0; i < SV_SPAN_COUNTS; i++) {
		const struct sv_span_count count = sv_span_count_at(&metrics->spans, i);

		add(entries, total_of(sv_count(count.count), SV_ROLE_STRONG, count.key, NULL), "%s",
		    count.many);
	}
}

static void add_event_counts(const struct sv_metrics *metrics, struct sv_metric_list *entries)
{
	if (metrics->event_counts.count)
		add(entries, heading, "records of each type");
	for (size_t i = 0; i < metrics->event_counts.count; i++) {
		const char *type = metrics->event_counts.items[i].type;

		add(entries,
		    total_of(sv_count(metrics->event_counts.items[i].count), SV_ROLE_STRONG, NULL,
			     type),
		    "%s", type);
	}
}

static void add_processors(const struct sv_metrics *metrics, bool energy,
			   struct sv_metric_list *entries)
{
	double most_mj = 0;

	if (!metrics->processors.count || (energy && isnan(metrics->totals.total_energy_mj)))
		return;
	for (size_t i = 0; i < metrics->processors.count; i++)
		most_mj = fmax(most_mj, metrics->processors.items[i].figures.energy_mj);
	add(entries, heading, "%s", energy ? "energy" : "utilization");
	for (size_t i = 0; i < metrics->processors.count; i++) {
		const struct sv_processor_row *row = &metrics->processors.items[i];
		const struct sv_metric_entry entry = {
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

		add(entries, entry, "cpu %" PRId64, row->figures.id);
	}
}

static void add_residencies(const struct sv_document *doc, const struct sv_metrics *metrics,
			    uint32_t cluster, enum sv_interval_kind kind,
			    struct sv_metric_list *entries)
{
	const bool cores = kind == SV_INTERVALS_CORES;
	struct sv_residencies residencies = { 0 };
	struct sv_metric_entry entry = {
		SV_ENTRY_BAR, .role = cores ? SV_ROLE_CORES : SV_ROLE_FREQUENCY,
		.lane = { .kind = cores ? SV_LANE_CORES : SV_LANE_FREQUENCY, .index = cluster }
	};
	int64_t unknown_ns = metrics->totals.duration_ns;
	const struct sv_range kept = { sv_max(metrics->range.from_ns, sv_trace_extent(doc).from_ns),
				       metrics->range.to_ns };
	sv_must(sv_find_residencies(doc->run, cluster, kept, kind, &residencies));
	if (residencies.list.count)
		add(entries, heading, "cluster %" PRId64 ": time at each %s",
		    doc->run->registry.clusters.items[cluster].id,
		    cores ? "core count" : "frequency");

	for (size_t i = 0; i < residencies.list.count + (residencies.list.count && unknown_ns > 0);
	     i++) {
		const struct sv_residency residency =
			i < residencies.list.count
				? residencies.list.items[i]
				: (struct sv_residency){ NAN, unknown_ns, metrics->range.from_ns };

		entry.value = sv_duration(residency.time_ns);
		entry.share = (double)residency.time_ns / (double)metrics->totals.duration_ns;
		entry.time_ns = residency.first_ns;
		unknown_ns -= residency.time_ns;
		add(entries, entry, "%s%s", sv_real(residency.value, 7).text,
		    isnan(residency.value) ? ""
		    : !cores               ? " MHz"
		    : residency.value == 1 ? " core"
					   : " cores");
	}
	free(residencies.list.items);
}

void sv_list_metrics(struct sv_document *doc, bool wait, struct sv_metric_list *entries)
{
	const struct sv_run *run = doc->run;
	const struct sv_metrics *of_range = sv_range_metrics(doc, wait),
				*metrics = of_range ? of_range : run->metrics;

	entries->list.count = 0;
	if (doc->range.awaits_metrics) {
		add(entries, heading, "totals of the range");
		add(entries, total_of((struct sv_figure){ "" }, SV_ROLE_TEXT, NULL, NULL),
		    "measuring");
		return;
	}
	if (!metrics->schedules)
		add_spans(metrics, entries);
	add_totals(doc, metrics, entries);
	add_processors(metrics, false, entries);
	add_processors(metrics, true, entries);
	for (size_t i = 0; i < run->order.clusters.count; i++) {
		const uint32_t cluster = run->order.clusters.items[i];

		if (!sv_chosen(&run->scope.clusters, cluster))
			continue;
		add_residencies(doc, metrics, cluster, SV_INTERVALS_FREQUENCY, entries);
		add_residencies(doc, metrics, cluster, SV_INTERVALS_CORES, entries);
	}
	if (metrics->schedules)
		add_spans(metrics, entries);
	add_event_counts(metrics, entries);
}

static bool find_first(const struct sv_point_events *points, enum sv_point_kind kind,
		       struct sv_range range, struct sv_stored_point_event *first)
{
	for (size_t i = sv_point_events_seek(points, range.from_ns);
	     i < points->list.count &&
	     points->list.items[i].time_ns < sv_min(range.to_ns, first->time_ns);
	     i++) {
		if (points->list.items[i].kind == kind) {
			*first = points->list.items[i];
			return true;
		}
	}
	return false;
}

static void go_to_first_point(struct sv_document *doc, enum sv_point_kind kind,
			      struct sv_range range)
{
	const struct sv_store *store = doc->run->store;
	struct sv_stored_point_event first = { .time_ns = INT64_MAX };

	if (find_first(&store->points, kind, range, &first))
		sv_select_lane(doc, SV_LANE_CPU, first.where);
	for (uint32_t cluster = 0; cluster < store->clusters.count; cluster++)
		if (find_first(&store->clusters.items[cluster].points, kind, range, &first))
			sv_select_lane(doc, SV_LANE_FREQUENCY, cluster);
	for (uint32_t task = 0; task < store->tasks.count; task++)
		if (sv_chosen(&doc->run->scope.tasks, task) &&
		    find_first(&store->tasks.items[task].points, kind, range, &first))
			sv_select_lane(doc, SV_LANE_TASK, task);
	if (first.time_ns != INT64_MAX)
		sv_set_cursor(doc, first.time_ns);
}

static void go_to_first_miss(struct sv_document *doc, struct sv_range range, bool unfinished)
{
	for (size_t i = 0; i < doc->misses->list.count; i++) {
		const struct sv_miss *miss = &doc->misses->list.items[i];

		if (sv_range_holds(range, miss->job ? miss->job->release_ns : miss->time_ns) &&
		    (!unfinished || (miss->job && miss->job->status != SV_JOB_FINISHED))) {
			sv_focus_miss(doc, miss);
			return;
		}
	}
}

/* A count leads to the first of what it counts. */
static void go_to_total(struct sv_document *doc, const char *key)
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
		sv_range_metrics(doc, false) ? sv_chosen_range(doc) : SV_ALL_TIME;
	const bool unfinished =
		strcmp(key, "aborted_jobs") == 0 || strcmp(key, "unfinished_misses") == 0;

	if (unfinished || strstr(key, "miss")) {
		go_to_first_miss(doc, range, unfinished);
		return;
	}
	for (size_t i = 0; i < SV_COUNT(counted); i++) {
		if (strcmp(key, counted[i].key) == 0) {
			go_to_first_point(doc, counted[i].kind, range);
			return;
		}
	}
	if (sv_is_windowed(range))
		sv_zoom_to_range(doc, range);
	else
		doc->at.whole = true;
}

static void go_to_first_record(struct sv_document *doc, const char *name)
{
	const struct sv_record_log *log = &doc->run->store->log;
	const uint32_t type = sv_names_find(&doc->run->registry.types, name, strlen(name));
	struct sv_record record = { 0 };
	struct sv_error unread;
	size_t index = 0;

	while (index < sv_log_count(log) && sv_log_cell(log, index, SV_LOG_TYPE) != type)
		index++;
	if (index < sv_log_count(log) &&
	    sv_may_fail(sv_log_read(log, index, &record, &unread), &unread))
		sv_set_cursor(doc, record.time_ns);
	sv_record_release(&record);
}

void sv_go_to_metric(struct sv_document *doc, const struct sv_metric_entry *entry)
{
	if (entry->type)
		go_to_first_record(doc, entry->type);
	if (entry->key)
		go_to_total(doc, entry->key);
	if (entry->lane.kind != SV_LANE_NONE)
		sv_select_lane(doc, entry->lane.kind, entry->lane.index);
	if (entry->time_ns != SV_UNKNOWN)
		sv_set_cursor(doc, entry->time_ns);
}
