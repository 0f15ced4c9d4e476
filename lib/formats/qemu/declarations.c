#include "formats/qemu/declarations.h"

#include "base/substring.h"
#include "base/text.h"
#include "base/unicode.h"
#include "model/registry.h"

#include <stdlib.h>
#include <string.h>

/* A line, taken apart. The format that follows the arguments is never needed. */
struct line {
	struct sv_substring name;
	bool vcpu, tcg;
	size_t count;
	struct sv_substring types[SV_QEMU_MOST_ARGUMENTS], names[SV_QEMU_MOST_ARGUMENTS];
};

static bool is_name_character(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
	       c == '_';
}

bool sv_qemu_is_name(const char *bytes, size_t length)
{
	if (!length || length > SV_QEMU_LONGEST_NAME)
		return false;
	for (size_t i = 0; i < length; i++)
		if (!is_name_character(bytes[i]))
			return false;
	return true;
}

/* Takes a word, or else one character, from a text that is trimmed and not empty. */
static struct sv_substring take_word(struct sv_substring *rest)
{
	struct sv_substring word = { rest->at, 1 };

	while (is_name_character(*word.at) && word.length < rest->length &&
	       is_name_character(word.at[word.length]))
		word.length++;
	sv_substring_skip(rest, word.length);
	*rest = sv_substring_trim(*rest);
	return word;
}

/* Takes what precedes the separator, or else everything. */
static struct sv_substring take_until(struct sv_substring *rest, char separator)
{
	const char *const found = memchr(rest->at, separator, rest->length);
	const struct sv_substring taken = found ? sv_substring_between(rest->at, found) : *rest;

	sv_substring_skip(rest, taken.length + (found != NULL));
	return sv_substring_trim(taken);
}

static bool is_blank_or_comment(struct sv_substring line)
{
	return !line.length || *line.at == '#';
}

static bool split_argument(struct sv_substring text, struct sv_substring *type,
			   struct sv_substring *name)
{
	size_t length = text.length;

	while (length && is_name_character(text.at[length - 1]))
		length--;
	*name = sv_substring_between(text.at + length, sv_substring_end(text));
	*type = sv_substring_trim((struct sv_substring){ text.at, length });
	for (const char *at = type->at; at < sv_substring_end(*type); at++)
		if (!is_name_character(*at) && !sv_is_line_space(*at) && *at != '*')
			return false;
	return type->length && sv_qemu_is_name(name->at, name->length);
}

/* Returns what is wrong with the line, or NULL. */
static const char *split_line(struct sv_substring text, struct line *line)
{
	const char *const open = memchr(text.at, '(', text.length);
	const char *const close =
		open ? memchr(open, ')', (size_t)(sv_substring_end(text) - open)) : NULL;

	if (!close || open == text.at)
		return "expected NAME(TYPE ARGUMENT, ...)";

	struct sv_substring head = sv_substring_trim(sv_substring_between(text.at, open));
	struct sv_substring arguments = sv_substring_trim(sv_substring_between(open + 1, close));

	*line = (struct line){ .name = take_word(&head) };
	for (; head.length; line->name = take_word(&head)) {
		line->vcpu |= sv_substring_is(line->name, "vcpu");
		line->tcg |= sv_substring_is(line->name, "tcg");
		if (!sv_substring_is(line->name, "vcpu") && !sv_substring_is(line->name, "tcg") &&
		    !sv_substring_is(line->name, "disable"))
			return "only disable, vcpu and tcg may precede an event's name";
	}
	if (!sv_qemu_is_name(line->name.at, line->name.length))
		return "an event's name is 1 to 255 letters, digits and underscores";
	for (; arguments.length && (line->count || !sv_substring_is(arguments, "void"));
	     line->count++) {
		if (line->count + line->vcpu == SV_QEMU_MOST_ARGUMENTS)
			return "an event has more arguments than the limit of 16";
		if (!split_argument(take_until(&arguments, ','), &line->types[line->count],
				    &line->names[line->count]))
			return "an argument needs a type and a name";
	}
	return NULL;
}

bool sv_qemu_starts_declarations(const char *at, const char *end)
{
	struct line line;

	for (struct sv_substring rest = sv_substring_between(at, end); rest.length;) {
		const struct sv_substring text = take_until(&rest, '\n');

		if (!is_blank_or_comment(text))
			return !split_line(text, &line) &&
			       (line.count || memmem(text.at, text.length, "(void)", 6));
	}
	return false;
}

static struct sv_qemu_argument number_of(enum sv_qemu_kind kind, int bits)
{
	const uint64_t range = UINT64_MAX >> (64 - bits);

	return (struct sv_qemu_argument){ NULL, kind, kind == SV_QEMU_SIGNED ? ~(range >> 1) : 0,
					  range };
}

