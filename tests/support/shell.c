#include "tests/support/shell.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef BUILD_FOLDER
#define BUILD_FOLDER "."
#endif

const char build_folder[] = BUILD_FOLDER;

static SV_ARRAY(struct sv_text) texts;
static SV_ARRAY(json_t *) documents;

static void free_results(void)
{
	while (texts.count)
		sv_text_free(&texts.items[--texts.count]);
	while (documents.count)
		json_decref(documents.items[--documents.count]);
	free(texts.items);
	free(documents.items);
}

static const char *keep(struct sv_text text)
{
	REQUIRE(!text.failed && SV_APPEND(texts, text));
	return sv_text_string(&text);
}

/* The script finds the scratch, build and sample folders in $1 to $3, and the command in $4. */
static int spawn(const char *script, const char *command)
{
	const struct path scratch = scratch_path(""), samples = sample_path("");
	const char *const arguments[] = { "sh",         "-c",         script,  "sh", scratch.text,
					  build_folder, samples.text, command, NULL };
	pid_t child;
	int status;

	REQUIRE(posix_spawnp(&child, "sh", NULL, NULL, (char *const *)arguments, environ) == 0);
	REQUIRE(waitpid(child, &status, 0) == child);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static struct result run(const char *command)
{
	static bool prepared;

	if (!prepared) {
		REQUIRE(spawn("cp \"$3\"*.json* \"$1\" && chmod u+w \"$1\"*", "") == 0);
		atexit(free_results);
		prepared = true;
	}

	/* By default a sanitizer ends a program with 1, which is one of our own statuses. */
	const int status = spawn(
		"cd \"$1\" && PATH=$2/schedview:$2/docs/examples:$PATH LC_ALL=C.UTF-8 "
		"ASAN_OPTIONS=$ASAN_OPTIONS:exitcode=99 UBSAN_OPTIONS=$UBSAN_OPTIONS:exitcode=99 "
		"sh -c \"$4\" </dev/null >.out 2>.err",
		command);
	const char *out = keep(read_file(scratch_path(".out").text));

	return (struct result){ status, out, keep(read_file(scratch_path(".err").text)) };
}

/* Declares `command`, from the arguments of the function that it is in. */
#define FORMAT_COMMAND(format)                                                                     \
	struct sv_text formatted = { 0 };                                                          \
	va_list arguments;                                                                         \
                                                                                                   \
	va_start(arguments, format);                                                               \
	sv_text_vformat(&formatted, format, arguments);                                            \
	va_end(arguments);                                                                         \
	const char *command = keep(formatted)

struct result shell(const char *format, ...)
{
	FORMAT_COMMAND(format);
	return run(command);
}

const char *output_of(const char *format, ...)
{
	FORMAT_COMMAND(format);
	const struct result result = run(command);

	if (result.status != 0 || *result.err)
		FAIL("`%s` ended with %d: %s%s", command, result.status, result.err, result.out);
	return result.out;
}

const json_t *json_of(const char *format, ...)
{
	FORMAT_COMMAND(format);
	json_error_t error;
	json_t *json = json_loads(output_of("%s", command), JSON_REJECT_DUPLICATES, &error);

	if (!json)
		FAIL("`%s` printed broken JSON: line %d: %s", command, error.line, error.text);
	REQUIRE(SV_APPEND(documents, json));
	return json;
}

struct result expect_failure(int status, const char *message, const char *format, ...)
{
	FORMAT_COMMAND(format);
	const struct result result = run(command);

	if (result.status != status || !strstr(result.err, message))
		FAIL("`%s` ended with %d and '%s', not %d and '%s'", command, result.status,
		     result.err, status, message);
	return result;
}

bool has_program(const char *name)
{
	return shell("command -v %s", name).status == 0;
}

const json_t *member_at(const json_t *json, const char *path)
{
	for (const char *rest = path; *rest; rest += *rest == '/') {
		const int length = (int)strcspn(rest, "/");
		char key[64];

		snprintf(key, sizeof(key), "%.*s", length, rest);
		json = json_is_array(json) ? json_array_get(json, strtoul(key, NULL, 10))
					   : json_object_get(json, key);
		rest += length;
	}
	if (!json)
		FAIL("there is no %s", path);
	return json;
}

int64_t integer_at(const json_t *json, const char *path)
{
	if (!json_is_integer(member_at(json, path)))
		FAIL("%s is not an integer", path);
	return json_integer_value(member_at(json, path));
}

int64_t ns_at(const json_t *json, const char *path)
{
	if (!json_is_number(member_at(json, path)))
		FAIL("%s is not a number", path);
	return llround(json_number_value(member_at(json, path)) * 1e9);
}

const char *string_at(const json_t *json, const char *path)
{
	if (!json_is_string(member_at(json, path)))
		FAIL("%s is not a string", path);
	return json_string_value(member_at(json, path));
}

size_t count_of(const char *text, const char *part)
{
	size_t count = 0;

	for (; (text = strstr(text, part)); text += strlen(part))
		count++;
	return count;
}
