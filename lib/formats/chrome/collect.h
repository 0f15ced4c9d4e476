/* Takes events in file order, and fills a track store with them. */
#ifndef SV_CHROME_COLLECT_H
#define SV_CHROME_COLLECT_H

#include "formats/chrome/edges.h"
#include "formats/chrome/flows.h"

struct sv_chrome_collector {
	struct sv_track_store *track_store;
	int64_t origin_ns; /* that the track store counts from, on the recorded clock */
	struct sv_chrome_threads threads;
	struct sv_chrome_edges edges;
	struct sv_chrome_flows flows;
	struct sv_chain_search chains;
	struct sv_text key, label;
	int64_t first_point_ns; /* of any flow; INT64_MAX until there is one */
};

/* For a zeroed collector, which must not move afterwards. Free it even on failure. */
bool sv_chrome_collector_start(struct sv_chrome_collector *collector,
			       struct sv_chrome_decoder *decoder,
			       struct sv_track_store *track_store,
			       const struct sv_read_settings *settings, struct sv_error *error);
bool sv_chrome_collect(struct sv_chrome_collector *collector, const struct sv_chrome_event *event,
		       struct sv_error *error);
void sv_chrome_move_origin(struct sv_chrome_collector *collector, int64_t origin_ns);
/* Frees all that reading records back does not need. */
void sv_chrome_collector_trim(struct sv_chrome_collector *collector);
/* Leaves it zeroed. */
void sv_chrome_collector_free(struct sv_chrome_collector *collector);

#endif
