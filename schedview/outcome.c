#include "schedview/outcome.h"

#include "export/identify.h"
#include "load/file_sets.h"

#include <string.h>

/* Whether a file that could not be read is no trace at all. If only its keywords speak against
 * that, the error is told so. */
static bool can_pass_over(const struct listed_trace *trace, struct sv_error *error)
{
	const enum sv_error_code code = error->code;
	enum sv_file_kind kind;
	struct sv_error unidentified; /* it may be written even on success */

	if (code != SV_ERROR_COMPANION &&
	    (!trace->in_folder || (code != SV_ERROR_FOREIGN && code != SV_ERROR_INPUT)))
		return false;
	if (!sv_identify_file(trace->name, &kind, &unidentified)) {
		*error = unidentified;
		return false;
	}
	if (kind == SV_FILE_REPORT || code == SV_ERROR_COMPANION)
		return kind != SV_FILE_TRACE;
	if (kind == SV_FILE_MENTION)
		sv_error_set(
			error, error->code,
			"%s; it names a scheduler's event, so it is not passed over: if it is a note, move it or start its name with a dot",
			error->text);
	/* An empty file is a run that failed, while a note in UTF-16 is still a note. */
	return (kind == SV_FILE_BINARY || (kind == SV_FILE_OTHER && code == SV_ERROR_FOREIGN)) &&
	       is_named_like_no_trace(trace->name);
}

static void note_failure(struct outcome *outcome, const struct listed_trace *trace,
			 struct sv_error *error)
{
	outcome->is_read = false;
	outcome->passed_over = can_pass_over(trace, error);
	if (!outcome->passed_over) {
		outcome->status = error->code == SV_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
		sv_text_format(&outcome->messages, "schedview: %s\n", error->text);
	} else if (error->code != SV_ERROR_COMPANION) {
		sv_text_add(&outcome->messages, "schedview: ");
		sv_text_add_printable(&outcome->messages, trace->name);
		sv_text_add(&outcome->messages, ": passed over, since it is not a trace\n");
	}
}

/* A pipe cannot be looked into beforehand, to find which others it belongs with. */
static void warn_of_lone_pipe(struct outcome *outcome, const struct listed_trace *trace,
			      const struct command *command)
{
	if (trace->is_recording || trace->in_folder || command->files.count < 2 ||
	    strcmp(outcome->metrics.totals.format, sv_format_of_file_sets()->name) != 0)
		return;
	sv_text_add(&outcome->messages, "schedview: warning: ");
	sv_text_add_printable(&outcome->messages, trace->name);
	sv_text_format(&outcome->messages,
		       ": read as a whole recording; --input-format %s joins it with the others\n",
		       outcome->metrics.totals.format);
}

void outcome_note(struct outcome *outcome, const struct command *command,
		  const struct listed_trace *trace, const struct sv_run *run,
		  struct sv_error *error)
{
	if (run && command->action == ACTION_SUMMARY && command->form == SV_FORM_JSON)
		sv_add_summary_json(&outcome->json, run->metrics, SV_BATCH_INDENT);
	if (outcome->json.failed) {
		sv_fail_memory(error);
		sv_error_locate(error, trace->name);
	}
	if (!run || outcome->json.failed) {
		note_failure(outcome, trace, error);
		return;
	}

	const struct sv_metrics *metrics = run->metrics;

	outcome->is_read = true;
	outcome->metrics =
		(struct sv_metrics){ .totals = metrics->totals, .taskset = metrics->taskset };
	outcome->run = (struct sv_run){ .name = trace->name,
					.selection = &command->options->selection,
					.scope.window = run->scope.window,
					.metrics = &outcome->metrics };
	outcome->status = status_of_metrics(metrics, command->fail_on_miss);
	add_warnings(&outcome->messages, metrics);
	warn_of_lone_pipe(outcome, trace, command);
	if (command->fail_on_miss)
		add_why_inconclusive(&outcome->messages, metrics, trace->name);
}

void outcome_free(struct outcome *outcome)
{
	sv_text_free(&outcome->json);
	sv_text_free(&outcome->messages);
}
