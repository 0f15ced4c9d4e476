/* The bytes of a trace.dat, by offset: as they are, or from one of its compressed blocks. No size
 * that the file states is allocated or decompressed before it is checked against a limit. */
#ifndef SV_TRACEDAT_FILE_H
#define SV_TRACEDAT_FILE_H

#include "formats/tracefs/cursor.h"

enum {
	SV_TRACEDAT_HELD_LIMIT = 1 << 30, /* of all blocks at once */
};

/* A section of a version 7 file has the id of the option that points to it. */
enum sv_tracedat_id {
	SV_TRACEDAT_OPTIONS = 0, /* and the option that ends them */
	SV_TRACEDAT_DATE = 1,
	SV_TRACEDAT_CPUSTAT = 2,
	SV_TRACEDAT_BUFFER = 3,
	SV_TRACEDAT_TRACECLOCK = 4,
	SV_TRACEDAT_OFFSET = 7,
	SV_TRACEDAT_CPUCOUNT = 8,
	SV_TRACEDAT_TIME_SHIFT = 12,
	SV_TRACEDAT_TSC2NSEC = 14,
	SV_TRACEDAT_HEADER_INFO = 16,
	SV_TRACEDAT_FTRACE_EVENTS = 17,
	SV_TRACEDAT_EVENT_FORMATS = 18,
	SV_TRACEDAT_KALLSYMS = 19,
	SV_TRACEDAT_PRINTK = 20,
	SV_TRACEDAT_CMDLINES = 21,
	SV_TRACEDAT_BUFFER_TEXT = 22,
};

enum sv_tracedat_compression {
	SV_TRACEDAT_NONE,
	SV_TRACEDAT_ZLIB,
	SV_TRACEDAT_ZSTD,
};

/* Zero it, and set `raw`. */
struct sv_tracedat_file {
	struct sv_tracefs_file raw;
	enum sv_tracedat_compression compression;

	struct ZSTD_DCtx_s *zstd;
	int64_t held;         /* by its blocks */
	int64_t decompressed; /* so far */
};

/* A zeroed block is empty. */
struct sv_tracedat_block {
	char *bytes;
	size_t size, capacity;
};

/* These two fill a block from *offset, and move that on. The block is empty unless all is well. */
enum sv_tracefs_outcome sv_tracedat_copy(struct sv_tracedat_file *file, int64_t *offset,
					 int64_t length, struct sv_tracedat_block *block,
					 struct sv_error *error);
/* Reads two sizes, and then the compressed bytes, which must not go past `end`. A damaged block is
 * skipped. */
enum sv_tracefs_outcome sv_tracedat_decompress(struct sv_tracedat_file *file, int64_t *offset,
					       int64_t end, struct sv_tracedat_block *block,
					       struct sv_error *error);
/* Takes a section's header, which must have that id. Returns whether it is compressed. */
bool sv_tracedat_take_section_header(struct sv_tracedat_file *file,
				     struct sv_tracefs_cursor *cursor, enum sv_tracedat_id id,
				     int64_t *size);
/* Moves past a section, and returns a cursor over its content, which may be in the block. */
struct sv_tracefs_cursor sv_tracedat_take_section(struct sv_tracedat_file *file,
						  struct sv_tracefs_cursor *cursor,
						  enum sv_tracedat_id id,
						  struct sv_tracedat_block *block);
void sv_tracedat_block_free(struct sv_tracedat_file *file, struct sv_tracedat_block *block);
/* A second reader of the same file, which is closed on its own. */
struct sv_tracedat_file sv_tracedat_file_again(const struct sv_tracedat_file *file);
void sv_tracedat_file_close(struct sv_tracedat_file *file);

#endif
