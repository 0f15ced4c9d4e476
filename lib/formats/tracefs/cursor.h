/* Reads the numbers and strings of a binary recording's headers in order. After its first failure a
 * cursor gives only zeros and empty strings, so a caller checks once, at the end, and in each loop.
 */
#ifndef SV_TRACEFS_CURSOR_H
#define SV_TRACEFS_CURSOR_H

#include "formats/format.h"
#include "linux/event.h"

enum {
	SV_TRACEFS_BLOCK_LIMIT = 64 << 20 /* of a section or a chunk, decompressed */
};

/* Zero it, and set the first four members. Free the window's bytes afterwards. */
struct sv_tracefs_file {
	struct sv_input *input; /* made seekable */
	const char *kind;       /* for messages: "trace.dat" */
	int64_t size;
	bool big_endian;
	struct sv_window window;
};

enum sv_tracefs_outcome {
	SV_TRACEFS_OK,
	SV_TRACEFS_CUT, /* the file ends too soon */
	SV_TRACEFS_DAMAGED,
	SV_TRACEFS_FAILED, /* only this one sets the error */
};

struct sv_tracefs_cursor {
	struct sv_tracefs_file *file;
	struct sv_error *error;
	const char *part; /* what is being read, for messages: "options" */
	int64_t at, end;  /* offsets in `memory`, or else in the file */
	const char *memory;
	int64_t memory_origin; /* where in the file the memory was decompressed from */
	bool failed;
};

struct sv_tracefs_string {
	char text[256];
};

/* A probe for a file that starts with those bytes. */
enum sv_match sv_tracefs_match_magic(const struct sv_window *head, const char *magic, bool enough);
/* Sets *bytes, which last until the file is read again. */
enum sv_tracefs_outcome sv_tracefs_peek(struct sv_tracefs_file *file, int64_t offset,
					int64_t length, const char **bytes, struct sv_error *error);
/* Whether that much decompressed data is within the limit for a file of this size. */
bool sv_tracefs_may_grow_to(const struct sv_tracefs_file *file, int64_t size);

/* The size is 1, 2, 4 or 8. */
uint64_t sv_tracefs_take_number(struct sv_tracefs_cursor *cursor, size_t size);
uint32_t sv_tracefs_take_u32(struct sv_tracefs_cursor *cursor);
/* An offset or a length of 8 bytes. The sum of two cannot overflow. */
int64_t sv_tracefs_take_offset(struct sv_tracefs_cursor *cursor);
/* They last until the file is read again. */
struct sv_substring sv_tracefs_take_bytes(struct sv_tracefs_cursor *cursor, int64_t length);
/* Takes its NUL too. */
struct sv_tracefs_string sv_tracefs_take_string(struct sv_tracefs_cursor *cursor);
/* Moves past that many bytes, and returns a cursor over them. */
struct sv_tracefs_cursor sv_tracefs_take_part(struct sv_tracefs_cursor *cursor, int64_t length);

/* Each of these fails the cursor unless all is well, and returns whether it is still good. */
bool sv_tracefs_check(struct sv_tracefs_cursor *cursor, enum sv_tracefs_outcome outcome);
/* Unless `ok`, says that the part is damaged. */
bool sv_tracefs_expect(struct sv_tracefs_cursor *cursor, bool ok);
/* Unless `ok`, says that memory ran out. */
bool sv_tracefs_check_memory(struct sv_tracefs_cursor *cursor, bool ok);

#endif