static struct sv_qemu_argument argument_of_type(struct sv_substring type)
{
	/* The first of these that a type has decides it, so `long int` is a long. */
	static const struct {
		const char *word;
		enum sv_qemu_kind kind;
		int bits;
	} scalars[] = {
		{ "char", SV_QEMU_SIGNED, 8 },        { "short", SV_QEMU_SIGNED, 16 },
		{ "long", SV_QEMU_SIGNED, 64 },       { "int", SV_QEMU_SIGNED, 32 },
		{ "signed", SV_QEMU_SIGNED, 32 },     { "unsigned", SV_QEMU_UNSIGNED, 32 },
		{ "bool", SV_QEMU_BOOL, 1 },          { "int8_t", SV_QEMU_SIGNED, 8 },
		{ "int16_t", SV_QEMU_SIGNED, 16 },    { "int32_t", SV_QEMU_SIGNED, 32 },
		{ "int64_t", SV_QEMU_SIGNED, 64 },    { "uint8_t", SV_QEMU_UNSIGNED, 8 },
		{ "uint16_t", SV_QEMU_UNSIGNED, 16 }, { "uint32_t", SV_QEMU_UNSIGNED, 32 },
		{ "uint64_t", SV_QEMU_UNSIGNED, 64 }, { "size_t", SV_QEMU_UNSIGNED, 64 },
		{ "ssize_t", SV_QEMU_SIGNED, 64 },    { "uintptr_t", SV_QEMU_UNSIGNED, 64 },
		{ "intptr_t", SV_QEMU_SIGNED, 64 },   { "ptrdiff_t", SV_QEMU_SIGNED, 64 },
	};
	size_t scalar = SV_COUNT(scalars), stars = 0;
	bool plain_char = true, is_unsigned = false;

	while (type.length) {
		const struct sv_substring word = take_word(&type);

		stars += sv_substring_is(word, "*");
		is_unsigned |= sv_substring_is(word, "unsigned");
		plain_char &= sv_substring_is(word, "char") || sv_substring_is(word, "const") ||
			      sv_substring_is(word, "*");
		for (size_t i = 0; i < scalar; i++)
			if (sv_substring_is(word, scalars[i].word))
				scalar = i;
	}
	if (stars || scalar == SV_COUNT(scalars))
		return number_of(plain_char && stars == 1 ? SV_QEMU_STRING : SV_QEMU_ADDRESS, 64);

	struct sv_qemu_argument argument = number_of(
		is_unsigned ? SV_QEMU_UNSIGNED : scalars[scalar].kind, scalars[scalar].bits);

	/* Its sign is the recording host's. */
	if (plain_char)
		argument.range += 128;
	return argument;
}

static bool add_argument(struct sv_qemu_declarations *declarations,
			 struct sv_qemu_declaration *declaration, struct sv_qemu_argument argument,
			 const char *name, size_t length)
{
	const uint32_t word = sv_names_add(&declarations->words, name, length);

	if (word == SV_NONE)
		return false;
	argument.name = sv_names_text(&declarations->words, word);
	return SV_APPEND(declaration->arguments, argument);
}

static bool declare(struct sv_qemu_declarations *declarations, const struct line *line,
		    const char *suffix, bool at_translation)
{
	char name[SV_QEMU_LONGEST_NAME + sizeof("_trans")];
	char *const name_end = stpcpy(mempcpy(name, line->name.at, line->name.length), suffix);
	const uint32_t word = sv_names_add(&declarations->words, name, (size_t)(name_end - name));
	const size_t index = declarations->list.count;

	if (word == SV_NONE || !SV_EXTEND(declarations->list, index + 1) ||
	    !sv_idmap_put(&declarations->by_word, word, (uint32_t)index))
		return false;

	struct sv_qemu_declaration *declaration = &declarations->list.items[index];
	bool ok = !line->vcpu || add_argument(declarations, declaration,
					      number_of(SV_QEMU_ADDRESS, 64), "__cpu", 5);

	declaration->name = sv_names_text(&declarations->words, word);
	for (size_t i = 0; ok && i < line->count; i++)
		/* A guest's value is not known until the translated code runs. */
		if (!at_translation || !memmem(line->types[i].at, line->types[i].length, "TCGv", 4))
			ok = add_argument(declarations, declaration,
					  argument_of_type(line->types[i]), line->names[i].at,
					  line->names[i].length);
	declaration->vcpu_argument = sv_qemu_argument_named(declaration, SV_QEMU_VCPU_ARGUMENT);
	return ok;
}

static bool add_line(struct sv_qemu_declarations *declarations, struct sv_substring text,
		     int64_t number, struct sv_error *error)
{
	struct line line;

	if (is_blank_or_comment(text))
		return true;

	const char *fault = split_line(text, &line);

	if (!fault && declarations->list.count >= SV_TYPE_LIMIT)
		fault = "there are more events than the limit of 65,000";
	if (fault) {
		sv_error_set(error, SV_ERROR_INPUT, "not a QEMU trace-events file: %s", fault);
		error->line = number;
		return false;
	}
	return (line.tcg ? declare(declarations, &line, "_trans", true) &&
				   declare(declarations, &line, "_exec", false)
			 : declare(declarations, &line, "", false)) ||
	       sv_fail_memory(error);
}

