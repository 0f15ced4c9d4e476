#include "output/explanations.h"

#include "analysis/explain/causes.h"
#include "analysis/explain/explain.h"
#include "analysis/refresh.h"
#include "base/parallel.h"
#include "output/findings.h"
#include "output/prose.h"
#include "output/rows.h"
#include "output/tables.h"
#include "tables/explanations.h"
#include "tables/tables.h"

#include <stdlib.h>

enum {
	PART_NAME_WIDTH = 8,
	PART_TIME_WIDTH = 9,
	PART_TEXT_AT = 22,
	BLOCK_MISSES = 1024, /* that a thread explains at a time */
};

struct report {
	struct sv_run *run;
	struct sv_cursor cursor;            /* on the explanations */
	const struct sv_findings *findings; /* NULL where one job is explained */
	struct sv_text text, words;
};

static bool put_group(struct sv_row_writer *writer, struct sv_run *run,
		      const struct sv_finding *finding)
{
	const struct sv_diagnosis_row diagnosis = sv_diagnosis_row(finding->info.diagnosis);
	const struct sv_job *worst =
		finding->info.diagnosis ? sv_run_job(run, finding->worst.job.task,
						     finding->worst.job.number, SV_LOCAL(sv_job))
					: NULL;
	enum sv_cause cause = SV_CAUSE_UNKNOWN;

	if (worst && !sv_find_largest_cause(run, worst, &cause))
		return false;
	sv_put_row(writer,
		   (struct sv_value[]){
			   SV_INTEGER(ID, finding->info.task), SV_STRING(finding->info.name),
			   SV_STRING(sv_cause_name(cause)), SV_INTEGER(COUNT, finding->info.count),
			   SV_INTEGER(ID, worst ? worst->number : SV_UNKNOWN),
			   SV_STRING(diagnosis.root_cause), SV_STRING(diagnosis.culprit) });
	return true;
}

/* The groups are the findings of misses. */
static bool write_json_groups(const struct report *report, FILE *out, struct sv_error *error)
{
	static const char *const columns[] = { "task",      "name",       "cause",   "misses",
					       "worst_job", "root_cause", "culprit", NULL };
	const struct sv_findings *findings = report->findings;
	struct sv_row_writer writer = { columns, SV_FORM_JSON, .out = out };
	bool ok = true;

	sv_next_pass(&writer);
	for (size_t i = 0; ok && findings && i < findings->list.count; i++)
		ok = findings->list.items[i].info.kind != SV_FINDING_MISS ||
		     put_group(&writer, report->run, &findings->list.items[i]) ||
		     sv_fail_memory(error);
	return sv_end_rows(&writer, ok, error);
}

static void add_part(struct sv_text *text, const char *name, int64_t time_ns, const char *words)
{
	if (time_ns == SV_UNKNOWN || (time_ns == 0 && !*words))
		return;

	const struct sv_figure time = sv_duration(time_ns);

	sv_text_format(text, "  %s", name);
	sv_text_add_spaces(text, 1 + PART_NAME_WIDTH - (int)strlen(name) +
					 (int)sv_max(0, PART_TIME_WIDTH - (int)strlen(time.text)));
	sv_text_format(text, "%s%s", time.text, *words ? "  " : "");
	sv_text_add_wrapped(text, words, PART_TEXT_AT);
}

static void add_words(struct report *report, int indent)
{
	sv_text_add_spaces(&report->text, indent);
	sv_text_move_wrapped(&report->text, &report->words, indent);
}

static void add_details(struct report *report, const struct sv_explanation *explanation)
{
	/* A span has no parts, but has words on what it held. */
	if (explanation->job.running_ns == SV_UNKNOWN && *explanation->running_text) {
		sv_text_add(&report->words, explanation->running_text);
		add_words(report, 2);
	}
	add_part(&report->text, "running", explanation->job.running_ns, explanation->running_text);
	add_part(&report->text, "backlog", explanation->job.backlog_ns, explanation->backlog_text);
	add_part(&report->text, "waiting", explanation->job.waiting_ns, explanation->waiting_text);
	add_part(&report->text, "blocked", explanation->job.blocked_ns, explanation->blocked_text);
}

static void add_remedy(struct report *report, const struct sv_diagnosis *diagnosis)
{
	if (diagnosis && *diagnosis->remedy) {
		sv_text_add(&report->words, diagnosis->remedy);
		add_words(report, 2);
	}
}

