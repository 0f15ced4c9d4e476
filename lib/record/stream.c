#include "record/stream.h"

#include "base/clock.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	FLUSH_BYTES = 64 << 10,
	POLL_MS = 100,
	PATIENCE_MS = 5000,
};

/* O_NONBLOCK would change the descriptor for all who share it, but a pipe that polls as writable
 * takes PIPE_BUF bytes at once. */
static bool write_all(struct sv_stream *stream, int fd, const char *bytes, size_t length)
{
	for (int64_t progress_ms = sv_now_ms(); length;) {
		const ssize_t count =
			poll(&(struct pollfd){ fd, POLLOUT, 0 }, 1, POLL_MS) > 0
				? write(fd, bytes, (size_t)sv_min((int64_t)length, PIPE_BUF))
				: 0;

		if (count < 0 && errno != EINTR && errno != EAGAIN) {
			stream->failure = errno == EPIPE || errno == ECONNRESET ? 0 : errno;
			return false;
		}
		if (count > 0) {
			bytes += count;
			length -= (size_t)count;
		}
		if (count > 0 || !stream->is_stopping(stream->context))
			progress_ms = sv_now_ms();
		else if (sv_now_ms() - progress_ms > PATIENCE_MS)
			return !(stream->failure = ETIMEDOUT);
	}
	return true;
}

void sv_stream_flush(struct sv_stream *stream)
{
	size_t kept = 0;

	for (size_t i = 0; i < stream->fds.count; i++) {
		const int fd = stream->fds.items[i];

		if (write_all(stream, fd, stream->pending.items, stream->pending.count))
			stream->fds.items[kept++] = fd;
		else
			close(fd);
	}
	stream->fds.count = kept;
	stream->pending.count = 0;
}

void sv_stream_put(struct sv_stream *stream, struct sv_frame frame, const char *payload)
{
	const size_t start = stream->pending.count;

	if (!SV_RESERVE(stream->pending, start + SV_FRAME_HEAD + frame.size)) {
		stream->failure = ENOMEM;
		return;
	}
	sv_store_frame(stream->pending.items + start, frame);
	memcpy(stream->pending.items + start + SV_FRAME_HEAD, payload, frame.size);
	stream->pending.count += SV_FRAME_HEAD + frame.size;
	if (stream->pending.count >= FLUSH_BYTES)
		sv_stream_flush(stream);
}

static bool write_frame(struct sv_stream *stream, int fd, struct sv_frame frame,
			const char *payload)
{
	char head[SV_FRAME_HEAD];

	sv_store_frame(head, frame);
	return write_all(stream, fd, head, sizeof(head)) &&
	       write_all(stream, fd, payload, frame.size);
}

void sv_stream_attach(struct sv_stream *stream, int fd, const struct sv_description *description,
		      size_t cpus)
{
	const struct sv_frame frame = { (uint32_t)description->bytes.bytes.count, SV_FRAME_KERNEL,
					(uint16_t)cpus, SV_IS_BIG_ENDIAN };

	sv_stream_flush(stream);
	if (!SV_RESERVE(stream->fds, stream->fds.count + 1)) {
		stream->failure = ENOMEM;
	} else if (write_all(stream, fd, SV_LIVE_MAGIC, strlen(SV_LIVE_MAGIC)) &&
		   write_frame(stream, fd, frame, description->bytes.bytes.items)) {
		stream->fds.items[stream->fds.count++] = fd;
		return;
	}
	close(fd);
}

void sv_stream_end_oldest(struct sv_stream *stream)
{
	sv_stream_flush(stream);
	if (!stream->fds.count)
		return;
	write_frame(stream, stream->fds.items[0], (struct sv_frame){ .kind = SV_FRAME_END }, "");
	close(stream->fds.items[0]);
	SV_DROP_FIRST(stream->fds, 1);
}

void sv_stream_free(struct sv_stream *stream)
{
	for (size_t i = 0; i < stream->fds.count; i++)
		close(stream->fds.items[i]);
	free(stream->fds.items);
	free(stream->pending.items);
}
