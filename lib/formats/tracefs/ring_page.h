/* Walks the records of one page of the kernel's ring buffer, as per_cpu/cpuN/trace_pipe_raw gives
 * it. The kernel also calls such a page a sub-buffer. */
#ifndef SV_TRACEFS_RING_PAGE_H
#define SV_TRACEFS_RING_PAGE_H

#include "formats/tracefs/event_format.h"

/* The header of every page: a timestamp of 8 bytes, then a long that holds a size and flags. */
struct sv_ring_layout {
	bool big_endian;
	uint32_t long_size; /* the kernel's, which user space's need not be */
	uint32_t data_offset;
	uint32_t page_size; /* of the main buffer; a named one may have another */
};

struct sv_ring_page {
	const char *at, *end; /* the records not yet walked */
	bool big_endian;
	int64_t lost_events; /* just before the page; SV_UNKNOWN if some were, but not counted */

	/* The latest record, and its time in the clock's ticks. */
	struct sv_tracefs_record record;
	uint64_t timestamp;
};

enum sv_ring_step {
	SV_RING_RECORD,
	SV_RING_END,
	SV_RING_DAMAGED, /* the rest of the page is skipped */
};

/* Takes the layout from events/header_page. False if that is not as in Linux 2.6.31 and later. */
bool sv_ring_layout_of(struct sv_ring_layout *layout, const struct sv_tracefs_format *header_page,
		       bool big_endian);
/* The page borrows the bytes. False, with an empty page, if its header is damaged. */
bool sv_ring_page_open(struct sv_ring_page *page, const struct sv_ring_layout *layout,
		       const char *bytes, size_t size);
/* A zeroed page is at its end. */
enum sv_ring_step sv_ring_page_next(struct sv_ring_page *page);
/* Rewrites a page to hold only its records from one time until before another. */
void sv_ring_page_trim(char *bytes, size_t size, const struct sv_ring_layout *layout, uint64_t from,
		       uint64_t to);

#endif
