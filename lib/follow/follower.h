/* Keeps a trace up to date with an input that is still being written.
 *
 * A pass reads the input from its start into a new trace. If its reader streams, one pass is
 * enough: it waits where the bytes run out. Any other reader is told that the input ends there, and
 * another pass begins when more has come. The old trace stays until the new one has caught up. */
#ifndef SV_FOLLOW_FOLLOWER_H
#define SV_FOLLOW_FOLLOWER_H

#include "follow/miss_gate.h"
#include "follow/retention.h"

#define SV_DEFAULT_KEEP (INT64_C(256) << 20)

/* Words for SV_INPUT_AT_LIMIT. */
#define SV_FOLLOW_AT_LIMIT "this trace can only be read whole, and it has grown past --keep"

struct sv_follow_plan {
	const struct sv_options *options;
	enum sv_keep keep;
	int64_t keep_bytes;        /* for retention: 1 MiB or more, or 0 for the default */
	struct sv_miss_gate *gate; /* or NULL */
};

/* Whether more bytes are being taken in. */
enum sv_input_state {
	SV_INPUT_OPEN,
	SV_INPUT_REOPENING, /* the files of a rerun are not all there yet */
	/* From here on, none are. */
	SV_INPUT_ENDED,   /* the pipes were closed */
	SV_INPUT_STOPPED, /* by the user, or by a failure */
	SV_INPUT_AT_LIMIT,
};

/* How the trace compares with what had come at the last look. */
enum sv_follow_progress {
	SV_FOLLOW_BEHIND,
	SV_FOLLOW_CAUGHT_UP,
	SV_FOLLOW_NO_TRACE_YET, /* the last pass failed, perhaps only for lack of the rest */
	SV_FOLLOW_BROKEN,       /* the last pass failed for good */
};

enum sv_pass_state {
	SV_PASS_NONE,
	SV_PASS_READING,
	SV_PASS_WAITING, /* for more bytes */
	/* The reader has been told that there are no more: */
	SV_PASS_ENDING,
	SV_PASS_ENDING_AT_MARK, /* since the file marks its end */
};

struct sv_pass {
	enum sv_pass_state state;
	struct sv_trace *trace; /* the follower's, or the one that will replace it */
	unsigned restarts;      /* the trace's, as last seen */
	int64_t began_ms;
};

struct sv_follower {
	/* Its user clears `changed`, and only reads the rest of these. */
	struct sv_trace *trace;
	bool changed; /* the trace must be refreshed */
	enum sv_input_state input_state;
	enum sv_follow_progress progress;
	unsigned traces, reruns; /* how often the trace has been replaced, and the input */
	unsigned changes_seen;   /* looks that found the input changed since following began */
	struct sv_inputs inputs;
	struct sv_retention retention;

	struct sv_follow_plan plan;
	struct sv_pass pass;
	bool has_unread;    /* something has happened that no pass has been told of */
	int64_t most_bytes; /* the limit, if the input is read whole each time; or INT64_MAX */
	int64_t next_pass_ms;
};

/* Takes the reader over, even on failure; it may have been read from. The trace starts empty. */
struct sv_follower *sv_follow_begin(struct sv_reader *reader, const struct sv_follow_plan *plan,
				    int64_t now_ms, struct sv_error *error);
/* Works for a millisecond or so, and may replace the trace. Returns SV_STEP_MORE, _WAIT, _FAILED,
 * or _END when nothing can follow. After a failure the trace keeps what it had, and a file is tried
 * again when it changes. Times are those of any one monotonic clock. */
enum sv_step sv_follow_advance(struct sv_follower *follower, int64_t now_ms,
			       struct sv_error *error);
/* After SV_STEP_WAIT, sleep until inputs.watch.fd is readable or this has passed; -1 is for ever.
 */
int sv_follow_timeout_ms(const struct sv_follower *follower, int64_t now_ms);
/* Takes what has come by now, and no more. The trace will end incomplete. */
void sv_follow_stop(struct sv_follower *follower, int64_t now_ms);
/* Reads from the start, under the options as they now are. Fails if that is no longer kept. */
bool sv_follow_again(struct sv_follower *follower, struct sv_error *error);
/* Frees the trace too. */
void sv_follower_free(struct sv_follower *follower);

static inline bool sv_follow_takes_input(const struct sv_follower *follower)
{
	return follower->input_state < SV_INPUT_ENDED;
}

/* Whether the trace is of all its input: a pipe has ended, or a file marks its end. */
static inline bool sv_trace_is_final(const struct sv_trace *trace)
{
	return trace->ended && !trace->stopped;
}

/* Whether nothing is left to read, unless the file is written anew. */
static inline bool sv_follow_is_done(const struct sv_follower *follower)
{
	return follower->pass.state == SV_PASS_NONE && !follower->has_unread &&
	       (sv_trace_is_final(follower->trace) || !sv_follow_takes_input(follower));
}

#endif
