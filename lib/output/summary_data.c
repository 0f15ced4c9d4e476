/* The summary for programs: JSON, and CSV with the row names of schedsim's own analyser. */
#include "output/summary.h"

#include "tables/metrics.h"
#include "tables/tables.h"

#include <inttypes.h>

static void add_member(struct sv_text *text, bool first, const struct sv_column *column,
		       const void *row)
{
	sv_text_format(text, "%s\"%s\": ", first ? "{" : ", ", column->name);
	sv_value_add(text, sv_column_value(column, row), SV_FORM_JSON);
}

static void add_object(struct sv_text *text, const struct sv_column *columns, const void *row)
{
	for (size_t i = 0; columns[i].name; i++)
		add_member(text, i == 0, &columns[i], row);
	sv_text_add(text, "}");
}

/* The first column, the id, is the object's key. */
static void add_processor(struct sv_text *text, const struct sv_metrics *metrics, size_t index)
{
	const struct sv_processor_metrics *cpu = sv_metrics_processor(metrics, index);

	sv_text_format(text, "\"proc_%" PRId64 "\": ", cpu->id);
	add_object(text, sv_processor_columns + 1, cpu);
}

static void add_task(struct sv_text *text, const struct sv_metrics *metrics, size_t index)
{
	static const char *const names[] = { "name",      "jobs",     "deadline_misses",
					     "min_slack", "run_time", "max_wakeup_latency" };
	const struct sv_task_row *task = &metrics->tasks.items[index];

	sv_text_format(text, "\"task_%" PRId64 "\": ", task->figures.id);
	for (size_t i = 0; i < SV_COUNT(names); i++)
		add_member(text, i == 0, sv_column_named(sv_tasks_table.columns, names[i]), task);
	sv_text_add(text, "}");
}

static void add_stats(struct sv_text *text, int64_t task, const struct sv_stats *stats)
{
	sv_text_format(text, "\"task_%" PRId64 "\": ", task);
	add_object(text, sv_stat_columns, stats);
}

static void add_response(struct sv_text *text, const struct sv_metrics *metrics, size_t index)
{
	add_stats(text, sv_metrics_task(metrics, index)->id,
		  &sv_metrics_task(metrics, index)->response);
}

static void add_waiting(struct sv_text *text, const struct sv_metrics *metrics, size_t index)
{
	add_stats(text, sv_metrics_task(metrics, index)->id,
		  &sv_metrics_task(metrics, index)->waiting);
}

static void add_event_count(struct sv_text *text, const struct sv_metrics *metrics, size_t index)
{
	sv_text_add_json(text, sv_metrics_event_count(metrics, index)->type);
	sv_text_format(text, ": %" PRId64, sv_metrics_event_count(metrics, index)->count);
}

static const struct sv_column handler_columns[] = {
	{ SV_COLUMN(struct sv_handler_row, "count", COUNT, sums.count) },
	{ SV_COLUMN(struct sv_handler_row, "total", DURATION, sums.total_ns) },
	{ SV_COLUMN(struct sv_handler_row, "longest", DURATION, sums.longest_ns) },
	{ 0 },
};

static void add_handler(struct sv_text *text, const struct sv_metrics *metrics, size_t index)
{
	sv_text_add_json(text, metrics->handlers.items[index].name);
	sv_text_add(text, ": ");
	add_object(text, handler_columns, &metrics->handlers.items[index]);
}

static void add_span_names(struct sv_text *text, const struct sv_span_metrics *spans,
			   enum sv_span_family family, int indent)
{
	const char *gap = "";

	for (const struct sv_span_row *row = spans->rows.items;
	     row && row < spans->rows.items + spans->rows.count; row++) {
		if (row->family != family)
			continue;
		sv_text_format(text, "%s\n%*s", gap, indent + 2, "");
		sv_text_add_json(text, row->name);
		sv_text_add(text, ": ");
		add_object(text, sv_span_names_table.columns + 1, row);
		gap = ",";
	}
	if (*gap)
		sv_text_format(text, "\n%*s", indent, "");
}

static void add_spans(struct sv_text *text, const struct sv_span_metrics *spans, int indent)
{
	static const char *const families[SV_FAMILY_COUNT] = { "by_name", "async_by_name",
							       "chains_by_name" };

	if (!spans->present) {
		sv_text_add(text, "null");
		return;
	}
	sv_text_add(text, "{");
	for (size_t i = 0; i < SV_SPAN_COUNTS; i++)
		sv_text_format(text, "\n%*s\"%s\": %" PRId64 ",", indent + 2, "",
			       sv_span_count_at(spans, i).key, sv_span_count_at(spans, i).count);
	for (enum sv_span_family family = 0; family < SV_FAMILY_COUNT; family++) {
		sv_text_format(text, "%s\n%*s\"%s\": {", family ? "," : "", indent + 2, "",
			       families[family]);
		add_span_names(text, spans, family, indent + 2);
		sv_text_add(text, "}");
	}
	sv_text_format(text, "\n%*s}", indent, "");
}

