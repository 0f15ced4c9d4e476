/* The bytes of a trace.dat, by offset: as they are, or from one of its compressed blocks. No size
 * that the file states is allocated or decompressed before it is checked against a limit. */
#ifndef SV_TRACEDAT_FILE_H
#define SV_TRACEDAT_FILE_H

#include "input/input.h"

enum {
	SV_TRACEDAT_BLOCK_LIMIT = 64 << 20, /* of a section or a chunk, decompressed */
	SV_TRACEDAT_HELD_LIMIT = 1 << 30,   /* of all blocks at once */
};

enum sv_tracedat_compression {
	SV_TRACEDAT_NONE,
	SV_TRACEDAT_ZLIB,
	SV_TRACEDAT_ZSTD,
};

/* Zero it, and set the first four members. */
struct sv_tracedat_file {
	struct sv_input *input; /* made seekable */
	int64_t size;
	bool big_endian;
	enum sv_tracedat_compression compression;

	struct sv_window window;
	struct ZSTD_DCtx_s *zstd;
	int64_t held;         /* by its blocks */
	int64_t decompressed; /* so far */
};

/* A zeroed block is empty. */
struct sv_tracedat_block {
	char *bytes;
	size_t size, capacity;
};

enum sv_tracedat_outcome {
	SV_TRACEDAT_OK,
	SV_TRACEDAT_CUT, /* the file ends too soon */
	SV_TRACEDAT_DAMAGED,
	SV_TRACEDAT_FAILED, /* only this one sets the error */
};

/* Sets *bytes, which last until the file is read again. */
enum sv_tracedat_outcome sv_tracedat_peek(struct sv_tracedat_file *file, int64_t offset,
					  int64_t length, const char **bytes,
					  struct sv_error *error);
/* These two fill a block from *offset, and move that on. The block is empty unless all is well. */
enum sv_tracedat_outcome sv_tracedat_copy(struct sv_tracedat_file *file, int64_t *offset,
					  int64_t length, struct sv_tracedat_block *block,
					  struct sv_error *error);
/* Reads two sizes, and then the compressed bytes, which must not go past `end`. A damaged block is
 * skipped. */
enum sv_tracedat_outcome sv_tracedat_decompress(struct sv_tracedat_file *file, int64_t *offset,
						int64_t end, struct sv_tracedat_block *block,
						struct sv_error *error);
void sv_tracedat_block_free(struct sv_tracedat_file *file, struct sv_tracedat_block *block);
void sv_tracedat_file_close(struct sv_tracedat_file *file);

#endif
