/* Where a recording goes: a trace.dat, or a pipe with a copy in $TMPDIR for the report. */
#ifndef SCHEDVIEW_RECORD_FILE_H
#define SCHEDVIEW_RECORD_FILE_H

#include "base/output_file.h"
#include "record/page_file.h"
#include "schedview/options.h"

/* Zero it first. */
struct record_file {
	struct sv_output_file output; /* of -o FILE */
	struct sv_spool spool;        /* in place of that */
	bool has_pipe;
	int pipe;
	struct sv_page_file pages;
	bool is_readable;
	char path[32]; /* of the spool */
};

/* Refuses an output that is not to be written. It changes nothing. */
bool record_file_check(const struct command *command, struct sv_error *error);
/* With `-o -`, standard output becomes standard error from here on. */
bool record_file_open(struct record_file *file, const struct command *command,
		      const struct sv_description *description, size_t cpus,
		      struct sv_error *error);
/* Completes the trace.dat, and sends it to the pipe if no stream has taken that over. Fails if
 * anything could not be written, though the file may be readable all the same. */
bool record_file_finish(struct record_file *file, const struct command *command,
			struct sv_error *error);
/* Where the finished trace.dat can be read. */
const char *record_file_path(const struct record_file *file, const struct command *command);
/* Discards the file unless it was finished. */
void record_file_close(struct record_file *file);

#endif
