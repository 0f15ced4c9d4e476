/* Binds the points of flows to spans, and joins them with arrows. */
#ifndef SV_CHROME_FLOWS_H
#define SV_CHROME_FLOWS_H

#include "formats/chrome/threads.h"

enum sv_flow_role {
	SV_FLOW_START,
	SV_FLOW_STEP,
	SV_FLOW_FINISH_WITHIN, /* in the span around it */
	SV_FLOW_FINISH_BEFORE, /* at the next span */
	/* Of the span at the same place, by its "bind_id": */
	SV_FLOW_IN,
	SV_FLOW_OUT,
};

struct sv_flow_point {
	int64_t time_ns, place;
	uint32_t key, name, thread;
	enum sv_flow_role role;
};

struct sv_flow_points {
	SV_ARRAY(struct sv_flow_point) list;
	struct sv_names keys;
};

/* Adds the flows to the threads' book, which is arranged. False when memory runs out. */
bool sv_chrome_join_flows(struct sv_flow_points *points, const struct sv_chrome_threads *threads);

#endif
