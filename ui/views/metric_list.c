#include "ui/views/metric_list.h"

#include "analysis/metrics/intervals.h"
#include "tables/metrics.h"
#include "tables/tables.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum group {
	VERDICT,
	LOAD,
	JOBS,
	SCHEDULING,
	POWER,
	TRACE,
};

/* In the order that they are shown. Any other total is of scheduling, and comes after these. */
static const struct {
	enum group group;
	const char *key;
} placed_totals[] = {
	{ VERDICT, "deadline_misses" },
	{ VERDICT, "miss_rate" },
	{ VERDICT, "rejected_arrivals" },
	{ VERDICT, "lost_events" },
	{ VERDICT, "skipped_records" },
	{ LOAD, "average_utilization" },
	{ LOAD, "duration" },
	{ JOBS, "total_jobs" },
	{ JOBS, "completed_jobs" },
	{ JOBS, "aborted_jobs" },
	{ JOBS, "unfinished_misses" },
	{ JOBS, "estimated_jobs" },
	{ JOBS, "estimated_misses" },
	{ JOBS, "acceptance_rate" },
	{ SCHEDULING, "effective_preemptions" },
	{ POWER, "total_energy_mj" },
	{ POWER, "average_power_mw" },
	{ POWER, "transitions" },
	{ POWER, "frequency_requests" },
	{ POWER, "core_state_requests" },
	{ TRACE, "format" },
	{ TRACE, "records" },
	{ TRACE, "complete" },
	{ TRACE, "origin_ns" },
};

struct listing {
	const struct sv_document *doc;
	const struct sv_metrics *metrics;
	struct sv_metric_list *entries;
};

static struct sv_metric_entry *add(struct sv_metric_list *entries, enum sv_metric_entry_kind kind,
				   struct sv_value value, const char *format, ...) SV_PRINTF(4, 5);

/* The entry lasts until the next is added. */
static struct sv_metric_entry *add(struct sv_metric_list *entries, enum sv_metric_entry_kind kind,
				   struct sv_value value, const char *format, ...)
{
	struct sv_metric_entry entry = { .kind = kind,
					 .value = value,
					 .role = sv_value_is_known(value) ? SV_ROLE_STRONG
									  : SV_ROLE_QUIET,
					 .link = SV_NO_LINK };
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(entry.label, sizeof(entry.label), format, arguments);
	va_end(arguments);
	SV_PUSH(entries->list, entry);
	return &entries->list.items[entries->list.count - 1];
}

static struct sv_metric_entry *add_heading(struct sv_metric_list *entries, const char *label)
{
	return add(entries, SV_ENTRY_HEADING, SV_NOTHING, "%s", label);
}

static bool is_above_zero(struct sv_value value)
{
	return value.kind < SV_VALUE_REAL ? value.integer > 0 : value.real > 0;
}

static void add_total(const struct listing *listing, const struct sv_column *total,
		      enum group group)
{
	const struct sv_metrics *metrics = listing->metrics;
	const struct sv_value value = sv_column_value(total, &metrics->totals);
	const char *key = total->name;

	/* A trace of spans has no use for a scheduler's figures. */
	if (!metrics->schedules &&
	    (!sv_value_is_known(value) || (metrics->totals.deadline_misses == SV_UNKNOWN &&
					   (strstr(key, "jobs") || strstr(key, "arrivals")))))
		return;

	struct sv_metric_entry *entry =
		add(listing->entries, SV_ENTRY_TOTAL, value, "%s", total->label);

	/* A count of nothing leads nowhere, and a search for it would take long. */
	entry->link.key = value.kind == SV_VALUE_COUNT && !value.integer ? NULL : key;
	if (group == TRACE || strcmp(key, "duration") == 0)
		return;
	/* For these two, 0 is news. */
	if (strcmp(key, "deadline_misses") == 0 || strcmp(key, "acceptance_rate") == 0)
		entry->is_minor = !sv_value_is_known(value);
	else
		entry->is_minor = !is_above_zero(value);
	if (is_above_zero(value) && strstr(key, "miss"))
		entry->role = SV_ROLE_LATE;
	else if (is_above_zero(value) && group == VERDICT && value.kind == SV_VALUE_COUNT)
		entry->role = SV_ROLE_NOTICE;
}

static bool is_placed(const char *key)
{
	for (size_t i = 0; i < SV_COUNT(placed_totals); i++)
		if (strcmp(placed_totals[i].key, key) == 0)
			return true;
	return false;
}

static void add_totals(const struct listing *listing, enum group group)
{
	for (size_t i = 0; i < SV_COUNT(placed_totals); i++)
		if (placed_totals[i].group == group)
			add_total(listing, sv_column_named(sv_total_columns, placed_totals[i].key),
				  group);
	for (const struct sv_column *total = sv_total_columns; group == SCHEDULING && total->name;
	     total++)
		if (!is_placed(total->name))
			add_total(listing, total, group);
}

