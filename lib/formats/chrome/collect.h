/* Gathers events in file order, and makes a book of them once they are all known. */
#ifndef SV_CHROME_COLLECT_H
#define SV_CHROME_COLLECT_H

#include "formats/chrome/chains.h"
#include "formats/chrome/flows.h"

/* Until it is paired, the span of a `B` has this for its self time. An `X` has 0. */
#define SV_CHROME_AWAITS_END 1

struct sv_async_edge {
	struct sv_chrome_end event; /* a begin has only its time and place */
	uint32_t key;
	struct sv_span_ref begun; /* the track is SV_NONE for an end */
};

struct sv_chrome_collector {
	struct sv_book book; /* on the recorded clock */
	struct sv_chrome_threads threads;
	SV_ARRAY(struct sv_async_edge) async_edges;
	struct sv_names async_keys;
	struct sv_flow_points flow_points;
	struct sv_chain_search chains;
	struct sv_text key, label;
	int64_t last_stop_ns; /* of any `X` */

	bool keeps_end_places;
	struct sv_idmap end_of_begin; /* by the place of a span that is SV_CHROME_WITH_END */
	SV_ARRAY(int64_t) end_places;
	size_t threads_paired;
};

/* For a zeroed collector, which must not move afterwards. Free it even on failure. */
bool sv_chrome_collector_start(struct sv_chrome_collector *collector,
			       struct sv_chrome_decoder *decoder,
			       const struct sv_read_settings *settings, struct sv_error *error);
bool sv_chrome_collect(struct sv_chrome_collector *collector, const struct sv_chrome_event *event,
		       struct sv_error *error);
/* Call it until it gives SV_STEP_END. The book is then whole and arranged. */
enum sv_step sv_chrome_assemble(struct sv_chrome_collector *collector, struct sv_error *error);
/* Frees what only assembling needs. */
void sv_chrome_collector_trim(struct sv_chrome_collector *collector);
void sv_chrome_collector_free(struct sv_chrome_collector *collector);

#endif
