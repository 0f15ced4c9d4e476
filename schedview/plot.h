/* --plot */
#ifndef SCHEDVIEW_PLOT_H
#define SCHEDVIEW_PLOT_H

#include "schedview/options.h"
#include "sql/query.h"

/* The colours of any SVG figure. */
struct sv_colours figure_colours(const struct command *command);
bool write_plot(const struct command *command, const struct sv_question *question, FILE *out,
		struct sv_error *error);

#endif
