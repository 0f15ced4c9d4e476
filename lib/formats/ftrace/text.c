#include "formats/ftrace/text.h"

#include "base/unicode.h"

#include <stdlib.h>
#include <strings.h>

enum {
	/* This many lines that are no records, before any that is: some other kind of file. */
	FOREIGN_AFTER = 1000,
	LINES_PROBED = 20,
	USUAL_LINE = 512,
};

static const char *take_mark(const char *at)
{
	const char *const after = sv_ftrace_take(at, SV_BYTE_ORDER_MARK);

	return after ? after : at;
}

static bool is_page(const char *at)
{
	at += strspn(at, " \t\r\n");
	return strncasecmp(at, "<!DOCTYPE html", strlen("<!DOCTYPE html")) == 0 ||
	       strncasecmp(at, "<html", strlen("<html")) == 0;
}

static struct sv_linux_text line_to(const char *start, const char *newline)
{
	return sv_ftrace_between(start, newline - (newline > start && newline[-1] == '\r'));
}

/* A comment, a stack frame, or what the tools print around a trace. */
static bool is_aside(struct sv_linux_text line)
{
	static const char *const starts[] = { "#",          "\t",    " => ",
					      "version = ", "cpus=", "capturing trace",
					      "TRACE:" };
	int64_t cpu;

	for (size_t i = 0; i < SV_COUNT(starts); i++)
		if (sv_ftrace_take(line.at, starts[i]))
			return true;
	return sv_ftrace_take_spaces(line.at) >= sv_ftrace_end_of(line) ||
	       sv_ftrace_take(sv_ftrace_take_number(sv_ftrace_take(line.at, "CPU "), &cpu),
			      " is empty");
}

static bool is_record(struct sv_linux_text words)
{
	struct sv_ftrace_line line;

	return sv_ftrace_parse_head(words.at, sv_ftrace_end_of(words),
				    &(struct sv_ftrace_layout){ 0 }, &line);
}

enum sv_match sv_ftrace_text_probe(const struct sv_window *head, bool enough)
{
	const char *at = take_mark(head->at), *newline;
	const char first = at[strspn(at, " \t\r\n")];
	int strange = 0;

	if (is_page(at) || sv_ftrace_take(at, "# tracer:"))
		return SV_MATCH_YES;
	for (; strange < LINES_PROBED && (newline = memchr(at, '\n', (size_t)(head->end - at)));
	     at = newline + 1) {
		const struct sv_linux_text line = line_to(at, newline);

		/* JSON may quote a trace. */
		if (is_record(line) && !(memchr(at, '"', line.length) && strchr("[{", first)))
			return SV_MATCH_YES;
		strange += !is_aside(line) && !sv_ftrace_take(at, "CPU:");
	}
	if (enough || strange || first == '[' || first == '{')
		return SV_MATCH_NO;
	for (; at < head->end; at++)
		if ((unsigned char)*at < '\t')
			return SV_MATCH_NO;
	return SV_MATCH_UNDECIDED;
}

static uint32_t add_type(struct sv_ftrace_text *text, const struct sv_ftrace_line *line,
			 struct sv_error *error)
{
	struct sv_text name = { 0 };

	if (text->types.count == SV_TYPE_LIMIT) {
		sv_error_set_type_limit(error);
		return SV_NONE;
	}
	sv_ftrace_add_type(&name, line);

	char *copy = name.failed ? NULL : strdup(sv_text_string(&name));

	sv_text_free(&name);
	if (!copy || !SV_RESERVE(text->types, text->types.count + 1) ||
	    sv_names_add(&text->events, line->event.at, line->event.length) == SV_NONE) {
		free(copy);
		sv_fail_memory(error);
		return SV_NONE;
	}
	text->types.items[text->types.count] =
		(struct sv_ftrace_type){ copy, sv_linux_kind_of(copy) };
	return (uint32_t)text->types.count++;
}

enum sv_step sv_ftrace_text_parse(struct sv_ftrace_text *text, struct sv_ftrace_entry *entry,
				  struct sv_error *error)
{
	struct sv_ftrace_line *line = &entry->line;

