/* Reading and changing where the user is: the window, the cursor, the lane and the job. */
#ifndef SV_UI_POSITION_H
#define SV_UI_POSITION_H

#include "ui/layout.h"
#include "ui/viewer.h"

/* From the origin, an earlier first record or the oldest that is kept, to just past the last. */
struct sv_range sv_trace_extent(const struct sv_viewer *viewer);
/* Without a long stretch before the origin, in which tasks were only being set up. */
struct sv_range sv_main_extent(const struct sv_viewer *viewer);
/* Keeps the window within the trace, and the cursor within the window. */
void sv_refresh_position(struct sv_viewer *viewer);
/* Notes the place for `back`. Call it before a jump. */
void sv_remember_position(struct sv_viewer *viewer);
void sv_go_to_position(struct sv_viewer *viewer, const struct sv_view_position *place);
void sv_show_view(struct sv_viewer *viewer, enum sv_view_id view);

void sv_set_window(struct sv_viewer *viewer, struct sv_range window);
/* Shows the range with a margin. */
void sv_frame_range(struct sv_viewer *viewer, struct sv_range range);
/* Keeps the time where it is on the screen. */
void sv_zoom(struct sv_viewer *viewer, int64_t about_ns, bool in);
/* Moves the window only if the cursor would leave it. */
void sv_set_cursor(struct sv_viewer *viewer, int64_t time_ns);
/* To the miss in that column of the selected lane, or else its first slice, or else its start. */
void sv_set_cursor_column(struct sv_viewer *viewer, int column);
void sv_select_lane(struct sv_viewer *viewer, enum sv_lane_kind kind, uint32_t index);

/* Puts the selection on the span's row, and the cursor as near to that time as the span allows. */
void sv_select_span(struct sv_viewer *viewer, struct sv_span_ref ref, int64_t time_ns);
/* Puts the cursor and the selection on a job, or on a miss that has none. */
void sv_select_miss(struct sv_viewer *viewer, const struct sv_miss *miss);
/* The same, in the timeline, framed from release to end, with the lanes arranged around it. */
void sv_frame_miss(struct sv_viewer *viewer, const struct sv_miss *miss);
/* A job as sv_select_miss() takes it: at its miss, or else at its release. */
struct sv_miss sv_miss_of_job(const struct sv_viewer *viewer, const struct sv_job *job);
struct sv_range sv_job_extent(const struct sv_viewer *viewer, const struct sv_job *job);

/* These give NULL or SV_NONE for none. */
const struct sv_job *sv_job_of_key(const struct sv_viewer *viewer, struct sv_job_key key);
uint32_t sv_selected_task(const struct sv_viewer *viewer);
const struct sv_job *sv_selected_job(const struct sv_viewer *viewer);
bool sv_selected_span(const struct sv_viewer *viewer, struct sv_span_ref *ref);
/* The index in the misses of the selected job, or of a miss without a job under the cursor. */
uint32_t sv_selected_miss(const struct sv_viewer *viewer);

struct sv_range sv_chosen_range(const struct sv_viewer *viewer);
/* Of the chosen range; NULL if there is none, it is empty, they are awaited, or memory runs out. */
const struct sv_metrics *sv_range_metrics(struct sv_viewer *viewer);

#endif
