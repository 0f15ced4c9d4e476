#include "formats/tracedat/stream.h"

enum {
	READ_SIZE = 64 << 10,
	COUNT_SIZE = sizeof(uint32_t), /* compressed chunks come after their count */
};

static int64_t end_of(const struct sv_tracedat_stream *stream)
{
	return stream->extent->offset + stream->extent->size;
}

static enum sv_tracefs_outcome load_chunk(struct sv_tracedat_stream *stream,
					  struct sv_tracedat_file *file, int64_t offset,
					  struct sv_error *error)
{
	const int64_t page_size = stream->buffer->page_size;

	stream->chunk_offset = stream->next_chunk_offset = offset;
	stream->page_start = stream->next_page_start = 0;
	stream->page = (struct sv_ring_page){ 0 };
	/* Writers differ in whether an extent's size includes the count. */
	if (stream->buffer->compressed)
		return sv_tracedat_decompress(file, &stream->next_chunk_offset,
					      end_of(stream) + COUNT_SIZE, &stream->chunk, error);

	/* The whole pages before a cut are read first. */
	const int64_t pages = sv_max(1, sv_min(READ_SIZE, file->raw.size - offset) / page_size);

	return sv_tracedat_copy(file, &stream->next_chunk_offset,
				sv_min(pages * page_size, end_of(stream) - offset), &stream->chunk,
				error);
}

static enum sv_tracefs_outcome start(struct sv_tracedat_stream *stream,
				     struct sv_tracedat_file *file, struct sv_error *error)
{
	const char *count;

	stream->chunk_offset = stream->next_chunk_offset = stream->extent->offset;
	stream->started = true;
	if (!stream->buffer->compressed)
		return SV_TRACEFS_OK;

	const enum sv_tracefs_outcome outcome =
		sv_tracefs_peek(&file->raw, stream->extent->offset, COUNT_SIZE, &count, error);

	if (outcome == SV_TRACEFS_OK)
		stream->chunks_left =
			(uint32_t)sv_load_unsigned(count, COUNT_SIZE, file->raw.big_endian);
	stream->next_chunk_offset += COUNT_SIZE;
	return outcome;
}

/* The extent's size and the count of chunks must run out together. */
static enum sv_tracefs_outcome next_chunk(struct sv_tracedat_stream *stream,
					  struct sv_tracedat_file *file, struct sv_error *error)
{
	if (stream->buffer->compressed &&
	    (!stream->chunks_left || stream->next_chunk_offset >= end_of(stream))) {
		stream->chunks_left = 0;
		stream->next_chunk_offset = end_of(stream);
		return SV_TRACEFS_DAMAGED;
	}
	stream->chunks_left -= stream->buffer->compressed;
	return load_chunk(stream, file, stream->next_chunk_offset, error);
}

static bool open_page(struct sv_tracedat_stream *stream, size_t start)
{
	const size_t size =
		(size_t)sv_min(stream->buffer->page_size, (int64_t)(stream->chunk.size - start));

	stream->page_start = start;
	stream->next_page_start = start + size;
	return sv_ring_page_open(&stream->page, stream->layout, stream->chunk.bytes + start, size);
}

enum sv_tracedat_step sv_tracedat_stream_next(struct sv_tracedat_stream *stream,
					      struct sv_tracedat_file *file, struct sv_error *error)
{
	enum sv_tracefs_outcome outcome = SV_TRACEFS_OK;

	while (outcome == SV_TRACEFS_OK) {
		const enum sv_ring_step step = sv_ring_page_next(&stream->page);

		if (step != SV_RING_END)
			return step == SV_RING_RECORD ? SV_TRACEDAT_AT_RECORD
						      : SV_TRACEDAT_AT_DAMAGE;
		if (!stream->started)
			outcome = start(stream, file, error);
		else if (stream->next_page_start < stream->chunk.size) {
			if (!open_page(stream, stream->next_page_start))
				return SV_TRACEDAT_AT_DAMAGE;
			if (stream->page.lost_events)
				return SV_TRACEDAT_AT_LOSS;
		} else if (stream->chunks_left || stream->next_chunk_offset < end_of(stream))
			outcome = next_chunk(stream, file, error);
		else
			return SV_TRACEDAT_AT_END;
	}
	return outcome == SV_TRACEFS_DAMAGED ? SV_TRACEDAT_AT_DAMAGE
	       : outcome == SV_TRACEFS_CUT   ? SV_TRACEDAT_AT_CUT
					     : SV_TRACEDAT_AT_FAILURE;
}

bool sv_tracedat_stream_seek(struct sv_tracedat_stream *stream, struct sv_tracedat_file *file,
			     int64_t chunk_offset, size_t record_start, struct sv_error *error)
{
	const size_t page_start = record_start - record_start % stream->buffer->page_size;

	if ((chunk_offset != stream->chunk_offset || !stream->chunk.size) &&
	    load_chunk(stream, file, chunk_offset, error) == SV_TRACEFS_FAILED)
		return false;
	if (record_start >= stream->chunk.size)
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	/* A record's time is the sum of all before it in its page. */
	if (!stream->page.record.bytes || page_start != stream->page_start ||
	    record_start < sv_tracedat_record_start(stream))
		open_page(stream, page_start);
	while (stream->page.record.bytes != stream->chunk.bytes + record_start)
		if (sv_ring_page_next(&stream->page) != SV_RING_RECORD)
			return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	return true;
}
