#include "schedview/comparing.h"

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
	bool sound = true;

	if (command->files.count == SV_SIDES && strcmp(files[SV_A], "-") == 0 &&
	    strcmp(files[SV_B], "-") == 0)
		return sv_fail(error, SV_ERROR_ARGUMENT, "only one trace can be standard input");
	if (command->files.count != SV_SIDES)
		sound = (command->files.count < SV_SIDES ||
			 listing_make(&listing, command, error)) &&
			(listing.traces.count == SV_SIDES ||
			 sv_fail(error, SV_ERROR_ARGUMENT,
				 "--diff takes two traces: a file each, or a recording's folder or files"));
	for (enum sv_side side = SV_A; sound && side < SV_SIDES; side++) {
		readers[side] = listing.traces.count
					? listed_trace_open(&listing.traces.items[side],
							    command->options, error)
					: sv_reader_new(files[side], command->options, error);
		sound = readers[side] && destination_spares(command, readers[side], error);
	}
	listing_free(&listing);
	return sound;
}

static enum status status_of_gate(const struct sv_comparison *comparison)
{
	const struct sv_run *a = comparison->runs[SV_A], *b = comparison->runs[SV_B];

	if (sv_tasks_that_miss_more(comparison))
		return STATUS_MISSED;
	if (b->metrics->admitted_jobs && b->metrics->admitted_jobs < a->metrics->admitted_jobs / 2)
		fprintf(stderr,
			"schedview: warning: the gate goes by counts, and B has only %s jobs to A's %s\n",
			sv_count(b->metrics->admitted_jobs).text,
			sv_count(a->metrics->admitted_jobs).text);
	if (sv_comparison_proves_no_worse(comparison))
		return a->metrics->totals.complete ? STATUS_DONE : STATUS_PARTIAL;
	print_blind_spots(b->metrics, b->name);
	if (sv_metrics_count_every_miss(b->metrics))
		fputs(comparison->same_kind
			      ? "schedview: --fail-on-miss cannot pass: a task has deadlines in only one of the runs\n"
			      : "schedview: --fail-on-miss cannot pass: one run is a schedule, and the other only spans\n",
		      stderr);
	return STATUS_PARTIAL;
}

static bool compare(struct sv_comparison *comparison, struct sv_trace *const *traces,
		    struct sv_error *error)
{
	return sv_compare_runs(comparison, &traces[SV_A]->run, &traces[SV_B]->run) ||
	       sv_fail_memory(error);
}

/* Leaves the comparison made if the gate needs it. Printing may judge the runs again, so it comes
 * first. */
static bool write_comparison(struct command *command, struct sv_trace *const *traces,
			     struct sv_comparison *comparison, FILE *out, struct sv_error *error)
{
	const struct sv_sections sections = command->sections;

	if (command->action == ACTION_PRINT)
		return sv_print_timeline(traces[SV_B], traces[SV_A], command->options, &command->ui,
					 command->width, out, error) &&
		       (!command->fail_on_miss || compare(comparison, traces, error));
	if (!compare(comparison, traces, error))
		return false;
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

	if (!out ||
	    !destination_close(out, write_comparison(command, traces, &comparison, out, &error),
			       &error)) {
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
	const enum sv_keep keep = command->ui.commands.count ? SV_KEEP_RECORDS : SV_KEEP_SCHEDULE;
	struct sv_reader *readers[SV_SIDES] = { NULL, NULL };
	struct sv_trace *traces[SV_SIDES] = { NULL, NULL };
	struct sv_error error;
	bool sound = open_both(command, readers, &error);

	if (sound && command->action == ACTION_UNSAID)
		return run_viewer(command, readers[SV_B], readers[SV_A]);
	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		if (sound)
			traces[side] = sv_trace_read(readers[side], command->options, keep, &error);
		else
			sv_reader_free(readers[side]);
		sound = traces[side];
	}

	const enum status status = sound ? report(command, traces) : status_of_error(&error);

	sv_trace_free(traces[SV_A]);
	sv_trace_free(traces[SV_B]);
	return status;
}
