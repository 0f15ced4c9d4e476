#include "ui/screen/look.h"

#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

struct sv_abilities sv_allowed_abilities(int colours, int pairs, const char *terminal_name,
					 const struct sv_ui_settings *settings)
{
	const char *no_colour = getenv("NO_COLOR");
	struct sv_abilities abilities = { colours, pairs, &sv_unicode_glyphs };

	if (settings->colour == SV_COLOUR_NEVER ||
	    (settings->colour == SV_COLOUR_AUTO && no_colour && *no_colour))
		abilities.colours = 0;
	if (settings->ascii || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
		abilities.glyphs = &sv_ascii_glyphs;
	else if (terminal_name && strncmp(terminal_name, "linux", 5) == 0)
		abilities.glyphs = &sv_console_glyphs;
	return abilities;
}

struct sv_look sv_look_for(const struct sv_theme *theme, struct sv_abilities abilities)
{
	/* An 88-colour terminal numbers its colours differently from 16 on. */
	const int usable = abilities.colours >= 256  ? 256
			   : abilities.colours >= 16 ? 16
			   : abilities.colours >= 8  ? 8
						     : 0;
	const struct sv_theme *basic = sv_basic_theme(usable);
	struct sv_look look = { .abilities = abilities,
				.glyphs = abilities.glyphs,
				.theme = *theme };

	/* Rounding to the nearest basic colour would turn some tasks red, and others alike. */
	for (size_t role = 0; role < SV_ROLE_COUNT; role++)
		if (theme->roles[role].fg >= usable || theme->roles[role].bg >= usable)
			look.theme.roles[role] = basic->roles[role];
	for (size_t i = 0; i < theme->task_count; i++) {
		if (theme->tasks[i] >= usable) {
			memcpy(look.theme.tasks, basic->tasks, sizeof(basic->tasks));
			look.theme.task_count = basic->task_count;
		}
	}

	const int tasks = (int)look.theme.task_count;

	look.coloured = tasks > 0;
	/* Past its last pair, curses silently recolours cells that are already on the screen. */
	look.edges = look.coloured && look.glyphs->left[1] &&
		     abilities.pairs > tasks * (tasks + 2) + 2 * SV_ROLE_COUNT;
	return look;
}

struct sv_style sv_task_ink(const struct sv_look *look, size_t colour)
{
	return look->coloured
		       ? (struct sv_style){ look->theme.tasks[colour % look->theme.task_count],
					    SV_DEFAULT_COLOUR, 0 }
		       : SV_PLAIN;
}

/* With the default foreground, curses sends half as many bytes for a change of colour. */
struct sv_style sv_task_fill(const struct sv_look *look, size_t colour)
{
	return (struct sv_style){ SV_DEFAULT_COLOUR, sv_task_ink(look, colour).fg, 0 };
}

struct sv_style sv_text_on(const struct sv_look *look, int16_t background)
{
	if (background == SV_DEFAULT_COLOUR)
		return SV_PLAIN;

	const uint32_t rgb = sv_colour_rgb(background);
	const bool light = 3 * (rgb >> 16) + 6 * (rgb >> 8 & 255) + (rgb & 255) > 950;
	const bool many = look->abilities.colours >= 256;

	return (struct sv_style){ (int16_t)(light ? (many ? 16 : 0) : (many ? 231 : 7)), background,
				  0 };
}
