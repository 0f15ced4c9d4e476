#include "schedview/destination.h"

#include "base/output_file.h"
#include "export/overwrite.h"

#include <errno.h>

static struct sv_output_file file;

bool destination_check(const struct command *command, struct sv_error *error)
{
	const enum sv_overwriter writer = command->action != ACTION_EXPORT ? SV_WRITING_REPORT
					  : command->force ? SV_WRITING_FORCED_EXPORT
							   : SV_WRITING_EXPORT;

	return !command->output || (sv_spares_options(command->output, command->options, error) &&
				    sv_spares_file(command->output, command->ui.theme, error) &&
				    sv_may_overwrite(command->output, writer, error));
}

bool destination_spares(const struct command *command, const struct sv_reader *reader,
			struct sv_error *error)
{
	return !command->output || sv_spares_trace(command->output, &reader->paths, error);
}

FILE *destination_open(const struct command *command, struct sv_error *error)
{
	if (!command->output)
		return stdout;
	return sv_output_open_guarded(&file, command->output, error) ? file.stream : NULL;
}

bool destination_close(FILE *stream, bool whole, struct sv_error *error)
{
	if (stream != stdout)
		return (sv_output_close(&file, whole, error) || errno == EPIPE) && whole;
	if ((fflush(stdout) == 0 && !ferror(stdout)) || !whole || errno == EPIPE)
		return whole;
	return sv_fail_system(error, "standard output: cannot write", errno);
}
