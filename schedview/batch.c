/* Summarises many traces on all cores. Rows and messages keep the listing's order. */
#include "output/file.h"
#include "schedview/destination.h"
#include "schedview/listing.h"
#include "schedview/report.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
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
	struct listing listing;
	struct outcome *outcomes;
	atomic_size_t taken, done;
	bool shows_progress;
	_Atomic int64_t next_progress_ms;
};

static void note_failure(struct outcome *outcome, const struct listed_file *file,
			 const struct sv_error *error)
{
	outcome->passed_over = error->code == SV_ERROR_COMPANION ||
			       (error->code == SV_ERROR_FOREIGN && file->in_folder &&
				is_named_like_no_trace(file->path));
	if (!outcome->passed_over) {
		outcome->status = error->code == SV_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
		sv_text_format(&outcome->messages, "schedview: %s\n", error->text);
	} else if (error->code == SV_ERROR_FOREIGN) {
		sv_text_add(&outcome->messages, "schedview: ");
		sv_text_add_printable(&outcome->messages, file->path);
		sv_text_add(&outcome->messages, ": passed over, since it is not a trace\n");
	}
}

static void summarise(const struct command *command, const struct listed_file *file,
		      struct outcome *outcome)
{
	struct sv_error error;
	struct sv_metrics *metrics = sv_metrics_of_file(file->path, command->options, &error);

	if (metrics && command->form == SV_FORM_JSON)
		sv_add_summary_json(&outcome->json, metrics, SV_BATCH_INDENT);
	if (outcome->json.failed) {
		sv_fail_memory(&error);
		sv_error_locate(&error, file->path);
	}
	outcome->has_row = metrics && !outcome->json.failed;
	if (outcome->has_row) {
		outcome->totals = *sv_metrics_totals(metrics);
		outcome->status = status_of_metrics(metrics, command->fail_on_miss);
		add_warnings(&outcome->messages, metrics);
	} else {
		note_failure(outcome, file, &error);
	}
	sv_metrics_free(metrics);
}

static void show_progress(struct batch *batch, size_t done)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);

	const int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
	int64_t due_ms = batch->next_progress_ms;

	if (now_ms >= due_ms && atomic_compare_exchange_strong(&batch->next_progress_ms, &due_ms,
							       now_ms + PROGRESS_EVERY_MS))
		fprintf(stderr, "\r%s of %s files read\033[K", sv_count((int64_t)done).text,
			sv_count((int64_t)batch->listing.files.count).text);
}

static void *work(void *context)
{
	struct batch *batch = context;

	for (size_t index; (index = batch->taken++) < batch->listing.files.count;) {
		summarise(batch->command, &batch->listing.files.items[index],
			  &batch->outcomes[index]);
		if (batch->shows_progress)
			show_progress(batch, ++batch->done);
	}
	return NULL;
}

static size_t usable_cores(void)
{
	cpu_set_t cores;

	return (size_t)(sched_getaffinity(0, sizeof(cores), &cores) == 0
				? CPU_COUNT(&cores)
				: sv_max(1, sysconf(_SC_NPROCESSORS_ONLN)));
}

/* This thread works too, so helpers that cannot be started only cost time. */
static void work_on_all_cores(struct batch *batch)
{
	const size_t threads =
		batch->command->threads ? (size_t)batch->command->threads : usable_cores();
	pthread_t *helpers = calloc(threads, sizeof(*helpers));
	size_t started = 0;

	batch->shows_progress = isatty(STDERR_FILENO);
	if (batch->shows_progress)
		show_progress(batch, 0);
	while (helpers && started + 1 < threads && started + 1 < batch->listing.files.count &&
	       pthread_create(&helpers[started], NULL, work, batch) == 0)
		started++;
	work(batch);
	while (started)
		pthread_join(helpers[--started], NULL);
	free(helpers);
	if (batch->shows_progress)
		fputs("\r\033[K", stderr);
}

/* An earlier run's table may lie among the traces. It alone may be replaced. */
static bool spare_listed_files(struct batch *batch, struct sv_error *error)
{
	const char *output = batch->command->output;
	size_t kept = 0;
	bool sound = true;

	for (size_t i = 0; i < batch->listing.files.count; i++) {
		const struct listed_file file = batch->listing.files.items[i];
		bool is_old_output = false;

		if (sound && output && sv_same_file(output, file.path)) {
			struct sv_metrics *metrics = sv_metrics_of_file(file.path, NULL, error);

			is_old_output = !metrics && error->code == SV_ERROR_FOREIGN;
			sound = is_old_output || sv_output_spares(output, file.path, error);
			sv_metrics_free(metrics);
		}
		if (is_old_output)
			free(file.path);
		else
			batch->listing.files.items[kept++] = file;
	}
	batch->listing.files.count = kept;
	return sound;
}

static bool write_rows(const struct batch *batch, struct sv_error *error)
{
	const struct command *command = batch->command;
	struct sv_batch_row *rows =
		sv_allocate((batch->listing.files.count + 1) * sizeof(*rows), error);
	FILE *out = rows ? destination_open(command, error) : NULL;
	size_t count = 0;

	for (size_t i = 0; out && i < batch->listing.files.count; i++) {
		const struct listed_file *file = &batch->listing.files.items[i];
		const struct outcome *outcome = &batch->outcomes[i];

		if (outcome->has_row)
			rows[count++] =
				(struct sv_batch_row){ file->path + file->name_at, outcome->totals,
						       sv_text_string(&outcome->json) };
	}

	const bool sound = out && destination_close(out,
						    sv_write_batch(rows, count, command->sections,
								   command->form, out, error),
						    error);

	free(rows);
	return sound;
}

static bool names_a_folder(const struct command *command)
{
	for (size_t i = 0; i < command->files.count; i++)
		if (is_folder(command->files.items[i]))
			return true;
	return command->folders.count > 0;
}

static enum status conclude(const struct batch *batch)
{
	size_t counts[STATUS_USAGE + 1] = { 0 }, rows = 0, tried = 0;
	struct sv_error error;

	for (size_t i = 0; i < batch->listing.files.count; i++) {
		counts[batch->outcomes[i].status]++;
		rows += batch->outcomes[i].has_row;
		tried += !batch->outcomes[i].passed_over;
	}
	if (rows && !write_rows(batch, &error)) {
		counts[status_of_error(&error)]++;
		counts[STATUS_MISSED] = 0;
	}
	for (size_t i = 0; i < batch->listing.files.count; i++)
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

enum status run_batch(const struct command *command)
{
	struct batch batch = { .command = command };
	struct sv_error error;
	enum status status;

	if (destination_check(command, &error) && listing_make(&batch.listing, command, &error) &&
	    spare_listed_files(&batch, &error))
		batch.outcomes = sv_allocate(
			(batch.listing.files.count + 1) * sizeof(*batch.outcomes), &error);
	if (batch.outcomes) {
		work_on_all_cores(&batch);
		status = conclude(&batch);
	} else {
		status = status_of_error(&error);
	}
	for (size_t i = 0; batch.outcomes && i < batch.listing.files.count; i++) {
		sv_text_free(&batch.outcomes[i].json);
		sv_text_free(&batch.outcomes[i].messages);
	}
	free(batch.outcomes);
	listing_free(&batch.listing);
	return status;
}
