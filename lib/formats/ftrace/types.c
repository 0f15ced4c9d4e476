#include "formats/ftrace/types.h"

#include "base/text.h"
#include "input/input.h"
#include "model/registry.h"

#include <stdlib.h>

#define MARKER "tracing_mark_write"

/* These stand for the names that some lines lack. They are scanned, so they have a line's padding.
 */
static const char stack[SV_PADDING] = "stack:", timerlat[SV_PADDING] = "timerlat:",
		  function[SV_PADDING] = "function:", unnamed[SV_PADDING] = "unnamed ";

static struct sv_substring text_of(const char *string)
{
	return (struct sv_substring){ string, strlen(string) };
}

static const char *take_name(const char *at)
{
	while (sv_ftrace_is_word(*at) || *at == '.' || *at == '-')
		at++;
	return at;
}

static const char *take_token(const char *at)
{
	while ((unsigned char)*at > ' ')
		at++;
	return at;
}

/* trace-cmd's --ts-diff puts "(+5)" before the name, and perf a sample's weight. */
static const char *take_columns(const char *at)
{
	const char *after = sv_skip_digits(sv_ftrace_starts(at, "(+") ? at + 2 : at);

	after += *at == '(' && *after == ')';
	return after > at && *after == ' ' ? sv_skip_spaces(after) : at;
}

static const char *name_by_body(struct sv_substring body)
{
	if (sv_ftrace_starts(body.at, "<stack trace>") ||
	    sv_ftrace_starts(body.at, "<user stack trace>"))
		return stack;
	if (*body.at == '#' && sv_ftrace_after(body, " timer_latency "))
		return timerlat;
	return sv_ftrace_after(body, " <-") ? function : unnamed;
}

/* The name as it is written, with the character after it. */
static struct sv_substring take_written(struct sv_substring *rest)
{
	const char *const end = sv_substring_end(*rest), *const name = take_columns(rest->at);
	const char *stop = take_name(name), *const token_end = take_token(stop);

	if (stop == name)
		return text_of(name_by_body(*rest));
	if (*stop == '(' || sv_ftrace_starts(stop, " -> ") ||
	    sv_ftrace_starts(name, "PERF_RECORD_")) {
		*rest = sv_substring_between(sv_skip_spaces(stop + (*stop == ':')), end);
		return sv_substring_between(name, stop + 1);
	}

	/* The option `sym-addr` puts an address after a function's name. */
	const char *const last =
		sv_ftrace_starts(token_end, " <") && sv_ftrace_is_word(token_end[2])
			? take_token(token_end + 1)
			: token_end;

	if (last[-1] != ':')
		return text_of(name_by_body(*rest));
	*rest = sv_substring_between(sv_skip_spaces(last), end);
	return sv_substring_between(name, last == token_end ? last : token_end + 1);
}

/* perf writes SYSTEM:NAME for a tracepoint, and NAME:MODIFIERS for a counter. Either may have
 * /TERMS/ after it, which for a counter of a PMU are its name. */
static struct sv_substring bare_name(struct sv_substring written)
{
	const char *const last = sv_substring_end(written) - 1, *const stop = take_name(written.at);

	if (stop >= last || *stop != ':')
		return sv_substring_between(written.at, *stop == '/' ? last : stop);

	const char *const second = stop + 1, *const second_stop = take_name(second);
	const bool modifiers = second + strspn(second, SV_PERF_MODIFIERS) == second_stop;

	return modifiers ? sv_substring_between(written.at, stop)
			 : sv_substring_between(second, second_stop);
}

/* A marker is named after the kernel function that logged it, or that function's address where
 * there are no symbols. The address may be hidden, as 0. */
static bool is_marker(struct sv_substring name)
{
	return sv_ftrace_starts(name.at, MARKER ".") || sv_ftrace_starts(name.at, "0x") ||
	       sv_substring_is(name, "0");
}

/* NULL when memory runs out. */
static char *kernel_name(struct sv_substring written)
{
	const char after = written.at[written.length - 1];
	struct sv_substring name = bare_name(written);
	struct sv_text text = { 0 };

	if (is_marker(name)) {
		name = text_of(MARKER);
	} else if (after != ':' && sv_ftrace_starts(name.at, "sys_")) {
		sv_text_add(&text, after == '(' ? "sys_enter_" : "sys_exit_");
		name = sv_substring_between(name.at + strlen("sys_"), sv_substring_end(name));
	}
	sv_text_add_bytes(&text, name.at, name.length);

	char *const copy = text.failed ? NULL : strdup(sv_text_string(&text));

	sv_text_free(&text);
	return copy;
}

static enum sv_ftrace_form form_of(struct sv_substring written, const char *name)
{
	if (written.at == unnamed)
		return SV_FTRACE_UNNAMED;
	if (strncmp(name, "PERF_RECORD_", strlen("PERF_RECORD_")) == 0)
		return SV_FTRACE_PERF_RECORD;
	return strcmp(name, "print") == 0 ? SV_FTRACE_PRINT : SV_FTRACE_PLAIN;
}

static uint32_t add_type(struct sv_ftrace_types *types, struct sv_substring written,
			 struct sv_substring body, struct sv_error *error)
{
	if (types->list.count == SV_TYPE_LIMIT) {
		sv_error_set_type_limit(error);
		return SV_NONE;
	}

	char *const name = kernel_name(written);

	if (!name || !SV_RESERVE(types->list, types->list.count + 1) ||
	    sv_names_add(&types->written, written.at, written.length) == SV_NONE) {
		free(name);
		sv_fail_memory(error);
		return SV_NONE;
	}
	types->list.items[types->list.count] =
		(struct sv_ftrace_type){ name, sv_linux_kind_of(name), form_of(written, name),
					 sv_ftrace_count_fields(body) };
	return (uint32_t)types->list.count++;
}

uint32_t sv_ftrace_take_type(struct sv_ftrace_types *types, struct sv_substring *rest,
			     struct sv_error *error)
{
	struct sv_substring written = sv_ftrace_text_to_colon(rest->at);
	uint32_t type = sv_names_find(&types->written, written.at, written.length);

	/* A name that is known need not be checked. */
	*rest = sv_substring_between(type == SV_NONE ? written.at
						     : sv_skip_spaces(sv_substring_end(written)),
				     sv_substring_end(*rest));
	if (type != SV_NONE)
		return type;
	written = take_written(rest);
	type = sv_names_find(&types->written, written.at, written.length);
	return type != SV_NONE ? type : add_type(types, written, *rest, error);
}

void sv_ftrace_types_free(struct sv_ftrace_types *types)
{
	for (size_t i = 0; i < types->list.count; i++)
		free(types->list.items[i].name);
	free(types->list.items);
	sv_names_free(&types->written);
}

size_t sv_ftrace_count_fields(struct sv_substring body)
{
	size_t count = 0;

	for (size_t i = 1; i + 1 < body.length; i++)
		count += body.at[i] == '=' && sv_ftrace_is_word(body.at[i - 1]);
	return count;
}
