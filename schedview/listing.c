#include "schedview/listing.h"

#include "base/output_file.h"
#include "base/portable.h"
#include "export/identify.h"
#include "load/file_sets.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Files, before they are sorted into traces. */
struct found {
	struct sv_strings paths;
	SV_ARRAY(bool) in_folder;
	const struct sv_options *options;
};

bool is_named_like_no_trace(const char *path)
{
	static const char *const patterns[] = {
		"README*", "Makefile", "*.[ct]sv", "*.txt",   "*.md",   "*.log", "*.png",  "*.svg",
		"*.pdf",   "*.py",     "*.sh",     "*.ipynb", "*.toml", "*.yml", "*.yaml",
	};

	for (size_t i = 0; i < SV_COUNT(patterns); i++)
		if (fnmatch(patterns[i], sv_file_name(path), 0) == 0)
			return true;
	return false;
}

/* A trace that is broken is still one, and must not be passed over in silence. */
static bool is_no_trace(const char *path)
{
	struct sv_error error;
	enum sv_file_kind kind;

	if (sv_is_folder(path))
		return false;
	if (!sv_identify_file(path, &kind, &error))
		return is_named_like_no_trace(path);
	return kind != SV_FILE_TRACE && kind != SV_FILE_EXPORT;
}

static bool add_file(struct found *found, const char *path, bool in_folder, struct sv_error *error)
{
	return (SV_APPEND(found->in_folder, in_folder) || sv_fail_memory(error)) &&
	       sv_strings_add(&found->paths, path, error);
}

/* Adds the traces that are folders themselves, and sets *any if there are some. */
static bool add_whole_traces(struct found *found, const char *folder, bool deep, bool in_folder,
			     bool *any, struct sv_error *error)
{
	struct sv_strings traces = { 0 };
	bool ok = sv_find_whole_traces(folder, found->options, deep, &traces, error);

	for (size_t i = 0; ok && i < traces.list.count; i++)
		ok = add_file(found, traces.list.items[i],
			      in_folder || strlen(traces.list.items[i]) > strlen(folder), error);
	*any = traces.list.count > 0;
	sv_strings_free(&traces);
	return ok;
}

/* A link to a folder is not followed, since it may lead back. A broken link is listed, to fail. */
static bool add_entry(struct found *found, struct sv_strings *folders, const char *path,
		      struct sv_error *error)
{
	struct stat status;
	bool is_trace = false;

	if (sv_is_folder(path) && !add_whole_traces(found, path, false, true, &is_trace, error))
		return false;
	if (!is_trace && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
		return sv_strings_add(folders, path, error);
	if ((stat(path, &status) == 0 && !S_ISREG(status.st_mode)) ||
	    sv_same_file("/dev/stdout", path))
		return true;
	return add_file(found, path, true, error);
}

static bool read_folder(struct found *found, struct sv_strings *subfolders, const char *folder,
			struct sv_error *error)
{
	struct sv_strings entries = { 0 };
	bool ok = sv_list_folder(folder, &entries, error);

	if (!ok)
		sv_error_locate(error, folder);
	for (size_t i = 0; ok && i < entries.list.count; i++)
		ok = add_entry(found, subfolders, entries.list.items[i], error);
	sv_strings_free(&entries);
	return ok;
}

static size_t length_without_slashes(const char *folder)
{
	size_t length = strlen(folder);

	while (length && folder[length - 1] == '/')
		length--;
	return length;
}

static bool add_folder(struct found *found, const char *folder, bool recursive,
		       struct sv_error *error)
{
	const size_t first = found->paths.list.count, length = length_without_slashes(folder);
	struct sv_strings folders = { 0 };
	bool ok = sv_strings_add(&folders, folder, error), has_trace = false;

	if (ok && *folder)
		folders.list.items[0][length ? length : 1] = '\0';
	ok = ok && add_whole_traces(found, *folders.list.items, false, false, &has_trace, error);
	for (size_t i = 0; ok && !has_trace && i < (recursive ? folders.list.count : 1); i++)
		ok = read_folder(found, &folders, folders.list.items[i], error);

	/* LTTng and ROS 2 put a trace several folders down. */
	const bool may_lie_deeper = !recursive && folders.list.count > 1;

