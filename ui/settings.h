/* The viewer's settings from the command line. The strings are borrowed. */
#ifndef SV_UI_SETTINGS_H
#define SV_UI_SETTINGS_H

#include "base/array.h"
#include "schedview.h"

enum sv_colour_choice {
	SV_COLOUR_AUTO,
	SV_COLOUR_ALWAYS,
	SV_COLOUR_NEVER,
};

struct sv_given_option {
	enum sv_option option;
	const char *name, *argument; /* the argument may be NULL */
};

struct sv_ui_settings {
	const char *theme; /* NULL for the configuration's */
	enum sv_colour_choice colour;
	bool ascii, no_mouse, follow;
	int64_t keep_bytes; /* while following; 0 for the default */
	SV_ARRAY(const char *) commands;
	SV_ARRAY(struct sv_given_option) given; /* for the command line that reopens a view */
};

#endif
