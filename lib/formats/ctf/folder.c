#include "formats/ctf/folder.h"

#include "base/portable.h"
#include "base/text.h"
#include "input/folder.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	DEEPEST = 8 /* folders between the one that was given and a trace */
};

struct path {
	char text[PATH_MAX];
};

/* A path that is too long is left empty, and so names nothing. */
static struct path join(const char *folder, const char *name)
{
	struct path path;
	const bool has_slash = *folder && folder[strlen(folder) - 1] == '/';

	if (snprintf(path.text, sizeof(path.text), "%s%s%s", folder, has_slash ? "" : "/", name) >=
	    (int)sizeof(path.text))
		*path.text = '\0';
	return path;
}

static struct path folder_of(const char *file)
{
	const int length = (int)(sv_file_name(file) - file);
	struct path path = { "." };

	if (length)
		snprintf(path.text, sizeof(path.text), "%.*s", length - (length > 1), file);
	return path;
}

/* A file that cannot be read is taken for a stream, so that it is not left out in silence. */
static enum sv_ctf_file_kind kind_of_file(const char *path)
{
	char head[SV_CTF_HEAD_SIZE];
	struct stat status;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return SV_CTF_OTHER_FILE;

	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	const ssize_t length = fd < 0 ? -1 : SV_RETRY(read(fd, head, sizeof(head)));

	if (fd >= 0)
		close(fd);
	return length < 0 ? SV_CTF_BINARY : sv_ctf_kind_of(head, (size_t)length);
}

static bool is_part(const char *folder)
{
	return sv_ctf_is_metadata(kind_of_file(join(folder, "metadata").text));
}

static bool is_empty_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && !status.st_size;
}

bool sv_ctf_is_named_like_stream(const char *path)
{
	return fnmatch("*_[0-9]*", sv_file_name(path), 0) == 0;
}

static bool sort_files(struct sv_ctf_part *part, const struct sv_strings *files,
		       struct sv_error *error)
{
	enum sv_ctf_file_kind *kinds = sv_allocate((files->list.count + 1) * sizeof(*kinds), error);
	bool ok = kinds != NULL;

	part->stream_kind = SV_CTF_BINARY;
	for (size_t i = 0; ok && i < files->list.count; i++) {
		const char *file = files->list.items[i];

		if (strcmp(sv_file_name(file), "metadata") == 0)
			part->metadata = kind_of_file(file);
		else
			kinds[i] = kind_of_file(file);
		part->stream_kind = kinds[i] > part->stream_kind ? kinds[i] : part->stream_kind;
	}
	for (size_t i = 0; ok && i < files->list.count; i++)
		if (kinds[i] >= SV_CTF_BINARY || is_empty_file(files->list.items[i]))
			ok = sv_strings_add(kinds[i] == part->stream_kind ? &part->streams
									  : &part->others,
					    files->list.items[i], error);
	free(kinds);
	return ok;
}

static bool add_part(struct sv_ctf_parts *parts, const char *folder, struct sv_error *error)
{
	struct sv_strings files = { 0 };

	if (!SV_EXTEND(parts->list, parts->list.count + 1))
		return sv_fail_memory(error);

	struct sv_ctf_part *part = &parts->list.items[parts->list.count - 1];

	part->folder = strdup(folder);

	bool ok = (part->folder || sv_fail_memory(error)) && sv_list_folder(folder, &files, error);

	sv_strings_sort_from(&files, 0);
	ok = ok && sort_files(part, &files, error);
	sv_strings_free(&files);
	return ok;
}

/* Adds the folders that match a pattern below that one. They need not be parts. */
static bool add_matches(const char *folder, const char *below, struct sv_strings *found,
			struct sv_error *error)
{
	struct sv_text pattern = { 0 };
	glob_t matches = { 0 };

	for (const char *at = folder; *at; at++)
		sv_text_format(&pattern, strchr("\\*?[", *at) ? "\\%c" : "%c", *at);
	sv_text_format(&pattern, "/%s", below);

	const int status =
		pattern.failed ? GLOB_NOSPACE : glob(sv_text_string(&pattern), 0, NULL, &matches);
	bool ok = status != GLOB_NOSPACE || sv_fail_memory(error);

	for (size_t i = 0; ok && !status && i < matches.gl_pathc; i++)
		ok = sv_strings_add(found, matches.gl_pathv[i], error);
	globfree(&matches);
	sv_text_free(&pattern);
	return ok;
}

/* The folder itself, or else the parts of the LTTng session that it holds. Some of those may lack
 * their metadata. */
static bool find_part_folders(const char *folder, struct sv_strings *found, struct sv_error *error)
{
	static const char *const places[] = {
		"kernel",
		"ust/uid/*/*-bit",
		"ust/pid/*",
		"uid/*/*-bit",
		"pid/*",
		"archives/[0-9]*T*/kernel",
		"archives/[0-9]*T*/ust/uid/*/*-bit",
		"archives/[0-9]*T*/ust/pid/*",
	};
	struct sv_strings matches = { 0 };
	bool ok = true, is_session = false;

	if (is_part(folder))
		return sv_strings_add(found, folder, error);
	for (size_t i = 0; ok && i < SV_COUNT(places); i++)
		ok = add_matches(folder, places[i], &matches, error);
	for (size_t i = 0; ok && i < matches.list.count; i++)
		is_session |= is_part(matches.list.items[i]);
	for (size_t i = 0; ok && is_session && i < matches.list.count; i++)
		ok = !sv_is_folder(matches.list.items[i]) ||
		     sv_strings_add(found, matches.list.items[i], error);
	sv_strings_free(&matches);
	return ok;
}

