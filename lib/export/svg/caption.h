/* The words above a timeline: the headline and the leading findings, or what a comparison found. */
#ifndef SV_EXPORT_SVG_CAPTION_H
#define SV_EXPORT_SVG_CAPTION_H

#include "export/svg/figure.h"

/* Moves the plot below it, and sets each run's `findings_shown`. False when memory runs out. */
bool sv_svg_draw_caption(struct sv_svg *figure);

#endif