/* The worst value that any task has in a column of the table `tasks`. */
static void add_worst(const struct listing *listing, const char *label, const char *name, int sign)
{
	const struct sv_column *column = sv_column_named(sv_tasks_table.columns, name);
	const struct sv_task_row *worst = NULL;
	struct sv_value value = SV_NOTHING;

	for (size_t i = 0; i < listing->metrics->tasks.count; i++) {
		const struct sv_task_row *task = &listing->metrics->tasks.items[i];
		const struct sv_value own = sv_column_value(column, task);

		if (sv_value_is_known(own) &&
		    (!worst || sv_compare(own.integer, value.integer) == sign)) {
			worst = task;
			value = own;
		}
	}
	if (!worst)
		return;

	struct sv_metric_entry *entry = add(listing->entries, SV_ENTRY_TOTAL, value, "%s", label);

	entry->subject = worst->label;
	entry->role = value.integer < 0 ? SV_ROLE_LATE : SV_ROLE_STRONG;
	entry->link.lane = *SV_ROW(SV_LANE_TASK, worst->index);
}

static void add_overview(const struct listing *listing)
{
	const struct sv_metrics *metrics = listing->metrics;
	const struct sv_clock clock = sv_run_clock(listing->doc->run, metrics->totals.duration_ns);

	if (metrics->windowed)
		add(listing->entries, SV_ENTRY_HEADING, SV_NOTHING, "from %s to %s",
		    sv_instant(metrics->range.from_ns, clock).text,
		    sv_instant(metrics->range.to_ns, clock).text);
	else
		add_heading(listing->entries, "overview");
	add_totals(listing, VERDICT);
	add_worst(listing, "least slack", "min_slack", -1);
	add_worst(listing, "longest response", "response_max", 1);
	add_worst(listing, "longest wake-up", "max_wakeup_latency", 1);
	add_totals(listing, LOAD);
}

static void add_group(const struct listing *listing, enum group group, const char *heading)
{
	add_heading(listing->entries, heading);
	add_totals(listing, group);
}

static void add_spans(const struct listing *listing)
{
	add_heading(listing->entries, "spans");
	for (size_t i = 0; listing->metrics->spans.present && i < SV_SPAN_COUNTS; i++) {
		const struct sv_span_count count = sv_span_count_at(&listing->metrics->spans, i);
		struct sv_metric_entry *entry =
			add(listing->entries, SV_ENTRY_TOTAL, SV_INTEGER(COUNT, count.count), "%s",
			    count.many);

		entry->link.key = count.key;
		entry->is_minor = count.count <= 0;
	}
}

static void add_handlers(const struct listing *listing)
{
	struct sv_metric_entry *entry = add_heading(listing->entries, "interrupts by handler");

	entry->cells[0] = (struct sv_figure){ "runs" };
	entry->cells[1] = (struct sv_figure){ "total" };
	entry->cells[2] = (struct sv_figure){ "longest" };
	for (size_t i = 0; i < listing->metrics->handlers.count; i++) {
		const struct sv_handler_row *row = &listing->metrics->handlers.items[i];

		entry = add(listing->entries, SV_ENTRY_CELLS,
			    SV_INTEGER(DURATION, row->sums.longest_ns), "%s", row->name);
		entry->cells[0] = sv_count(row->sums.count);
		entry->cells[1] = sv_duration(row->sums.total_ns);
		entry->cells[2] = sv_duration(row->sums.longest_ns);
		entry->link.handler = row->name;
	}
}

static void add_event_counts(const struct listing *listing)
{
	add_heading(listing->entries, "records of each type");
	for (size_t i = 0; i < listing->metrics->event_counts.count; i++) {
		const struct sv_event_count *count = &listing->metrics->event_counts.items[i];

		add(listing->entries, SV_ENTRY_TOTAL, SV_INTEGER(COUNT, count->count), "%s",
		    count->type)
			->link.type = count->type;
	}
}

static void add_processors(const struct listing *listing, bool energy)
{
	const struct sv_metrics *metrics = listing->metrics;
	double most_mj = 0;

	if (isnan(energy ? metrics->totals.total_energy_mj : metrics->totals.average_utilization))
		return;
	for (size_t i = 0; i < metrics->processors.count; i++)
		most_mj = fmax(most_mj, metrics->processors.items[i].figures.energy_mj);
	add_heading(listing->entries, energy ? "energy" : "utilization");
	for (size_t i = 0; i < metrics->processors.count; i++) {
		const struct sv_processor_row *row = &metrics->processors.items[i];
		struct sv_metric_entry *entry =
			add(listing->entries, SV_ENTRY_BAR,
			    energy ? SV_REAL(ENERGY, row->figures.energy_mj)
				   : SV_REAL(SHARE, row->figures.utilization),
			    "cpu %" PRId64, row->figures.id);

		entry->share = !energy       ? row->figures.utilization
			       : most_mj > 0 ? row->figures.energy_mj / most_mj
					     : 0;
		entry->role = energy ? SV_ROLE_FREQUENCY : SV_ROLE_CORES;
		entry->link.lane = *SV_ROW(SV_LANE_CPU, row->index);
	}
}

