/* Writes a live stream (formats/live/frames.h) to the pipes of those that follow it. A slow reader
 * holds the recorder back, and the kernel's buffers take up the slack. */
#ifndef SV_RECORD_STREAM_H
#define SV_RECORD_STREAM_H

#include "formats/live/frames.h"
#include "record/description.h"

/* Zero it, and set the first two members. */
struct sv_stream {
	/* Asked while a reader takes nothing. From the first yes, it has a few seconds more. */
	bool (*is_stopping)(void *context);
	void *context;

	SV_ARRAY(int) fds; /* oldest first; one is closed and dropped when it cannot be written */
	int failure;       /* the errno of the last failed write; 0 if its reader had only gone */
	SV_ARRAY(char) pending;
};

/* Takes the descriptor over, and starts a stream there. */
void sv_stream_attach(struct sv_stream *stream, int fd, const struct sv_description *description,
		      size_t cpus);
void sv_stream_put(struct sv_stream *stream, struct sv_frame frame, const char *payload);
void sv_stream_flush(struct sv_stream *stream);
/* Marks the end of the oldest, and closes it. */
void sv_stream_end_oldest(struct sv_stream *stream);
void sv_stream_free(struct sv_stream *stream);

#endif
