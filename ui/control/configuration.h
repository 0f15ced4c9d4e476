/* Sets up the key bindings and the theme, from the defaults and the user's config.json. */
#ifndef SV_UI_CONFIGURATION_H
#define SV_UI_CONFIGURATION_H

#include "ui/screen/keymap.h"
#include "ui/screen/theme.h"

/* Binds the keys of the action table. */
void sv_bind_default_keys(struct sv_keymap *keymap);
/* Reads config.json, if there is one. With a NULL `theme`, the file's theme is not loaded. */
bool sv_read_configuration(struct sv_keymap *keymap, struct sv_theme *theme,
			   struct sv_error *error);

#endif