static void add_explanation(struct report *report, const struct sv_job *job,
			    const struct sv_explanation *explanation)
{
	sv_text_add(&report->words, explanation->summary);
	add_words(report, 2);
	sv_describe_times(&report->words, report->run, job, ", ");
	add_words(report, 2);
	add_details(report, explanation);
}

static bool add_miss(struct report *report, size_t number, struct sv_error *error)
{
	const struct sv_miss *miss = sv_explained_miss(&report->cursor, number);
	const struct sv_job *job = sv_job_of_miss(report->run, miss, SV_LOCAL(sv_job));

	sv_text_add(&report->text, report->findings ? "\n" : "");
	sv_describe_miss(&report->words, report->run, miss);
	add_words(report, 0);
	if (!job)
		return true;
	if (!sv_cursor_read(&report->cursor, number, error))
		return false;

	const struct sv_explanation *explanation =
		&((const struct sv_explanation_row *)report->cursor.row)->why;

	add_explanation(report, job, explanation);
	/* Among all the misses, the findings have given each remedy once. */
	if (!report->findings && explanation->job.missed)
		add_remedy(report, explanation->diagnosis);
	return true;
}

/* Explanations are made on every core. Each worker has its own report, on its own copy of the run.
 */
struct workers {
	const struct sv_row_writer *writer; /* NULL for text */
	FILE *out;
	struct sv_error *error;
	struct worker {
		struct sv_run copy;
		struct report report;
		bool failed;
		struct sv_error error;
	} list[];
};

static bool add_row(struct report *report, const struct sv_row_writer *writer, size_t number,
		    struct sv_error *error)
{
	struct sv_value values[SV_MOST_COLUMNS];

	if (!sv_cursor_read(&report->cursor, number, error))
		return false;
	sv_column_values(sv_explanations_table.columns, report->cursor.row, values);
	sv_add_row(&report->text, writer, number, values);
	return true;
}

static void make_block(void *self, size_t number, size_t first, size_t end)
{
	struct workers *workers = self;
	struct worker *worker = &workers->list[number];

	for (size_t i = first; i < end && !worker->failed; i++)
		worker->failed = !(workers->writer ? add_row(&worker->report, workers->writer, i,
							     &worker->error)
						   : add_miss(&worker->report, i, &worker->error));
}

static bool write_block(void *self, size_t number)
{
	struct workers *workers = self;
	struct worker *worker = &workers->list[number];

	if (worker->failed)
		*workers->error = worker->error;
	return !worker->failed &&
	       sv_flush_text(&worker->report.text, workers->out, workers->error) &&
	       !ferror(workers->out);
}

static void free_report(struct report *report)
{
	sv_cursor_close(&report->cursor);
	sv_text_free(&report->text);
	sv_text_free(&report->words);
}

/* Write errors are left for the caller to find in `out`. */
static bool write_misses(const struct report *report, const struct sv_row_writer *writer, FILE *out,
			 struct sv_error *error)
{
	const size_t misses = report->cursor.count, count = sv_workers_for(misses / BLOCK_MISSES);
	struct workers *workers = calloc(1, sizeof(*workers) + count * sizeof(*workers->list));
	bool ok = true;

	if (!workers)
		return sv_fail_memory(error);
	*workers = (struct workers){ writer, out, error };
	for (struct worker *worker = workers->list; ok && worker < workers->list + count;
	     worker++) {
		worker->report = (struct report){ &worker->copy, .findings = report->findings };
		ok = (sv_run_share(&worker->copy, report->run) &&
		      sv_share_explanations(&worker->report.cursor, &report->cursor,
					    &worker->copy)) ||
		     sv_fail_memory(error);
	}
	ok = ok && (sv_run_in_parallel(&(struct sv_parallel_loop){
			    misses, BLOCK_MISSES, count, workers, make_block, write_block }) ||
		    ferror(out));
	for (struct worker *worker = workers->list; worker < workers->list + count; worker++) {
		free_report(&worker->report);
		sv_run_end_sharing(&worker->copy);
	}
	free(workers);
	return ok;
}

static bool write_rows(const struct report *report, enum sv_form form, FILE *out,
		       struct sv_error *error)
{
	const char *names[SV_MOST_COLUMNS];
	struct sv_row_writer writer = { names, form, out, .origin_ns = sv_run_origin(report->run) };

