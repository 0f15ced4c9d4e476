#include "ui/screen/palette.h"

#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

struct sv_capabilities sv_allowed_capabilities(int colours, int pairs, const char *terminal_name,
					       const struct sv_ui_settings *settings)
{
	const char *no_colour = getenv("NO_COLOR");
	struct sv_capabilities capabilities = { colours, pairs, &sv_unicode_glyphs };

	if (settings->colour == SV_COLOUR_NEVER ||
	    (settings->colour == SV_COLOUR_AUTO && no_colour && *no_colour))
		capabilities.colours = 0;
	if (settings->ascii || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
		capabilities.glyphs = &sv_ascii_glyphs;
	else if (terminal_name && strncmp(terminal_name, "linux", 5) == 0)
		capabilities.glyphs = &sv_console_glyphs;
	return capabilities;
}

struct sv_palette sv_palette_for(const struct sv_theme *theme, struct sv_capabilities capabilities)
{
	/* An 88-colour terminal numbers its colours differently from 16 on. */
	const int usable = capabilities.colours >= 256  ? 256
			   : capabilities.colours >= 16 ? 16
			   : capabilities.colours >= 8  ? 8
							: 0;
	const struct sv_theme basic = sv_default_theme(usable);
	struct sv_palette palette = { .capabilities = capabilities,
				      .glyphs = capabilities.glyphs,
				      .theme = *theme };

	/* Rounding to the nearest basic colour would turn some tasks red, and others alike. */
	for (size_t role = 0; role < SV_ROLE_COUNT; role++)
		if (theme->roles[role].fg >= usable || theme->roles[role].bg >= usable)
			palette.theme.roles[role] = basic.roles[role];
	for (size_t i = 0; i < theme->task_count; i++) {
		if (theme->tasks[i] >= usable) {
			memcpy(palette.theme.tasks, basic.tasks, sizeof(basic.tasks));
			palette.theme.task_count = basic.task_count;
		}
	}

	palette.coloured = palette.theme.task_count > 0;
	return palette;
}

struct sv_style sv_task_ink(const struct sv_palette *palette, size_t colour)
{
	return palette->coloured
		       ? (struct sv_style){ palette->theme
						    .tasks[colour % palette->theme.task_count],
					    SV_DEFAULT_COLOUR, 0 }
		       : SV_PLAIN;
}

struct sv_style sv_text_on(const struct sv_palette *palette, int16_t background)
{
	if (background == SV_DEFAULT_COLOUR)
		return SV_PLAIN;

	const uint32_t rgb = sv_colour_rgb(background);
	const bool light = 3 * (rgb >> 16) + 6 * (rgb >> 8 & 255) + (rgb & 255) > 950;
	const bool many = palette->capabilities.colours >= 256;

	return (struct sv_style){ (int16_t)(light ? (many ? 16 : 0) : (many ? 231 : 7)), background,
				  0 };
}

/* The underline is an edge, without which the blocks of neighbouring rows would fuse. */
struct sv_style sv_block_in(const struct sv_palette *palette, struct sv_style ink)
{
	struct sv_style block = sv_text_on(palette, ink.fg);

	if (!palette->coloured || ink.fg == SV_DEFAULT_COLOUR)
		return ink;
	block.attributes = SV_UNDERLINE;
	return block;
}
