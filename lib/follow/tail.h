/* One input that is still being written. It finds what has come, and lends it out as a file, so
 * that any number of readers can take the same bytes, even of a pipe. */
#ifndef SV_FOLLOW_TAIL_H
#define SV_FOLLOW_TAIL_H

#include "input/source.h"

enum {
	SV_TAIL_SAMPLE = 1024
};

/* What a look at an input finds, in rising order of consequence. */
enum sv_input_change {
	SV_CHANGE_NONE,
	SV_CHANGE_GROWN,
	SV_CHANGE_REGROUPED, /* a set of files has a new member, or a new order */
	SV_CHANGE_RERUN,     /* overwritten, or another file has its name */
	SV_CHANGE_FAILED,
};

struct sv_tail {
	struct sv_source *source; /* borrowed, like the path */
	const char *path;         /* NULL for standard input */
	bool is_pipe;
	bool needs_polling; /* look again shortly, even if no change is notified */
	int64_t size;

	/* The first and the last bytes tell a file that grew from one rewritten. */
	char samples[2][SV_TAIL_SAMPLE];
	struct timespec modified;
	int64_t touched_ms; /* when it was seen to have a new date and its old size, or 0 */
};

void sv_tail_start(struct sv_tail *tail, struct sv_source *source, const char *path);
/* Never blocks. A pipe's bytes, a megabyte at most, go to its copy. Errors are not located. */
enum sv_input_change sv_tail_look(struct sv_tail *tail, int64_t now_ms, struct sv_error *error);
/* Opens a growing source of the bytes so far. */
bool sv_tail_lend(const struct sv_tail *tail, struct sv_source *source, struct sv_error *error);

static inline bool sv_tail_has_ended(const struct sv_tail *tail)
{
	return tail->is_pipe && tail->source->pipe_ended;
}

#endif
