/* A perf.data's records in the order that they were written, with those of `perf record -z`
 * decompressed. Each has an address at which it can be read again: its offset in the file, or the
 * file's size plus its offset among the decompressed ones, which are kept in a temporary file. */
#ifndef SV_PERF_STREAM_H
#define SV_PERF_STREAM_H

#include "formats/perf/record.h"
#include "formats/tracefs/cursor.h"

enum {
	SV_PERF_BUFFER_SIZE = 128 << 10 /* it holds the longest record twice */
};

/* Zero it, and set the first three members. */
struct sv_perf_stream {
	struct sv_tracefs_file file;
	int64_t offset, end; /* of the next record in the file, and of the last one's end */

	const char *ahead; /* the file's bytes from `offset` on */
	size_t ahead_length;
	char buffer[SV_PERF_BUFFER_SIZE];

	struct sv_decompressor *zstd;
	struct sv_substring packed; /* what is left of the latest compressed record */
	bool may_hold_output;
	SV_ARRAY(char) unpacked;
	size_t unpacked_taken;
	int64_t unpacked_size; /* of all so far */
	struct sv_spool spool;

	bool ended;
	int64_t record_offset; /* in the file, of the latest record or of the one that held it */
};

/* Gives the next record, which lasts until the next call; or sets `ended`. Any outcome but the
 * first ends the stream too. */
enum sv_tracefs_outcome sv_perf_stream_next(struct sv_perf_stream *stream,
					    struct sv_perf_record *record, int64_t *address,
					    struct sv_error *error);
/* Copies bytes of records that have been given. */
bool sv_perf_stream_read(struct sv_perf_stream *stream, int64_t address, char *bytes, size_t length,
			 struct sv_error *error);
/* Where in the file to look for the record at an address, or SV_UNKNOWN if it was compressed. */
static inline int64_t sv_perf_offset_of(const struct sv_perf_stream *stream, int64_t address)
{
	return address < stream->file.size ? address : SV_UNKNOWN;
}

void sv_perf_stream_free(struct sv_perf_stream *stream);

#endif
