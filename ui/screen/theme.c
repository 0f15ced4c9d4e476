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

/* Each role's name in a theme file, and its style with 256 colours, with 8 or 16, and with none. */
static const struct {
	const char *name;
	struct sv_style full, basic;
	uint8_t attributes;
} roles[SV_ROLE_COUNT] = {
	[SV_ROLE_TEXT] = { "text", { NONE, NONE, 0 }, { NONE, NONE, 0 }, 0 },
	[SV_ROLE_STRONG] = { "strong", { NONE, NONE, SV_BOLD }, { NONE, NONE, SV_BOLD }, SV_BOLD },
	[SV_ROLE_QUIET] = { "quiet", { 244, NONE, 0 }, { NONE, NONE, 0 }, 0 },
	[SV_ROLE_RULE] = { "rule", { 242, NONE, 0 }, { NONE, NONE, SV_DIM }, SV_DIM },
	[SV_ROLE_SELECTED] = { "selected",
			       { NONE, NONE, SV_REVERSE | SV_BOLD },
			       { NONE, NONE, SV_REVERSE },
			       SV_REVERSE },
	[SV_ROLE_CURSOR] = { "cursor",
			     { NONE, NONE, SV_REVERSE | SV_BOLD },
			     { NONE, NONE, SV_REVERSE },
			     SV_REVERSE },
	[SV_ROLE_RANGE] = { "range", { 231, 25, 0 }, { 7, 4, 0 }, SV_REVERSE },
	[SV_ROLE_MISS] = { "miss", { 231, 160, SV_BOLD }, { 7, 1, SV_BOLD }, SV_REVERSE | SV_BOLD },
	[SV_ROLE_LATE] = { "late", { 203, NONE, SV_BOLD }, { 1, NONE, SV_BOLD }, SV_BOLD },
	[SV_ROLE_GOOD] = { "good", { 29, NONE, SV_BOLD }, { 2, NONE, 0 }, 0 },
	[SV_ROLE_NOTICE] = { "notice", { 16, 221, 0 }, { 0, 3, 0 }, SV_REVERSE },
	[SV_ROLE_LOAD] = { "load", { 244, NONE, 0 }, { NONE, NONE, SV_DIM }, SV_DIM },
	[SV_ROLE_WINDOW] = { "window", { 153, 25, 0 }, { 7, 4, 0 }, SV_BOLD },
	[SV_ROLE_FREQUENCY] = { "frequency", { 137, NONE, 0 }, { 3, NONE, 0 }, SV_DIM },
	[SV_ROLE_CORES] = { "cores", { 66, NONE, 0 }, { 6, NONE, 0 }, SV_DIM },
};

struct sv_theme sv_default_theme(int colours)
{
	static const struct sv_theme full = {
		.tasks = { 74, 179, 108, 140, 73, 143, 147, 71, 67, 180, 104, 109 }, 12
	};
	static const struct sv_theme sixteen = { .tasks = { 12, 3, 2, 13, 6, 4, 10, 5, 14 }, 9 };
	static const struct sv_theme eight = { .tasks = { 6, 3, 2, 5, 4 }, 5 }, none;
	struct sv_theme theme = colours >= 256  ? full
				: colours >= 16 ? sixteen
				: colours >= 8  ? eight
						: none;

	for (size_t role = 0; role < SV_ROLE_COUNT; role++) {
		struct sv_style *style = &theme.roles[role];

		*style = colours >= 256 ? roles[role].full
			 : colours >= 8 ? roles[role].basic
					: (struct sv_style){ NONE, NONE, roles[role].attributes };
		/* Sixteen colours have a grey, which serves better than dim text. */
		if (colours >= 16 && style->attributes == SV_DIM)
			*style = (struct sv_style){ 8, NONE, 0 };
	}
	return theme;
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

static bool read_colour(const json_t *value, const char *where, int16_t *colour,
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
			where);
	*colour = (int16_t)number;
	return true;
}

static bool read_style(json_t *value, const char *role, struct sv_style *style,
		       struct sv_error *error)
{
	static const char *const attributes[] = { "bold", "dim", "underline", "reverse" };
	char where[160];
	const char *key;
	const json_t *member;

	*style = SV_PLAIN;
	snprintf(where, sizeof(where), "colours.%s", role);
	if (!json_is_object(value))
		return read_colour(value, where, &style->fg, error);
	json_object_foreach(value, key, member)
	{
		unsigned bit = 0;

		while (bit < SV_COUNT(attributes) && strcmp(key, attributes[bit]) != 0)
			bit++;
		snprintf(where, sizeof(where), "colours.%s.%s", role, key);
		if (strcmp(key, "fg") == 0 || strcmp(key, "bg") == 0) {
			if (!read_colour(member, where, *key == 'f' ? &style->fg : &style->bg,
					 error))
				return false;
		} else if (bit == SV_COUNT(attributes) || !json_is_boolean(member)) {
			return sv_fail(
				error, SV_ERROR_INPUT,
				"%s: expected fg or bg with a colour, or bold, dim, underline or reverse with true or false",
				where);
		} else if (json_is_true(member)) {
			style->attributes |= (uint8_t)(1U << bit);
		}
	}
	return true;
}

static bool refuse_role(const char *key, struct sv_error *error)
{
	SV_LOCAL_TEXT(names);

	for (size_t role = 0; role < SV_ROLE_COUNT; role++)
		sv_text_format(&names, "%s%s", role ? ", " : "", roles[role].name);
	sv_error_set(error, SV_ERROR_INPUT, "colours.%s: unknown role; the roles are %s", key,
		     sv_string(&names));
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

		while (role < SV_ROLE_COUNT && strcmp(key, roles[role].name) != 0)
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
		char where[32];

		snprintf(where, sizeof(where), "tasks[%zu]", i);
		if (!read_colour(json_array_get(tasks, i), where, &theme->tasks[i], error))
			return false;
		if (theme->tasks[i] == SV_DEFAULT_COLOUR)
			return sv_fail(error, SV_ERROR_INPUT,
				       "%s: a task needs a colour of its own, not the default",
				       where);
	}
	return true;
}

/* Frees the document. If that is NULL, the error is already set. */
static bool read_theme(json_t *document, const char *path, struct sv_theme *theme,
		       struct sv_error *error)
{
	static const char *const keys[] = { "colours", "tasks", NULL };
	json_t *colours = json_object_get(document, "colours");
	const json_t *tasks = json_object_get(document, "tasks");
	struct sv_theme loaded = sv_default_theme(256);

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
	*theme = sv_default_theme(256);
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
