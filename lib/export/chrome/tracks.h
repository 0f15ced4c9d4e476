/* The half of the export that writes a track store: spans, instants, counters, flows and chains. */
#ifndef SV_EXPORT_CHROME_TRACKS_H
#define SV_EXPORT_CHROME_TRACKS_H

#include "export/chrome/events.h"

/* Keeps the ids of the track store's processes and threads from being given to anything else. */
void sv_chrome_reserve_ids(struct sv_chrome_writer *writer);
/* False if a record cannot be read back. Running out of memory shows in the writer's text. */
bool sv_chrome_put_tracks(struct sv_chrome_writer *writer, struct sv_error *error);

#endif
