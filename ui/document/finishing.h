/* Works out what a large trace lacks while it loads, once it has all been read: the percentiles,
 * the final misses and the findings. That is done on a thread of its own, in a copy of the run,
 * while the viewer goes on showing the figures that it had. */
#ifndef SV_UI_FINISHING_H
#define SV_UI_FINISHING_H

#include "analysis/spans/drawn_tracks.h"
#include "load/trace.h"

/* The trace has ended and been refreshed. Until the work is taken or dropped, it and its tracks may
 * only be read, apart from what the run makes on demand. */
struct sv_finishing *sv_finishing_begin(struct sv_trace *trace,
					const struct sv_drawn_tracks *tracks);
/* Waits a few milliseconds at most. */
bool sv_finishing_try_join(struct sv_finishing *finishing);
/* These wait for the work, and free it. The first gives the run its metrics and its leading
 * findings, and returns the misses of all time. The second may be given NULL. */
struct sv_misses *sv_finishing_take(struct sv_finishing *finishing);
void sv_finishing_drop(struct sv_finishing *finishing);

#endif
