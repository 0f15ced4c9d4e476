#include "ui/screen/keymap.h"

#include <stdlib.h>
#include <string.h>

void sv_keymap_bind(struct sv_keymap *keymap, uint32_t key, const char *command)
{
	const struct sv_binding binding = { key, command ? strdup(command) : NULL };
	size_t kept = 0;

	for (size_t i = 0; i < keymap->bindings.count; i++) {
		if (keymap->bindings.items[i].key == key)
			free(keymap->bindings.items[i].command);
		else
			keymap->bindings.items[kept++] = keymap->bindings.items[i];
	}
	keymap->bindings.count = kept;
	if (command)
		sv_must(binding.command && SV_APPEND(keymap->bindings, binding));
}

void sv_keymap_free(struct sv_keymap *keymap)
{
	for (size_t i = 0; i < keymap->bindings.count; i++)
		free(keymap->bindings.items[i].command);
	free(keymap->bindings.items);
	*keymap = (struct sv_keymap){ 0 };
}

const char *sv_keymap_command_of(const struct sv_keymap *keymap, uint32_t key)
{
	for (size_t i = 0; i < keymap->bindings.count; i++)
		if (keymap->bindings.items[i].key == key)
			return keymap->bindings.items[i].command;
	return NULL;
}

uint32_t sv_keymap_key_of(const struct sv_keymap *keymap, const char *command)
{
	for (size_t i = 0; i < keymap->bindings.count; i++)
		if (strcmp(keymap->bindings.items[i].command, command) == 0)
			return keymap->bindings.items[i].key;
	return SV_KEY_NONE;
}

void sv_keymap_add_keys_of(const struct sv_keymap *keymap, const char *command,
			   struct sv_text *text)
{
	const char *gap = "";

	for (size_t i = 0; i < keymap->bindings.count; i++) {
		if (strcmp(keymap->bindings.items[i].command, command) == 0) {
			sv_text_format(text, "%s%s", gap,
				       sv_key_name(keymap->bindings.items[i].key).text);
			gap = " ";
		}
	}
}
