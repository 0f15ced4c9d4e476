/* The timeline as a figure for print. */
#ifndef SV_EXPORT_SVG_EXPORT_H
#define SV_EXPORT_SVG_EXPORT_H

#include "export/request.h"

#include <stdio.h>

/* The file's size is bounded by the figure's width, and not by the trace. */
bool sv_write_svg(const struct sv_export_request *request, FILE *out, struct sv_error *error);

#endif
