#include "schedview/destination.h"

#include "base/output_file.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static struct sv_output_file file;

/* ui/ exits when memory runs out. */
static void remove_at_exit(void)
{
	if (file.temporary)
		unlink(file.temporary);
}

static void remove_and_die(int number)
{
	unlink(file.temporary);
	signal(number, SIG_DFL);
	raise(number);
}

static void handle_fatal_signals(void (*handler)(int))
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };

	for (size_t i = 0; i < SV_COUNT(numbers); i++)
		if (signal(numbers[i], handler) == SIG_IGN)
			signal(numbers[i], SIG_IGN);
}

bool destination_check(const struct command *command, struct sv_error *error)
{
	if (!command->output)
		return true;
	for (size_t i = 0; i < command->files.count; i++)
		if (!sv_output_spares(command->output, command->files.items[i], error))
			return false;
	return sv_output_spares(command->output, command->options->timing.scenario.path, error) &&
	       sv_output_spares(command->output, command->options->platform.path, error) &&
	       sv_output_spares(command->output, command->options->reading.trace_events, error) &&
	       sv_output_spares(command->output, command->ui.theme, error);
}

bool destination_spares_trace(const char *output, const char *input, struct sv_error *error)
{
	struct sv_text companion = { 0 };

	sv_format_find_companion(input, &companion);

	const bool spared =
		(!companion.failed || sv_fail_memory(error)) &&
		sv_output_spares(output, input, error) &&
		sv_output_spares(output, companion.bytes.count ? companion.bytes.items : NULL,
				 error);

	sv_text_free(&companion);
	return spared;
}

bool destination_spares(const struct command *command, const struct sv_reader *reader,
			struct sv_error *error)
{
	for (size_t i = 0; command->output && i < reader->paths.list.count; i++)
		if (!destination_spares_trace(command->output, reader->paths.list.items[i], error))
			return false;
	return destination_check(command, error);
}

FILE *destination_open(const struct command *command, struct sv_error *error)
{
	if (!command->output)
		return stdout;
	if (sv_output_open(&file, command->output, error) && file.temporary) {
		handle_fatal_signals(remove_and_die);
		atexit(remove_at_exit);
	}
	return file.stream;
}

bool destination_close(FILE *stream, bool whole, struct sv_error *error)
{
	if (stream != stdout) {
		sigset_t all, before;

		/* The handler must not see the name while it is being freed. */
		sigfillset(&all);
		sigprocmask(SIG_BLOCK, &all, &before);
		whole = (sv_output_close(&file, whole, error) || errno == EPIPE) && whole;
		handle_fatal_signals(SIG_DFL);
		sigprocmask(SIG_SETMASK, &before, NULL);
		return whole;
	}
	if ((fflush(stdout) == 0 && !ferror(stdout)) || !whole || errno == EPIPE)
		return whole;
	return sv_fail_system(error, "standard output: cannot write", errno);
}
