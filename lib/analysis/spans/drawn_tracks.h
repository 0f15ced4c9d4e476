/* Lays out a run's tracks for a timeline: each span is given a row in which it overlaps no other.
 */
#ifndef SV_ANALYSIS_SPANS_DRAWN_TRACKS_H
#define SV_ANALYSIS_SPANS_DRAWN_TRACKS_H

#include "analysis/metrics/misses.h"

/* Spans that would lie deeper are not drawn. */
enum {
	SV_MOST_SPAN_ROWS = 100
};

struct sv_drawn_track {
	/* A slice's `who` is its span's name, and its `job` the span's index in the track. */
	SV_ARRAY(struct sv_lane) rows;
	SV_ARRAY(uint8_t) row_of; /* by span; past the last for one that is not drawn */
	struct sv_gauge counter;
	double lowest;
	size_t plotted;   /* how many counter samples */
	size_t undecided; /* the first unclosed span that was too short to be drawn, or SIZE_MAX */
	bool made;
};

/* A zeroed set has yet to be made. */
struct sv_drawn_tracks {
	SV_ARRAY(struct sv_drawn_track) list;
	SV_ARRAY(uint32_t) order; /* by group, then as the trace asks, then by id */
	/* Linked lists, each ending in SV_NONE, of the tracks that a task or a processor owns. */
	struct sv_idmap first_of_task, first_of_cpu;
	SV_ARRAY(uint32_t) next_of_owner;
	struct sv_choice tracks, span_names; /* of the scope that they were laid out for */
};

/* Brings the rows up to date with an arranged track store. Call it each time that the run is
 * refreshed, or free the set. False when memory runs out. */
bool sv_update_tracks(struct sv_drawn_tracks *tracks, const struct sv_run *run);
/* Leaves a zeroed set. */
void sv_tracks_free(struct sv_drawn_tracks *tracks);

/* The row that a span is drawn on; the last for one that is not drawn. */
uint32_t sv_row_of_span(const struct sv_drawn_tracks *tracks, struct sv_span_ref ref);

/* Lists the misses that are new under their spans' tracks and rows. False when memory runs out. */
bool sv_place_misses(struct sv_misses *misses, const struct sv_run *run,
		     const struct sv_drawn_tracks *tracks);
const struct sv_times *sv_misses_of_track(const struct sv_misses *misses, uint32_t track);
const struct sv_times *sv_misses_of_row(const struct sv_misses *misses, uint32_t track,
					uint32_t row);

#endif
