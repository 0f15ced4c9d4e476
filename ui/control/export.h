/* What the viewer's exports share with those of the command line. */
#ifndef SV_UI_EXPORT_H
#define SV_UI_EXPORT_H

#include "export/appearance.h"
#include "ui/screen/theme.h"
#include "ui/settings.h"

/* A theme's colours for a figure. That is on white, unless the theme gives its text a background
 * or its text is too light for white. */
struct sv_colours sv_figure_colours(const struct sv_theme *theme, enum sv_colour_choice choice);

#endif
