/* Chooses the rows of a timeline. When memory runs out, the rows have `failed`. */
#ifndef SV_EXPORT_SVG_ARRANGE_H
#define SV_EXPORT_SVG_ARRANGE_H

#include "export/svg/rows.h"

/* The tasks in trouble, the processors, then the other tasks. It also gives tasks their colours. */
void sv_svg_arrange_schedule(struct sv_svg *figure, struct sv_svg_rows *rows);
/* The processors that were used, by cluster, with their interrupts and strips. */
void sv_svg_arrange_processors(const struct sv_svg *figure, struct sv_svg_rows *rows);
/* One run's spans, instants and counters. */
void sv_svg_arrange_tracks(const struct sv_svg *figure, struct sv_svg_rows *rows, size_t side);

#endif