	sv_column_names(sv_explanations_table.columns, names);
	sv_next_pass(&writer);
	writer.row_count = report->cursor.count;
	return sv_end_rows(&writer,
			   sv_flush_text(&writer.line, out, error) &&
				   write_misses(report, &writer, out, error),
			   error);
}

/* The worst occurrence of a finding that is of a thread, and is no miss. */
static bool add_worst(struct report *report, const struct sv_finding *finding,
		      struct sv_error *error)
{
	const struct sv_job *job = &finding->worst.job;

	if (!finding->info.diagnosis || finding->info.kind == SV_FINDING_MISS ||
	    job->task == SV_NONE)
		return true;

	struct sv_explanation *explanation = sv_explain(report->run, job, error);

	if (!explanation)
		return false;
	sv_text_add(&report->text, "\n");
	sv_describe_occurrence(&report->words, report->run, finding);
	add_words(report, 0);
	add_explanation(report, job, explanation);
	sv_explanation_free(explanation);
	return true;
}

static bool write_text(struct report *report, FILE *out, struct sv_error *error)
{
	const size_t findings = report->findings ? report->findings->list.count : 0;
	bool ok = true;

	if (report->findings) {
		sv_text_add_printable(&report->text, report->run->name);
		sv_text_add(&report->text, ": ");
		sv_add_headline(&report->text, report->run->metrics, report->findings);
		sv_text_add(&report->text, findings ? "\n\n" : "\n");
	}
	for (size_t i = 0; ok && i < findings && !ferror(out); i++) {
		sv_add_finding(&report->text, &report->findings->list.items[i]);
		add_remedy(report, report->findings->list.items[i].info.diagnosis);
		ok = sv_flush_text(&report->text, out, error);
	}
	ok = ok && sv_flush_text(&report->text, out, error) &&
	     write_misses(report, NULL, out, error);
	for (size_t i = 0; ok && i < findings && !ferror(out); i++)
		ok = add_worst(report, &report->findings->list.items[i], error) &&
		     sv_flush_text(&report->text, out, error);
	return ok && sv_flush_text(&report->text, out, error);
}

static bool write_json(struct report *report, FILE *out, struct sv_error *error)
{
	fputs("{\"groups\": ", out);
	if (!write_json_groups(report, out, error))
		return false;
	fputs(", \"explanations\": ", out);
	if (!write_rows(report, SV_FORM_JSON, out, error))
		return false;
	if (report->findings) {
		struct sv_cursor findings = sv_cursor_on(&sv_findings_table, report->run);

		fputs(", \"findings\": ", out);

		const bool ok = sv_cursor_open(&findings, error) &&
				sv_write_rows(&findings, SV_FORM_JSON, out, error);

		sv_cursor_close(&findings);
		if (!ok)
			return false;
	}
	fputs("}\n", out);
	return true;
}

bool sv_write_explanations(struct sv_run *run, const struct sv_job *job, enum sv_form form,
			   FILE *out, struct sv_error *error)
{
	struct report report = { .run = run, .cursor = sv_cursor_on(&sv_explanations_table, run) };

	if (!job && form != SV_FORM_CSV &&
	    !(report.findings = sv_run_findings(run, SV_ALL_FINDINGS)))
		return sv_fail_memory(error);
	report.cursor.job = job;
	report.cursor.quick = form == SV_FORM_TEXT;

	const bool ok = sv_cursor_open(&report.cursor, error) &&
			(form == SV_FORM_TEXT   ? write_text(&report, out, error)
			 : form == SV_FORM_JSON ? write_json(&report, out, error)
						: write_rows(&report, form, out, error));

	free_report(&report);
	return ok;
}

bool sv_write_explanations_of_runs(const struct sv_runs *runs, enum sv_form form, FILE *out,
				   struct sv_error *error)
{
	const char *gap = "";
	bool ok = true;

	if (form != SV_FORM_TEXT) {
		fputs(form == SV_FORM_JSON ? "{\"explanations\": " : "", out);
		ok = sv_write_rows_of_runs(&sv_explanations_table, false, runs, form, out, error);
		fputs(ok && form == SV_FORM_JSON ? "}\n" : "", out);
		return ok;
	}
	for (size_t i = 0; ok && i < runs->count && !ferror(out); i++) {
		struct sv_run *run = runs->take(runs->self, i, &sv_explanations_table);

		if (!run)
			continue;
		fputs(gap, out);
		gap = "\n";
		ok = sv_write_explanations(run, NULL, form, out, error);
		runs->give_back(runs->self, i);
	}
	return ok;
}
