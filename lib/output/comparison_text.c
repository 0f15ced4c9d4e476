/* A comparison for people: only what changed, worst first. */
#include "analysis/compare/divergence.h"
#include "analysis/explain/explain.h"
#include "output/comparison.h"
#include "output/prose.h"
#include "output/rows.h"
#include "output/verdict.h"

#include <inttypes.h>
#include <string.h>

enum {
	MOST_ROWS = 8,
	MOST_UNMATCHED = 6,
	WIDEST_NAME = 20,
};

struct report {
	const struct sv_comparison *comparison;
	size_t most_rows;
	struct sv_row_writer writer;
	struct sv_text text, line;
	FILE *out;
};

static bool is_unchanged(const struct sv_change *change, void *context)
{
	(void)context;
	return !sv_is_changed(change);
}

static bool task_changed(const struct sv_task_pair *pair)
{
	return !pair->rows[SV_A] || !pair->rows[SV_B] ||
	       !sv_walk_task_changes(pair, is_unchanged, NULL);
}

static bool name_changed(const struct sv_name_pair *pair)
{
	return !pair->rows[SV_A] || !pair->rows[SV_B] ||
	       !sv_walk_name_changes(pair, is_unchanged, NULL);
}

static bool has_jobs(const struct sv_comparison *comparison)
{
	return comparison->runs[SV_A]->metrics->totals.total_jobs > 0 ||
	       comparison->runs[SV_B]->metrics->totals.total_jobs > 0;
}

/* A table of jobs' figures has nothing to say of a thread with none. */
static bool is_listed(const struct sv_comparison *comparison, const struct sv_task_pair *pair)
{
	return task_changed(pair) &&
	       (!has_jobs(comparison) || (pair->rows[SV_A] && pair->rows[SV_A]->figures.jobs > 0) ||
		(pair->rows[SV_B] && pair->rows[SV_B]->figures.jobs > 0));
}

static size_t changed_tasks(const struct sv_comparison *comparison)
{
	size_t count = 0;

	for (size_t i = 0; i < comparison->tasks.count; i++)
		count += is_listed(comparison, &comparison->tasks.items[i]);
	return count;
}

static size_t changed_names(const struct sv_comparison *comparison)
{
	size_t count = 0;

	for (size_t i = 0; i < comparison->names.count; i++)
		count += name_changed(&comparison->names.items[i]);
	return count;
}

static bool totals_changed(const struct sv_comparison *comparison)
{
	return !sv_walk_total_changes(comparison, is_unchanged, NULL);
}

void sv_add_comparison_verdict(struct sv_text *text, const struct sv_comparison *comparison)
{
	const int64_t a = comparison->runs[SV_A]->metrics->totals.deadline_misses,
		      b = comparison->runs[SV_B]->metrics->totals.deadline_misses,
		      worse = (int64_t)sv_tasks_that_miss_more(comparison);
	const bool same = comparison->divergence.kind <= SV_DIVERGENCE_NEVER &&
			  !comparison->changed.count && !totals_changed(comparison) &&
			  !changed_tasks(comparison) && !changed_names(comparison);

	if (comparison->with_export) {
		sv_text_add(text, same ? "No difference" : "The export is not of this schedule");
	} else if (!comparison->same_kind && !comparison->names.count && !comparison->tasks.count) {
		sv_text_add(
			text,
			"Nothing can be compared: one run is a schedule, and the other only spans");
	} else if (same) {
		sv_text_add(text, comparison->divergence.kind == SV_DIVERGENCE_NEVER
					  ? "No difference"
					  : "No difference in the figures that both have");
	} else if (a == SV_UNKNOWN && b == SV_UNKNOWN) {
		sv_text_add(text, "The runs differ; no deadlines are known");
	} else if (a == SV_UNKNOWN || b == SV_UNKNOWN) {
		sv_text_format(text, "The runs differ; %c has no deadlines",
			       a == SV_UNKNOWN ? 'A' : 'B');
	} else {
		if (worse)
			sv_add_counted(text, "", worse, "task misses", "tasks miss");
		sv_add_counted(
			text, worse ? " more in B; in all, " : "No task misses more in B; in all, ",
			b, "miss", "misses");
		sv_text_format(text, " against %s in A", sv_count(a).text);
	}
}

static void end_line(struct report *report, const char *start)
{
	sv_text_add(&report->text, start);
	sv_text_move_wrapped(&report->text, &report->line, (int)strlen(start));
}

