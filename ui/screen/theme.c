#include "ui/screen/theme.h"

#include "base/decimal.h"
#include "ui/memory.h"
#include "ui/screen/user_files.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	NONE = SV_DEFAULT_COLOUR,
	FOLDER_COUNT = 2
};

static const char *const role_names[SV_ROLE_COUNT] = {
	"text", "strong", "quiet",  "rule", "selected", "cursor",    "range", "miss",
	"late", "good",   "notice", "load", "window",   "frequency", "cores",
};

const struct sv_theme sv_default_theme = {
	.roles = {
		[SV_ROLE_TEXT] = { NONE, NONE, 0 },
		[SV_ROLE_STRONG] = { NONE, NONE, SV_BOLD },
		[SV_ROLE_QUIET] = { 244, NONE, 0 },
		[SV_ROLE_RULE] = { 242, NONE, 0 },
		[SV_ROLE_SELECTED] = { NONE, NONE, SV_REVERSE | SV_BOLD },
		[SV_ROLE_CURSOR] = { NONE, NONE, SV_REVERSE | SV_BOLD },
		[SV_ROLE_RANGE] = { 231, 25, 0 },
		[SV_ROLE_MISS] = { 231, 160, SV_BOLD },
		[SV_ROLE_LATE] = { 203, NONE, SV_BOLD },
		[SV_ROLE_GOOD] = { 29, NONE, SV_BOLD },
		[SV_ROLE_NOTICE] = { 16, 221, 0 },
		[SV_ROLE_LOAD] = { 244, NONE, 0 },
		[SV_ROLE_WINDOW] = { 153, 25, 0 },
		[SV_ROLE_FREQUENCY] = { 137, NONE, 0 },
		[SV_ROLE_CORES] = { 66, NONE, 0 },
	},
	.tasks = { 74, 179, 108, 140, 73, 143, 147, 71, 67, 180, 104, 109 },
	.task_count = 12,
};

#define BASIC_ROLES(quiet_colour, quiet_attributes)                                                \
	{                                                                                          \
		[SV_ROLE_TEXT] = { NONE, NONE, 0 }, [SV_ROLE_STRONG] = { NONE, NONE, SV_BOLD },    \
		[SV_ROLE_QUIET] = { NONE, NONE, 0 },                                               \
		[SV_ROLE_RULE] = { quiet_colour, NONE, quiet_attributes },                         \
		[SV_ROLE_SELECTED] = { NONE, NONE, SV_REVERSE },                                   \
		[SV_ROLE_CURSOR] = { NONE, NONE, SV_REVERSE }, [SV_ROLE_RANGE] = { 7, 4, 0 },      \
		[SV_ROLE_MISS] = { 7, 1, SV_BOLD }, [SV_ROLE_LATE] = { 1, NONE, SV_BOLD },         \
		[SV_ROLE_GOOD] = { 2, NONE, 0 }, [SV_ROLE_NOTICE] = { 0, 3, 0 },                   \
		[SV_ROLE_LOAD] = { quiet_colour, NONE, quiet_attributes },                         \
		[SV_ROLE_WINDOW] = { 7, 4, 0 }, [SV_ROLE_FREQUENCY] = { 3, NONE, 0 },              \
		[SV_ROLE_CORES] = { 6, NONE, 0 },                                                  \
	}

const struct sv_theme *sv_basic_theme(int colours)
{
	static const struct sv_theme sixteen = { BASIC_ROLES(8, 0),
						 { 12, 3, 2, 13, 6, 4, 10, 5, 14 },
						 9 };
	static const struct sv_theme eight = { BASIC_ROLES(NONE, SV_DIM), { 6, 3, 2, 5, 4 }, 5 };
	static const struct sv_theme none = {
		.roles = {
			[SV_ROLE_TEXT] = { NONE, NONE, 0 },
			[SV_ROLE_STRONG] = { NONE, NONE, SV_BOLD },
			[SV_ROLE_QUIET] = { NONE, NONE, 0 },
			[SV_ROLE_RULE] = { NONE, NONE, SV_DIM },
			[SV_ROLE_SELECTED] = { NONE, NONE, SV_REVERSE },
			[SV_ROLE_CURSOR] = { NONE, NONE, SV_REVERSE },
			[SV_ROLE_RANGE] = { NONE, NONE, SV_REVERSE },
			[SV_ROLE_MISS] = { NONE, NONE, SV_REVERSE | SV_BOLD },
			[SV_ROLE_LATE] = { NONE, NONE, SV_BOLD },
			[SV_ROLE_GOOD] = { NONE, NONE, 0 },
			[SV_ROLE_NOTICE] = { NONE, NONE, SV_REVERSE },
			[SV_ROLE_LOAD] = { NONE, NONE, SV_DIM },
			[SV_ROLE_WINDOW] = { NONE, NONE, SV_BOLD },
			[SV_ROLE_FREQUENCY] = { NONE, NONE, SV_DIM },
			[SV_ROLE_CORES] = { NONE, NONE, SV_DIM },
		},
	};

	return colours >= 16 ? &sixteen : colours >= 8 ? &eight : &none;
}