static bool read_lines(struct sv_qemu_declarations *declarations, struct sv_input *input,
		       struct sv_error *error)
{
	struct sv_window *window = &input->window;
	int64_t number = 0;

	for (enum sv_step step = SV_STEP_MORE; step == SV_STEP_MORE;) {
		step = sv_input_fill(input, error);
		if (step == SV_STEP_FAILED)
			return false;

		struct sv_substring rest = { window->at, sv_window_left(window) };

		if (number == 0 && sv_is_utf16(rest.at, rest.length))
			return sv_fail(error, SV_ERROR_INPUT, SV_UTF16_ADVICE);
		if (number == 0 && step == SV_STEP_END && rest.length &&
		    memchr(rest.at, '\r', rest.length - 1))
			return sv_fail(error, SV_ERROR_INPUT, SV_CR_ADVICE);
		if (number == 0)
			sv_substring_skip(&rest, sv_byte_order_mark_in(rest.at, rest.length));

		while (rest.length && (step == SV_STEP_END || memchr(rest.at, '\n', rest.length)))
			if (!add_line(declarations, take_until(&rest, '\n'), ++number, error))
				return false;
		window->at = rest.at;
	}
	if (input->cut_short)
		return sv_fail(error, SV_ERROR_INPUT, "the compressed data is cut short");
	return declarations->list.count ||
	       sv_fail(error, SV_ERROR_INPUT, "not a QEMU trace-events file: it declares no event");
}

bool sv_qemu_declarations_load(struct sv_qemu_declarations *declarations, const char *path,
			       struct sv_error *error)
{
	struct sv_input input;
	const bool ok = sv_input_open(&input, path, error) &&
			read_lines(declarations, &input, error) &&
			((declarations->path = strdup(path)) || sv_fail_memory(error));

	sv_input_close(&input);
	if (!ok) {
		sv_error_locate(error, path);
		sv_qemu_declarations_free(declarations);
	}
	return ok;
}

/* Leaves the path in `path`, which is to be checked for failure. */
static bool is_in(struct sv_text *path, struct sv_substring folder, const char *subfolder)
{
	struct stat status;

	sv_text_clear(path);
	sv_text_add_bytes(path, folder.at, folder.length);
	sv_text_format(path, "%strace-events-all", subfolder);
	return path->failed ||
	       (stat(sv_text_string(path), &status) == 0 && S_ISREG(status.st_mode));
}

/* The log is NULL if it is in no folder. */
void sv_qemu_locate_declarations(const char *log, struct sv_text *path)
{
	const char *const slash = log ? strrchr(log, '/') : NULL, *const set =
									  getenv("XDG_DATA_DIRS");
	const char *const shared = set && *set ? set : "/usr/local/share:/usr/share";
	const struct sv_substring beside = { log, slash ? (size_t)(slash + 1 - log) : 0 };
	bool found = log && (is_in(path, beside, "") || is_in(path, beside, "trace/"));

	for (struct sv_substring rest = { shared, strlen(shared) }; !found && rest.length;) {
		const struct sv_substring folder = take_until(&rest, ':');

		found = is_in(path, folder, "/qemu/") || is_in(path, folder, "/qemu-kvm/");
	}
	if (!found)
		sv_text_clear(path);
}

bool sv_qemu_declarations_find(struct sv_qemu_declarations *declarations,
			       const struct sv_input *log, struct sv_error *error)
{
	struct sv_text path = { 0 };

	sv_qemu_locate_declarations(log->source.kind == SV_SOURCE_MEMORY ? NULL : log->name, &path);

	const bool ok = path.failed ? sv_fail_memory(error)
				    : !path.bytes.count ||
					      sv_qemu_declarations_load(declarations,
									path.bytes.items, error);

	sv_text_free(&path);
	return ok;
}

void sv_qemu_declarations_free(struct sv_qemu_declarations *declarations)
{
	for (size_t i = 0; i < declarations->list.count; i++)
		free(declarations->list.items[i].arguments.items);
	free(declarations->list.items);
	free(declarations->path);
	sv_names_free(&declarations->words);
	sv_idmap_free(&declarations->by_word);
	*declarations = (struct sv_qemu_declarations){ 0 };
}

const struct sv_qemu_declaration *sv_qemu_declared(const struct sv_qemu_declarations *declarations,
						   const char *name)
{
	const uint32_t index = sv_idmap_find(
		&declarations->by_word, sv_names_find(&declarations->words, name, strlen(name)));

	return index == SV_NONE ? NULL : &declarations->list.items[index];
}

uint32_t sv_qemu_argument_named(const struct sv_qemu_declaration *declaration, const char *name)
{
	for (uint32_t i = 0; declaration && i < declaration->arguments.count; i++)
		if (strcmp(declaration->arguments.items[i].name, name) == 0)
			return i;
	return SV_NONE;
}
