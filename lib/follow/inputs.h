/* The files or pipes of a followed trace. They are held open and watched here, and each reader is
 * lent the bytes that have come. */
#ifndef SV_FOLLOW_INPUTS_H
#define SV_FOLLOW_INPUTS_H

#include "follow/tail.h"
#include "follow/watch.h"
#include "load/reader.h"

struct sv_inputs {
	struct sv_reader *holder; /* it holds them open, and reads nothing */
	SV_ARRAY(struct sv_tail) tails;
	struct sv_watch watch;
	struct timespec folder_modified;
};

/* Takes the reader over. Close the inputs even on failure. */
bool sv_inputs_open(struct sv_inputs *inputs, struct sv_reader *reader, struct sv_error *error);
/* Finds what has come, without blocking. From SV_CHANGE_REGROUPED up, they must be reopened. */
enum sv_input_change sv_inputs_look(struct sv_inputs *inputs, int64_t now_ms,
				    struct sv_error *error);
/* SV_STEP_END when that is done, or SV_STEP_WAIT while the files of a rerun are not all there. */
enum sv_step sv_inputs_reopen(struct sv_inputs *inputs, const struct sv_options *options,
			      struct sv_error *error);
void sv_inputs_close(struct sv_inputs *inputs);

/* A reader of the bytes so far, which then waits for more. */
struct sv_reader *sv_inputs_new_reader(const struct sv_inputs *inputs,
				       const struct sv_options *options, struct sv_error *error);
/* Lets such a reader go on to the bytes that have come since. */
void sv_inputs_extend_reader(const struct sv_inputs *inputs, struct sv_reader *reader);

int64_t sv_inputs_bytes(const struct sv_inputs *inputs);
/* Whether all are pipes that have been closed. */
bool sv_inputs_have_ended(const struct sv_inputs *inputs);
/* Whether a change might not make the watch readable. */
bool sv_inputs_need_polling(const struct sv_inputs *inputs);

static inline bool sv_inputs_are_piped(const struct sv_inputs *inputs)
{
	return inputs->tails.items[0].is_pipe;
}

#endif
