/* The symbols that lanes are painted with, and the lines that say what they mean. */
#ifndef SV_UI_LEGEND_H
#define SV_UI_LEGEND_H

#include "ui/screen/grid.h"

/* Where a line has no room for all, the later ones are left out. */
enum sv_symbol {
	SV_SYMBOL_MISS,
	SV_SYMBOL_OUTLIER,
	SV_SYMBOL_REJECTION,
	SV_SYMBOL_LOST,
	SV_SYMBOL_RUNNING,
	SV_SYMBOL_LATE,
	SV_SYMBOL_LATE_WAITING,
	SV_SYMBOL_HAS_JOB,
	SV_SYMBOL_WAITING,
	SV_SYMBOL_INTERRUPTED,
	SV_SYMBOL_THROTTLED,
	SV_SYMBOL_UNINTERRUPTIBLE,
	SV_SYMBOL_ASLEEP,
	SV_SYMBOL_PRIVILEGED,
	SV_SYMBOL_INVERSION,
	SV_SYMBOL_STALLED,
	SV_SYMBOL_LOAD,
	SV_SYMBOL_RELEASE,
	SV_SYMBOL_DEADLINE,
	SV_SYMBOL_RELEASE_AND_DEADLINE,
	SV_SYMBOL_INSTANT,
	SV_SYMBOL_IDLE,
	SV_SYMBOL_FINISH,
	SV_SYMBOL_UNKNOWN,
	SV_SYMBOL_NONE,
};

#define SV_ALL_SYMBOLS ((UINT32_C(1) << SV_SYMBOL_NONE) - 1)

uint32_t sv_symbol_glyph(const struct sv_palette *palette, enum sv_symbol symbol);
/* Its style, or `ink` if it takes that of its lane. */
struct sv_style sv_symbol_style(const struct sv_palette *palette, enum sv_symbol symbol,
				struct sv_style ink);

/* Explains as many as fit of a set of symbols, which has a bit for each. Returns the rest. */
uint32_t sv_draw_legend(struct sv_pen pen, uint32_t set);

#endif
