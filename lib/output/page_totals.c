/* The lines of totals at the foot of the text summary. */
#include "output/page.h"
#include "output/prose.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
	MOST_HANDLERS = 2,
	HANDLER_WIDTH = 24,
	CPUS_A_LINE = 4,
	CPU_LINES = 2,
	MOST_RULES = 3
};

void sv_page_end_line(struct sv_page *page, const char *label)
{
	const int indent = label ? SV_PAGE_LABEL_WIDTH : 0;

	sv_text_add_padded(&page->text, label ? label : "", -indent);
	sv_text_move_wrapped(&page->text, &page->line, indent);
}

static void add_job_totals(struct sv_page *page)
{
	const struct sv_totals *totals = &page->metrics->totals;
	struct sv_text *line = &page->line;

	sv_text_format(line, "%s arrived, %s finished", sv_count(totals->total_jobs).text,
		       sv_count(totals->completed_jobs).text);
	if (totals->aborted_jobs > 0)
		sv_text_format(line, ", %s dropped", sv_count(totals->aborted_jobs).text);
	if (page->metrics->pending_jobs)
		sv_text_format(line, ", %s pending", sv_count(page->metrics->pending_jobs).text);
	if (totals->estimated_jobs > 0)
		sv_text_format(line, ", %s estimated (~)", sv_count(totals->estimated_jobs).text);
	if (totals->rejected_arrivals) {
		sv_add_counted(line, "; ", totals->rejected_arrivals, "arrival rejected",
			       "arrivals rejected");
		sv_text_format(line, " (%s accepted)", sv_percent(totals->acceptance_rate).text);
	}
	sv_page_end_line(page, "Jobs");
	if (totals->unfinished_misses <= 0 && totals->estimated_misses <= 0)
		return;
	sv_text_format(line, "%s finished late, %s never finished",
		       sv_count(totals->deadline_misses - totals->unfinished_misses -
				page->metrics->lone_misses)
			       .text,
		       sv_count(totals->unfinished_misses).text);
	if (totals->estimated_misses)
		sv_text_format(line, "; %s of them estimated (~)",
			       sv_count(totals->estimated_misses).text);
	sv_page_end_line(page, "Misses");
}

static void add_scheduling_totals(struct sv_page *page)
{
	const struct sv_totals *totals = &page->metrics->totals;
	struct sv_text *line = &page->line;

	if (totals->context_switches == SV_UNKNOWN) {
		sv_text_add(line, "unknown: the trace records no dispatches");
	} else {
		sv_add_counted(line, "", totals->effective_preemptions, "preemption",
			       "preemptions");
		if (totals->preemptions != SV_UNKNOWN)
			sv_text_format(line, " (%s recorded)", sv_count(totals->preemptions).text);
		sv_add_counted(line, ", ", totals->context_switches, "dispatch", "dispatches");
		sv_add_counted(line, ", ", totals->migrations, "migration", "migrations");
	}
	if (totals->cluster_migrations > 0)
		sv_add_counted(line, ", ", totals->cluster_migrations, "move between clusters",
			       "moves between clusters");
	sv_page_end_line(page, "Scheduling");
}

static void add_power_totals(struct sv_page *page)
{
	const struct sv_totals *totals = &page->metrics->totals;
	struct sv_text *line = &page->line;

	if (totals->transitions == SV_UNKNOWN && totals->core_state_requests == SV_UNKNOWN &&
	    isnan(totals->total_energy_mj))
		return;
	sv_add_counted(line, "", totals->transitions, "frequency change", "frequency changes");
	if (totals->frequency_requests != totals->transitions)
		sv_add_counted(line, " of ", totals->frequency_requests, "request", "requests");
	sv_add_counted(line, ", ", totals->core_state_requests, "core sleep or wake",
		       "core sleeps and wakes");
	sv_page_end_line(page, "Power");

	sv_text_add(line, sv_from_milli(totals->total_energy_mj, "J").text);
	if (!isnan(totals->average_power_mw))
		sv_text_format(line, ", %s on average",
			       sv_from_milli(totals->average_power_mw, "W").text);
	sv_page_end_line(page, "Energy");
}

static void add_utilization(struct sv_page *page)
{
	const struct sv_metrics *metrics = page->metrics;
	const struct sv_processor_metrics *cpu, *least = sv_metrics_processor(metrics, 0),
						*most = least;
	const bool known = !isnan(metrics->totals.average_utilization),
		   listed = metrics->processors.count <= (size_t)CPUS_A_LINE * CPU_LINES;

	for (size_t i = 0; (cpu = sv_metrics_processor(metrics, i)); i++) {
		least = cpu->utilization < least->utilization ? cpu : least;
		most = cpu->utilization > most->utilization ? cpu : most;
	}
	sv_text_add(&page->line, sv_percent(metrics->totals.average_utilization).text);
	if (known && metrics->processors.count > 1)
		sv_text_add(&page->line, " on average");
	if (known && !listed)
		sv_text_format(&page->line,
			       ", from %s (cpu %" PRId64 ") to %s (cpu %" PRId64
			       "); --energy lists each",
			       sv_percent(least->utilization).text, least->id,
			       sv_percent(most->utilization).text, most->id);
	sv_page_end_line(page, "Utilization");
	for (size_t i = 0; known && listed && metrics->processors.count > 1 &&
			   (cpu = sv_metrics_processor(metrics, i));
	     i++) {
		const bool last =
			i % CPUS_A_LINE == CPUS_A_LINE - 1 || i + 1 == metrics->processors.count;

		sv_text_format(&page->text, "%*scpu %" PRId64 " %6s%s",
			       i % CPUS_A_LINE ? 4 : SV_PAGE_LABEL_WIDTH, "", cpu->id,
			       sv_percent(cpu->utilization).text, last ? "\n" : "");
	}
	if (metrics->before_bulk_ns > 0) {
		sv_text_format(
			&page->line,
			"This counts the %s before the recording began as idle; --from leaves it out.",
			sv_duration(metrics->before_bulk_ns).text);
		sv_page_end_line(page, "");
	}
}

