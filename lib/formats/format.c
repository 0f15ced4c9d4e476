#include "formats/format.h"

#include "formats/btf/reader.h"
#include "formats/chrome/reader.h"
#include "formats/ctf/reader.h"
#include "formats/ftrace/reader.h"
#include "formats/litmus/reader.h"
#include "formats/live/reader.h"
#include "formats/perf/reader.h"
#include "formats/perfetto/reader.h"
#include "formats/qemu/reader.h"
#include "formats/refusals.h"
#include "formats/schedsim/reader.h"
#include "formats/tracedat/reader.h"

#include <string.h>

enum {
	ENOUGH_TO_DETECT = 64 << 10,
	LONGEST_PREAMBLE = 16 << 20,
};

/* In the order that they are tried: the surest signatures first. Neighbours may share a name. When
 * the user gives it, the last of them reads whatever the others do not recognise. */
static const struct sv_format *const formats[] = {
	&sv_qemu_format,     &sv_perfetto_format, &sv_btf_format,    &sv_chrome_format,
	&sv_tracedat_format, &sv_perf_format,     &sv_live_format,   &sv_ftrace_format,
	&sv_schedsim_format, &sv_ctf_format,      &sv_litmus_format,
};

static void add_names(struct sv_text *text)
{
	for (size_t i = 0; i < SV_COUNT(formats); i++)
		if (!i || strcmp(formats[i]->name, formats[i - 1]->name) != 0)
			sv_text_format(text, "%s%s", i ? ", " : "", formats[i]->name);
}

const struct sv_format *sv_format_named(const char *name, struct sv_error *error)
{
	struct sv_text names = { 0 };

	for (size_t i = SV_COUNT(formats); i-- > 0;)
		if (strcmp(formats[i]->name, name) == 0)
			return formats[i];
	add_names(&names);
	sv_error_set(error, SV_ERROR_ARGUMENT, "'%s' is not a format that can be read: give %s",
		     name, sv_text_string(&names));
	sv_text_free(&names);
	return NULL;
}

const struct sv_format *sv_format_with_listing(const char *name)
{
	for (size_t i = 0; i < SV_COUNT(formats); i++)
		if (formats[i]->listing.name && strcmp(formats[i]->listing.name, name) == 0)
			return formats[i];
	return NULL;
}

const struct sv_format *sv_format_of_file_sets(void)
{
	return &sv_litmus_format;
}

const struct sv_format *sv_format_of_folders(void)
{
	return &sv_ctf_format;
}

/* Nothing in such a log tells what it is. */
const struct sv_format *sv_format_without_header(void)
{
	return &sv_qemu_format;
}

void sv_format_find_companion(const char *input, struct sv_text *found)
{
	for (size_t i = 0; i < SV_COUNT(formats) && !found->bytes.count; i++)
		if (formats[i]->find_companion)
			formats[i]->find_companion(input, found);
}

static bool is_blank(const struct sv_window *head)
{
	return head->at + strspn(head->at, " \t\r\n") == head->end;
}

static void describe_foreign(const struct sv_window *head, struct sv_error *error)
{
	const int64_t shown = sv_min((int64_t)sv_window_left(head), 32);
	struct sv_text names = { 0 }, start = { 0 };

	for (const char *at = head->at; at < head->at + shown && *at != '\n' && *at != '\r'; at++)
		sv_text_format(&start, *at >= ' ' && *at <= '~' ? "%c" : "\\x%02x",
			       (unsigned char)*at);
	add_names(&names);
	sv_error_set(error, SV_ERROR_FOREIGN,
		     "not a trace in a known format (%s): it starts with '%s'",
		     sv_text_string(&names), sv_text_string(&start));
	error->line = 1;
	error->offset = 0;
	sv_text_free(&names);
	sv_text_free(&start);
}

static enum sv_match match(const struct sv_input *input, const struct sv_format **format,
			   struct sv_error *error)
{
	const struct sv_window *head = &input->window;
	const bool enough = input->ended || sv_window_left(head) >= ENOUGH_TO_DETECT;
	const struct sv_format *possible = NULL;
	bool may_follow = false;

	if (!enough && (sv_window_left(head) < SV_CODEC_MAGIC_MAX || is_blank(head)))
		return SV_MATCH_UNDECIDED;
	if (input->ended && is_blank(head)) {
		sv_error_set(error, SV_ERROR_INPUT,
			     input->cut_short
				     ? "the compressed data is cut short before its first record"
				     : "the file is empty");
		return SV_MATCH_NO;
	}

	const struct sv_refusal *refusal = sv_refusal_for(head);

	if (refusal) {
		sv_error_set(error,
			     refusal->what == SV_REFUSED_ENCODING ? SV_ERROR_INPUT
								  : SV_ERROR_FOREIGN,
			     "%s", refusal->message);
		return SV_MATCH_NO;
	}
	if (!input->ended && sv_refusal_needs_more(head))
		return SV_MATCH_UNDECIDED;
	for (size_t i = 0; i < SV_COUNT(formats); i++) {
		if (formats[i] == *format)
			return SV_MATCH_YES;
		if (*format && strcmp(formats[i]->name, (*format)->name) != 0)
			continue;

		const enum sv_match found = formats[i]->probe(head, enough, error);

		if (found == SV_MATCH_COMPANION || found == SV_MATCH_UNDECIDED)
			return found;
		if (found == SV_MATCH_YES) {
			*format = formats[i];
			return found;
		}
		if (found == SV_MATCH_POSSIBLE && !possible)
			possible = formats[i];
		may_follow |= found == SV_MATCH_NOT_YET;
	}
	if (possible && !enough)
		return SV_MATCH_UNDECIDED;
	if (possible) {
		*format = possible;
		return SV_MATCH_YES;
	}
	if (may_follow && !input->ended && sv_window_left(head) < LONGEST_PREAMBLE)
		return SV_MATCH_UNDECIDED;
	/* A message about a foreign file quotes its first line. */
	if (!enough && sv_window_left(head) < 32 && !memchr(head->at, '\n', sv_window_left(head)))
		return SV_MATCH_UNDECIDED;
	describe_foreign(head, error);
	return SV_MATCH_NO;
}

enum sv_step sv_format_detect(struct sv_input *input, const struct sv_format **format,
			      struct sv_error *error)
{
	enum sv_match found;

	while ((found = match(input, format, error)) == SV_MATCH_UNDECIDED) {
		const enum sv_step step = sv_input_fill(input, error);

		if (step == SV_STEP_WAIT)
			return step;
		if (step == SV_STEP_FAILED)
			break;
	}
	if (found == SV_MATCH_YES)
		return SV_STEP_END;
	return SV_STEP_FAILED;
}
