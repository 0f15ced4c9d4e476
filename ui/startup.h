/* Creates and frees the viewer, and does what the command line asks for once a trace is loaded. */
#ifndef SV_UI_STARTUP_H
#define SV_UI_STARTUP_H

#include "ui/viewer.h"

/* Takes over traces that are begun or finished, even on failure; free the viewer in either case.
 * With `before`, the two are compared, and that is A. It reads the configuration and the theme.
 * The display is 80x24 with 256 colours until it is set. */
bool sv_viewer_start(struct sv_viewer *viewer, struct sv_trace *trace, struct sv_trace *before,
		     struct sv_options *options, const struct sv_ui_settings *settings,
		     struct sv_host *host, struct sv_error *error);
void sv_viewer_free(struct sv_viewer *viewer);

/* If the start-up is due: shows the window of --from and --to, and runs the commands of -c. */
void sv_run_startup(struct sv_viewer *viewer);

/* Fills in the keys and the theme, from the configuration and then the settings. */
bool sv_read_settings(const struct sv_ui_settings *settings, struct sv_keymap *keymap,
		      struct sv_theme *theme, struct sv_error *error);

#endif
