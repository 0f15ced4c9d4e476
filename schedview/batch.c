/* Summarises many traces on all cores. Rows and messages keep the listing's order. */
#include "base/clock.h"
#include "base/output_file.h"
#include "base/runner.h"
#include "export/identify.h"
#include "export/overwrite.h"
#include "load/file_sets.h"
#include "load/trace.h"
#include "schedview/destination.h"
#include "schedview/listing.h"
#include "schedview/report.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	PROGRESS_EVERY_MS = 100
};

struct outcome {
	bool has_row, passed_over;
	enum status status;
	struct sv_totals totals;
	struct sv_text json, messages;
};

struct batch {
	const struct command *command;
	struct listing *listing;
	struct outcome *outcomes;
	atomic_size_t taken, done;
	bool shows_progress;
	_Atomic int64_t next_progress_ms;
};

/* Whether a file that could not be read is no trace at all. If only its keywords speak against
 * that, the error is told so. */
static bool can_pass_over(const struct listed_trace *trace, struct sv_error *error)
{
	const enum sv_error_code code = error->code;
	enum sv_file_kind kind;

	if (code != SV_ERROR_COMPANION &&
	    (!trace->in_folder || (code != SV_ERROR_FOREIGN && code != SV_ERROR_INPUT)))
		return false;
	if (!sv_identify_file(trace->name, &kind, error))
		return false;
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
	    strcmp(outcome->totals.format, sv_format_of_file_sets()->name) != 0)
		return;
	sv_text_add(&outcome->messages, "schedview: warning: ");
	sv_text_add_printable(&outcome->messages, trace->name);
	sv_text_format(&outcome->messages,
		       ": read as a whole recording; --input-format %s joins it with the others\n",
		       outcome->totals.format);
}

static void summarise(const struct command *command, const struct listed_trace *trace,
		      struct outcome *outcome)
{
	struct sv_error error;
	struct sv_metrics *metrics = sv_metrics_of_reader(
		listed_trace_open(trace, command->options, &error), command->options, &error);

	if (metrics && command->form == SV_FORM_JSON)
		sv_add_summary_json(&outcome->json, metrics, SV_BATCH_INDENT);
	if (outcome->json.failed) {
		sv_fail_memory(&error);
		sv_error_locate(&error, trace->name);
	}
	outcome->has_row = metrics && !outcome->json.failed;
	if (outcome->has_row) {
		outcome->totals = *sv_metrics_totals(metrics);
		outcome->status = status_of_metrics(metrics, command->fail_on_miss);
		add_warnings(&outcome->messages, metrics);
		warn_of_lone_pipe(outcome, trace, command);
		if (command->fail_on_miss)
			add_why_inconclusive(&outcome->messages, metrics, trace->name);
	} else {
		note_failure(outcome, trace, &error);
	}
	sv_metrics_free(metrics);
}

static void show_progress(struct batch *batch, size_t done)
{
	const int64_t now_ms = sv_now_ms();
	int64_t due_ms = batch->next_progress_ms;

	if (now_ms >= due_ms && atomic_compare_exchange_strong(&batch->next_progress_ms, &due_ms,
							       now_ms + PROGRESS_EVERY_MS))
		fprintf(stderr, "\r%s of %s files read\033[K", sv_count((int64_t)done).text,
			sv_count((int64_t)batch->listing->traces.count).text);
}

static void *work(void *context)
{
	struct batch *batch = context;

	for (size_t index; (index = batch->taken++) < batch->listing->traces.count;) {
		summarise(batch->command, &batch->listing->traces.items[index],
			  &batch->outcomes[index]);
		if (batch->shows_progress)
			show_progress(batch, ++batch->done);
	}
	return NULL;
}

/* This thread works too, so helpers that cannot be started only cost time. */
static void work_on_all_cores(struct batch *batch)
{
	const size_t threads =
		batch->command->threads ? (size_t)batch->command->threads : sv_core_count();
	pthread_t *helpers = calloc(threads, sizeof(*helpers));
	size_t started = 0;

	batch->shows_progress = isatty(STDERR_FILENO);
	if (batch->shows_progress)
		show_progress(batch, 0);
	while (helpers && started + 1 < threads && started + 1 < batch->listing->traces.count &&
	       pthread_create(&helpers[started], NULL, work, batch) == 0)
		started++;
	work(batch);
	while (started)
		pthread_join(helpers[--started], NULL);
	free(helpers);
	if (batch->shows_progress)
		fputs("\r\033[K", stderr);
}

