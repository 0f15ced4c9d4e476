/* The viewer on a real terminal: loading, keys and frames in one loop. */
#ifndef SV_UI_SESSION_H
#define SV_UI_SESSION_H

#include "load/reader.h"
#include "ui/settings.h"

/* Takes the readers, and returns when the user quits. With `before`, the two are compared, and that
 * is A. `metrics` has room for one a reader; each trace that was read to its end leaves its own. */
bool sv_run_viewer(struct sv_reader *reader, struct sv_reader *before, struct sv_options *options,
		   const struct sv_ui_settings *settings, struct sv_metrics **metrics,
		   struct sv_error *error);

#endif
