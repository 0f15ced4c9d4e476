/* The viewer on a real terminal: loading, keys and frames in one loop. */
#ifndef SV_UI_SESSION_H
#define SV_UI_SESSION_H

#include "load/options.h"
#include "ui/settings.h"

/* Returns when the user quits. If the trace was read to its end, *metrics is then the caller's. */
bool sv_run_viewer(const char *path, struct sv_options *options,
		   const struct sv_ui_settings *settings, struct sv_metrics **metrics,
		   struct sv_error *error);

#endif