static void add_heading(struct report *report)
{
	const struct sv_comparison *comparison = report->comparison;

	sv_add_comparison_verdict(&report->line, comparison);
	sv_text_add(&report->line, ".");
	end_line(report, "");
	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		sv_text_format(&report->line, "%s: ", comparison->runs[side]->name);
		sv_add_verdict(&report->line, comparison->runs[side]->metrics);
		end_line(report, side == SV_A ? "A  " : "B  ");
	}
	sv_describe_divergence(&report->line, comparison);
	end_line(report, "");
}

static struct sv_figure rate_words(struct sv_value rate)
{
	return sv_value_is_known(rate) && rate.real >= 1000 && rate.real < 1e18
		       ? sv_count((int64_t)(rate.real + 0.5))
		       : sv_real(rate.real, 4);
}

static bool put_total(const struct sv_change *change, void *context)
{
	struct report *report = context;
	const struct sv_figure words = sv_readable_change(change->change), rates[SV_SIDES] = {
		rate_words(sv_rate_in(report->comparison, SV_A, change->values[SV_A])),
		rate_words(sv_rate_in(report->comparison, SV_B, change->values[SV_B])),
	};
	const bool incomparable = report->comparison->same_kind &&
				  !sv_value_is_known(change->change) &&
				  sv_value_is_known(change->values[SV_A]) &&
				  sv_value_is_known(change->values[SV_B]) &&
				  change->values[SV_A].integer != change->values[SV_B].integer;
	const bool rate_changed = change->has_rate && sv_lengths_differ(report->comparison) &&
				  sv_value_is_known(change->change) && change->values[SV_A].integer;

	return !(sv_is_changed(change) || incomparable || rate_changed) ||
	       sv_put_row(&report->writer,
			  (struct sv_value[]){
				  SV_STRING(change->label), change->values[SV_A],
				  change->values[SV_B], SV_FIGURE(incomparable ? "-" : words.text),
				  SV_FIGURE(sv_percent_change(change).text),
				  SV_FIGURE(change->has_rate ? rates[SV_A].text : "-"),
				  SV_FIGURE(change->has_rate ? rates[SV_B].text : "-") });
}

static void list_totals(struct report *report)
{
	sv_walk_total_changes(report->comparison, put_total, report);
}

/* Two figures of a task or a name; the second has its change beside it. */
struct picks {
	const char *keys[2];
	struct sv_change found[2];
};

static bool pick(const struct sv_change *change, void *context)
{
	struct picks *picks = context;

	for (size_t i = 0; i < SV_COUNT(picks->keys); i++)
		if (strcmp(change->key, picks->keys[i]) == 0)
			picks->found[i] = *change;
	return true;
}

static bool put_picks(struct report *report, const struct picks *picks)
{
	const struct sv_change *found = picks->found;

	sv_text_clear(&report->line);
	sv_add_shortened(&report->line, found[0].subject, WIDEST_NAME);
	return sv_put_row(&report->writer,
			  (struct sv_value[]){ SV_STRING(sv_text_string(&report->line)),
					       found[0].values[SV_A], found[0].values[SV_B],
					       found[1].values[SV_A], found[1].values[SV_B],
					       SV_FIGURE(sv_readable_change(found[1].change).text),
					       SV_FIGURE(sv_percent_change(&found[1]).text) });
}

static void list_tasks(struct report *report)
{
	const struct sv_comparison *comparison = report->comparison;
	struct picks picks = { .keys = { has_jobs(comparison) ? "deadline_misses" : "run_time",
					 has_jobs(comparison) ? "response_max"
							      : "max_wakeup_latency" } };
	size_t rows = 0;

	for (size_t i = 0; i < comparison->tasks.count && rows < report->most_rows; i++) {
		if (!is_listed(comparison, &comparison->tasks.items[i]))
			continue;
		sv_walk_task_changes(&comparison->tasks.items[i], pick, &picks);
		rows = put_picks(report, &picks) ? rows + 1 : SIZE_MAX;
	}
}

static void list_names(struct report *report)
{
	const struct sv_comparison *comparison = report->comparison;
	struct picks picks = { .keys = { "count", "total" } };
	size_t rows = 0;

	for (size_t i = 0; i < comparison->names.count && rows < report->most_rows; i++) {
		if (!name_changed(&comparison->names.items[i]))
			continue;
		sv_walk_name_changes(&comparison->names.items[i], pick, &picks);
		rows = put_picks(report, &picks) ? rows + 1 : SIZE_MAX;
	}
}

