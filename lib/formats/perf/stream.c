#include "formats/perf/stream.h"

#include <stdlib.h>

static inline bool holds_record(const char *bytes, size_t length, bool big_endian,
				struct sv_perf_record *record)
{
	if (length < SV_PERF_HEADER_SIZE)
		return false;
	*record = sv_perf_record_at(bytes, big_endian);
	return record->size <= length || !sv_perf_is_record(record);
}

static enum sv_tracefs_outcome take_from_file(struct sv_perf_stream *stream,
					      struct sv_perf_record *record, struct sv_error *error)
{
	const int64_t left = sv_min(stream->end, stream->file.size) - stream->offset;
	const bool big_endian = stream->file.big_endian;
	/* A record that runs past the stated end of all is damaged, unless the file ends there. */
	const enum sv_tracefs_outcome too_long =
		stream->end < stream->file.size ? SV_TRACEFS_DAMAGED : SV_TRACEFS_CUT;

	stream->record_offset = stream->offset;
	if (!holds_record(stream->ahead, stream->ahead_length, big_endian, record)) {
		if (left <= 0)
			return too_long;
		stream->ahead_length = (size_t)sv_min(left, SV_PERF_BUFFER_SIZE);
		stream->ahead = stream->buffer;
		if (!sv_perf_stream_read(stream, stream->offset, stream->buffer,
					 stream->ahead_length, error))
			return SV_TRACEFS_FAILED;
		if (!holds_record(stream->ahead, stream->ahead_length, big_endian, record))
			return too_long;
	}
	if (!sv_perf_is_record(record))
		return SV_TRACEFS_DAMAGED;

	const int64_t span = sv_perf_record_span(record);
	const size_t passed = (size_t)sv_min(span, (int64_t)stream->ahead_length);

	stream->offset += span;
	stream->ahead += passed;
	stream->ahead_length -= passed;
	return span <= left ? SV_TRACEFS_OK : too_long;
}

/* All compressed records are pieces of one stream, and a record in it may lie across two. */
static enum sv_tracefs_outcome start_unpacking(struct sv_perf_stream *stream,
					       const struct sv_perf_record *record,
					       struct sv_error *error)
{
	const size_t start =
		SV_PERF_HEADER_SIZE + (record->type == SV_PERF_COMPRESSED2 ? SV_PERF_WORD : 0);
	size_t skipped;

	if (record->size < start)
		return SV_TRACEFS_DAMAGED;

	const uint64_t length = record->type == SV_PERF_COMPRESSED2
					? sv_perf_number(record, SV_PERF_HEADER_SIZE, SV_PERF_WORD)
					: record->size - start;

	if (length > record->size - start)
		return SV_TRACEFS_DAMAGED;
	stream->packed = (struct sv_substring){ record->bytes + start, (size_t)length };
	if (stream->zstd || !length)
		return SV_TRACEFS_OK;

	const struct sv_codec *codec =
		sv_codec_for(stream->packed.at, stream->packed.length, &skipped);

	if (!codec || strcmp(sv_codec_name(codec), "zstd") != 0)
		return SV_TRACEFS_DAMAGED;
	stream->zstd = sv_decompressor_new(codec, error);
	return stream->zstd && (SV_RESERVE(stream->unpacked, SV_PERF_BUFFER_SIZE) ||
				sv_fail_memory(error))
		       ? SV_TRACEFS_OK
		       : SV_TRACEFS_FAILED;
}

static enum sv_tracefs_outcome unpack(struct sv_perf_stream *stream, struct sv_error *error)
{
	SV_DROP_FIRST(stream->unpacked, stream->unpacked_taken);
	stream->unpacked_taken = 0;

	char *const out = stream->unpacked.items + stream->unpacked.count;
	struct sv_codec_buffers buffers = { stream->packed.at, stream->packed.length, out,
					    SV_PERF_BUFFER_SIZE - stream->unpacked.count };

	if (!sv_decompressor_step(stream->zstd, &buffers, error))
		return error->code == SV_ERROR_MEMORY ? SV_TRACEFS_FAILED : SV_TRACEFS_DAMAGED;

	const size_t made = (size_t)(buffers.out - out);

	if (!made && buffers.in_left && buffers.in_left == stream->packed.length)
		return SV_TRACEFS_DAMAGED;
	stream->packed = (struct sv_substring){ buffers.in, buffers.in_left };
	stream->may_hold_output = !buffers.out_left;
	stream->unpacked.count += made;
	stream->unpacked_size += (int64_t)made;
	sv_spool_append(&stream->spool, out, made);
	if (sv_tracefs_may_grow_to(&stream->file, stream->unpacked_size))
		return SV_TRACEFS_OK;
	sv_error_set(
		error, SV_ERROR_INPUT,
		"grows past the limit of 1,000 times its compressed size; to read it all the same, "
		"use: perf inject -i FILE -o plain.data");
	return SV_TRACEFS_FAILED;
}

enum sv_tracefs_outcome sv_perf_stream_next(struct sv_perf_stream *stream,
					    struct sv_perf_record *record, int64_t *address,
					    struct sv_error *error)
{
	enum sv_tracefs_outcome outcome = SV_TRACEFS_OK;

	while (outcome == SV_TRACEFS_OK) {
		const size_t left = stream->unpacked.count - stream->unpacked_taken;

		if (left && holds_record(stream->unpacked.items + stream->unpacked_taken, left,
					 stream->file.big_endian, record)) {
			*address = stream->file.size + stream->unpacked_size - (int64_t)left;
			stream->unpacked_taken += record->size;
			if (sv_perf_is_record(record) && record->type < SV_PERF_HEADER_ATTR)
				return SV_TRACEFS_OK;
			outcome = SV_TRACEFS_DAMAGED;
		} else if (stream->packed.length || stream->may_hold_output) {
			outcome = unpack(stream, error);
		} else if (stream->offset == stream->end) {
			outcome = left ? SV_TRACEFS_CUT : SV_TRACEFS_OK;
			break;
		} else {
			*address = stream->offset;
			outcome = take_from_file(stream, record, error);
			if (outcome != SV_TRACEFS_OK)
				break;
			if (record->type != SV_PERF_COMPRESSED &&
			    record->type != SV_PERF_COMPRESSED2)
				return SV_TRACEFS_OK;
			outcome = start_unpacking(stream, record, error);
		}
	}
	stream->ended = true;
	return outcome;
}

bool sv_perf_stream_read(struct sv_perf_stream *stream, int64_t address, char *bytes, size_t length,
			 struct sv_error *error)
{
	const int64_t size = stream->file.size;
	const ptrdiff_t count =
		address < size
			? sv_input_read_at(stream->file.input, address, bytes, length, error)
			: sv_spool_read(&stream->spool, address - size, bytes, length, error);

	return count >= 0 &&
	       ((size_t)count == length || sv_fail(error, SV_ERROR_INPUT, SV_CHANGED));
}

void sv_perf_stream_free(struct sv_perf_stream *stream)
{
	free(stream->file.window.bytes);
	free(stream->unpacked.items);
	sv_decompressor_free(stream->zstd);
	sv_spool_close(&stream->spool);
}
