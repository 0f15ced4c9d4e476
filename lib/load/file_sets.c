#include "load/file_sets.h"

#include "base/decimal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool sv_find_whole_traces(const char *path, const struct sv_options *options, bool deep,
			  struct sv_strings *traces, struct sv_error *error)
{
	const struct sv_format *given = sv_options_or_defaults(options)->format,
			       *format = given ? given : sv_format_of_folders();

	return !format->find_traces || format->find_traces(path, deep, traces, error);
}

/* Joins the paths that are parts of one whole trace. */
static bool group_parts(const struct sv_strings *paths, const struct sv_options *options,
			uint32_t *sets, struct sv_error *error)
{
	SV_ARRAY(uint32_t) firsts = { 0 }; /* by trace */
	struct sv_names traces = { 0 };
	bool ok = true;

	for (uint32_t i = 0; ok && i < paths->list.count; i++) {
		struct sv_strings found = { 0 };

		ok = sv_find_whole_traces(paths->list.items[i], options, false, &found, error);
		if (ok && found.list.count == 1) {
			const uint32_t trace =
				sv_names_add(&traces, *found.list.items, strlen(*found.list.items));

			ok = (trace != SV_NONE && (trace < firsts.count || SV_APPEND(firsts, i))) ||
			     sv_fail_memory(error);
			sets[i] = ok ? firsts.items[trace] : SV_NONE;
		}
		sv_strings_free(&found);
	}
	free(firsts.items);
	sv_names_free(&traces);
	return ok;
}

uint32_t *sv_find_file_sets(const struct sv_strings *paths, const struct sv_options *options,
			    struct sv_error *error)
{
	const struct sv_format *given = sv_options_or_defaults(options)->format,
			       *format = given ? given : sv_format_of_file_sets();
	uint32_t *sets = sv_allocate((paths->list.count + 1) * sizeof(*sets), error);

	for (size_t i = 0; sets && i < paths->list.count; i++)
		sets[i] = SV_NONE;
	if (!sets || ((!format->group || format->group(paths, given != NULL, sets, error)) &&
		      group_parts(paths, options, sets, error)))
		return sets;
	free(sets);
	return NULL;
}

static bool list_regular_files(const char *folder, struct sv_strings *files, struct sv_error *error)
{
	struct sv_strings entries = { 0 };
	bool ok = sv_list_folder(folder, &entries, error);
	struct stat status;

	for (size_t i = 0; ok && i < entries.list.count; i++)
		if (stat(entries.list.items[i], &status) == 0 && S_ISREG(status.st_mode))
			ok = sv_strings_add(files, entries.list.items[i], error);
	sv_strings_free(&entries);
	return ok;
}

static bool is_one(size_t recordings, struct sv_error *error)
{
	if (recordings == 0)
		return sv_fail(
			error, SV_ERROR_SYSTEM,
			"is a folder, and holds no recording of one file a processor, nor a CTF trace's metadata");
	return recordings == 1 ||
	       sv_fail(error, SV_ERROR_ARGUMENT, "holds %zu recordings, not one", recordings);
}

bool sv_find_set_in_folder(const char *folder, const struct sv_options *options,
			   struct sv_strings *paths, struct sv_error *error)
{
	if (!sv_find_whole_traces(folder, options, false, paths, error))
		return false;
	if (paths->list.count)
		return is_one(paths->list.count, error);

	struct sv_strings files = { 0 };
	uint32_t *sets = list_regular_files(folder, &files, error)
				 ? sv_find_file_sets(&files, options, error)
				 : NULL;
	bool ok = sets != NULL;
	size_t count = 0;

	for (size_t i = 0; ok && i < files.list.count; i++) {
		count += sets[i] == i;
		ok = sets[i] == SV_NONE || sv_strings_add(paths, files.list.items[i], error);
	}
	free(sets);
	sv_strings_free(&files);
	if (ok && count == 0) {
		ok = sv_find_whole_traces(folder, options, true, paths, error);
		count = paths->list.count;
	}
	return ok && is_one(count, error);
}

char *sv_name_file_set(const struct sv_strings *paths)
{
	const char *first = paths->list.items[0], *end = first + strlen(first);
	int64_t shortest = end - first, before = shortest, after = shortest;
	char *name;

	if (paths->list.count == 1)
		return strdup(first);
	for (size_t i = 1; i < paths->list.count; i++) {
		const char *path = paths->list.items[i];
		const int64_t length = (int64_t)strlen(path);
		int64_t same = 0;

		while (same < before && path[same] == first[same])
			same++;
		before = same;
		for (same = 0;
		     same < sv_min(after, length) && path[length - same - 1] == end[-same - 1];)
			same++;
		after = same;
		shortest = sv_min(shortest, length);
	}
	after = sv_min(after, shortest - before);
	/* The star stands for whole numbers. */
	while (before && sv_is_digit(first[before - 1]))
		before--;
	while (after && sv_is_digit(end[-after]))
		after--;
	return asprintf(&name, "%.*s*%s", (int)before, first, end - after) < 0 ? NULL : name;
}