/* `file` is the one of the part's files that was asked about, or NULL for all. */
static bool add_traces_of_part(const char *folder, const char *file, struct sv_strings *traces,
			       struct sv_error *error)
{
	const enum sv_ctf_file_kind kind = file ? kind_of_file(file) : SV_CTF_METADATA;
	const bool is_stream = kind >= SV_CTF_BINARY;
	struct sv_ctf_parts parts = { 0 };

	if (kind == SV_CTF_PACKET_STREAM ||
	    (file && is_empty_file(file) && sv_ctf_is_named_like_stream(file)))
		return sv_strings_add(traces, folder, error);
	if (kind == SV_CTF_OTHER_FILE)
		return true;

	bool ok = add_part(&parts, folder, error);
	const struct sv_ctf_part *part = parts.list.items;

	if (ok && (!is_stream || kind == part->stream_kind)) {
		if (part->stream_kind != SV_CTF_ZEPHYR_STREAM || part->streams.list.count == 1)
			ok = sv_strings_add(traces, folder, error);
		else if (is_stream)
			ok = sv_strings_add(traces, file, error);
		else
			for (size_t i = 0; ok && i < part->streams.list.count; i++)
				ok = sv_strings_add(traces, part->streams.list.items[i], error);
	}
	sv_ctf_parts_free(&parts);
	return ok;
}

/* A link to a folder is not followed, since it may lead back. One that cannot be listed is passed
 * over. */
static bool add_subfolders(const char *folder, struct sv_strings *folders, struct sv_error *error)
{
	struct sv_strings entries = { 0 };
	bool ok = sv_list_folder(folder, &entries, error) || error->code != SV_ERROR_MEMORY;
	struct stat status;

	for (size_t i = 0; ok && i < entries.list.count; i++)
		if (lstat(entries.list.items[i], &status) == 0 && S_ISDIR(status.st_mode))
			ok = sv_strings_add(folders, entries.list.items[i], error);
	sv_strings_free(&entries);
	return ok;
}

/* Adds the folder's traces, or else its subfolders if those are wanted. */
static bool look_into(const char *folder, struct sv_strings *traces, struct sv_strings *subfolders,
		      struct sv_error *error)
{
	struct sv_strings parts = { 0 };

	if (is_part(folder))
		return add_traces_of_part(folder, NULL, traces, error);

	const bool ok =
		find_part_folders(folder, &parts, error) &&
		(parts.list.count ? sv_strings_add(traces, folder, error)
				  : !subfolders || add_subfolders(folder, subfolders, error));

	sv_strings_free(&parts);
	return ok;
}

bool sv_ctf_find_traces(const char *path, bool deep, struct sv_strings *traces,
			struct sv_error *error)
{
	const struct path parent = folder_of(path);
	const size_t first = traces->list.count;
	struct sv_strings folders = { 0 };

	if (!sv_is_folder(path))
		return strcmp(path, "-") == 0 || !is_part(parent.text) ||
		       add_traces_of_part(parent.text, path, traces, error);
	if (strcmp(sv_file_name(path), "index") == 0 && is_part(parent.text))
		return sv_strings_add(traces, parent.text, error);

	bool ok = sv_strings_add(&folders, path, error);

	for (size_t depth = 0, i = 0; i < folders.list.count && ok; depth++)
		for (const size_t end = folders.list.count; i < end && ok; i++)
			ok = look_into(folders.list.items[i], traces,
				       deep && depth < DEEPEST ? &folders : NULL, error);
	sv_strings_free(&folders);
	sv_strings_sort_from(traces, first);
	return ok;
}

bool sv_ctf_list_parts(const char *trace, struct sv_ctf_parts *parts, struct sv_error *error)
{
	struct sv_strings folders = { 0 };

	if (!sv_is_folder(trace)) {
		if (!add_part(parts, folder_of(trace).text, error))
			return false;

		struct sv_strings *streams = &parts->list.items[parts->list.count - 1].streams;

		sv_strings_free(streams);
		return sv_strings_add(streams, trace, error);
	}

	bool ok = find_part_folders(trace, &folders, error);

	for (size_t i = 0; ok && i < folders.list.count; i++)
		ok = add_part(parts, folders.list.items[i], error);
	sv_strings_free(&folders);
	return ok;
}

void sv_ctf_parts_free(struct sv_ctf_parts *parts)
{
	for (size_t i = 0; i < parts->list.count; i++) {
		free(parts->list.items[i].folder);
		sv_strings_free(&parts->list.items[i].streams);
		sv_strings_free(&parts->list.items[i].others);
	}
	free(parts->list.items);
	*parts = (struct sv_ctf_parts){ 0 };
}