	for (size_t i = first; ok && may_lie_deeper && !has_trace && i < found->paths.list.count;
	     i++)
		has_trace = !is_no_trace(found->paths.list.items[i]);
	if (ok && may_lie_deeper && !has_trace)
		ok = add_whole_traces(found, *folders.list.items, true, true, &has_trace, error);
	sv_strings_free(&folders);
	sv_strings_sort_from(&found->paths, first);
	return ok;
}

static bool find_files(struct found *found, const struct command *command, struct sv_error *error)
{
	for (size_t i = 0; i < command->files.count; i++) {
		const char *path = command->files.items[i];

		if (!(sv_is_folder(path) ? add_folder(found, path, command->recursive, error)
					 : add_file(found, path, false, error)))
			return false;
	}
	for (size_t i = 0; i < command->folders.count; i++)
		if (!add_folder(found, command->folders.items[i], command->recursive, error))
			return false;
	return true;
}

/* Overwrites each of `sets` with the index of its trace. */
static bool add_traces(struct listing *listing, const struct found *found, uint32_t *sets,
		       struct sv_error *error)
{
	for (size_t i = 0; i < found->paths.list.count; i++) {
		const struct listed_trace fresh = { .in_folder = found->in_folder.items[i],
						    .is_recording = sets[i] != SV_NONE };

		if (sets[i] < i)
			sets[i] = sets[sets[i]];
		else if (SV_APPEND(listing->traces, fresh))
			sets[i] = (uint32_t)listing->traces.count - 1;
		else
			return sv_fail_memory(error);
		if (!sv_strings_add(&listing->traces.items[sets[i]].paths,
				    found->paths.list.items[i], error))
			return false;
	}
	return true;
}

static bool name_traces(struct listing *listing, const struct command *command,
			struct sv_error *error)
{
	/* Among other folders or files, a bare name might not tell rows apart. */
	const bool alone = command->files.count + command->folders.count == 1;
	const char *input =
		command->files.count ? command->files.items[0] : command->folders.items[0];

	for (size_t i = 0; i < listing->traces.count; i++) {
		struct listed_trace *trace = &listing->traces.items[i];

		trace->row_name_at =
			alone && trace->in_folder ? length_without_slashes(input) + 1 : 0;
		trace->name = sv_name_file_set(&trace->paths);
		if (!trace->name)
			return sv_fail_memory(error);
	}
	return true;
}

bool listing_make(struct listing *listing, const struct command *command, struct sv_error *error)
{
	struct found found = { .options = command->options };
	uint32_t *sets = find_files(&found, command, error)
				 ? sv_find_file_sets(&found.paths, command->options, error)
				 : NULL;
	const bool ok = sets && add_traces(listing, &found, sets, error) &&
			name_traces(listing, command, error);

	free(sets);
	sv_strings_free(&found.paths);
	free(found.in_folder.items);
	return ok;
}

const struct listed_trace *listing_sole_recording(const struct listing *listing,
						  const struct sv_options *options)
{
	const struct listed_trace *recording = NULL;

	for (size_t i = 0; i < listing->traces.count; i++) {
		const struct listed_trace *trace = &listing->traces.items[i];

		if (trace->is_recording ? recording != NULL : !trace->in_folder)
			return NULL;
		recording = trace->is_recording ? trace : recording;
	}
	for (size_t i = 0; recording && !options->format && i < listing->traces.count; i++)
		if (!listing->traces.items[i].is_recording &&
		    !is_no_trace(listing->traces.items[i].name))
			return NULL;
	return recording;
}

void listing_free(struct listing *listing)
{
	for (size_t i = 0; i < listing->traces.count; i++)
		listed_trace_free(&listing->traces.items[i]);
	free(listing->traces.items);
}

struct sv_reader *listed_trace_open(const struct listed_trace *trace,
				    const struct sv_options *options, struct sv_error *error)
{
	return sv_reader_new_files((const char *const *)trace->paths.list.items,
				   trace->paths.list.count, options, error);
}

void listed_trace_free(struct listed_trace *trace)
{
	sv_strings_free(&trace->paths);
	free(trace->name);
}
