#include "tests/support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef SOURCE_FOLDER
#define SOURCE_FOLDER "."
#endif

static struct path scratch_folder;
static pid_t scratch_owner;

void give_up(const char *why)
{
	fprintf(stderr, "cannot go on: %s\n", why);
	abort();
}

static struct path join(const char *folder, const char *name)
{
	struct path path;

	REQUIRE(snprintf(path.text, sizeof(path.text), "%s/%s", folder, name) <
		(int)sizeof(path.text));
	return path;
}

struct path source_path(const char *name)
{
	return join(SOURCE_FOLDER, name);
}

struct path sample_path(const char *name)
{
	return join(SOURCE_FOLDER "/traces", name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	return remove(path);
}

void remove_tree(const char *path)
{
	nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch(void)
{
	/* A forked child inherits this handler. */
	if (getpid() == scratch_owner)
		remove_tree(scratch_folder.text);
}

struct path scratch_path(const char *name)
{
	if (!scratch_owner) {
		const char *parent = getenv("TMPDIR");

		scratch_folder = join(parent && *parent ? parent : "/tmp", "schedview-test-XXXXXX");
		REQUIRE(mkdtemp(scratch_folder.text));
		scratch_owner = getpid();
		atexit(remove_scratch);
	}
	return join(scratch_folder.text, name);
}

struct path scratch_bytes(const char *name, const void *bytes, size_t length)
{
	const struct path path = scratch_path(name);
	FILE *file = fopen(path.text, "w");

	REQUIRE(file);
	REQUIRE(fwrite(bytes, 1, length, file) == length);
	REQUIRE(fclose(file) == 0);
	return path;
}

struct path scratch_file(const char *name, const char *text)
{
	return scratch_bytes(name, text, strlen(text));
}

struct sv_text read_file(const char *path)
{
	FILE *file = fopen(path, "r");
	struct sv_text text = { 0 };
	char block[4096];

	if (!file)
		give_up(path);
	for (size_t length; (length = fread(block, 1, sizeof(block), file));)
		sv_text_add_bytes(&text, block, length);
	REQUIRE(!ferror(file) && !text.failed);
	fclose(file);
	return text;
}

static enum sv_option option_named(const char *name)
{
	static const char *const names[] = {
		[SV_OPTION_FROM] = "from",
		[SV_OPTION_TO] = "to",
		[SV_OPTION_TASK] = "task",
		[SV_OPTION_CPU] = "cpu",
		[SV_OPTION_EVENT] = "event",
		[SV_OPTION_DEADLINE] = "deadline",
		[SV_OPTION_PERIOD] = "period",
		[SV_OPTION_IMPLICIT_DEADLINES] = "implicit-deadlines",
		[SV_OPTION_SCENARIO] = "scenario",
		[SV_OPTION_PLATFORM] = "platform",
		[SV_OPTION_INPUT_FORMAT] = "input-format",
		[SV_OPTION_TIME_UNIT] = "time-unit",
		[SV_OPTION_ABSOLUTE] = "absolute",
		[SV_OPTION_CHAIN] = "chain",
	};

	for (size_t i = 0; i < SV_COUNT(names); i++)
		if (names[i] && strcmp(names[i], name) == 0)
			return (enum sv_option)i;
	give_up(name);
}

struct sv_options *options_from(const char *const *names_and_values)
{
	struct sv_error error;
	struct sv_options *options = sv_options_new(&error);

	REQUIRE(options);
	for (const char *const *pair = names_and_values; *pair; pair += 2)
		if (!sv_options_set(options, option_named(pair[0]), pair[1], &error))
			give_up(error.text);
	return options;
}

struct sv_trace *try_load_bytes(const char *bytes, size_t length, const struct sv_options *options,
				struct sv_error *error)
{
	return sv_trace_read(sv_reader_new_memory("trace", bytes, length, options, error), options,
			     SV_KEEP_RECORDS, error);
}

struct sv_trace *load_text(const char *text, const struct sv_options *options)
{
	struct sv_error error;
	struct sv_trace *trace = try_load_bytes(text, strlen(text), options, &error);

	if (!trace)
		give_up(error.text);
	return trace;
}

struct sv_trace *load_file(const char *path, const struct sv_options *options)
{
	struct sv_error error;
	struct sv_trace *trace = sv_trace_read(sv_reader_new(path, options, &error), options,
					       SV_KEEP_RECORDS, &error);

	if (!trace)
		give_up(error.text);
	return trace;
}
