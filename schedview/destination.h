/* Where a report goes: standard output, or the file of -o. */
#ifndef SCHEDVIEW_DESTINATION_H
#define SCHEDVIEW_DESTINATION_H

#include "load/reader.h"
#include "schedview/options.h"

/* Fails if -o names a file that an option reads, or one that this command may not replace.
 * Call it before the slow part. */
bool destination_check(const struct command *command, struct sv_error *error);
/* Fails if -o names one of the reader's files. */
bool destination_spares(const struct command *command, const struct sv_reader *reader,
			struct sv_error *error);
FILE *destination_open(const struct command *command, struct sv_error *error);
/* Keeps the report if it is `whole`, and returns whether it is and every write succeeded.
 * A reader that has closed its pipe wanted no more, which is no failure. */
bool destination_close(FILE *stream, bool whole, struct sv_error *error);

#endif
