/* Runs the viewer on a terminal: one loop reads keys, loads the trace and shows frames. */
#ifndef SV_UI_SESSION_H
#define SV_UI_SESSION_H

#include "load/reader.h"
#include "ui/settings.h"

/* Takes the readers over, and returns when the user quits. With `before`, the two are compared, and
 * that is A. `metrics` has an entry for each reader, which gets its trace's metrics if that was
 * read to its end. */
bool sv_run_viewer(struct sv_reader *reader, struct sv_reader *before, struct sv_options *options,
		   const struct sv_ui_settings *settings, struct sv_metrics **metrics,
		   struct sv_error *error);

#endif
