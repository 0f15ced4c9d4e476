/* Colours by role, and the JSON files that set them. */
#ifndef SV_UI_THEME_H
#define SV_UI_THEME_H

#include "base/string_list.h"
#include "base/text.h"

enum {
	SV_DEFAULT_COLOUR = -1
};

enum sv_attribute {
	SV_BOLD = 1,
	SV_DIM = 2,
	SV_UNDERLINE = 4,
	SV_REVERSE = 8,
};

/* Colours are indices into xterm's 256. */
struct sv_style {
	int16_t fg, bg;
	uint8_t attributes;
};

#define SV_PLAIN ((struct sv_style){ SV_DEFAULT_COLOUR, SV_DEFAULT_COLOUR, 0 })

static inline bool sv_same_style(struct sv_style a, struct sv_style b)
{
	return a.fg == b.fg && a.bg == b.bg && a.attributes == b.attributes;
}

enum sv_role {
	SV_ROLE_TEXT,
	SV_ROLE_STRONG,
	SV_ROLE_QUIET,
	SV_ROLE_RULE,
	SV_ROLE_SELECTED,
	SV_ROLE_CURSOR,
	SV_ROLE_RANGE,
	SV_ROLE_MISS,
	SV_ROLE_LATE,
	SV_ROLE_GOOD,
	SV_ROLE_NOTICE,
	SV_ROLE_LOAD,
	SV_ROLE_WINDOW,
	SV_ROLE_FREQUENCY,
	SV_ROLE_CORES,
	SV_ROLE_COUNT,
};

enum {
	SV_MOST_TASK_COLOURS = 16
};

struct sv_theme {
	struct sv_style roles[SV_ROLE_COUNT];
	int16_t tasks[SV_MOST_TASK_COLOURS];
	size_t task_count; /* with none, slices are drawn in characters */
};

/* The default theme for a terminal with that many colours. It suits dark and light backgrounds. */
struct sv_theme sv_default_theme(int colours);

/* The files of themes/, which make compiles in. The list ends with a NULL name. */
extern const struct sv_built_in_theme {
	const char *name, *json;
} sv_built_in_themes[];

/* Takes a path, or the name of a theme that is in one of the folders or built in. */
bool sv_theme_load(const char *name, struct sv_theme *theme, struct sv_error *error);
/* Adds the names that sv_theme_load() would find, in order. */
void sv_theme_names(struct sv_strings *names);

/* 0xRRGGBB, as xterm shows the colour. */
uint32_t sv_colour_rgb(int colour);

#endif
