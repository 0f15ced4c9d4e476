/* A report of many traces. Rows and messages keep the listing's order. */
#include "base/output_file.h"
#include "export/overwrite.h"
#include "load/file_sets.h"
#include "output/explanations.h"
#include "output/tables.h"
#include "schedview/destination.h"
#include "schedview/pool.h"
#include "schedview/report.h"
#include "tables/tables.h"

#include <stdlib.h>

/* An earlier table may lie among the traces. destination_check() has found that it is no trace. */
static bool spare_listed_files(const char *output, struct listing *listing, struct sv_error *error)
{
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

static bool can_be_read(const struct sv_runs *runs, size_t index)
{
	if (!runs->take(runs->self, index, &sv_runs_table))
		return false;
	runs->give_back(runs->self, index);
	return true;
}

static void read_the_rest(struct pool *pool)
{
	for (size_t i = 0; i < pool_runs(pool)->count; i++)
		can_be_read(pool_runs(pool), i);
	pool_stop(pool);
}

static bool write_summaries(const struct command *command, struct pool *pool, FILE *out,
			    struct sv_error *error)
{
	const struct sv_runs *runs = pool_runs(pool);
	struct sv_batch_row *rows = sv_allocate(runs->count * sizeof(*rows), error);
	size_t count = 0;

	if (!rows)
		return false;
	read_the_rest(pool);
	for (size_t i = 0; i < runs->count; i++) {
		const struct outcome *outcome = pool_outcome(pool, i);

		if (outcome->is_read)
			rows[count++] =
				(struct sv_batch_row){ runs->names[i], outcome->metrics.totals,
						       sv_text_string(&outcome->json) };
	}

	const bool ok = sv_write_batch(rows, count, command->sections, command->form, out, error);

	free(rows);
	return ok;
}

static bool write_report(const struct command *command, struct pool *pool, FILE *out,
			 struct sv_error *error)
{
	const struct sv_runs *runs = pool_runs(pool);

	switch (command->action) {
	case ACTION_QUERY:
		return write_query(command, runs, out, error);
	case ACTION_TABLE:
		return sv_write_table_of_runs(command->table, command->file_order, runs,
					      command->form, out, error);
	case ACTION_EXPLAIN:
		return sv_write_explanations_of_runs(runs, command->form, out, error);
	case ACTION_EXPORT:
		return command->export->write(&(struct sv_export_request){ .runs = runs }, out,
					      error);
	default:
		return write_summaries(command, pool, out, error);
	}
}

/* Nothing is written unless some trace can be read. A query may leave traces unread, but a gate
 * must see them all. */
static bool report(const struct command *command, struct pool *pool, struct sv_error *error)
{
	size_t first = 0;

	while (first < pool_runs(pool)->count && !can_be_read(pool_runs(pool), first))
		first++;
	if (first == pool_runs(pool)->count)
		return true;

	FILE *out = destination_open(command, error);
	const bool whole = out && write_report(command, pool, out, error);

	if (whole && command->fail_on_miss)
		read_the_rest(pool);
	pool_stop(pool);
	return out && destination_close(out, whole, error);
}

static bool names_a_folder(const struct command *command)
{
	for (size_t i = 0; i < command->files.count; i++)
		if (sv_is_folder(command->files.items[i]))
			return true;
	return command->folders.count > 0;
}

/* `written` is the status that writing the report calls for. */
static enum status conclude(const struct command *command, const struct pool *pool,
			    enum status written)
{
	enum status worst = STATUS_DONE;
	size_t tried = 0, misused = 0;

	for (size_t i = 0; i < pool_runs(pool)->count; i++) {
		const struct outcome *outcome = pool_outcome(pool, i);

		if (!outcome)
			continue;
		worst = worse_status(worst, outcome->status);
		misused += outcome->status == STATUS_USAGE;
		tried += !outcome->passed_over;
		fputs(sv_text_string(&outcome->messages), stderr);
	}
	if (written != STATUS_DONE)
		return written;
	if (!tried) {
		fprintf(stderr, "schedview: no trace was found%s\n",
			command->recursive || !names_a_folder(command)
				? ""
				: "; -r looks in subfolders too");
		return STATUS_FAILED;
	}
	/* A selector that matches nothing in any trace is the user's mistake, not the traces'. */
	if (misused == tried)
		return STATUS_USAGE;
	return worst == STATUS_USAGE ? STATUS_FAILED : worst;
}

bool takes_batch(const struct command *command)
{
	switch (command->action) {
	case ACTION_SUMMARY:
	case ACTION_QUERY:
		return true;
	case ACTION_TABLE:
		return !command->layout_format;
	case ACTION_EXPLAIN:
		return !command->job;
	case ACTION_EXPORT:
		return command->export->takes_runs;
	default:
		return false;
	}
}

enum status run_batch(const struct command *command, struct listing *listing)
{
	struct sv_error error;
	struct pool *pool = spare_listed_files(command->output, listing, &error)
				    ? pool_new(command, listing, &error)
				    : NULL;
	enum sv_keep needs;
	enum status status;

	if (pool && find_needs(command, pool_runs(pool), &needs, &error)) {
		pool_start(pool, needs);

		const bool ok = report(command, pool, &error);

		pool_stop(pool);
		status = conclude(command, pool, ok ? STATUS_DONE : status_of_error(&error));
	} else {
		status = status_of_error(&error);
	}
	pool_free(pool);
	return status;
}
