/* Where in the timeline a figure of the Metrics view leads. */
#ifndef SV_UI_METRIC_LINKS_H
#define SV_UI_METRIC_LINKS_H

#include "ui/document/position.h"

struct sv_metric_link {
	const char *key;     /* of a total */
	const char *type;    /* of the records that it counts */
	const char *handler; /* of interrupts */
	struct sv_lane_row lane;
	int64_t time_ns; /* or SV_UNKNOWN */
};

#define SV_NO_LINK ((struct sv_metric_link){ .lane.kind = SV_LANE_NONE, .time_ns = SV_UNKNOWN })

void sv_go_to_metric(struct sv_document *doc, const struct sv_metric_link *link);

#endif
