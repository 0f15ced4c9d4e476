/* What a kernel says of its records, as both trace-cmd and perf copy it from tracefs to a file. */
#ifndef SV_TRACEFS_TRACING_DATA_H
#define SV_TRACEFS_TRACING_DATA_H

#include "formats/tracefs/cursor.h"
#include "formats/tracefs/ring_page.h"
#include "formats/tracefs/tracepoints.h"

#define SV_TRACING_MAGIC "\x17\x08\x44tracing"

/* In the order of a file that has them in a row. */
enum sv_tracing_part {
	SV_TRACING_PAGE_LAYOUT,
	SV_TRACING_FTRACE_FORMATS,
	SV_TRACING_EVENT_FORMATS,
	SV_TRACING_KALLSYMS,
	SV_TRACING_PRINTK_FORMATS,
	SV_TRACING_CMDLINES,
	SV_TRACING_PARTS,
};

/* Zero it first, and free the tracepoints afterwards. */
struct sv_tracing_data {
	struct sv_ring_layout layout;
	struct sv_tracepoints tracepoints;
	int64_t format_bytes;
};

/* For messages. */
const char *sv_tracing_part_name(enum sv_tracing_part part);
void sv_tracing_data_take(struct sv_tracing_data *data, enum sv_tracing_part part,
			  struct sv_tracefs_cursor *cursor);

#endif
