/* Recognises kernel text, and makes a format of its decoder. */
#include "formats/ftrace/reader.h"

#include "base/unicode.h"
#include "formats/ftrace/head.h"
#include "formats/ftrace/lines.h"
#include "formats/ftrace/systrace.h"
#include "formats/kernel/reader.h"

/* Boot messages start with a bracket too, but with a time in it. */
static bool is_json(const char *at)
{
	const char *const next = at + 1 + strspn(at + 1, " \t\r\n");

	return *at == '{' || (*at == '[' && *next && strchr("{[\"]", *next));
}

static enum sv_match probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	char buffer[SV_FTRACE_LONGEST_HEAD + 2 + SV_PADDING];
	const char *at = sv_ftrace_take_optional(head->at, SV_BYTE_ORDER_MARK);
	bool is_first = true;

	(void)error;
	/* JSON may quote a trace. */
	if (is_json(at + strspn(at, " \t\r\n")))
		return SV_MATCH_NO;
	for (const char *end; at < head->end; at = end + 1) {
		end = memchr(at, '\n', (size_t)(head->end - at));
		if (!end)
			end = head->end;

		const struct sv_substring line = sv_ftrace_copy_line(
			buffer, sv_substring_between(
					at, at + sv_min(end - at, SV_FTRACE_LONGEST_HEAD + 1)));

		if (sv_ftrace_take(sv_ftrace_take_spaces(line.at), "# tracer:") ||
		    sv_ftrace_has_head(line) || (is_first && sv_ftrace_starts_page(line)))
			return SV_MATCH_YES;
		/* A serial console may log a stray zero byte, but only binary data has two in a
		 * row. */
		if (memmem(at, (size_t)(end - at), "\0", 2))
			return SV_MATCH_NO;
		is_first &= !line.length;
	}
	return enough ? SV_MATCH_NOT_YET : SV_MATCH_UNDECIDED;
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	return sv_kernel_open(&sv_ftrace_decoder, input, settings, error);
}

const struct sv_format sv_ftrace_format = {
	.name = "linux",
	.takes = SV_TAKES_TIME_UNIT | SV_TAKES_CHAINS,
	.probe = probe,
	.open = open_reader,
	SV_KERNEL_READER,
};