/* An earlier table may lie among the traces. destination_check() has found that it is no trace. */
static bool spare_listed_files(struct batch *batch, struct sv_error *error)
{
	const char *output = batch->command->output;
	struct listing *listing = batch->listing;
	size_t kept = 0;
	bool ok = true;

	if (!output)
		return true;
	for (size_t i = 0; i < listing->traces.count; i++) {
		struct listed_trace trace = listing->traces.items[i];

		if (!trace.is_recording && sv_same_file(output, trace.name)) {
			listed_trace_free(&trace);
			continue;
		}
		ok = ok && sv_spares_trace(output, &trace.paths, error);
		listing->traces.items[kept++] = trace;
	}
	listing->traces.count = kept;
	return ok;
}

static bool write_rows(const struct batch *batch, struct sv_error *error)
{
	const struct command *command = batch->command;
	struct sv_batch_row *rows =
		sv_allocate((batch->listing->traces.count + 1) * sizeof(*rows), error);
	FILE *out = rows ? destination_open(command, error) : NULL;
	size_t count = 0;

	for (size_t i = 0; out && i < batch->listing->traces.count; i++) {
		const struct listed_trace *trace = &batch->listing->traces.items[i];
		const struct outcome *outcome = &batch->outcomes[i];

		if (outcome->has_row)
			rows[count++] = (struct sv_batch_row){ trace->name + trace->row_name_at,
							       outcome->totals,
							       sv_text_string(&outcome->json) };
	}

	const bool ok = out && destination_close(out,
						 sv_write_batch(rows, count, command->sections,
								command->form, out, error),
						 error);

	free(rows);
	return ok;
}

static bool names_a_folder(const struct command *command)
{
	for (size_t i = 0; i < command->files.count; i++)
		if (sv_is_folder(command->files.items[i]))
			return true;
	return command->folders.count > 0;
}

static enum status conclude(const struct batch *batch)
{
	size_t counts[STATUS_USAGE + 1] = { 0 }, rows = 0, tried = 0;
	struct sv_error error;

	for (size_t i = 0; i < batch->listing->traces.count; i++) {
		counts[batch->outcomes[i].status]++;
		rows += batch->outcomes[i].has_row;
		tried += !batch->outcomes[i].passed_over;
	}
	if (rows && !write_rows(batch, &error)) {
		counts[status_of_error(&error)]++;
		counts[STATUS_MISSED] = 0;
	}
	for (size_t i = 0; i < batch->listing->traces.count; i++)
		fputs(sv_text_string(&batch->outcomes[i].messages), stderr);
	if (!tried) {
		fprintf(stderr, "schedview: no trace was found%s\n",
			batch->command->recursive || !names_a_folder(batch->command)
				? ""
				: "; -r looks in subfolders too");
		return STATUS_FAILED;
	}
	/* A selector that matches nothing in any trace is the user's mistake, not the traces'. */
	if (counts[STATUS_USAGE] == tried)
		return STATUS_USAGE;
	if (counts[STATUS_MISSED])
		return STATUS_MISSED;
	return counts[STATUS_FAILED] || counts[STATUS_USAGE] ? STATUS_FAILED
	       : counts[STATUS_PARTIAL]                      ? STATUS_PARTIAL
							     : STATUS_DONE;
}

enum status run_batch(const struct command *command, struct listing *listing)
{
	struct batch batch = { .command = command, .listing = listing };
	struct sv_error error;
	enum status status;

	if (spare_listed_files(&batch, &error))
		batch.outcomes = sv_allocate(
			(batch.listing->traces.count + 1) * sizeof(*batch.outcomes), &error);
	if (batch.outcomes) {
		work_on_all_cores(&batch);
		status = conclude(&batch);
	} else {
		status = status_of_error(&error);
	}
	for (size_t i = 0; batch.outcomes && i < batch.listing->traces.count; i++) {
		sv_text_free(&batch.outcomes[i].json);
		sv_text_free(&batch.outcomes[i].messages);
	}
	free(batch.outcomes);
	return status;
}
