#include "formats/tracedat/index.h"

#include <stdlib.h>

struct row {
	uint64_t chunk;
	uint64_t start_in_chunk;
};

static const struct sv_packing packing =
	SV_PACKING(row, SV_PACKED_COLUMN(row, chunk, SV_AS_IS),
		   SV_PACKED_COLUMN(row, start_in_chunk, SV_AS_IS));

bool sv_tracedat_index_add(struct sv_tracedat_index *index, const struct sv_tracedat_stream *stream)
{
	const size_t extent = (size_t)(stream->extent - index->headers->extents.items);

	if (!SV_EXTEND(index->streams, extent + 1))
		return false;

	struct sv_tracedat_index_stream *own = &index->streams.items[extent];

	if (!own->stream.extent ||
	    index->chunks.items[own->latest_chunk].offset != stream->chunk_offset) {
		if (!SV_APPEND(index->chunks,
			       (struct sv_tracedat_chunk){ stream->chunk_offset, extent }))
			return false;
		own->latest_chunk = index->chunks.count - 1;
		own->stream.extent = stream->extent;
		own->stream.buffer = stream->buffer;
		own->stream.layout = stream->layout;
	}

	const struct row row = { own->latest_chunk, sv_tracedat_record_start(stream) };

	return sv_packed_append(&index->records, &packing, &row);
}

const struct sv_tracedat_stream *sv_tracedat_index_find(struct sv_tracedat_index *index,
							int64_t position, struct sv_error *error)
{
	const size_t row = (size_t)position;

	if (row >= index->records.count) {
		sv_error_set(error, SV_ERROR_INPUT, SV_CHANGED);
		return NULL;
	}

	const struct row found = SV_PACKED_ROW(row, &index->records, &packing, row);
	const struct sv_tracedat_chunk *chunk = &index->chunks.items[found.chunk];
	struct sv_tracedat_stream *stream = &index->streams.items[chunk->extent].stream;

	/* The limit on growth is for the first reading alone. */
	index->file.decompressed = 0;
	return sv_tracedat_stream_seek(stream, &index->file, chunk->offset,
				       (size_t)found.start_in_chunk, error)
		       ? stream
		       : NULL;
}

void sv_tracedat_index_free(struct sv_tracedat_index *index)
{
	for (size_t i = 0; i < index->streams.count; i++)
		sv_tracedat_block_free(&index->file, &index->streams.items[i].stream.chunk);
	free(index->streams.items);
	free(index->chunks.items);
	sv_packed_free(&index->records);
	sv_tracedat_file_close(&index->file);
}
