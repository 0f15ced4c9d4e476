#include "schedview/report.h"

#include "load/second_pass.h"
#include "output/explanations.h"
#include "output/prose.h"
#include "output/query.h"
#include "output/tables.h"
#include "schedview/destination.h"
#include "schedview/plot.h"
#include "ui/print.h"
#include "ui/session.h"

static bool write_page(const struct command *command, struct sv_trace *trace, FILE *out,
		       struct sv_error *error)
{
	struct sv_findings *findings = sv_find_in_second_pass(trace, error);
	const bool ok =
		findings && sv_write_summary_text(sv_trace_metrics(trace), findings,
						  trace->run.name, command->sections, out, error);

	sv_findings_free(findings);
	return ok;
}

bool write_summary(const struct command *command, struct sv_trace *trace, FILE *out,
		   struct sv_error *error)
{
	const struct sv_metrics *metrics = sv_trace_metrics(trace);
	struct sv_text text = { 0 };

	if (command->form == SV_FORM_TEXT)
		return write_page(command, trace, out, error);
	if (command->form == SV_FORM_CSV) {
		sv_add_summary_csv(&text, metrics, command->sections);
	} else {
		sv_add_summary_json(&text, metrics, 0);
		sv_text_add(&text, "\n");
	}

	const bool ok = sv_flush_text(&text, out, error);

	sv_text_free(&text);
	return ok;
}

static bool write_explanations(const struct command *command, struct sv_trace *trace, FILE *out,
			       struct sv_error *error)
{
	const struct sv_job *job =
		command->job ? sv_run_job_named(&trace->run, command->job, error, SV_LOCAL(sv_job))
			     : NULL;

	return (job || !command->job) &&
	       sv_write_explanations(&trace->run, job, command->form, out, error);
}

static bool write_table(const struct command *command, struct sv_trace *trace, FILE *out,
			struct sv_error *error)
{
	const struct sv_table *table = command->table;
	struct sv_cursor cursor = sv_cursor_on(table, &trace->run);

	if (command->layout_format)
		return (!table->check || table->check(&trace->run, error)) &&
		       sv_trace_write_listing(trace, command->layout_format, out, error);
	cursor.file_order = command->file_order;
	return sv_write_table(cursor, command->form, out, error);
}

bool write_export(const struct command *command, struct sv_trace *trace, struct sv_trace *before,
		  const struct sv_comparison *comparison, FILE *out, struct sv_error *error)
{
	const struct sv_colours colours =
		command->export->draws ? figure_colours(command) : (struct sv_colours){ 0 };
	const struct sv_export_request request = {
		trace, trace->run.scope.window, { command->width, &colours }, before, comparison,
		NULL
	};

	return command->export->write(&request, out, error);
}

bool write_query(const struct command *command, const struct sv_runs *runs, FILE *out,
		 struct sv_error *error)
{
	const struct sv_question question = { command->query, .runs = runs };

	return command->plots ? write_plot(command, &question, out, error)
			      : sv_write_query(&question, command->form, out, error);
}

static bool write_report(struct command *command, struct sv_trace *trace, FILE *out,
			 struct sv_error *error)
{
	const struct sv_runs runs = sv_one_run(&trace->run);

	switch (command->action) {
	case ACTION_QUERY:
		return write_query(command, &runs, out, error);
	case ACTION_TABLE:
		return write_table(command, trace, out, error);
	case ACTION_EXPLAIN:
		return write_explanations(command, trace, out, error);
	case ACTION_PRINT:
		return sv_print_timeline(trace, NULL, command->options, &command->ui,
					 (int)command->width.value, out, error);
	case ACTION_EXPORT:
		return write_export(command, trace, NULL, NULL, out, error);
	default:
		return write_summary(command, trace, out, error);
	}
}

static enum sv_keep needs_of(const struct command *command)
{
	if (command->action == ACTION_TABLE)
		return command->layout_format ? SV_KEEP_METRICS : command->table->needs;
	if (command->action == ACTION_EXPORT)
		return command->export->needs;
	if (command->action == ACTION_PRINT && command->ui.commands.count)
		return SV_KEEP_RECORDS;
	return command->action == ACTION_SUMMARY ? SV_KEEP_METRICS : SV_KEEP_SCHEDULE;
}

bool find_needs(const struct command *command, const struct sv_runs *runs, enum sv_keep *needs,
		struct sv_error *error)
{
	const struct sv_question question = { command->query, .runs = runs };

	*needs = needs_of(command);
	return command->action != ACTION_QUERY || sv_query_needs(&question, needs, error);
}

enum status run_report(struct command *command, struct sv_reader *reader)
{
	const char *const name = reader->input.name;
	struct sv_error error;
	enum sv_keep needs;

	if (!destination_spares(command, reader, &error) ||
	    !find_needs(command, &(struct sv_runs){ 1, .names = &name }, &needs, &error)) {
		sv_reader_free(reader);
		return status_of_error(&error);
	}

	struct sv_trace *trace = sv_trace_read(reader, command->options, needs, &error);
	FILE *out = trace ? destination_open(command, &error) : NULL;
	enum status status;

	if (out && destination_close(out, write_report(command, trace, out, &error), &error)) {
		print_warnings(sv_trace_metrics(trace));
		if (command->fail_on_miss)
			print_why_inconclusive(sv_trace_metrics(trace), trace->run.name);
		status = status_of_metrics(sv_trace_metrics(trace), command->fail_on_miss);
	} else {
		status = status_of_error(&error);
	}
	sv_trace_free(trace);
	return status;
}

enum status run_viewer(struct command *command, struct sv_reader *reader, struct sv_reader *before)
{
	struct sv_metrics *metrics[2] = { NULL, NULL };
	enum status status = STATUS_DONE;
	struct sv_error error;

	if (!sv_run_viewer(reader, before, command->options, &command->ui, metrics, &error))
		return status_of_error(&error);
	for (size_t i = 0; i < SV_COUNT(metrics); i++) {
		if (!metrics[i])
			continue;
		print_warnings(metrics[i]);
		status = status == STATUS_DONE ? status_of_metrics(metrics[i], false) : status;
		sv_metrics_free(metrics[i]);
	}
	return status;
}