uint32_t sv_colour_rgb(int colour)
{
	static const uint32_t basic[] = {
		0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
		0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
	};
	static const uint32_t steps[] = { 0, 95, 135, 175, 215, 255 };

	if (colour < 16)
		return basic[colour];
	if (colour >= 232)
		return (uint32_t)(8 + 10 * (colour - 232)) * 0x010101;
	return steps[(colour - 16) / 36] << 16 | steps[(colour - 16) / 6 % 6] << 8 |
	       steps[(colour - 16) % 6];
}

/* The first 16 differ from one terminal to the next, so they are never the nearest. */
static int16_t nearest_colour(uint32_t rgb)
{
	int16_t best = 16;
	int64_t best_distance = INT64_MAX;

	for (int16_t colour = 16; colour < 256; colour++) {
		int64_t distance = 0;

		for (unsigned shift = 0; shift < 24; shift += 8) {
			const int64_t gap = (int64_t)(rgb >> shift & 255) -
					    (int64_t)(sv_colour_rgb(colour) >> shift & 255);

			distance += gap * gap;
		}
		if (distance < best_distance) {
			best = colour;
			best_distance = distance;
		}
	}
	return best;
}

static bool read_colour(const json_t *value, const char *place, int16_t *colour,
			struct sv_error *error)
{
	static const char *const names[] = { "default", "black",   "red",  "green", "yellow",
					     "blue",    "magenta", "cyan", "white" };
	const char *text = json_is_string(value) ? json_string_value(value) : "";
	double number = json_is_number(value) ? json_number_value(value) : -1;

	for (size_t i = 0; i < SV_COUNT(names); i++) {
		if (strcmp(text, names[i]) == 0) {
			*colour = (int16_t)((int)i - 1);
			return true;
		}
	}
	if (*text == '#' && strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6)
		number = nearest_colour((uint32_t)strtoul(text + 1, NULL, 16));
	else if (*text && !sv_decimal_to_real(text, strlen(text), &number))
		number = -1;
	if (number < 0 || number > 255 || number != (int)number)
		return sv_fail(
			error, SV_ERROR_INPUT,
			"%s: expected a colour: 0 to 255, \"#rrggbb\", \"default\", or a name such as \"blue\"",
			place);
	*colour = (int16_t)number;
	return true;
}

static bool read_style(json_t *value, const char *role, struct sv_style *style,
		       struct sv_error *error)
{
	static const char *const attributes[] = { "bold", "dim", "underline", "reverse" };
	char place[160];
	const char *key;
	const json_t *member;

	*style = SV_PLAIN;
	snprintf(place, sizeof(place), "colours.%s", role);
	if (!json_is_object(value))
		return read_colour(value, place, &style->fg, error);
	json_object_foreach(value, key, member)
	{
		unsigned bit = 0;

		while (bit < SV_COUNT(attributes) && strcmp(key, attributes[bit]) != 0)
			bit++;
		snprintf(place, sizeof(place), "colours.%s.%s", role, key);
		if (strcmp(key, "fg") == 0 || strcmp(key, "bg") == 0) {
			if (!read_colour(member, place, *key == 'f' ? &style->fg : &style->bg,
					 error))
				return false;
		} else if (bit == SV_COUNT(attributes) || !json_is_boolean(member)) {
			return sv_fail(
				error, SV_ERROR_INPUT,
				"%s: expected fg or bg with a colour, or bold, dim, underline or reverse with true or false",
				place);
		} else if (json_is_true(member)) {
			style->attributes |= (uint8_t)(1U << bit);
		}
	}
	return true;
}

static bool refuse_role(const char *key, struct sv_error *error)
{
	SV_LOCAL_TEXT(roles);

	for (size_t role = 0; role < SV_ROLE_COUNT; role++)
		sv_text_format(&roles, "%s%s", role ? ", " : "", role_names[role]);
	sv_error_set(error, SV_ERROR_INPUT, "colours.%s: unknown role; the roles are %s", key,
		     sv_string(&roles));
	return false;
}

static bool read_roles(json_t *colours, struct sv_theme *theme, struct sv_error *error)
{
	const char *key;
	json_t *value;

	if (!json_is_object(colours))
		return sv_fail(error, SV_ERROR_INPUT, "colours: expected an object of roles");
	json_object_foreach(colours, key, value)
	{
		size_t role = 0;

		while (role < SV_ROLE_COUNT && strcmp(key, role_names[role]) != 0)
			role++;
		if (role == SV_ROLE_COUNT)
			return refuse_role(key, error);
		if (!read_style(value, key, &theme->roles[role], error))
			return false;
	}
	return true;
}

