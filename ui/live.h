/* Follows a trace that is still being written. A comparison is never followed. */
#ifndef SV_UI_LIVE_H
#define SV_UI_LIVE_H

#include "ui/viewer.h"

/* Follows the input from its start, and keeps the view position. */
bool sv_live_start(struct sv_viewer *viewer, struct sv_error *error);
/* Goes to the newest data and stays there, starting to follow if need be. */
bool sv_live_follow(struct sv_viewer *viewer, struct sv_error *error);
/* Returns SV_STEP_MORE, _WAIT or _END. */
enum sv_step sv_live_step(struct sv_viewer *viewer);
void sv_live_stop(struct sv_viewer *viewer);
/* Call it after a key or a command, with where the cursor was before. */
void sv_live_after_command(struct sv_document *doc, int64_t cursor_ns);

/* Whether the trace is followed, and what was there at the start has been read. */
bool sv_live_has_caught_up(const struct sv_document *doc);
/* The number of misses that came after the last key. */
int64_t sv_live_new_misses(const struct sv_document *doc);

#endif
