#include "input/folder.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool sv_is_folder(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool sv_list_folder(const char *folder, struct sv_strings *paths, struct sv_error *error)
{
	DIR *stream = opendir(folder);
	const char *separator = *folder && folder[strlen(folder) - 1] == '/' ? "" : "/";
	struct sv_text path = { 0 };
	const struct dirent *entry;
	bool ok = true;

	while (stream && ok && (errno = 0, entry = readdir(stream))) {
		if (entry->d_name[0] == '.')
			continue;
		sv_text_clear(&path);
		sv_text_format(&path, "%s%s%s", folder, separator, entry->d_name);
		ok = path.failed ? sv_fail_memory(error)
				 : sv_strings_add(paths, sv_text_string(&path), error);
	}
	if (ok && errno)
		ok = sv_fail_system(error, "cannot list", errno);
	if (stream)
		closedir(stream);
	sv_text_free(&path);
	return ok;
}
