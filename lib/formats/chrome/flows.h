/* Binds the points of flows to spans, and joins them with arrows. */
#ifndef SV_CHROME_FLOWS_H
#define SV_CHROME_FLOWS_H

#include "formats/chrome/keys.h"
#include "formats/chrome/threads.h"

enum sv_flow_role {
	SV_FLOW_START,
	SV_FLOW_STEP,
	SV_FLOW_FINISH_WITHIN, /* in the span around it */
	SV_FLOW_FINISH_BEFORE, /* at the next span */
	/* Of the span at the same position, by its "bind_id": */
	SV_FLOW_IN,
	SV_FLOW_OUT,
};

/* Times here are on the recorded clock. */
struct sv_flow_point {
	int64_t time_ns, position;
	uint32_t key, name, thread;
	enum sv_flow_role role;
};

struct sv_flow_anchor;

/* Zero it, and set `final_ns` to INT64_MIN. */
struct sv_chrome_flows {
	SV_ARRAY(struct sv_flow_point) points; /* yet to be joined */
	struct sv_chrome_keys keys;
	SV_ARRAY(struct sv_flow_anchor) anchors; /* by key */
	int64_t final_ns;                        /* all points before it have been joined */
	bool joined_early; /* some points were joined before the end of the input */
	bool unsure;       /* and a later event would have changed that */
};

/* Links the spans of the threads' track store, which counts from `origin_ns`. Points before
 * `final_ns`, which is INT64_MAX at the end, get no other chance. Later ones wait, unless it is
 * `eager` and their spans have closed. False when memory runs out. */
bool sv_chrome_join_flows(struct sv_chrome_flows *flows, struct sv_chrome_threads *threads,
			  int64_t origin_ns, int64_t final_ns, bool eager);
/* Leaves it zeroed. */
void sv_chrome_flows_free(struct sv_chrome_flows *flows);

#endif