	if (!sv_ftrace_parse_head(entry->whole.at, sv_ftrace_end_of(entry->whole), &text->layout,
				  line))
		return SV_STEP_END;
	entry->type = sv_names_find(&text->events, line->event.at, line->event.length);
	if (entry->type == SV_NONE)
		entry->type = add_type(text, line, error);
	if (entry->type == SV_NONE)
		return SV_STEP_FAILED;
	line->kind = text->types.items[entry->type].kind;
	return sv_ftrace_parse_body(line) ? SV_STEP_MORE : SV_STEP_END;
}

static void count_lost(struct sv_ftrace_progress *read, int64_t count)
{
	if (count > 0)
		read->lost_events += sv_min(count, INT64_MAX - read->lost_events);
}

static void read_header(struct sv_ftrace_progress *read, struct sv_linux_text line)
{
	const char *const processors = memmem(line.at, line.length, "#P:", 3);
	int64_t kept, written, count;
	const char *const at = sv_ftrace_take_number(
		sv_ftrace_take(line.at, "# entries-in-buffer/entries-written: "), &kept);

	if (sv_ftrace_take_number(sv_ftrace_take(at, "/"), &written))
		count_lost(read, written - kept);
	/* The rest is about the start, which a streamed trace has by then passed. */
	if (read->usable)
		return;
	read->counts_offline |= sv_ftrace_take(line.at, "cpus=") != NULL;
	read->may_start_late |= (at && read->lost_events) || sv_ftrace_take(line.at, "cpus=");
	if (sv_ftrace_take_number(processors ? processors + 3 : sv_ftrace_take(line.at, "cpus="),
				  &count))
		read->processors = sv_max(count, 0);
}

/* Whether the line tells of a loss, and on which processor. */
static bool read_loss(struct sv_ftrace_progress *read, const char *line, int64_t *cpu)
{
	const char *at = sv_ftrace_take_number(sv_ftrace_take(line, "##### CPU "), cpu);
	int64_t count = 0;

	if (!sv_ftrace_take(at, " buffer started")) {
		at = sv_ftrace_take(sv_ftrace_take_number(sv_ftrace_take(line, "CPU:"), cpu), " [");
		if (!at)
			return false;
		sv_ftrace_take_number(sv_ftrace_take(at, "LOST ") ? at + strlen("LOST ") : at,
				      &count);
	}
	count_lost(read, count);
	read->lost_uncounted |= count <= 0;
	return true;
}

/* False when memory runs out. */
static bool take_other_line(struct sv_ftrace_progress *read, struct sv_linux_text line)
{
	int64_t cpu;

	if (read_loss(read, line.at, &cpu)) {
		read->losing_count += sv_idmap_find(&read->losing, cpu) != 1;
		return sv_idmap_put(&read->losing, cpu, 1);
	}
	if (is_aside(line))
		read_header(read, line);
	else if (read->damaged++ == 0)
		read->first_damaged_line = read->lines;
	return true;
}

/* Whether a line of a page is the kernel's. A page has other blocks of the same class. */
static bool enter_page_line(struct sv_ftrace_progress *read, struct sv_linux_text line)
{
	const char *const at = sv_ftrace_take_spaces(line.at);

	if (read->section == SV_FTRACE_IN_PAGE) {
		if (sv_ftrace_take(at, "<script class=\"trace-data\""))
			read->section = SV_FTRACE_AT_BLOCK;
	} else if (sv_ftrace_take(at, "</script>")) {
		read->section = SV_FTRACE_IN_PAGE;
	} else if (read->section == SV_FTRACE_AT_BLOCK && at < sv_ftrace_end_of(line)) {
		read->section = *at == '#' || (*at != '{' && is_record(line)) ? SV_FTRACE_IN_BLOCK
									      : SV_FTRACE_IN_PAGE;
	}
	return read->section == SV_FTRACE_IN_BLOCK;
}

