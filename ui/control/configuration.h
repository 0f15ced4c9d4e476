/* The user's config.json: a theme, and keys. */
#ifndef SV_UI_CONFIGURATION_H
#define SV_UI_CONFIGURATION_H

#include "ui/screen/keymap.h"
#include "ui/screen/theme.h"

/* Binds the keys of the action table. */
void sv_bind_default_keys(struct sv_keymap *keymap);
/* Having no file is no error. With a NULL theme, the file's is not loaded. */
bool sv_read_configuration(struct sv_keymap *keymap, struct sv_theme *theme,
			   struct sv_error *error);

#endif
