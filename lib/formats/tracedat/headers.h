/* All that a trace.dat says besides its events. trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5) give
 * the layouts: version 6 has its headers in a row, and version 7 has options that point to them. */
#ifndef SV_TRACEDAT_HEADERS_H
#define SV_TRACEDAT_HEADERS_H

#include "base/text.h"
#include "formats/tracedat/clock.h"
#include "formats/tracefs/tracing_data.h"

/* A CPUSTAT option that starts so has a recorder's facts, each line after its time. */
#define SV_TRACEDAT_FACTS "schedview facts 1\n"

enum {
	SV_TRACEDAT_BUFFER_LIMIT = 64, /* that have events */
	SV_TRACEDAT_PAGE_LIMIT = 16 << 20,
};

/* The kernel's main ring buffer, or a named one: an instance. */
struct sv_tracedat_buffer {
	struct sv_tracefs_string name; /* empty for the main one */
	struct sv_tracefs_string clock;
	uint32_t page_size;
	bool compressed;
};

/* Where the pages of one processor of one buffer are. The file may end before they do. */
struct sv_tracedat_extent {
	int64_t offset, size;
	uint32_t buffer, cpu;
};

/* Zero it first. */
struct sv_tracedat_headers {
	struct sv_tracing_data kernel;
	struct sv_tracedat_clock clock;
	SV_ARRAY(struct sv_tracedat_buffer) buffers; /* those that have pages */
	SV_ARRAY(struct sv_tracedat_extent) extents; /* in file order; none is empty or overlaps */
	int64_t cpu_count;                           /* with any that were offline; or 0 */
	int64_t dropped_events; /* by a full buffer that was not to overwrite, so no page tells */
	struct sv_text facts;

	bool has_text;          /* some buffer holds a latency tracer's text, which is not read */
	bool lacks_options;     /* the last of them, and so perhaps a buffer */
	struct sv_error damage; /* which says why */
};

/* Sets the file's byte order and compression too. */
bool sv_tracedat_read_headers(struct sv_tracedat_headers *headers, struct sv_tracedat_file *file,
			      struct sv_error *error);
void sv_tracedat_headers_free(struct sv_tracedat_headers *headers);

#endif