void sv_add_summary_json(struct sv_text *text, const struct sv_metrics *metrics, int indent)
{
	const struct {
		const char *key;
		size_t count;
		void (*add)(struct sv_text *, const struct sv_metrics *, size_t);
		bool unknown;
	} groups[] = {
		{ "processors", metrics->processors.count, add_processor, false },
		{ "tasks", metrics->tasks.count, add_task, false },
		{ "response_times", metrics->tasks.count, add_response, false },
		{ "waiting_times", metrics->tasks.count, add_waiting, false },
		{ "event_counts", metrics->event_counts.count, add_event_count, false },
		{ "interrupts", metrics->handlers.count, add_handler, !metrics->has_handlers },
	};

	sv_text_add(text, "{\n");
	for (const struct sv_column *total = sv_total_columns; total->name; total++) {
		sv_text_format(text, "%*s\"%s\": ", indent + 2, "", total->name);
		sv_value_add(text, sv_column_value(total, &metrics->totals), SV_FORM_JSON);
		sv_text_add(text, ",\n");
	}
	for (size_t group = 0; group < SV_COUNT(groups); group++) {
		sv_text_format(text, "%*s\"%s\": %s", indent + 2, "", groups[group].key,
			       groups[group].unknown ? "null" : "{");
		for (size_t i = 0; i < groups[group].count; i++) {
			sv_text_format(text, "%s\n%*s", i ? "," : "", indent + 4, "");
			groups[group].add(text, metrics, i);
		}
		if (groups[group].count)
			sv_text_format(text, "\n%*s", indent + 2, "");
		sv_text_add(text, groups[group].unknown ? ",\n" : "},\n");
	}
	sv_text_format(text, "%*s\"spans\": ", indent + 2, "");
	add_spans(text, &metrics->spans, indent + 2);
	sv_text_format(text, "\n%*s}", indent, "");
}

static void end_row(struct sv_text *text, struct sv_value value)
{
	sv_text_add(text, ",");
	sv_value_add(text, value, SV_FORM_CSV);
	sv_text_add(text, "\n");
}

static void add_stat_rows(struct sv_text *text, const char *prefix, int64_t task,
			  const struct sv_stats *stats)
{
	for (const struct sv_column *stat = sv_stat_columns; stat->name; stat++) {
		sv_text_format(text, "%s_task_%" PRId64 "_%s", prefix, task, stat->name);
		end_row(text, sv_column_value(stat, stats));
	}
}

void sv_add_summary_csv(struct sv_text *text, const struct sv_metrics *metrics,
			struct sv_sections sections)
{
	const struct sv_column *totals[SV_MOST_COLUMNS];
	const size_t count = sv_csv_totals(totals, sections);
	const struct sv_processor_metrics *cpu;
	const struct sv_task_metrics *task;

	sv_text_add(text, "metric,value\n");
	for (size_t i = 0; i < count; i++) {
		sv_text_add(text, totals[i]->name);
		end_row(text, sv_column_value(totals[i], &metrics->totals));
	}
	for (size_t i = 0; (cpu = sv_metrics_processor(metrics, i)); i++) {
		sv_text_format(text, "utilization_proc_%" PRId64, cpu->id);
		end_row(text, SV_REAL(SHARE, cpu->utilization));
	}
	for (size_t i = 0; metrics->spans.present && i < SV_SPAN_COUNTS; i++) {
		sv_text_format(text, "spans_%s", sv_span_count_at(&metrics->spans, i).key);
		end_row(text, SV_INTEGER(COUNT, sv_span_count_at(&metrics->spans, i).count));
	}
	for (size_t i = 0; sections.energy && (cpu = sv_metrics_processor(metrics, i)); i++) {
		sv_text_format(text, "energy_proc_%" PRId64 "_mj", cpu->id);
		end_row(text, SV_REAL(ENERGY, cpu->energy_mj));
	}
	for (size_t i = 0; sections.response_times && (task = sv_metrics_task(metrics, i)); i++)
		add_stat_rows(text, "response_time", task->id, &task->response);
	for (size_t i = 0; sections.response_times && (task = sv_metrics_task(metrics, i)); i++)
		add_stat_rows(text, "waiting_time", task->id, &task->waiting);
	for (size_t i = 0; sections.deadline_misses && (task = sv_metrics_task(metrics, i)); i++) {
		sv_text_format(text, "deadline_misses_task_%" PRId64, task->id);
		end_row(text, SV_INTEGER(COUNT, task->deadline_misses));
	}
}

size_t sv_csv_totals(const struct sv_column **totals, struct sv_sections sections)
{
	static const char *const leading[] = {
		"total_jobs",         "completed_jobs",     "deadline_misses",
		"preemptions",        "context_switches",   "average_utilization",
		"transitions",        "cluster_migrations", "core_state_requests",
		"frequency_requests",
	};
	size_t count = 0;

	for (; count < SV_COUNT(leading); count++)
		totals[count] = sv_column_named(sv_total_columns, leading[count]);
	if (sections.energy)
		totals[count++] = sv_column_named(sv_total_columns, "total_energy_mj");
	for (const struct sv_column *total = sv_total_columns; total->name; total++) {
		size_t at = 0;

		while (at < count && totals[at] != total)
			at++;
		if (at == count)
			totals[count++] = total;
	}
	return count;
}
