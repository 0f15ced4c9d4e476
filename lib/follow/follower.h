/* Keeps a trace up to date with an input that is still being written.
 *
 * A reader that streams is left waiting where the bytes run out, and past the limit its trace
 * forgets its oldest detail. Any other is told that the input ends there, and when more has come a
 * successor reads it all again. Either way the last figures are those of the whole input. */
#ifndef SV_FOLLOW_FOLLOWER_H
#define SV_FOLLOW_FOLLOWER_H

#include "follow/retention.h"
#include "input/watch.h"

#define SV_DEFAULT_KEEP (INT64_C(256) << 20)

/* Why an input was cut, if not by its user or a failure. */
#define SV_FOLLOW_AT_LIMIT "this trace can only be read whole, and it has grown past --keep"

struct sv_follow_plan {
	const struct sv_options *options;
	enum sv_keep keep;
	int64_t keep_bytes; /* see follow/retention.h: 1 MiB or more, or 0 for the default */
	bool notes_endings;
};

struct sv_follower {
	/* Its user clears `changed`, and only reads the rest of these. */
	bool changed;            /* the trace must be settled again */
	bool caught_up;          /* the trace has all that had come at the last look */
	unsigned traces, reruns; /* so far */
	bool at_limit;           /* an input that cannot be forgotten has been cut */
	bool too_soon, failed;   /* the last pass found no trace yet; or a broken one */

	struct sv_follow_plan plan;
	struct sv_reader *origin; /* it holds the inputs open, and reads nothing */
	SV_ARRAY(struct sv_tail) tails;
	struct sv_watch watch;
	struct timespec folder_modified;
	bool must_reopen;
	bool input_over, cut; /* no more will be taken; and that is not for the input's end */

	struct sv_trace *reading; /* the trace, its successor, or NULL */
	bool starved, frozen;     /* it waits for more; it has been told that there is none */
	bool sealed;              /* it was told so because the file marks its end */
	bool owes_pass, rereads;
	int64_t began_ms, next_pass_ms;
	struct sv_retention retention;

	/* While the reader of a pipe is in doubt, another keeps pace with it on the opposite
	 * assumption, and with little detail. It takes over if the pipe cannot be read again. */
	struct sv_trace *understudy;
	struct sv_retention understudy_retention;
};

/* Takes the reader over, even on failure; it may have been read from. Sets *trace to an empty
 * one, which is the caller's to free, after the follower. */
struct sv_follower *sv_follow_begin(struct sv_reader *reader, const struct sv_follow_plan *plan,
				    struct sv_trace **trace, struct sv_error *error);
/* Works for a millisecond or so, and may free *trace and put a successor in its place. Returns
 * SV_STEP_MORE, _WAIT, _FAILED, or _END when nothing can follow. After a failure, *trace keeps what
 * it had, and a file is tried again when it changes. */
enum sv_step sv_follow_advance(struct sv_follower *follower, struct sv_trace **trace,
			       struct sv_error *error);
/* After SV_STEP_WAIT, sleep until watch.fd is readable or this has passed; -1 is for ever. */
int sv_follow_patience_ms(const struct sv_follower *follower);
/* Takes what has come by now, and no more. The trace will end incomplete. */
void sv_follow_stop(struct sv_follower *follower, const struct sv_trace *trace);
/* Reads from the start, under the options as they now are. Fails if that is no longer kept. */
bool sv_follow_again(struct sv_follower *follower, const struct sv_trace *trace,
		     struct sv_error *error);
void sv_follower_free(struct sv_follower *follower, const struct sv_trace *trace);

/* Whether a followed trace is of all its input: a pipe has ended, or a file marks its end. */
static inline bool sv_trace_is_final(const struct sv_trace *trace)
{
	return trace->ended && !trace->stopped;
}

#endif