static enum sv_step next_line(struct sv_ftrace_text *text, struct sv_ftrace_entry *entry,
			      struct sv_error *error)
{
	struct sv_window *window = &text->input->window;
	struct sv_ftrace_progress *read = &text->read;
	const char *newline;

	while (!(newline = memchr(window->at, '\n', sv_window_left(window)))) {
		const enum sv_step step = sv_input_fill(text->input, error);

		if (step == SV_STEP_END)
			read->cut_in_line =
				read->section != SV_FTRACE_IN_PAGE && sv_window_left(window) > 0;
		if (step != SV_STEP_MORE)
			return step;
	}
	if (read->section == SV_FTRACE_AT_START) {
		window->at = take_mark(window->at);
		if (sv_ftrace_take_spaces(window->at) <
		    sv_ftrace_end_of(line_to(window->at, newline)))
			read->section =
				is_page(window->at) ? SV_FTRACE_IN_PAGE : SV_FTRACE_IN_PLAIN_TEXT;
	}
	entry->whole = line_to(window->at, newline);
	entry->position = sv_window_offset(window, window->at);
	window->at = newline + 1;
	read->lines++;
	return SV_STEP_MORE;
}

static void count_record(struct sv_ftrace_progress *read, struct sv_ftrace_entry *entry)
{
	struct sv_idmap_slot *slot =
		read->losing_count ? sv_idmap_probe(&read->losing, entry->line.cpu) : NULL;

	read->usable++;
	entry->after_loss = slot && slot->index == 1;
	if (entry->after_loss) {
		slot->index = 0;
		read->losing_count--;
	}
	if (sv_ftrace_take(entry->line.event.at, "PERF_RECORD_LOST ") &&
	    sv_ftrace_take_number(sv_ftrace_take(entry->line.body.at, "lost "),
				  &entry->line.value)) {
		count_lost(read, entry->line.value);
		entry->after_loss = true;
	}
}

enum sv_step sv_ftrace_text_next(struct sv_ftrace_text *text, struct sv_ftrace_entry *entry,
				 struct sv_error *error)
{
	struct sv_ftrace_progress *read = &text->read;
	enum sv_step step;

	while ((step = next_line(text, entry, error)) == SV_STEP_MORE) {
		if (read->section != SV_FTRACE_IN_PLAIN_TEXT &&
		    (read->section == SV_FTRACE_AT_START || !enter_page_line(read, entry->whole)))
			continue;
		step = *entry->whole.at == '#' && entry->whole.at[1] == ' '
			       ? SV_STEP_END
			       : sv_ftrace_text_parse(text, entry, error);
		if (step == SV_STEP_MORE)
			count_record(read, entry);
		if (step != SV_STEP_END)
			return step;
		if (!take_other_line(read, entry->whole)) {
			sv_fail_memory(error);
			return SV_STEP_FAILED;
		}
		if (!read->usable && read->damaged == FOREIGN_AFTER)
			return SV_STEP_END;
	}
	return step;
}

bool sv_ftrace_text_reread(struct sv_ftrace_text *text, int64_t position,
			   struct sv_ftrace_entry *entry, struct sv_error *error)
{
	struct sv_window *window = &text->back_window;

	for (size_t length = USUAL_LINE; length <= SV_RECORD_LIMIT; length *= 2) {
		if (!sv_input_seek(text->input, window, position, length, error))
			return false;

		const char *const newline = memchr(window->at, '\n', sv_window_left(window));

		if (newline) {
			entry->whole = line_to(window->at, newline);

			const enum sv_step step = sv_ftrace_text_parse(text, entry, error);

			if (step != SV_STEP_END)
				return step == SV_STEP_MORE;
		}
		if (newline || sv_window_left(window) < length)
			break;
	}
	return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
}

void sv_ftrace_text_free(struct sv_ftrace_text *text)
{
	for (size_t i = 0; i < text->types.count; i++)
		free(text->types.items[i].name);
	free(text->types.items);
	sv_names_free(&text->events);
	sv_idmap_free(&text->read.losing);
	free(text->back_window.bytes);
}
