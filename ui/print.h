/* Writes the viewer's screen or a chart as text. */
#ifndef SV_UI_PRINT_H
#define SV_UI_PRINT_H

#include "load/trace.h"
#include "plot/plot.h"
#include "ui/settings.h"

#include <stdio.h>

/* Prints every lane over the selection's window, after running the settings' commands. A width of 0
 * means the terminal's, or 100. With `before`, the two are compared, and that is A. */
bool sv_print_timeline(struct sv_trace *trace, struct sv_trace *before, struct sv_options *options,
		       const struct sv_ui_settings *settings, int width, FILE *out,
		       struct sv_error *error);
/* The same for --plot. */
bool sv_print_chart(struct sv_chart chart, const struct sv_ui_settings *settings, int width,
		    FILE *out, struct sv_error *error);

#endif
