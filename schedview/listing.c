#include "schedview/listing.h"

#include "output/file.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool is_folder(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_named_like_no_trace(const char *path)
{
	return fnmatch("@(README*|Makefile|*.@(csv|tsv|txt|md|log|png|svg|pdf|py|sh|ipynb|toml|yml|yaml))",
		       basename(path), FNM_EXTMATCH) == 0;
}

static bool add_file(struct listing *listing, const char *path, size_t name_at, bool in_folder,
		     struct sv_error *error)
{
	const struct listed_file file = { strdup(path), name_at, in_folder };

	if (file.path && SV_APPEND(listing->files, file))
		return true;
	free(file.path);
	return sv_fail_memory(error);
}

/* A link to a folder is not followed, since it may lead back. A broken link is listed, to fail. */
static bool add_entry(struct listing *listing, struct sv_strings *folders, const char *path,
		      size_t name_at, struct sv_error *error)
{
	struct stat status;

	if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
		return !folders || sv_strings_add(folders, path, error);
	if ((stat(path, &status) == 0 && !S_ISREG(status.st_mode)) ||
	    sv_same_file("/dev/stdout", path))
		return true;
	return add_file(listing, path, name_at, true, error);
}

static bool read_folder(struct listing *listing, struct sv_strings *subfolders, const char *folder,
			size_t name_at, struct sv_error *error)
{
	DIR *stream = opendir(folder);
	struct sv_text path = { 0 };
	const struct dirent *entry;
	bool sound = true;

	while (stream && sound && (errno = 0, entry = readdir(stream))) {
		if (entry->d_name[0] == '.')
			continue;
		sv_text_clear(&path);
		sv_text_format(&path, "%s/%s", folder, entry->d_name);
		sound = path.failed ? sv_fail_memory(error)
				    : add_entry(listing, subfolders, sv_text_string(&path), name_at,
						error);
	}
	if (sound && errno) {
		sound = sv_fail_system(error, "cannot list", errno);
		sv_error_locate(error, folder);
	}
	if (stream)
		closedir(stream);
	sv_text_free(&path);
	return sound;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct listed_file *)a)->path, ((const struct listed_file *)b)->path);
}

static bool add_folder(struct listing *listing, const char *folder, bool recursive, bool alone,
		       struct sv_error *error)
{
	const size_t first = listing->files.count;
	struct sv_strings folders = { 0 };
	bool sound = sv_strings_add(&folders, folder, error);
	size_t length = strlen(folder);

	while (sound && length > 1 && folder[length - 1] == '/')
		folders.list.items[0][--length] = '\0';
	/* Among other folders or files, a bare name might not tell rows apart. */
	for (size_t i = 0; sound && i < folders.list.count; i++)
		sound = read_folder(listing, recursive ? &folders : NULL, folders.list.items[i],
				    alone ? length + 1 : 0, error);
	sv_strings_free(&folders);
	if (listing->files.count > first)
		sv_sort(listing->files.items + first, listing->files.count - first,
			sizeof(struct listed_file), compare_paths);
	return sound;
}

bool listing_make(struct listing *listing, const struct command *command, struct sv_error *error)
{
	const bool alone = command->files.count + command->folders.count == 1;

	for (size_t i = 0; i < command->files.count; i++) {
		const char *path = command->files.items[i];

		if (!(is_folder(path) ? add_folder(listing, path, command->recursive, alone, error)
				      : add_file(listing, path, 0, false, error)))
			return false;
	}
	for (size_t i = 0; i < command->folders.count; i++)
		if (!add_folder(listing, command->folders.items[i], command->recursive, alone,
				error))
			return false;
	return true;
}

void listing_free(struct listing *listing)
{
	for (size_t i = 0; i < listing->files.count; i++)
		free(listing->files.items[i].path);
	free(listing->files.items);
}
