#include "tests/support/saved.h"

#include "base/output_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void show_difference(const char *name, const char *saved, const char *text)
{
	size_t start = 0, line = 1;

	for (size_t i = 0; saved[i] == text[i]; i++) {
		line += saved[i] == '\n';
		start = saved[i] == '\n' ? i + 1 : start;
	}
	fprintf(stderr,
		"%s:%zu has\n%.*s\nbut should have\n%.*s\nIf that is right, UPDATE_SCREENS=1 ./dev test writes it.\n",
		name, line, (int)strcspn(saved + start, "\n"), saved + start,
		(int)strcspn(text + start, "\n"), text + start);
}

/* Whole or not at all, since another test may be reading it. */
static void save(const char *path, const char *text)
{
	struct sv_output_file file;
	struct sv_error error;

	REQUIRE(sv_output_open(&file, path, &error));
	fputs(text, file.stream);
	REQUIRE(sv_output_close(&file, true, &error));
}

bool is_saved(const char *name, const char *text)
{
	const struct path path = source_path(name);
	const bool updates = getenv("UPDATE_SCREENS") != NULL;
	struct sv_text saved = updates && access(path.text, F_OK) != 0 ? (struct sv_text){ 0 }
								       : read_file(path.text);
	const bool same = strcmp(sv_text_string(&saved), text) == 0;

	if (!same && updates)
		save(path.text, text);
	else if (!same)
		show_difference(name, sv_text_string(&saved), text);
	sv_text_free(&saved);
	return same || updates;
}

bool is_saved_between(const char *name, const char *after, const char *before, const char *text)
{
	struct sv_text saved = read_file(source_path(name).text), whole = { 0 };
	const char *all = sv_text_string(&saved), *start = strstr(all, after);

	REQUIRE(start && (start = strchr(start, '\n')));

	const char *end = strstr(++start, before);

	REQUIRE(end);
	while (end[-1] != '\n')
		end--;
	sv_text_format(&whole, "%.*s%s%s", (int)(start - all), all, text, end);

	const bool same = is_saved(name, sv_text_string(&whole));

	sv_text_free(&saved);
	sv_text_free(&whole);
	return same;
}
