/* The shapes that mean something in a timeline, and the legend of those that were drawn. No two
 * differ by colour alone. */
#ifndef SV_EXPORT_SVG_MARKS_H
#define SV_EXPORT_SVG_MARKS_H

#include "export/svg/figure.h"

/* In the legend's order. */
enum sv_mark {
	SV_MARK_MISS,
	SV_MARK_LATE,
	SV_MARK_WORST,
	SV_MARK_REJECTION,
	SV_MARK_RELEASE,
	SV_MARK_DEADLINE,
	SV_MARK_RUNNING,
	SV_MARK_SPAN,
	SV_MARK_LOAD,
	SV_MARK_HAS_JOB,
	SV_MARK_WAITING,
	SV_MARK_BLOCKED,
	SV_MARK_STATE_S,
	SV_MARK_STATE_D,
	SV_MARK_THROTTLED,
	SV_MARK_STALLED,
	SV_MARK_ASLEEP,
	SV_MARK_INTERRUPT,
	SV_MARK_LOST,
	SV_MARK_LOSS,
	SV_MARK_INSTANT,
	SV_MARK_DIFFERENCE,
	SV_MARK_NONE,
};

/* Draws a stretch of a lane, or a symbol at the left of the box. */
void sv_svg_mark(struct sv_svg *figure, enum sv_mark which, struct sv_box box);
/* Draws a bar in a task's or a name's colour. Returns the colour that it got. */
uint32_t sv_svg_bar(struct sv_svg *figure, enum sv_mark mark, struct sv_box box, uint32_t series);

enum {
	SV_SYMBOL_SPACING = 4
};

/* Collects times in any order, and keeps one for every few pixels. Start with a zeroed set. */
struct sv_svg_symbols {
	float x[SV_MOST_PIXELS / SV_SYMBOL_SPACING + 1]; /* 0 for none */
};

/* A time outside the figure's range is passed over. One at its end is not. */
void sv_svg_collect(const struct sv_svg *figure, struct sv_svg_symbols *symbols, int64_t time_ns);
void sv_svg_collect_all(const struct sv_svg *figure, struct sv_svg_symbols *symbols,
			const struct sv_times *times);
/* Leaves the set empty. */
void sv_svg_draw_symbols(const struct sv_svg_lane *lane, struct sv_svg_symbols *symbols,
			 enum sv_mark mark);

/* Call it last. Returns the height used. */
double sv_svg_legend(struct sv_svg *figure, double y);

#endif
