/* Finds a record again by its position: its number in the order of all processors' records, which
 * the file does not tell. It costs about three bytes a record. */
#ifndef SV_TRACEDAT_INDEX_H
#define SV_TRACEDAT_INDEX_H

#include "base/packed.h"
#include "formats/tracedat/stream.h"

struct sv_tracedat_chunk {
	int64_t offset;
	size_t extent; /* an index in the headers' */
};

/* It reads with streams of its own, so that it can be used while the file is still being read. */
struct sv_tracedat_index_stream {
	struct sv_tracedat_stream stream;
	size_t latest_chunk; /* in `chunks` */
};

/* Zero it, and set the headers and the file. */
struct sv_tracedat_index {
	const struct sv_tracedat_headers *headers;
	struct sv_tracedat_file file;
	SV_ARRAY(struct sv_tracedat_index_stream) streams; /* by extent */
	SV_ARRAY(struct sv_tracedat_chunk) chunks;
	struct sv_packed records;
};

/* Gives the next position to a stream's latest record. False when memory runs out. */
bool sv_tracedat_index_add(struct sv_tracedat_index *index,
			   const struct sv_tracedat_stream *stream);
/* A stream whose latest record is that one, until the next call; or NULL. */
const struct sv_tracedat_stream *sv_tracedat_index_find(struct sv_tracedat_index *index,
							int64_t position, struct sv_error *error);
void sv_tracedat_index_free(struct sv_tracedat_index *index);

#endif
