/* Reads the numbers and strings of a trace.dat's headers in order. After its first failure a cursor
 * gives only zeros and empty strings, so a caller checks once, at the end, and in each loop. */
#ifndef SV_TRACEDAT_CURSOR_H
#define SV_TRACEDAT_CURSOR_H

#include "formats/tracedat/file.h"
#include "linux/event.h"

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

struct sv_tracedat_cursor {
	struct sv_tracedat_file *file;
	struct sv_error *error;
	const char *part; /* what is being read, for messages: "options" */
	int64_t at, end;  /* offsets in `memory`, or else in the file */
	const char *memory;
	int64_t memory_origin; /* where in the file the memory was decompressed from */
	bool failed;
};

struct sv_tracedat_string {
	char text[256];
};

/* The size is 1, 2, 4 or 8. */
uint64_t sv_tracedat_take_number(struct sv_tracedat_cursor *cursor, size_t size);
/* An offset or a length of 8 bytes. The sum of two cannot overflow. */
int64_t sv_tracedat_take_offset(struct sv_tracedat_cursor *cursor);
/* They last until the file is read again. */
struct sv_linux_text sv_tracedat_take_bytes(struct sv_tracedat_cursor *cursor, int64_t length);
/* Takes its NUL too. */
struct sv_tracedat_string sv_tracedat_take_string(struct sv_tracedat_cursor *cursor);
/* Moves past that many bytes, and returns a cursor over them. */
struct sv_tracedat_cursor sv_tracedat_take_part(struct sv_tracedat_cursor *cursor, int64_t length);
/* Takes a section's header, which must have that id. Returns whether it is compressed. */
bool sv_tracedat_take_section_header(struct sv_tracedat_cursor *cursor, enum sv_tracedat_id id,
				     int64_t *size);
/* Moves past a section, and returns a cursor over its content, which may be in the block. */
struct sv_tracedat_cursor sv_tracedat_take_section(struct sv_tracedat_cursor *cursor,
						   enum sv_tracedat_id id,
						   struct sv_tracedat_block *block);

/* Unless `ok`, fails and says that the part is damaged. Returns whether the cursor is still good.
 */
bool sv_tracedat_expect(struct sv_tracedat_cursor *cursor, bool ok);

#endif
