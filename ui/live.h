/* The viewer on a trace that is still being written. */
#ifndef SV_UI_LIVE_H
#define SV_UI_LIVE_H

#include "follow/follower.h"

struct sv_viewer;

struct sv_live {
	struct sv_follower *follower; /* or NULL */
	bool keeps_newest;            /* the cursor stays at the end */
	bool has_shown;               /* it has caught up, or failed, at least once */
	int64_t seen_misses;          /* at the last key, or SV_UNKNOWN until it has caught up */
	unsigned traces, reruns;
	unsigned cuts;
};

/* Follows the viewer's input from its start, and keeps the place. */
bool sv_live_start(struct sv_viewer *viewer, struct sv_error *error);
/* Goes to the newest data and stays there, starting to follow if need be. */
bool sv_live_follow(struct sv_viewer *viewer, struct sv_error *error);
/* SV_STEP_MORE, _WAIT or _END. */
enum sv_step sv_live_work(struct sv_viewer *viewer);
/* Call it when the run has been settled. */
void sv_live_refreshed(struct sv_viewer *viewer);
/* Call it after a key or a command, with the place's cursor from before. */
void sv_live_note_use(struct sv_viewer *viewer, int64_t cursor_ns);
bool sv_live_read_again(struct sv_viewer *viewer, struct sv_error *error);
void sv_live_stop(struct sv_viewer *viewer);
void sv_live_free(struct sv_viewer *viewer);

/* Whether it follows, and has read what was there when it began. */
bool sv_live_has_caught_up(const struct sv_viewer *viewer);
/* The misses that came after the last key. */
int64_t sv_live_new_misses(const struct sv_viewer *viewer);

#endif
