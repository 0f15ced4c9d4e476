/* Makes spans of begins and ends. Writers give those of one thread, or of one async key, in time
 * order, so they are paired as they come; for any other file they are first gathered and sorted. */
#ifndef SV_CHROME_EDGES_H
#define SV_CHROME_EDGES_H

#include "formats/chrome/chains.h"
#include "formats/chrome/keys.h"
#include "formats/pairing.h"
#include "formats/self_times.h"

struct sv_chrome_edge {
	int64_t time_ns, position; /* on the recorded clock */
	uint32_t key;              /* a thread, or one of `async_keys` */
	uint32_t name;
	uint32_t track; /* SV_NONE for an end */
	bool async, has_args;
};

/* The keys of threads, or of async spans. */
struct sv_edge_keys {
	struct sv_pairing pairing;
	SV_ARRAY(int64_t) latest_ns;
	int64_t dropped_ns; /* the latest of any key that was let go */
};

/* The ends of one name that closed nothing. */
struct sv_lone_ends {
	int64_t count, first_position;
};

/* The end whose "args" go with a span that is SV_CHROME_WITH_END. */
struct sv_merged_end {
	int64_t time_ns, position, begin_position;
};

struct sv_chrome_edges {
	struct sv_track_store *track_store;
	const int64_t *origin_ns; /* of the track store */
	struct sv_chain_search *chains;
	bool sorts, keeps_ends;
	bool out_of_order; /* it did not sort, and should have */

	struct sv_edge_keys of_threads, of_async;
	struct sv_chrome_keys async_keys;
	size_t keys_kept; /* when they were last pruned */
	struct sv_self_times self_times;
	SV_ARRAY(int64_t) stated_self_ns;
	struct sv_idmap stated_by_end;
	SV_ARRAY(struct sv_chrome_edge) gathered;
	size_t paired; /* of those */

	SV_ARRAY(struct sv_lone_ends) lone; /* by name */
	SV_ARRAY(struct sv_merged_end) merged;
	struct sv_idmap merged_by_begin;
};

/* These return false when memory runs out. Adding may renumber the async keys. */
bool sv_chrome_add_edge(struct sv_chrome_edges *edges, const struct sv_chrome_edge *edge);
/* Gives the async end at that position, which is yet to be added, its span's self time. */
bool sv_chrome_state_self_time(struct sv_chrome_edges *edges, int64_t position, int64_t self_ns);
/* Pairs some of those that were gathered, once all are there. */
bool sv_chrome_pair_gathered(struct sv_chrome_edges *edges);
bool sv_chrome_forget_ends(struct sv_chrome_edges *edges, int64_t before_ns);

/* The position of the end that goes with that of a span, or SV_UNKNOWN. */
int64_t sv_chrome_merged_end(const struct sv_chrome_edges *edges, int64_t position);
/* Adds a warning if a span that has a deadline may have lost its begin. */
bool sv_chrome_warn_of_lone_ends(const struct sv_chrome_edges *edges,
				 const struct sv_read_settings *settings, struct sv_input *input,
				 struct sv_error *error);
/* Frees all but the merged ends. */
void sv_chrome_edges_trim(struct sv_chrome_edges *edges);
void sv_chrome_edges_free(struct sv_chrome_edges *edges);

#endif
