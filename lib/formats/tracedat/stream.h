/* The records of one processor of one buffer, in order. It holds one chunk of pages at a time: a
 * compressed block, or else as many pages as are worth one read. */
#ifndef SV_TRACEDAT_STREAM_H
#define SV_TRACEDAT_STREAM_H

#include "formats/tracedat/headers.h"

/* Zero it, and set the first three members. */
struct sv_tracedat_stream {
	const struct sv_tracedat_extent *extent;
	const struct sv_tracedat_buffer *buffer;
	const struct sv_ring_layout *layout;

	bool started;
	struct sv_tracedat_block chunk;
	int64_t chunk_offset, next_chunk_offset; /* in the file */
	uint32_t chunks_left;                    /* if they are compressed */
	size_t page_start, next_page_start;      /* in the chunk */
	struct sv_ring_page page;
};

enum sv_tracedat_step {
	SV_TRACEDAT_AT_RECORD, /* it is the page's */
	SV_TRACEDAT_AT_LOSS,   /* the page says that events were lost before it */
	SV_TRACEDAT_AT_DAMAGE, /* a page or a chunk was skipped */
	SV_TRACEDAT_AT_CUT,    /* the file ends before the stream does */
	SV_TRACEDAT_AT_END,
	SV_TRACEDAT_AT_FAILURE, /* only this one sets the error */
};

/* Each of the last three steps ends the stream. */
enum sv_tracedat_step sv_tracedat_stream_next(struct sv_tracedat_stream *stream,
					      struct sv_tracedat_file *file,
					      struct sv_error *error);
/* Moves to a record that another stream of the same extent came to. */
bool sv_tracedat_stream_seek(struct sv_tracedat_stream *stream, struct sv_tracedat_file *file,
			     int64_t chunk_offset, size_t record_start, struct sv_error *error);

/* Where in its chunk the latest record is. */
static inline size_t sv_tracedat_record_start(const struct sv_tracedat_stream *stream)
{
	return (size_t)(stream->page.record.bytes - stream->chunk.bytes);
}

/* Where in the file the latest page is, or the compressed chunk that holds it. */
static inline int64_t sv_tracedat_page_offset(const struct sv_tracedat_stream *stream)
{
	return stream->chunk_offset +
	       (stream->buffer->compressed ? 0 : (int64_t)stream->page_start);
}

#endif