static void add_rest(struct report *report, size_t count, const char *option)
{
	if (count > report->most_rows)
		sv_text_format(&report->text, "and %s more (%s lists them all)\n",
			       sv_count((int64_t)(count - report->most_rows)).text, option);
}

static bool write_table(struct report *report, const char *const *columns,
			void (*list)(struct report *), size_t count, struct sv_error *error)
{
	sv_text_add(&report->text, "\n");
	if (!sv_flush_text(&report->text, report->out, error))
		return false;
	report->writer = (struct sv_row_writer){ columns, SV_FORM_TEXT, .out = report->out };
	while (sv_next_pass(&report->writer))
		list(report);
	sv_text_clear(&report->line);
	add_rest(report, count, "--response-times");
	return sv_end_rows(&report->writer, true, error);
}

static void add_unmatched(struct report *report, enum sv_side side)
{
	const struct sv_comparison *comparison = report->comparison;
	const size_t most = report->most_rows == MOST_ROWS ? MOST_UNMATCHED : SIZE_MAX;
	size_t count = 0;

	for (size_t i = 0; i < comparison->tasks.count; i++) {
		const struct sv_task_pair *pair = &comparison->tasks.items[i];

		if (!pair->rows[sv_other_side(side)] && count++ < most)
			sv_text_format(&report->line, "%s%s", count > 1 ? ", " : "",
				       pair->rows[side]->label);
	}
	if (count > most)
		sv_text_format(&report->line, " and %s more",
			       sv_count((int64_t)(count - most)).text);
	if (count)
		end_line(report, side == SV_A ? "Only in A: " : "Only in B: ");
}

static void add_changed_jobs(struct report *report, enum sv_side side)
{
	const struct sv_comparison *comparison = report->comparison;
	size_t count = 0;

	for (size_t i = 0; i < comparison->changed.count; i++) {
		const struct sv_changed_job *changed = &comparison->changed.items[i];
		const struct sv_job *job = sv_changed_job_in(comparison, changed, side,
							     SV_LOCAL(sv_job)),
				    *other = sv_changed_job_in(comparison, changed,
							       sv_other_side(side),
							       SV_LOCAL(sv_job));

		if (changed->missed_in != side || count++ >= report->most_rows)
			continue;
		if (count == 1)
			sv_text_format(&report->text, "\nMissed only in %c:\n",
				       sv_side_letter(side));
		sv_text_format(&report->line, "%s job %" PRIu32 " ",
			       sv_run_label(comparison->runs[side], job->task), job->number);
		sv_describe_outcome(&report->line, comparison->runs[side], job);
		sv_text_format(&report->line, other ? "; in %c it " : "; %c has no such job",
			       sv_side_letter(sv_other_side(side)));
		if (other)
			sv_describe_outcome(&report->line, comparison->runs[sv_other_side(side)],
					    other);
		end_line(report, "  ");
	}
	add_rest(report, count, "--deadline-misses");
}

static bool write_report(struct report *report, struct sv_error *error)
{
	static const char *const with_jobs[] = { "task", "missed A", "B",    "max response A",
						 "B",    "change",   "in %", NULL },
				 *const without_jobs[] = { "task",          "run time A", "B",
							   "max latency A", "B",          "change",
							   "in %",          NULL },
				 *const of_names[] = { "span", "count A", "B",    "total A",
						       "B",    "change",  "in %", NULL };
	const struct sv_comparison *comparison = report->comparison;
	const char *const of_totals[] = { "total", "A",
					  "B",     "change",
					  "in %",  sv_lengths_differ(comparison) ? "A/s" : NULL,
					  "B/s",   NULL };
	const size_t tasks = changed_tasks(comparison), names = changed_names(comparison);

	add_heading(report);
	add_unmatched(report, SV_A);
	add_unmatched(report, SV_B);
	if ((tasks && !write_table(report, has_jobs(comparison) ? with_jobs : without_jobs,
				   list_tasks, tasks, error)) ||
	    (names && !write_table(report, of_names, list_names, names, error)) ||
	    (totals_changed(comparison) && !write_table(report, of_totals, list_totals, 0, error)))
		return false;
	add_changed_jobs(report, SV_B);
	add_changed_jobs(report, SV_A);
	return sv_flush_text(&report->text, report->out, error);
}

bool sv_write_comparison_text(const struct sv_comparison *comparison, bool in_full, FILE *out,
			      struct sv_error *error)
{
	struct report report = { comparison, in_full ? SIZE_MAX - 1 : MOST_ROWS, .out = out };
	const bool ok = write_report(&report, error);

	sv_text_free(&report.text);
	sv_text_free(&report.line);
	return ok;
}
