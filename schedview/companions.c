#include "schedview/companions.h"

#include "base/portable.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define FOLDER "{dir}"
#define STEM "{stem}"

bool companions_take(struct companions *companions, enum sv_option option, const char *text)
{
	if (option != SV_OPTION_SCENARIO && option != SV_OPTION_PLATFORM)
		return false;

	const char **pattern =
		option == SV_OPTION_SCENARIO ? &companions->scenario : &companions->platform;

	*pattern = strstr(text, FOLDER) || strstr(text, STEM) ? text : NULL;
	return *pattern != NULL;
}

/* An ending is a dot and a word that starts with a letter, so u0.5.json.gz keeps its number. */
static size_t length_of_stem(const char *name)
{
	size_t length = strlen(name);

	for (size_t at = length; at-- > 1;) {
		if (name[at] == '.' && isalpha((unsigned char)name[at + 1]))
			length = at;
		else if (!isalnum((unsigned char)name[at]))
			break;
	}
	return length;
}

static bool load(enum sv_option option, const char *pattern, const char *trace,
		 struct sv_options *options, struct sv_error *error)
{
	const char *name = sv_file_name(trace);
	struct sv_text path = { 0 };

	while (*pattern) {
		if (strncmp(pattern, FOLDER, strlen(FOLDER)) == 0) {
			sv_text_add_bytes(&path, name > trace ? trace : ".",
					  name > trace ? (size_t)(name - trace) - 1 : 1);
			pattern += strlen(FOLDER);
		} else if (strncmp(pattern, STEM, strlen(STEM)) == 0) {
			sv_text_add_bytes(&path, name, length_of_stem(name));
			pattern += strlen(STEM);
		} else {
			sv_text_add_bytes(&path, pattern++, 1);
		}
	}

	const bool ok = path.failed ? sv_fail_memory(error)
				    : sv_options_set(options, option, sv_text_string(&path), error);

	sv_text_free(&path);
	return ok;
}

bool companions_load(const struct companions *companions, const char *trace,
		     struct sv_options *options, struct sv_error *error)
{
	return (!companions->scenario ||
		load(SV_OPTION_SCENARIO, companions->scenario, trace, options, error)) &&
	       (!companions->platform ||
		load(SV_OPTION_PLATFORM, companions->platform, trace, options, error));
}

void companions_unload(const struct companions *companions, struct sv_options *options)
{
	if (companions->scenario)
		sv_scenario_free(&options->timing.scenario);
	if (companions->platform)
		sv_platform_free(&options->platform);
}