static void add_residencies(const struct listing *listing, uint32_t cluster,
			    enum sv_interval_kind kind)
{
	const struct sv_document *doc = listing->doc;
	const struct sv_metrics *metrics = listing->metrics;
	const bool cores = kind == SV_INTERVALS_CORES;

	if (cluster >= metrics->residencies.count)
		return;

	const struct sv_residencies residencies =
		cores ? metrics->residencies.items[cluster].cores
		      : metrics->residencies.items[cluster].frequency;
	int64_t unknown_ns = metrics->totals.duration_ns;

	add(listing->entries, SV_ENTRY_HEADING, SV_NOTHING, "cluster %" PRId64 ": time at each %s",
	    doc->run->registry.clusters.items[cluster].id, cores ? "core count" : "frequency");
	for (size_t i = 0; i < residencies.list.count + (residencies.list.count && unknown_ns > 0);
	     i++) {
		const struct sv_residency residency =
			i < residencies.list.count
				? residencies.list.items[i]
				: (struct sv_residency){ NAN, unknown_ns, metrics->range.from_ns };
		struct sv_metric_entry *entry =
			add(listing->entries, SV_ENTRY_BAR, SV_INTEGER(DURATION, residency.time_ns),
			    "%s%s", sv_real(residency.value, 7).text,
			    isnan(residency.value) ? ""
			    : !cores               ? " MHz"
			    : residency.value == 1 ? " core"
						   : " cores");

		entry->share = (double)residency.time_ns / (double)metrics->totals.duration_ns;
		entry->role = cores ? SV_ROLE_CORES : SV_ROLE_FREQUENCY;
		entry->link.lane = *SV_ROW(cores ? SV_LANE_CORES : SV_LANE_FREQUENCY, cluster);
		entry->link.time_ns = residency.first_ns;
		unknown_ns -= residency.time_ns;
	}
}

void sv_list_metrics(const struct sv_document *doc, const struct sv_metrics *metrics,
		     struct sv_metric_list *entries)
{
	const struct listing listing = { doc, metrics, entries };
	const struct sv_run *run = doc->run;

	add_overview(&listing);
	if (!metrics->schedules)
		add_spans(&listing);
	add_group(&listing, JOBS, "jobs");
	add_group(&listing, SCHEDULING, "scheduling");
	add_processors(&listing, false);
	add_handlers(&listing);
	add_group(&listing, POWER, "power");
	add_processors(&listing, true);
	for (size_t i = 0; i < run->order.clusters.count; i++) {
		const uint32_t cluster = run->order.clusters.items[i];

		if (!sv_chosen(&run->scope.clusters, cluster))
			continue;
		add_residencies(&listing, cluster, SV_INTERVALS_FREQUENCY);
		add_residencies(&listing, cluster, SV_INTERVALS_CORES);
	}
	if (metrics->schedules)
		add_spans(&listing);
	add_group(&listing, TRACE, "trace");
	add_event_counts(&listing);
}

size_t sv_metric_section_end(const struct sv_metric_list *entries, size_t heading)
{
	size_t end = heading + 1;

	while (end < entries->list.count && entries->list.items[end].kind != SV_ENTRY_HEADING)
		end++;
	return end;
}

void sv_set_minor_metrics_aside(struct sv_metric_list *entries)
{
	struct sv_metric_entry *items = entries->list.items;
	struct sv_metric_list minor = { 0 };
	size_t kept = 0;

	for (size_t heading = 0, end; heading < entries->list.count; heading = end) {
		const struct sv_metric_entry title = items[heading];
		const size_t first = kept;

		end = sv_metric_section_end(entries, heading);
		for (size_t i = heading; i < end; i++) {
			if (!items[i].is_minor) {
				items[kept++] = items[i];
				continue;
			}
			if (!minor.list.count)
				memcpy(add_heading(&minor, "zero or unknown")->cells, title.cells,
				       sizeof(title.cells));
			items[i].role = SV_ROLE_QUIET;
			SV_PUSH(minor.list, items[i]);
		}
		kept -= kept == first + 1;
	}
	entries->list.count = kept;
	for (size_t i = 0; i < minor.list.count; i++)
		SV_PUSH(entries->list, minor.list.items[i]);
	free(minor.list.items);
}