static bool read_tasks(const json_t *tasks, struct sv_theme *theme, struct sv_error *error)
{
	theme->task_count = json_array_size(tasks);
	if (!json_is_array(tasks) || theme->task_count == 1 ||
	    theme->task_count > SV_MOST_TASK_COLOURS)
		return sv_fail(error, SV_ERROR_INPUT,
			       "tasks: expected a list of 2 to %d colours, or an empty one",
			       SV_MOST_TASK_COLOURS);
	for (size_t i = 0; i < theme->task_count; i++) {
		char place[32];

		snprintf(place, sizeof(place), "tasks[%zu]", i);
		if (!read_colour(json_array_get(tasks, i), place, &theme->tasks[i], error))
			return false;
		if (theme->tasks[i] == SV_DEFAULT_COLOUR)
			return sv_fail(error, SV_ERROR_INPUT,
				       "%s: a task needs a colour of its own, not the default",
				       place);
	}
	return true;
}

/* Takes the document over. A NULL one has left its error. */
static bool read_theme(json_t *document, const char *path, struct sv_theme *theme,
		       struct sv_error *error)
{
	static const char *const keys[] = { "colours", "tasks", NULL };
	json_t *colours = json_object_get(document, "colours");
	const json_t *tasks = json_object_get(document, "tasks");
	struct sv_theme loaded = sv_default_theme;

	if (!document)
		return false;

	const bool ok = sv_check_user_file(document, keys, error) &&
			(!colours || read_roles(colours, &loaded, error)) &&
			(!tasks || read_tasks(tasks, &loaded, error));

	json_decref(document);
	if (ok)
		*theme = loaded;
	else
		sv_error_locate(error, path);
	return ok;
}

/* The user's folder, then the installed one. Returns false for one that cannot be named. */
static bool set_folder(struct sv_text *path, size_t index)
{
	sv_text_clear(path);
	if (index == 0 && !sv_add_configuration_folder(path))
		return false;
	sv_text_add(path, index == 0 ? "/themes" : SV_DATA_FOLDER "/themes");
	return true;
}

static void add_name(struct sv_strings *names, const char *name)
{
	struct sv_error error;

	for (size_t i = 0; i < names->list.count; i++)
		if (strcmp(names->list.items[i], name) == 0)
			return;
	sv_must(sv_strings_add(names, name, &error));
}

static void add_names_in(struct sv_strings *names, const char *path)
{
	DIR *folder = opendir(path);

	sv_must(folder || errno != ENOMEM);
	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		const char *dot = strrchr(entry->d_name, '.');
		char name[NAME_MAX + 1];

		if (dot && dot > entry->d_name && strcmp(dot, ".json") == 0) {
			snprintf(name, sizeof(name), "%.*s", (int)(dot - entry->d_name),
				 entry->d_name);
			add_name(names, name);
		}
	}
	if (folder)
		closedir(folder);
}

void sv_theme_names(struct sv_strings *names)
{
	SV_LOCAL_TEXT(path);

	add_name(names, "default");
	for (const struct sv_built_in_theme *own = sv_built_in_themes; own->name; own++)
		add_name(names, own->name);
	for (size_t i = 0; i < FOLDER_COUNT; i++)
		if (set_folder(&path, i))
			add_names_in(names, sv_string(&path));
	sv_strings_sort_from(names, 0);
}

static bool refuse_name(const char *name, struct sv_error *error)
{
	struct sv_strings names = { 0 };
	SV_LOCAL_TEXT(list);

	sv_theme_names(&names);
	for (size_t i = 0; i < names.list.count; i++)
		sv_text_format(&list, "%s, ", names.list.items[i]);
	sv_error_set(error, SV_ERROR_ARGUMENT, "there is no theme '%s': give %sor a file", name,
		     sv_string(&list));
	sv_strings_free(&names);
	return false;
}

static bool load_file(const char *path, struct sv_theme *theme, struct sv_error *error)
{
	return read_theme(sv_json_load_file(path, error), path, theme, error);
}

static bool load_built_in(const char *name, struct sv_theme *theme, struct sv_error *error)
{
	for (const struct sv_built_in_theme *own = sv_built_in_themes; own->name; own++)
		if (strcmp(own->name, name) == 0)
			return read_theme(
				sv_json_load_text(name, own->json, strlen(own->json), error), name,
				theme, error);
	if (strcmp(name, "default") != 0)
		return refuse_name(name, error);
	*theme = sv_default_theme;
	return true;
}

bool sv_theme_load(const char *name, struct sv_theme *theme, struct sv_error *error)
{
	SV_LOCAL_TEXT(path);

	if (strpbrk(name, "/."))
		return load_file(name, theme, error);
	for (size_t i = 0; i < FOLDER_COUNT; i++) {
		if (!set_folder(&path, i))
			continue;
		sv_text_format(&path, "/%s.json", name);
		if (access(sv_string(&path), F_OK) == 0)
			return load_file(sv_string(&path), theme, error);
	}
	return load_built_in(name, theme, error);
}