/* One line for each rule that made jobs, with the first task that it made them for. */
static void add_job_rules(struct sv_page *page)
{
	const char *told[MOST_RULES];
	size_t count = 0;

	for (size_t i = 0; i < page->worst_count && count < MOST_RULES; i++) {
		const char *rule = page->worst[i].job_rule;
		int64_t others = 0;
		size_t known = 0;

		while (rule && known < count && strcmp(told[known], rule) != 0)
			known++;
		if (!rule || known < count)
			continue;
		for (size_t other = i + 1; other < page->worst_count; other++)
			others += page->worst[other].job_rule &&
				  strcmp(page->worst[other].job_rule, rule) == 0;
		sv_text_add(&page->line, page->worst[i].label);
		if (others)
			sv_add_counted(&page->line, " and ", others, "other", "others");
		sv_text_format(&page->line, ": %s", rule);
		sv_page_end_line(page, count ? "" : "Jobs from");
		told[count++] = rule;
	}
}

static void add_span_totals(struct sv_page *page)
{
	for (size_t i = 0; i < SV_SPAN_COUNTS; i++) {
		const struct sv_span_count count = sv_span_count_at(&page->metrics->spans, i);

		if (count.count)
			sv_add_counted(&page->line, page->line.bytes.count ? ", " : "", count.count,
				       count.one, count.many);
	}
	if (page->line.bytes.count)
		sv_page_end_line(page, "Holds");
}

static void add_handlers(struct sv_page *page)
{
	const size_t count = page->metrics->handlers.count;

	for (size_t i = 0; i < count && i < MOST_HANDLERS; i++) {
		const struct sv_handler_row *row = &page->metrics->handlers.items[i];

		sv_add_shortened(&page->line, row->name, HANDLER_WIDTH);
		sv_add_counted(&page->line, ": ", row->sums.count, "run", "runs");
		sv_text_format(&page->line, ", %s in all, longest %s",
			       sv_duration(row->sums.total_ns).text,
			       sv_duration(row->sums.longest_ns).text);
		if (i + 1 == MOST_HANDLERS && count > MOST_HANDLERS)
			sv_text_format(&page->line, "; %zu more", count - MOST_HANDLERS);
		sv_page_end_line(page, i ? "" : "Interrupts");
	}
}

static const char *hint_for(const struct sv_page *page)
{
	const struct sv_metrics *metrics = page->metrics;
	bool lacks_deadlines = false;

	for (size_t i = 0; i < metrics->tasks.count; i++)
		lacks_deadlines |= metrics->tasks.items[i].lacks_deadlines;
	if (metrics->totals.deadline_misses == SV_UNKNOWN &&
	    metrics->totals.preemptions == SV_UNKNOWN &&
	    metrics->totals.context_switches != SV_UNKNOWN)
		return "The trace records no wake-ups, so jobs and misses are unknown.";
	if (metrics->totals.deadline_misses == SV_UNKNOWN && metrics->schedules &&
	    page->findings->list.count)
		return "--explain says more, and --deadline NAME=5ms judges a thread's jobs.";
	if (metrics->totals.deadline_misses == SV_UNKNOWN && metrics->schedules)
		return "--deadline NAME=5ms finds a thread's jobs and misses.";
	if (metrics->totals.deadline_misses == SV_UNKNOWN)
		return metrics->spans.rows.count
			       ? "--deadline 'NAME=2ms' judges each span of that name as a job."
			       : NULL;
	if (lacks_deadlines)
		return "A job with no deadline is late only if the trace says so: give --scenario, --deadline or --implicit-deadlines.";
	return metrics->totals.deadline_misses > 0 ? "--explain says why each job was late." : NULL;
}

void sv_page_add_totals(struct sv_page *page)
{
	const struct sv_metrics *metrics = page->metrics;
	const char *hint = hint_for(page);

	if (metrics->totals.deadline_misses != SV_UNKNOWN)
		add_job_totals(page);
	add_job_rules(page);
	if (metrics->schedules) {
		add_scheduling_totals(page);
		add_handlers(page);
		add_power_totals(page);
		add_utilization(page);
	}
	add_span_totals(page);
	if (hint) {
		sv_text_add(&page->line, hint);
		sv_page_end_line(page, NULL);
	}
}
