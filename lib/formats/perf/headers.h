/* All that a perf.data says besides its events. A file has its attributes at the start and its
 * features at the end; in pipe mode, both are records that come before the kernel's. */
#ifndef SV_PERF_HEADERS_H
#define SV_PERF_HEADERS_H

#include "formats/perf/record.h"
#include "formats/tracefs/tracing_data.h"

#define SV_PERF_MAGIC "PERFILE2"
#define SV_PERF_MAGIC_BIG_ENDIAN "2ELIFREP"

enum {
	SV_PERF_ATTR_LIMIT = 16384,
	SV_PERF_ID_LIMIT = 4000000,
};

/* Zero it first. */
struct sv_perf_headers {
	struct sv_perf_attrs attrs;
	struct sv_tracing_data kernel;
	bool has_copies;    /* some tracepoint is recorded by two attributes */
	bool overwrites;    /* only the latest of each buffer's events were kept */
	bool per_thread;    /* only while certain threads ran were any recorded */
	int64_t processors; /* how many were online, if all of them were recorded; or 0 */

	bool is_pipe;
	/* Where the records after the headers lie. The file may end before they do. */
	int64_t data_start, data_end;
	bool is_unfinished;     /* perf never wrote where they end */
	bool lacks_features;    /* some that the events can do without, */
	struct sv_error damage; /* and why */
};

/* Sets the file's byte order too. */
bool sv_perf_read_headers(struct sv_perf_headers *headers, struct sv_tracefs_file *file,
			  struct sv_error *error);
void sv_perf_headers_free(struct sv_perf_headers *headers);

#endif
