/* One stream of the library's: its events, their times, and where it lost some. */
#ifndef CTF_DECODER_STREAM_H
#define CTF_DECODER_STREAM_H

#include "formats/ctf/decoder/fields.h"
#include "formats/ctf/decoder/staging.h"

enum stream_state {
	STREAM_AT_EVENT,
	STREAM_ENDED,
	STREAM_BROKEN, /* the library cannot decode what follows, or its time is impossible */
};

/* What the streams of a trace share. */
struct stream_context {
	const struct staging *staging;
	struct event_types *types; /* NULL for a trial, which sends nothing */
	int64_t clock_offset_ns;   /* of the first clock that has one */
	int64_t steps_back;        /* events that were slightly earlier than the one before */
	bool lacks_clock;
};

/* Zero it, and set the first two members. */
struct stream {
	struct stream_context *context;
	bt_message_iterator *iterator;

	const struct staged_file *file; /* the first, if files were rotated; or NULL */
	bool is_kernel;
	unsigned cpu;
	int64_t begin_ns;        /* of its first packet, or INT64_MIN */
	const bt_message *event; /* the latest; it outlasts the stream's end */
	int64_t time_ns;         /* of that event */
	int64_t events;
	bool is_losing; /* a loss has been sent, and no event since */

	bt_message_array_const batch;
	uint64_t taken, count;
	bool has_clock;
	int64_t shift_ns;         /* from the library's times to ours */
	int64_t announced_losses; /* for the end of this packet; may be SV_UNKNOWN */
};

/* Moves on to the next event, and sends the types and the losses before it. */
enum stream_state advance_stream(struct stream *stream);
/* The count may be SV_UNKNOWN. */
void send_loss(struct stream *stream, int64_t count);
void send_resumption(struct stream *stream);

#endif
