/* The key bindings: which command each key runs. */
#ifndef SV_UI_KEYMAP_H
#define SV_UI_KEYMAP_H

#include "ui/memory.h"
#include "ui/screen/keys.h"

struct sv_binding {
	uint32_t key;
	char *command;
};

struct sv_keymap {
	SV_ARRAY(struct sv_binding) bindings;
};

/* A zeroed keymap is empty. A NULL command unbinds the key. */
void sv_keymap_bind(struct sv_keymap *keymap, uint32_t key, const char *command);
void sv_keymap_free(struct sv_keymap *keymap);

/* These give NULL, or SV_KEY_NONE, if there is no binding. */
const char *sv_keymap_command_of(const struct sv_keymap *keymap, uint32_t key);
uint32_t sv_keymap_key_of(const struct sv_keymap *keymap, const char *command);
/* Adds the names of the command's keys, with spaces between. */
void sv_keymap_add_keys_of(const struct sv_keymap *keymap, const char *command,
			   struct sv_text *text);

#endif
