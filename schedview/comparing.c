#include "schedview/comparing.h"

#include "export/compare.h"
#include "output/comparison.h"
#include "schedview/destination.h"
#include "schedview/listing.h"
#include "schedview/report.h"
#include "ui/print.h"

#include <string.h>

/* Two arguments are a trace each, even if they are one file. More must make two recordings. */
static bool open_both(const struct command *command, struct sv_reader **readers,
		      struct sv_error *error)
{
	const char *const *files = command->files.items;
	struct listing listing = { 0 };
	bool ok = true;

	if (command->files.count == SV_SIDES && strcmp(files[SV_A], "-") == 0 &&
	    strcmp(files[SV_B], "-") == 0)
		return sv_fail(error, SV_ERROR_ARGUMENT, "only one trace can be standard input");
	if (command->files.count != SV_SIDES)
		ok = (command->files.count < SV_SIDES || listing_make(&listing, command, error)) &&
		     (listing.traces.count == SV_SIDES ||
		      sv_fail(error, SV_ERROR_ARGUMENT,
			      "--diff takes two traces: a file each, or a recording's folder or files"));
	for (enum sv_side side = SV_A; ok && side < SV_SIDES; side++) {
		readers[side] = listing.traces.count
					? listed_trace_open(&listing.traces.items[side],
							    command->options, error)
					: sv_reader_new(files[side], command->options, error);
		ok = readers[side] && destination_spares(command, readers[side], error);
	}
	listing_free(&listing);
	return ok;
}

/* An option that only one of the two formats takes is for that one. */
static bool share_settings(struct sv_reader **readers, enum sv_keep keep, struct sv_error *error)
{
	for (enum sv_side side = SV_A; side < SV_SIDES && readers[side]->settings.given; side++) {
		struct sv_reader *reader = readers[side];

		reader->input.keep_copy = keep == SV_KEEP_RECORDS;
		if (!reader->format &&
		    sv_format_detect(&reader->input, &reader->format, error) != SV_STEP_END)
			return false;
		readers[sv_other_side(side)]->excused = reader->format->takes;
	}
	return true;
}

static void print_why_unproved(const struct sv_comparison *comparison)
{
	const struct sv_run *a = comparison->runs[SV_A], *b = comparison->runs[SV_B],
			    *judged = comparison->with_export && sv_run_schedules(a) ? a : b;
	const struct sv_task_pair *task = sv_task_that_ends_early(comparison);
	struct sv_text why = { 0 };

	print_why_count_is_inconclusive(judged->metrics, judged->name);
	if (!sv_metrics_count_every_miss(judged->metrics))
		return;
	if (!comparison->same_kind) {
		sv_text_add(&why, "one run is a schedule, and the other only spans");
	} else if (sv_comparison_ends_early(comparison)) {
		sv_text_format(
			&why,
			"B ends at %s, after %s jobs to A's %s; to compare that much, give --to",
			sv_exact_duration(b->registry.info.end_ns).text,
			sv_count(b->metrics->admitted_jobs).text,
			sv_count(a->metrics->admitted_jobs).text);
	} else if (task && !task->rows[SV_B]) {
		sv_text_add_printable(&why, task->rows[SV_A]->label);
		sv_text_add(&why,
			    " has deadlines in A, and is not in B; --task can select the others");
	} else if (task) {
		sv_text_add_printable(&why, task->rows[SV_B]->label);
		sv_text_format(&why, " has %s of its %s jobs in B; --task can select the others",
			       sv_count(task->rows[SV_B]->figures.jobs).text,
			       sv_count(task->rows[SV_A]->figures.jobs).text);
	} else {
		sv_text_add(&why, "a task has deadlines in only one of the runs");
	}
	fprintf(stderr, "schedview: --fail-on-miss cannot pass: %s\n", sv_text_string(&why));
	sv_text_free(&why);
}

static enum status status_of_gate(const struct sv_comparison *comparison)
{
	if (sv_tasks_that_miss_more(comparison))
		return STATUS_MISSED;
	if (!sv_comparison_proves_no_worse(comparison)) {
		print_why_unproved(comparison);
		return STATUS_PARTIAL;
	}
	return comparison->runs[SV_A]->metrics->totals.complete &&
			       comparison->runs[SV_B]->metrics->totals.complete
		       ? STATUS_DONE
		       : STATUS_PARTIAL;
}

/* Leaves the comparison made, for the gate. Printing may judge the runs again, so it comes
 * first. */
static bool write_comparison(struct command *command, struct sv_trace *const *traces,
			     struct sv_comparison *comparison, FILE *out, struct sv_error *error)
{
	const struct sv_sections sections = command->sections;
	const bool prints = command->action == ACTION_PRINT;

	if ((prints && !sv_print_timeline(traces[SV_B], traces[SV_A], command->options,
					  &command->ui, (int)command->width.value, out, error)) ||
	    !sv_compare_traces(comparison, traces[SV_A], traces[SV_B], error))
		return false;
	if (prints)
		return true;
	if (command->action == ACTION_EXPORT)
		return write_export(command, traces[SV_B], traces[SV_A], comparison, out, error);
	if (command->form != SV_FORM_TEXT)
		return sv_write_comparison_data(comparison, command->form, out, error);
	return sv_write_comparison_text(
		comparison, sections.deadline_misses || sections.response_times, out, error);
}

static enum status report(struct command *command, struct sv_trace *const *traces)
{
	struct sv_comparison comparison = { 0 };
	struct sv_error error;
	FILE *out = destination_open(command, &error);
	enum status status = STATUS_DONE;
	const bool written = out && write_comparison(command, traces, &comparison, out, &error);

	if (!out || !destination_close(out, written, &error) || !written) {
		sv_comparison_free(&comparison);
		return status_of_error(&error);
	}
	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		print_warnings(traces[side]->run.metrics);
		status = traces[side]->run.metrics->totals.complete ? status : STATUS_PARTIAL;
	}
	if (command->fail_on_miss)
		status = status_of_gate(&comparison);
	sv_comparison_free(&comparison);
	return status;
}

enum status run_comparison(struct command *command)
{
	const enum sv_keep keep = command->ui.commands.count || command->action == ACTION_UNSAID
					  ? SV_KEEP_RECORDS
					  : SV_KEEP_SCHEDULE;
	struct sv_reader *readers[SV_SIDES] = { NULL, NULL };
	struct sv_trace *traces[SV_SIDES] = { NULL, NULL };
	struct sv_error error;
	bool ok = open_both(command, readers, &error) && share_settings(readers, keep, &error);

	if (ok && command->action == ACTION_UNSAID)
		return run_viewer(command, readers[SV_B], readers[SV_A]);
	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		if (ok)
			traces[side] = sv_trace_read(readers[side], command->options, keep, &error);
		else
			sv_reader_free(readers[side]);
		ok = traces[side];
	}

	const enum status status = ok ? report(command, traces) : status_of_error(&error);

	sv_trace_free(traces[SV_A]);
	sv_trace_free(traces[SV_B]);
	return status;
}
