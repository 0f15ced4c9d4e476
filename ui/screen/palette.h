/* A palette is a theme, reduced to the colours and glyphs that one terminal can show. */
#ifndef SV_UI_PALETTE_H
#define SV_UI_PALETTE_H

#include "ui/screen/glyphs.h"
#include "ui/screen/theme.h"
#include "ui/settings.h"

struct sv_capabilities {
	int colours, pairs;
	const struct sv_glyphs *glyphs;
};

struct sv_palette {
	struct sv_capabilities capabilities;
	const struct sv_glyphs *glyphs;
	struct sv_theme theme;
	bool coloured; /* slices are told apart by colour, rather than by characters */
};

/* Lowers what a terminal offers to what the locale, NO_COLOR and the settings allow. */
struct sv_capabilities sv_allowed_capabilities(int colours, int pairs, const char *terminal_name,
					       const struct sv_ui_settings *settings);
struct sv_palette sv_palette_for(const struct sv_theme *theme, struct sv_capabilities capabilities);

/* The nth task colour, as the foreground. */
struct sv_style sv_task_ink(const struct sv_palette *palette, size_t colour);
struct sv_style sv_text_on(const struct sv_palette *palette, int16_t background);
/* A block of an ink's colour, which may carry text. If the result has the default background, the
 * block must be drawn in characters. */
struct sv_style sv_block_in(const struct sv_palette *palette, struct sv_style ink);

#endif
