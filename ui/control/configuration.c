#include "ui/control/configuration.h"

#include "ui/control/actions.h"
#include "ui/screen/user_files.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void sv_bind_default_keys(struct sv_keymap *keymap)
{
	const struct sv_action *action;

	for (size_t i = 0; (action = sv_action_at(i)); i++) {
		for (const char *keys = action->keys; *keys; keys += strspn(keys, " ")) {
			char name[16];

			keys += snprintf(name, sizeof(name), "%.*s", (int)strcspn(keys, " "), keys);
			sv_keymap_bind(keymap, sv_key_named(name), action->name);
		}
	}
}

/* Files that were written for 0.1.0 call a track's lane of instants "moments". */
static void bind_migrated(struct sv_keymap *keymap, uint32_t key, const char *command)
{
	SV_LOCAL_TEXT(migrated);
	int number_at = 0, end = 0;

	if (command)
		sscanf(command, "lane moments %n%*[0-9] %n", &number_at, &end);
	if (end && !command[end]) {
		sv_text_format(&migrated, "lane instants %s", command + number_at);
		command = sv_string(&migrated);
	}
	sv_keymap_bind(keymap, key, command);
}

static bool read_keys(json_t *keys, struct sv_keymap *keymap, struct sv_error *error)
{
	const char *name;
	const json_t *value;

	if (!json_is_object(keys))
		return sv_fail(error, SV_ERROR_INPUT,
			       "keys: expected an object, such as {\"x\": \"zoom-in\"}");
	json_object_foreach(keys, name, value)
	{
		const char *command = json_string_value(value);
		const uint32_t key = sv_key_named(name);

		if (key == SV_KEY_NONE)
			return sv_fail(
				error, SV_ERROR_INPUT,
				"keys.%s: unknown key; give a character, or a name such as Space, PgUp, Ctrl-F or F2",
				name);
		if (!json_is_null(value) &&
		    (!command || !sv_action_named(command, strcspn(command, " "))))
			return sv_fail(
				error, SV_ERROR_INPUT,
				"keys.%s: expected a command, as `schedview --list-keys` lists them, or null",
				name);
		bind_migrated(keymap, key, command);
	}
	return true;
}

static bool read_document(json_t *document, struct sv_keymap *keymap, struct sv_theme *theme,
			  struct sv_error *error)
{
	static const char *const known[] = { "theme", "keys", NULL };
	const json_t *name = json_object_get(document, "theme");
	json_t *keys = json_object_get(document, "keys");

	if (!sv_check_user_file(document, known, error) ||
	    (keys && !read_keys(keys, keymap, error)))
		return false;
	if (name && !json_is_string(name))
		return sv_fail(error, SV_ERROR_INPUT,
			       "theme: expected a theme's name, or a file's");
	if (!name || !theme || sv_theme_load(json_string_value(name), theme, error))
		return true;
	sv_must(error->code != SV_ERROR_MEMORY);
	return sv_fail(error, SV_ERROR_INPUT, "theme: %s", error->text);
}

bool sv_read_configuration(struct sv_keymap *keymap, struct sv_theme *theme, struct sv_error *error)
{
	SV_LOCAL_TEXT(path);
	const bool has_folder = sv_add_configuration_folder(&path);
	sv_text_add(&path, "/config.json");
	if (!has_folder || access(sv_string(&path), F_OK) != 0)
		return true;

	json_t *document = sv_json_load_file(sv_string(&path), error);
	const bool ok = document && read_document(document, keymap, theme, error);

	if (document && !ok)
		sv_error_locate(error, sv_string(&path));
	json_decref(document);
	return ok;
}
