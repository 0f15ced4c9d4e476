/* Makes jobs of the frames of Android's apps. Each is released at the start of the frame that was
 * expected, is due at that one's end, and finishes with the actual one. */
#ifndef SV_PERFETTO_FRAMES_H
#define SV_PERFETTO_FRAMES_H

#include "formats/perfetto/drawings.h"
#include "formats/perfetto/entries.h"

struct sv_perfetto_frame;

/* Zero it and set the drawings' prescan. */
struct sv_perfetto_frames {
	SV_ARRAY(struct sv_perfetto_frame) list; /* expected and actual, by start */
	struct sv_idmap by_cookie, expected;
	struct sv_perfetto_drawings drawings;
};

/* Frames come in time order. False when memory runs out. */
bool sv_perfetto_take_frame(struct sv_perfetto_frames *frames,
			    const struct sv_perfetto_named_entry *named, int64_t time_ns,
			    int64_t position);
/* Gives the track store the jobs, once no more frames will come, and leaves none. */
bool sv_perfetto_give_frames(struct sv_perfetto_frames *frames, struct sv_track_store *track_store,
			     struct sv_error *error);
void sv_perfetto_frames_free(struct sv_perfetto_frames *frames);

#endif
