#include "ui/control/configuration.h"

#include "ui/control/actions.h"
#include "ui/screen/stored.h"

#include <string.h>
#include <unistd.h>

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
		if (!sv_keymap_bind(keymap, key, command))
			return sv_fail_memory(error);
	}
	return true;
}

static bool read_document(json_t *document, struct sv_keymap *keymap, struct sv_theme *theme,
			  struct sv_error *error)
{
	static const char *const known[] = { "theme", "keys", NULL };
	const json_t *name = json_object_get(document, "theme");
	json_t *keys = json_object_get(document, "keys");

	if (!sv_check_stored(document, known, error) || (keys && !read_keys(keys, keymap, error)))
		return false;
	if (name && !json_is_string(name))
		return sv_fail(error, SV_ERROR_INPUT,
			       "theme: expected a theme's name, or a file's");
	if (!name || !theme || sv_theme_load(json_string_value(name), theme, error))
		return true;
	return sv_fail(error, SV_ERROR_INPUT, "theme: %s", error->text);
}

bool sv_read_configuration(struct sv_keymap *keymap, struct sv_theme *theme, struct sv_error *error)
{
	struct sv_text path = { 0 };
	const bool has_folder = sv_add_configuration_folder(&path);
	bool ok = true;

	sv_text_add(&path, "/config.json");
	if (path.failed) {
		ok = sv_fail_memory(error);
	} else if (has_folder && access(sv_text_string(&path), F_OK) == 0) {
		json_t *document = sv_json_load_file(sv_text_string(&path), error);

		ok = document && read_document(document, keymap, theme, error);
		if (document && !ok)
			sv_error_locate(error, sv_text_string(&path));
		json_decref(document);
	}
	sv_text_free(&path);
	return ok;
}
