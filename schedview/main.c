#include "load/file_sets.h"
#include "schedview/comparing.h"
#include "schedview/destination.h"
#include "schedview/follow.h"
#include "schedview/listing.h"
#include "schedview/option_table.h"
#include "schedview/record.h"
#include "schedview/report.h"
#include "schedview/unused.h"
#include "ui/control/key_list.h"

#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <unistd.h>

static enum status print_about(const struct command *command)
{
	struct sv_error error;
	bool ok = true;

	if (command->action == ACTION_HELP)
		print_help(stdout);
	else if (command->action == ACTION_VERSION)
		printf("schedview %s\n", sv_version());
	else
		ok = sv_list_keys(stdout, &error);
	return destination_close(stdout, ok, &error) ? STATUS_DONE : status_of_error(&error);
}

/* A NULL reader has left its error. */
static enum status run_on_one(struct command *command, struct sv_reader *reader,
			      struct sv_error *error)
{
	if (!reader ||
	    !companions_load(&command->companions, reader->input.name, command->options, error)) {
		sv_reader_free(reader);
		return status_of_error(error);
	}
	warn_of_unused_options(command, false);
	if (command->action == ACTION_UNSAID)
		return run_viewer(command, reader, NULL);
	return (command->ui.follow ? run_following : run_report)(command, reader);
}

/* A recorder makes its files before it writes to them, so their content cannot tell yet. */
static bool awaits_recording(const struct command *command)
{
	struct stat status;

	for (size_t i = 0; i < command->files.count; i++)
		if (stat(command->files.items[i], &status) != 0 || !S_ISREG(status.st_mode) ||
		    status.st_size > 0)
			return false;
	return command->ui.follow;
}

static enum status run_on_listing(struct command *command, struct listing *listing)
{
	const struct listed_trace *recording =
		command->batch || command->recursive
			? NULL
			: listing_sole_recording(listing, command->options);
	struct sv_error error;

	if (recording)
		return run_on_one(command, listed_trace_open(recording, command->options, &error),
				  &error);
	if (command->ui.follow) {
		sv_error_set(
			&error, SV_ERROR_ARGUMENT,
			"--follow takes one trace, or the files of one recording, and does not go with a batch");
		return status_of_error(&error);
	}
	if (takes_batch(command)) {
		warn_of_unused_options(command, true);
		return run_batch(command, listing);
	}
	sv_error_set(
		&error, SV_ERROR_ARGUMENT,
		"%s%s%s takes one trace, or the files of one recording; -s, --table, --explain and --query take several, or a folder",
		command->action_option ? "--" : "",
		command->action_option ? command->action_option : "the viewer",
		command->job || command->layout_format || command->export ? " in this form" : "");
	return status_of_error(&error);
}

static enum status run(struct command *command)
{
	struct sv_error error;

	if (command->action >= ACTION_HELP)
		return print_about(command);
	if (command->action == ACTION_UNSAID && !isatty(STDOUT_FILENO))
		command->action = ACTION_SUMMARY;
	if (command->record)
		return run_recording(command);
	if (!destination_check(command, &error))
		return status_of_error(&error);
	if (command->diff) {
		warn_of_unused_options(command, false);
		return run_comparison(command);
	}
	if (!command->batch && command->files.count == 1 && !sv_is_folder(command->files.items[0]))
		return run_on_one(command,
				  sv_reader_new(command->files.items[0], command->options, &error),
				  &error);
	if (awaits_recording(command))
		return run_on_one(command,
				  sv_reader_new_files(command->files.items, command->files.count,
						      command->options, &error),
				  &error);

	struct listing listing = { 0 };
	const enum status status = listing_make(&listing, command, &error)
					   ? run_on_listing(command, &listing)
					   : status_of_error(&error);

	listing_free(&listing);
	return status;
}

int main(int argc, char **argv)
{
	struct command command = { 0 };
	struct sv_error error;

	/* Only the character set: numbers are the same in every locale. */
	setlocale(LC_CTYPE, "");
	/* A closed pipe or a size limit then fails a write, and the exit status stays ours. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
#ifdef M_MMAP_THRESHOLD
	/* glibc would raise this as it goes, and a growing array would then leave holes in the
	 * heap. */
	mallopt(M_MMAP_THRESHOLD, 128 * 1024);
#endif

	const enum status status = command_parse(&command, argc, argv, &error)
					   ? run(&command)
					   : status_of_error(&error);

	command_free(&command);
	return (int)status;
}
