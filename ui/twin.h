/* Two runs in one viewer. The viewer is on one of them; the other is kept in a second viewer that
 * takes no keys, and lends its lanes. */
#ifndef SV_UI_TWIN_H
#define SV_UI_TWIN_H

#include "analysis/compare/comparison.h"
#include "ui/viewer.h"

struct sv_run_pair {
	struct sv_viewer twin;
	enum sv_side side; /* that the viewer itself is on */
	struct sv_comparison comparison;
	bool compared;
	unsigned refreshes[SV_SIDES];      /* that the comparison was made after */
	SV_ARRAY(uint32_t) track_partners; /* by the viewer's tracks */
};

/* The viewer's trace is B. Once the viewer has a pairing, even on failure, it has taken A over. */
bool sv_pair_viewer(struct sv_viewer *viewer, struct sv_trace *a, struct sv_error *error);
void sv_run_pair_free(struct sv_run_pair *pairing);

/* Brings the twin and the comparison up to date. On failure the viewer is done. */
bool sv_refresh_twin(struct sv_viewer *viewer);
/* After the lanes are built: a task has one colour in both runs. */
void sv_share_colours(struct sv_viewer *viewer);
/* Puts the viewer on the other run, at the same place. The runs have been compared. */
void sv_swap_runs(struct sv_viewer *viewer);
/* The index of a job of the viewer's run among those whose verdict changed, or SIZE_MAX. */
size_t sv_selected_change(const struct sv_viewer *viewer, const struct sv_job *job);
/* The same lane in the twin; false if it has none. Its members last until the next call. */
bool sv_twin_lane(struct sv_viewer *viewer, const struct sv_lane_row *row,
		  struct sv_lane_row *twin);

/* NULL unless there are two runs and both are read. */
static inline const struct sv_comparison *sv_comparison_of(const struct sv_viewer *viewer)
{
	return viewer->pairing && viewer->pairing->compared ? &viewer->pairing->comparison : NULL;
}

/* Of a viewer that has two runs. */
static inline const struct sv_viewer *sv_viewer_on(const struct sv_viewer *viewer,
						   enum sv_side side)
{
	return side == viewer->pairing->side ? viewer : &viewer->pairing->twin;
}

/* The trace that is being read, of either run; or NULL. */
static inline struct sv_trace *sv_loading(const struct sv_viewer *viewer)
{
	return viewer->loading || !viewer->pairing ? viewer->loading
						   : viewer->pairing->twin.loading;
}

#endif
