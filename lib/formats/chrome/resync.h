/* Finds where to go on after a broken event. Its quotes and brackets cannot be trusted, so every
 * '{' from its start on is tried, until one opens a whole event. */
#ifndef SV_CHROME_RESYNC_H
#define SV_CHROME_RESYNC_H

#include "input/input.h"
#include "input/json.h"

/* Zero it. Free the scan's members afterwards. */
struct sv_chrome_resync {
	struct sv_json_scan scan;
	int64_t broken;       /* the broken events so far */
	int64_t fault_offset; /* where the latest of them went wrong */
	int64_t bytes_tried;  /* in objects that were no event */
	bool after_object;    /* only commas and spaces have come since a '}' */
};

enum sv_resync_result {
	SV_RESYNC_EVENT,
	SV_RESYNC_SYSTEM_TEXT, /* the key "systemTraceEvents": the last event was the broken one */
	SV_RESYNC_NOTHING,
	SV_RESYNC_NO_MEMORY,
};

/* Whether a whole value has a phase, and a time unless it is metadata. */
bool sv_chrome_is_event(const struct sv_json_scan *scan);
/* Counts a broken event, before the search that follows it. */
void sv_chrome_resync_start(struct sv_chrome_resync *resync, int64_t fault_offset);
/* Moves the window to what it finds, or else as far as it can without more bytes. */
enum sv_resync_result sv_chrome_resync(struct sv_chrome_resync *resync, struct sv_window *window,
				       bool ended);

#endif
