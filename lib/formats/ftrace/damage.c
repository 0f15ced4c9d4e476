#include "formats/ftrace/damage.h"

#include "formats/ftrace/head.h"

enum {
	CPU_DIGITS = 3,
	SHORTEST_HOLE = 8,
	LONGEST_THREAD = sizeof(" fifteen letters-4194304"),
};

static bool ends_with(struct sv_substring text, const char *string)
{
	return text.length >= strlen(string) &&
	       sv_ftrace_take(sv_substring_end(text) - strlen(string), string);
}

/* Whether the text is the start of the string, or all of it. */
static bool begins(struct sv_substring text, const char *string)
{
	return text.length <= strlen(string) && memcmp(text.at, string, text.length) == 0;
}

static bool ends_with_key(struct sv_substring text)
{
	static const char *const keys[] = { "prev_pid=",  "prev_prio=",  "next_pid=",
					    "next_prio=", "target_cpu=", "] CPU:" };

	for (size_t i = 0; i < SV_COUNT(keys); i++)
		if (ends_with(text, keys[i]))
			return true;
	return false;
}

/* What follows a thread's id in a head: " (TGID) [CPU]", " [CPU]" or " CPUFLAGS", perhaps cut. */
static bool continues_head(const char *at, const char *end)
{
	if (*at != ' ')
		return false;
	at = sv_ftrace_take_spaces(at);
	if (*at == '(')
		at = sv_ftrace_take(at + 1 + strspn(at + 1, " -0123456789"), ") ");
	if (!at || *at != '[')
		return at && sv_is_digit(*at) && sv_ftrace_starts_flags(sv_skip_digits(at));

	const char *const after = sv_skip_digits(at + 1);

	return after == end || (*after == ']' && after - at > CPU_DIGITS);
}

bool sv_ftrace_shows_event(struct sv_substring text)
{
	const char *const end = sv_substring_end(text);
	int64_t prio;

	for (const char *at = text.at + 1; at < end; at++) {
		if (!sv_is_digit(*at) || sv_is_digit(at[-1]))
			continue;

		const char *const after = sv_skip_digits(at);

		if (ends_with_key(sv_substring_between(text.at, at)))
			return true;
		/* The plugin's "NAME:TID [PRIO]" */
		if (at[-1] == ':' &&
		    sv_ftrace_take(sv_ftrace_take_decimal(sv_ftrace_take(after, " ["), &prio), "]"))
			return true;
		/* A head that ends with its padded name and its id */
		if (at[-1] == '-' && after == end && text.length < LONGEST_THREAD &&
		    sv_ftrace_after(text, "  "))
			return true;
		if ((at[-1] == '-' || at[-1] == ' ' || at[-1] == '/') && after < end &&
		    continues_head(after, end))
			return true;
	}
	return false;
}

bool sv_ftrace_has_hole(struct sv_substring text)
{
	static const char zeros[SHORTEST_HOLE];

	return memmem(text.at, text.length, zeros, sizeof(zeros));
}

bool sv_ftrace_has_open_bracket(struct sv_substring text)
{
	ptrdiff_t depth = 0;

	for (const char *at = text.at; at < sv_substring_end(text); at++)
		depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
	return depth > 0;
}

bool sv_ftrace_is_cut_name(struct sv_substring rest)
{
	static const char *const names[] = { "sched:sched_switch", "sched:sched_waking",
					     "sched:sched_wakeup_new" };

	for (size_t i = 0; i < SV_COUNT(names); i++)
		if (begins(rest, names[i]) || begins(rest, names[i] + strlen("sched:")))
			return true;
	return false;
}

bool sv_ftrace_may_start_head(struct sv_substring text, bool heads_are_indented)
{
	if (*text.at == ' ')
		return true;
	/* A shell's prompt ends with one of these. */
	return !heads_are_indented && text.length && text.length < LONGEST_THREAD &&
	       !strchr("#$%>", text.at[text.length - 1]);
}

/* The event's "task a:7 [120] (R) ==> b:8 [120]", or the sched_switch tracer's
 * "7:120:R ==> [000] 8:120:R b". */
bool sv_ftrace_is_old_switch(struct sv_substring body)
{
	int64_t number;
	const char *at = sv_ftrace_take(sv_ftrace_take_decimal(body.at, &number), ":");

	at = sv_ftrace_take(sv_ftrace_take_decimal(sv_ftrace_take_spaces(at), &number), ":");
	if (at)
		return sv_ftrace_is_word(*at) && sv_ftrace_take(at + 1, " ==> ");
	return sv_ftrace_take(body.at, "task ") &&
	       (sv_ftrace_after(body, ") ==> ") || sv_ftrace_after(body, "] ==> "));
}
