/* The viewer on a real terminal: loading, keys and frames in one loop. */
#ifndef SV_UI_SESSION_H
#define SV_UI_SESSION_H

#include "load/reader.h"
#include "ui/settings.h"

/* Takes the reader, and returns when the user quits. If the trace was read to its end, *metrics is
 * then the caller's. */
bool sv_run_viewer(struct sv_reader *reader, struct sv_options *options,
		   const struct sv_ui_settings *settings, struct sv_metrics **metrics,
		   struct sv_error *error);

#endif
