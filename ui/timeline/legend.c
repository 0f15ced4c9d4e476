#include "ui/timeline/legend.h"

#include <stddef.h>

#define GLYPH(member) offsetof(struct sv_glyphs, member)
#define IN_INK SV_ROLE_COUNT

static const struct {
	const char *words;
	size_t glyph;
	enum sv_role role;
} symbols[SV_SYMBOL_NONE] = {
	[SV_SYMBOL_MISS] = { "miss", GLYPH(miss), SV_ROLE_MISS },
	[SV_SYMBOL_OUTLIER] = { "far slower than usual", GLYPH(outlier), SV_ROLE_LATE },
	[SV_SYMBOL_REJECTION] = { "rejected", GLYPH(rejection), SV_ROLE_LATE },
	[SV_SYMBOL_LOST] = { "events lost", GLYPH(unknown), SV_ROLE_NOTICE },
	[SV_SYMBOL_RUNNING] = { "running", GLYPH(running), IN_INK },
	[SV_SYMBOL_LATE] = { "late", GLYPH(late_running), SV_ROLE_LATE },
	[SV_SYMBOL_LATE_WAITING] = { "waiting, late", GLYPH(late_waiting), SV_ROLE_LATE },
	[SV_SYMBOL_HAS_JOB] = { "has a job", GLYPH(pending), IN_INK },
	[SV_SYMBOL_WAITING] = { "waiting", GLYPH(waiting), IN_INK },
	[SV_SYMBOL_INTERRUPTED] = { "interrupted", GLYPH(late_waiting), SV_ROLE_LATE },
	[SV_SYMBOL_THROTTLED] = { "throttled", GLYPH(throttled), IN_INK },
	[SV_SYMBOL_UNINTERRUPTIBLE] = { "in state D", GLYPH(uninterruptible), IN_INK },
	[SV_SYMBOL_ASLEEP] = { "asleep", GLYPH(blocked), IN_INK },
	[SV_SYMBOL_PRIVILEGED] = { "boosted or non-preemptive", GLYPH(privileged), IN_INK },
	[SV_SYMBOL_INVERSION] = { "G-EDF inversion", GLYPH(inversion), SV_ROLE_FREQUENCY },
	[SV_SYMBOL_STALLED] = { "stalled", GLYPH(stalled), SV_ROLE_FREQUENCY },
	[SV_SYMBOL_LOAD] = { "load", GLYPH(lower[3]), SV_ROLE_LOAD },
	[SV_SYMBOL_RELEASE] = { "release", GLYPH(release), SV_ROLE_TEXT },
	[SV_SYMBOL_DEADLINE] = { "deadline", GLYPH(deadline), SV_ROLE_QUIET },
	[SV_SYMBOL_RELEASE_AND_DEADLINE] = { "release and deadline", GLYPH(release_and_deadline),
					     SV_ROLE_TEXT },
	[SV_SYMBOL_INSTANT] = { "instant", GLYPH(instant), IN_INK },
	[SV_SYMBOL_IDLE] = { "idle", GLYPH(idle), SV_ROLE_RULE },
	[SV_SYMBOL_FINISH] = { "finish", GLYPH(finish), SV_ROLE_TEXT },
	[SV_SYMBOL_UNKNOWN] = { "unknown", GLYPH(unknown), SV_ROLE_RULE },
};

uint32_t sv_symbol_glyph(const struct sv_palette *palette, enum sv_symbol symbol)
{
	/* Where there is colour, lateness needs no shape of its own. */
	if (palette->coloured && (symbol == SV_SYMBOL_LATE || symbol == SV_SYMBOL_LATE_WAITING))
		symbol = symbol == SV_SYMBOL_LATE ? SV_SYMBOL_RUNNING : SV_SYMBOL_WAITING;
	return *(const uint32_t *)((const char *)palette->glyphs + symbols[symbol].glyph);
}

struct sv_style sv_symbol_style(const struct sv_palette *palette, enum sv_symbol symbol,
				struct sv_style ink)
{
	return symbols[symbol].role == IN_INK ? ink : palette->theme.roles[symbols[symbol].role];
}

uint32_t sv_draw_legend(struct sv_pen pen, uint32_t set)
{
	const struct sv_palette *palette = pen.grid->palette;

	for (enum sv_symbol symbol = 0; symbol < SV_SYMBOL_NONE; symbol++) {
		if (!(set & UINT32_C(1) << symbol) ||
		    pen.x + 2 + sv_grid_width(pen.grid, symbols[symbol].words) > pen.end)
			continue;
		sv_grid_put(pen.grid, pen.x, pen.y, sv_symbol_glyph(palette, symbol),
			    sv_symbol_style(palette, symbol, SV_PLAIN));
		pen.x += 2;
		sv_pen_text(&pen, SV_ROLE_QUIET, symbols[symbol].words);
		pen.x += 2;
		set &= ~(UINT32_C(1) << symbol);
	}
	return set;
}
