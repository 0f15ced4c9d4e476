/* Draws one run's lane of a task, of processors or of a track. */
#ifndef SV_EXPORT_SVG_LANES_H
#define SV_EXPORT_SVG_LANES_H

#include "export/svg/figure.h"

void sv_svg_draw_task(const struct sv_svg_lane *lane, uint32_t task);
/* The misses and rejections of the tasks that are folded. */
void sv_svg_draw_folded_tasks(const struct sv_svg_lane *lane);
/* Several processors show as their mean load. */
void sv_svg_draw_processors(const struct sv_svg_lane *lane, const uint32_t *cpus, size_t count);
void sv_svg_draw_interrupts(const struct sv_svg_lane *lane, const struct sv_lane *handlers);
void sv_svg_draw_spans(const struct sv_svg_lane *lane, uint32_t track, uint32_t depth);
void sv_svg_draw_instants(const struct sv_svg_lane *lane, uint32_t index);

#endif
