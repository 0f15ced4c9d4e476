#include "ui/screen/user_files.h"

#include "base/decimal.h"

#include <stdlib.h>
#include <string.h>

enum {
	FILE_VERSION = 1
};

bool sv_add_configuration_folder(struct sv_text *path)
{
	const char *base = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");

	if (base && *base == '/')
		sv_text_format(path, "%s/schedview", base);
	else if (home && *home)
		sv_text_format(path, "%s/.config/schedview", home);
	else
		return false;
	return true;
}

/* Quoted or not; 0 for what is no number. */
static double number_of(const json_t *value)
{
	double number = json_number_value(value);

	return !json_is_string(value) || sv_decimal_to_real(json_string_value(value),
							    json_string_length(value), &number)
		       ? number
		       : 0;
}

bool sv_check_user_file(json_t *document, const char *const *keys, struct sv_error *error)
{
	const json_t *version = json_object_get(document, "version");
	const char *key;
	const json_t *value;

	if (!json_is_object(document))
		return sv_fail(error, SV_ERROR_INPUT, "expected an object, such as {\"%s\": ...}",
			       keys[0]);
	if (version && number_of(version) != FILE_VERSION)
		return sv_fail(
			error, SV_ERROR_INPUT,
			"version: expected the number %d; a later one needs a later schedview",
			FILE_VERSION);
	json_object_foreach(document, key, value)
	{
		const char *const *known = keys;

		while (*known && strcmp(*known, key) != 0)
			known++;
		if (!*known && strcmp(key, "version") != 0 && strcmp(key, "description") != 0)
			return sv_fail(error, SV_ERROR_INPUT,
				       "%s: unknown key; expected \"%s\" or \"%s\"", key, keys[0],
				       keys[1]);
	}
	return true;
}
