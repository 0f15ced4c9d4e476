/* Which threads drew an app's frame, and when. Its main thread lays it out and hands it to
 * RenderThread, which hands it to the GPU. Their markers name the frame's token. Without those, the
 * handover is when RenderThread last woke the main thread, which waits for it to take the frame. */
#ifndef SV_PERFETTO_DRAWINGS_H
#define SV_PERFETTO_DRAWINGS_H

#include "formats/perfetto/prescan.h"
#include "model/job_tracks.h"

enum {
	SV_PERFETTO_MOST_STAGES = 4
};

struct sv_perfetto_drawing;
struct sv_perfetto_drawer;

/* Zero it and set the prescan. All the layers of a process that share a token are one drawing. */
struct sv_perfetto_drawings {
	const struct sv_perfetto_prescan *prescan;
	SV_ARRAY(struct sv_perfetto_drawing) list;
	struct sv_idmap by_token;
	SV_ARRAY(struct sv_perfetto_drawer) threads;
	struct sv_idmap thread_ids;
	bool has_switches;
	struct sv_range switched; /* from the first to the last */
};

/* These come in time order. The first two return false when memory runs out. */
bool sv_perfetto_watch_kernel(struct sv_perfetto_drawings *drawings,
			      const struct sv_linux_event *event, int64_t time_ns);
bool sv_perfetto_begin_drawing(struct sv_perfetto_drawings *drawings, int32_t pid, uint64_t token,
			       int64_t time_ns);
void sv_perfetto_end_drawing(struct sv_perfetto_drawings *drawings, int32_t pid, uint64_t token);

/* Whether wake-ups, and not markers, tell when a drawing that has begun was handed over. */
bool sv_perfetto_is_inferred(const struct sv_perfetto_drawings *drawings, int32_t pid,
			     uint64_t token);
/* False if the trace has a schedule that leaves out some of that time. */
bool sv_perfetto_schedule_covers(const struct sv_perfetto_drawings *drawings,
				 struct sv_range range);
/* Of a drawing that has begun, at that time. Returns how many there are. */
size_t sv_perfetto_find_stages(const struct sv_perfetto_drawings *drawings, int32_t pid,
			       uint64_t token, int64_t start_ns,
			       struct sv_stage stages[SV_PERFETTO_MOST_STAGES]);
void sv_perfetto_drawings_free(struct sv_perfetto_drawings *drawings);

#endif
