/* Reads and changes a document's view position: the window, the cursor, the lane and the job. */
#ifndef SV_UI_POSITION_H
#define SV_UI_POSITION_H

#include "ui/document/document.h"
#include "ui/document/scale.h"

/* The timeline's columns, over the window; and over the whole trace, for the overview. */
struct sv_scale sv_window_scale(const struct sv_document *doc);
struct sv_scale sv_overview_scale(const struct sv_document *doc);
/* The times that the cursor's column covers. */
struct sv_range sv_cursor_cell(const struct sv_document *doc);

/* Keeps the window within the trace, and the cursor within the window. */
void sv_clamp_position(struct sv_document *doc);
void sv_set_window(struct sv_document *doc, struct sv_range window);
/* Sets the window to the range and a margin. */
void sv_zoom_to_range(struct sv_document *doc, struct sv_range range);
/* Halves or doubles the window, keeping that time in its column. */
void sv_zoom(struct sv_document *doc, int64_t about_ns, bool in);
/* Moves the window only if the cursor would leave it. */
void sv_set_cursor(struct sv_document *doc, int64_t time_ns);
/* Puts the cursor on the lane's miss in that column, or else on its first slice or instant there,
 * or else at the column's start. `row` may be NULL. */
void sv_set_cursor_column(struct sv_document *doc, const struct sv_lane_row *row, int column);

void sv_select_lane(struct sv_document *doc, enum sv_lane_kind kind, uint32_t index);
/* Selects the span's row, and puts the cursor as near to that time as the span allows. */
void sv_select_span(struct sv_document *doc, struct sv_span_ref ref, int64_t time_ns);
/* Selects a job, or a miss that has none, and puts the cursor on it. */
void sv_select_miss(struct sv_document *doc, const struct sv_miss *miss);
/* Also zooms to the job and has the lanes arranged around it. */
void sv_focus_miss(struct sv_document *doc, const struct sv_miss *miss);
void sv_focus_job(struct sv_document *doc, const struct sv_job *job);
/* Goes to its worst occurrence. It must have a diagnosis. */
void sv_focus_finding(struct sv_document *doc, const struct sv_finding *finding);
/* The finding whose worst occurrence that stretch is, or NULL. */
const struct sv_finding *sv_finding_of_job(const struct sv_document *doc, const struct sv_job *job);
/* The finding in focus, if its worst occurrence is a span; or NULL. */
const struct sv_finding *sv_slow_span_in_focus(const struct sv_document *doc);
/* Whether there is no miss to step to, but there are findings. */
bool sv_steps_through_findings(const struct sv_document *doc);
void sv_clear_focus(struct sv_document *doc);

/* Any job as sv_select_miss() takes it: at its miss, or else at its release. */
struct sv_miss sv_miss_of_job(const struct sv_document *doc, const struct sv_job *job);
/* From the job's release to its end or its deadline, whichever is later. */
struct sv_range sv_job_extent(const struct sv_document *doc, const struct sv_job *job);
struct sv_job_key sv_key_of_job(const struct sv_document *doc, const struct sv_job *job);

/* These give NULL, SV_NONE or false for none. */
const struct sv_job *sv_job_of_key(const struct sv_document *doc, struct sv_job_key key,
				   struct sv_job *copy);
uint32_t sv_selected_task(const struct sv_document *doc);
const struct sv_job *sv_selected_job(const struct sv_document *doc, struct sv_job *copy);
bool sv_selected_span(const struct sv_document *doc, struct sv_span_ref *ref);
/* An index into the document's misses: the selected job's, or that of a miss without a job under
 * the cursor. */
uint32_t sv_selected_miss(const struct sv_document *doc);

#endif
