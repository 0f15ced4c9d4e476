/* What threads write to trace_marker: spans, counters and instants, in atrace's notation. */
#ifndef SV_LINUX_MARKERS_H
#define SV_LINUX_MARKERS_H

#include "base/names.h"
#include "base/text.h"
#include "linux/event.h"

struct sv_linux_kernel;

struct sv_linux_writer {
	bool has_track;
	int64_t pid;
	uint32_t track;
	SV_ARRAY(uint32_t) open; /* the track store's handles */
};

/* A counter, a named track's instants, or one async span. Each member is SV_NONE if there is none
 * yet, or none open. */
struct sv_linux_keyed {
	uint32_t track, handle;
};

/* A zeroed one has seen no markers. */
struct sv_linux_markers {
	SV_ARRAY(struct sv_linux_writer) writers; /* by thread */
	/* By the marker's process, track and cookie. */
	struct sv_names keys;
	SV_ARRAY(struct sv_linux_keyed) keyed;
	size_t keys_kept; /* when the closed ones were last dropped */
	struct sv_text scratch;
};

/* Takes a marker that the thread wrote at the tracker's time. */
bool sv_linux_take_marker(struct sv_linux_kernel *kernel, uint32_t thread,
			  const struct sv_linux_event *event, struct sv_error *error);
/* Names tracks and processes after their threads. False when memory runs out. */
bool sv_linux_name_tracks(const struct sv_linux_kernel *kernel);
void sv_linux_markers_free(struct sv_linux_markers *markers);

#endif
