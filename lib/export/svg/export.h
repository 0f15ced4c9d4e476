/* The timeline as a figure for print. */
#ifndef SV_EXPORT_SVG_EXPORT_H
#define SV_EXPORT_SVG_EXPORT_H

#include "analysis/run.h"

#include <stdio.h>

/* Draws the scope's processors and tasks over a window. The file's size is bounded by its
 * lanes, not by the trace: where slices are finer than a printer's dot, the longest shows. */
bool sv_write_svg(struct sv_run *run, struct sv_range window, FILE *out, struct sv_error *error);

#endif
