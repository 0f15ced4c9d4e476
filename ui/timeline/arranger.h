/* What the files that put the lanes in order have in common. */
#ifndef SV_UI_ARRANGER_H
#define SV_UI_ARRANGER_H

#include "ui/timeline/timeline.h"

struct sv_arranger {
	struct sv_document *doc;
	struct sv_run *run;
	struct sv_lanes *lanes;
	const struct sv_scope *matches;
	/* By kind and index: a lane has one row only. */
	SV_ARRAY(bool) placed[SV_LANE_CLUSTER];
	/* Lanes that explain the job in focus are being added: hidden ones too, but none under
	 * them. */
	bool explains;
};

static inline void sv_arrange_row(struct sv_arranger *arranger, struct sv_lane_row row)
{
	SV_PUSH(arranger->lanes->rows, row);
}

/* arranger.c */
bool sv_is_placed(const struct sv_arranger *arranger, enum sv_lane_kind kind, uint32_t index);
/* Whether the track has anything to draw that the filter lets through. */
bool sv_track_is_shown(const struct sv_arranger *arranger, uint32_t index);
/* These add nothing if the lane has a row already. */
void sv_arrange_processor(struct sv_arranger *arranger, uint32_t cpu);
void sv_arrange_lane(struct sv_arranger *arranger, enum sv_lane_kind kind, uint32_t index);
void sv_arrange_task(struct sv_arranger *arranger, uint32_t task);
void sv_arrange_track(struct sv_arranger *arranger, uint32_t index);
/* Whether a cluster's strip of that kind has data that is worth a row. The cluster may be SV_NONE.
 */
bool sv_strip_has_data(const struct sv_run *run, enum sv_lane_kind kind, uint32_t cluster);
void sv_arrange_strips(struct sv_arranger *arranger, uint32_t cluster);
void sv_drop_empty_heading(struct sv_arranger *arranger, size_t heading);

/* focus.c. Adds the lanes that explain whatever has the focus, to fit in that many rows. False if
 * nothing has it, or no lane would explain it. */
bool sv_arrange_focus(struct sv_arranger *arranger, int64_t rows);

/* ranking.c. The first makes the order of tasks, their processes and who is in trouble. */
void sv_rank_tasks(const struct sv_document *doc, struct sv_lanes *lanes);
void sv_choose_colours(const struct sv_run *run, struct sv_lanes *lanes, size_t palette);

/* moves.c */
void sv_apply_moves(const struct sv_document *doc, struct sv_lanes *lanes);

#endif
