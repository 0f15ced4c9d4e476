/* Takes each line in turn as an event, a header, a loss, damage, or text that means nothing here.
 */
#include "formats/ftrace/damage.h"
#include "formats/ftrace/fields.h"
#include "formats/ftrace/header.h"
#include "formats/ftrace/lines.h"
#include "formats/ftrace/reader.h"
#include "formats/ftrace/style.h"
#include "formats/ftrace/systrace.h"
#include "linux/brief.h"

#include <stdlib.h>

enum {
	/* After this many damaged lines and no event, the rest will be no better. */
	MOST_DAMAGE_AT_START = 1000,
};

/* What a line turned out to be. */
enum outcome {
	EVENT,
	NO_HEAD,
	DAMAGED,
	NO_UNIT, /* its time is in ticks of unknown length */
	OLD_SWITCH,
	FAILED, /* the error is set */
};

/* What a line has beyond its event. */
struct parts {
	struct sv_ftrace_head head;
	struct sv_ftrace_body body;
};

struct decoder {
	const struct sv_read_settings *settings;
	struct sv_ftrace_lines lines;
	struct sv_ftrace_line line;
	enum sv_ftrace_section section;

	struct sv_ftrace_style style;
	struct sv_ftrace_types types;
	struct sv_ftrace_states states;
	bool has_header, has_unindented_head, lacks_unit;

	struct sv_kernel_stats stats;
	struct sv_idmap losing; /* by processor: 1 from a loss until its next event */
	size_t losing_count;
	bool is_cut; /* in its last line */
	/* Line numbers, or 0. */
	int64_t first_damaged;
	int64_t first_other; /* the first text after the header that is not understood */
};

static void *open_decoder(struct sv_input *input, const struct sv_read_settings *settings,
			  struct sv_error *error)
{
	struct decoder *decoder = sv_allocate(sizeof(*decoder), error);

	if (decoder) {
		decoder->settings = settings;
		decoder->lines.input = input;
		sv_input_set_chunk_decoder(input, &sv_ftrace_chunk_decoder, &decoder->style);
	}
	return decoder;
}

static void close_decoder(void *self)
{
	struct decoder *decoder = self;

	sv_ftrace_lines_free(&decoder->lines);
	sv_ftrace_types_free(&decoder->types);
	sv_idmap_free(&decoder->losing);
	free(decoder);
}

/* The line is 0 if no single one is at fault. */
static enum sv_step fail(struct sv_error *error, int64_t line)
{
	error->line = line && error->code != SV_ERROR_MEMORY ? line : SV_UNKNOWN;
	return SV_STEP_FAILED;
}

static const struct sv_ftrace_type *type_of(const struct decoder *decoder,
					    const struct sv_linux_event *event)
{
	return &decoder->types.list.items[event->type];
}

/* Tracers print lines of their own after a head, with no event's name. The latency tracers, whose
 * heads have flags, still print a switch in the oldest form. */
static enum outcome check_unnamed(const struct parts *parts)
{
	const struct sv_substring text = parts->body.text;

	if (!parts->head.flags.length && sv_ftrace_is_old_switch(text))
		return OLD_SWITCH;
	return sv_ftrace_is_cut_name(text) || sv_ftrace_shows_event(text) ? DAMAGED : EVENT;
}

static enum outcome parse(struct decoder *decoder, struct sv_substring line,
			  struct sv_ftrace_states *states, struct parts *parts,
			  struct sv_linux_event *event, struct sv_error *error)
{
	const struct sv_read_settings *settings = decoder->settings;
	const char *const rest =
		sv_ftrace_parse_head(line, &decoder->style.layout, &parts->head, event);

	if (!rest)
		return NO_HEAD;
	if (parts->head.stamp == SV_FTRACE_TICKS) {
		if (!(settings->given & SV_TAKES_TIME_UNIT))
			return NO_UNIT;
		if (!sv_ticks_to_ns((uint64_t)event->time_ns, settings->tick, &event->time_ns))
			return DAMAGED;
	}
	parts->body.text = sv_substring_between(rest, sv_substring_end(line));
	event->type = sv_ftrace_take_type(&decoder->types, &parts->body.text, error);
	if (event->type == SV_NONE)
		return FAILED;

	const struct sv_ftrace_type *type = type_of(decoder, event);

	event->type_name = type->name;
	event->kind = type->kind;
	if (!sv_ftrace_parse_body(&parts->body, type->form, states, event))
		return event->kind == SV_LINUX_SWITCH && sv_ftrace_is_old_switch(parts->body.text)
			       ? OLD_SWITCH
			       : DAMAGED;
	return type->form == SV_FTRACE_UNNAMED ? check_unnamed(parts) : EVENT;
}

/* Whether a last line with no newline is whole, given that it parses. */
static bool is_whole(const struct decoder *decoder, const struct parts *parts,
		     const struct sv_linux_event *event)
{
	const struct sv_ftrace_type *type = type_of(decoder, event);
	const struct sv_substring body = parts->body.text;

	/* If the lines end with carriage returns alone, this one is the whole file. */
	if (decoder->lines.input->cut_short || decoder->section == SV_FTRACE_IN_BLOCK ||
	    type->form == SV_FTRACE_UNNAMED || memchr(body.at, '\r', body.length))
		return false;
	switch (event->kind) {
	case SV_LINUX_SWITCH:
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
	case SV_LINUX_SCHED_YIELD:
		return true;
	case SV_LINUX_MARKER:
		return body.length;
	default:
		/* Not all of its fields were parsed, so it is held to the first of its type. */
		return body.length && sv_ftrace_count_fields(body) >= type->fields &&
		       !sv_ftrace_has_open_bracket(body);
	}
}

static void count_damage(struct decoder *decoder)
{
	if (decoder->line.unterminated)
		decoder->is_cut = true;
	else if (decoder->stats.damaged++ == 0)
		decoder->first_damaged = decoder->lines.count;
}

/* False when memory runs out. */
static bool take_headless_line(struct decoder *decoder, bool is_comment)
{
	const struct sv_substring text = decoder->line.text;
	int64_t cpu, count;

	if (!is_comment && sv_ftrace_parse_loss(text, &cpu, &count)) {
		sv_count_lost(&decoder->stats.lost_events, count);
		decoder->losing_count += sv_idmap_find(&decoder->losing, cpu) != 1;
		return sv_idmap_put(&decoder->losing, cpu, 1);
	}
	if (!is_comment && (sv_ftrace_shows_event(text) || sv_ftrace_has_hole(text))) {
		count_damage(decoder);
	} else if (sv_ftrace_read_header(text, &decoder->stats)) {
		decoder->has_header = true;
		decoder->first_other = 0;
	} else if (decoder->line.unterminated &&
		   sv_ftrace_may_start_head(text, !decoder->has_unindented_head)) {
		decoder->is_cut = true;
	} else if (text.length && !decoder->first_other) {
		decoder->first_other = decoder->lines.count;
	}
	return true;
}

static bool ends_loss(struct decoder *decoder, int64_t cpu)
{
	struct sv_idmap_slot *slot = sv_idmap_probe(&decoder->losing, cpu);

	if (slot->index != 1)
		return false;
	slot->index = 0;
	decoder->losing_count--;
	return true;
}

static inline void count_event(struct decoder *decoder, struct sv_linux_event *event)
{
	event->after_loss = decoder->losing_count && ends_loss(decoder, event->cpu);
	if (!decoder->has_unindented_head)
		decoder->has_unindented_head = *decoder->line.text.at != ' ';
	decoder->stats.events++;
}

/* False if the line is not given as an event: perf describes the threads that exist at the start
 * in records whose time is 0. */
static bool take_event(struct decoder *decoder, const struct parts *parts,
		       struct sv_linux_event *event)
{
	const bool of_perf = type_of(decoder, event)->form == SV_FTRACE_PERF_RECORD;
	int64_t count;

	if (of_perf && !event->time_ns)
		return false;
	event->position = decoder->line.position;
	count_event(decoder, event);
	if (of_perf &&
	    sv_ftrace_take_decimal(sv_ftrace_take(parts->body.text.at, "lost "), &count)) {
		sv_count_lost(&decoder->stats.lost_events, count);
		event->after_loss = true;
	}
	/* NuttX's priorities rise with urgency and have no classes, so as Linux's they would
	 * mislead. */
	if (parts->head.is_nuttx && event->kind == SV_LINUX_SWITCH)
		event->sched_switch.prev.prio = event->sched_switch.next.prio = SV_UNKNOWN;
	decoder->style.layout.stamp = parts->head.stamp;
	if (sv_ftrace_learn_type(&decoder->style, &decoder->types, event->type))
		sv_input_set_chunk_decoder(decoder->lines.input, &sv_ftrace_chunk_decoder,
					   &decoder->style);
	return true;
}

static enum sv_step fail_without_events(const struct decoder *decoder, struct sv_error *error)
{
	const int64_t line = decoder->first_damaged ? decoder->first_damaged : decoder->first_other;

	if (decoder->lacks_unit)
		sv_error_set(
			error, SV_ERROR_INPUT,
			"its times have no unit, as on the clocks counter, uptime and x86-tsc; record on the mono "
			"clock, or give a tick's length with --time-unit (10ms for uptime)");
	else if (line)
		sv_error_set(
			error,
			decoder->has_header || decoder->first_damaged ? SV_ERROR_INPUT
								      : SV_ERROR_FOREIGN,
			"no line is an event of ftrace, trace-cmd or perf, with a thread, a processor, a time and all its fields");
	else if (decoder->section == SV_FTRACE_IN_PAGE)
		sv_error_set(error, SV_ERROR_FOREIGN, "HTML, but with no kernel trace in it");
	else if (decoder->is_cut || decoder->lines.input->cut_short)
		sv_error_set(error, SV_ERROR_INPUT, "cut short before the end of its first event");
	else
		sv_error_set(error, SV_ERROR_INPUT,
			     "the trace has no events: were any enabled, and was tracing on?");
	return fail(error, line);
}

/* Takes a line that gave no event. False if reading cannot go on. */
static bool take_other_line(struct decoder *decoder, enum outcome outcome, bool is_comment,
			    struct sv_error *error)
{
	if (outcome == NO_HEAD)
		return take_headless_line(decoder, is_comment) || sv_fail_memory(error);
	if (outcome == OLD_SWITCH)
		return sv_fail(
			error, SV_ERROR_INPUT,
			"this switch is in the form of Linux 2.6.32 or before, which is not read; record on a newer kernel");
	decoder->lacks_unit |= outcome == NO_UNIT;
	count_damage(decoder);
	return outcome != FAILED;
}

static __attribute__((noinline)) enum sv_step
next_of_any_line(struct decoder *decoder, struct sv_linux_event *event, struct sv_error *error)
{
	const struct sv_ftrace_line *line = &decoder->line;
	enum sv_step step;

	while ((step = sv_ftrace_next_line(&decoder->lines, &decoder->line, error)) ==
	       SV_STEP_MORE) {
		if (decoder->section != SV_FTRACE_NOT_HTML) {
			decoder->section = sv_ftrace_section_of(line->text, decoder->section);
			if (decoder->section != SV_FTRACE_NOT_HTML &&
			    decoder->section != SV_FTRACE_IN_BLOCK)
				continue;
		}

		const bool is_comment = sv_ftrace_starts(line->text.at, "# ");
		struct parts parts;
		enum outcome outcome = is_comment ? NO_HEAD
						  : parse(decoder, line->text, &decoder->states,
							  &parts, event, error);

		if (outcome == EVENT &&
		    ((line->unterminated && !is_whole(decoder, &parts, event)) ||
		     (line->text.length > SV_FTRACE_BLOCK_SIZE && sv_ftrace_has_hole(line->text))))
			outcome = DAMAGED;
		if (outcome == EVENT && take_event(decoder, &parts, event))
			return SV_STEP_MORE;
		if (outcome != EVENT && !take_other_line(decoder, outcome, is_comment, error))
			return fail(error, decoder->lines.count);
		if (!decoder->stats.events && decoder->stats.damaged == MOST_DAMAGE_AT_START)
			return fail_without_events(decoder, error);
	}
	if (step == SV_STEP_FAILED)
		return fail(error, 0);
	return step == SV_STEP_END && !decoder->stats.events ? fail_without_events(decoder, error)
							     : step;
}

static enum sv_step next(void *self, struct sv_linux_event *event, struct sv_error *error)
{
	struct decoder *decoder = self;
	struct sv_ftrace_usual_line room;
	const struct sv_ftrace_usual_line *usual =
		decoder->section == SV_FTRACE_NOT_HTML
			? sv_input_decode(decoder->lines.input, &sv_ftrace_chunk_decoder,
					  &decoder->style, &room)
			: NULL;

	if (!usual)
		return next_of_any_line(decoder, event, error);
	*event = usual->event;
	decoder->line = (struct sv_ftrace_line){ usual->text, event->position, false };
	decoder->lines.count++;
	count_event(decoder, event);
	return SV_STEP_MORE;
}

/* Most events are never described, so a line is parsed again for that. */
static bool describe_line(struct decoder *decoder, struct sv_substring line,
			  struct sv_record *record, struct sv_error *error)
{
	struct sv_ftrace_states states = decoder->states;
	struct parts parts;
	struct sv_linux_event event;
	const enum outcome outcome = parse(decoder, line, &states, &parts, &event, error);

	if (outcome != EVENT)
		return outcome != FAILED && sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	sv_ftrace_make_record(record, &event, &parts.head, &parts.body);
	if (record->brief)
		sv_linux_write_brief(record, &event);
	return !record->text.failed || sv_fail_memory(error);
}

static bool describe(void *self, struct sv_record *record, struct sv_error *error)
{
	struct decoder *decoder = self;

	if (describe_line(decoder, decoder->line.text, record, error))
		return true;
	fail(error, 0);
	return false;
}

/* The kernel and trace-cmd print a frame as "=> FUNCTION", and perf as "ADDRESS FUNCTION (FILE)"
 * after a tab. NULL if the line is neither. */
static const char *take_frame(struct decoder *decoder, struct sv_substring line)
{
	const char *const start = sv_skip_spaces(line.at), *const end = sv_substring_end(line);
	const char *const address_end = start + strspn(start, "0123456789abcdef");
	struct sv_ftrace_head head;
	struct sv_linux_event event;

	if (start + strlen("=> ") < end && sv_ftrace_starts(start, "=> "))
		return sv_skip_spaces(start + strlen("=> "));
	if (start == line.at || address_end == start || address_end >= end || *address_end != ' ' ||
	    sv_ftrace_parse_head(line, &decoder->style.layout, &head, &event))
		return NULL;
	return address_end + 1;
}

/* Adds the frames that are on the lines from that position on. False when memory runs out. */
static bool add_frames(struct decoder *decoder, int64_t position, struct sv_record_brief *brief,
		       struct sv_error *error)
{
	for (int count = 0; count < SV_LINUX_MOST_FRAMES; count++) {
		const int64_t start = position;
		struct sv_substring line;

		if (!sv_ftrace_line_at(&decoder->lines, &position, &line, error))
			return error->code != SV_ERROR_MEMORY;

		const char *const frame = position > start ? take_frame(decoder, line) : NULL;

		if (!frame)
			break;
		sv_linux_add_frame(brief, sv_substring_between(frame, sv_substring_end(line)));
	}
	return true;
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct decoder *decoder = self;
	struct sv_substring line;
	int64_t after = position;

	if (sv_ftrace_line_at(&decoder->lines, &after, &line, error) &&
	    describe_line(decoder, line, record, error) &&
	    (!record->brief || after == position ||
	     add_frames(decoder, after, record->brief, error)))
		return true;
	fail(error, 0);
	return false;
}

static struct sv_kernel_stats stats(const void *self)
{
	return ((const struct decoder *)self)->stats;
}

static void add_warnings(const void *self, struct sv_warning_list *warnings)
{
	const struct decoder *decoder = self;
	const int64_t damaged = decoder->stats.damaged;
	const char *const cut = decoder->is_cut                   ? "in the middle of a line"
				: decoder->lines.input->cut_short ? "in its compressed data"
				: decoder->section == SV_FTRACE_IN_BLOCK
					? "before the closing </script>"
					: NULL;

	if (cut)
		sv_warn_of_cut(warnings, cut, decoder->stats.events)->line =
			decoder->lines.count + !decoder->line.unterminated;
	if (damaged)
		sv_warn(warnings, SV_WARN_PARTIAL, "skipped %s %s", sv_count(damaged).text,
			sv_plural(damaged, "line that does not parse",
				  "lines that do not parse; this is the first"))
			->line = decoder->first_damaged;
}

const struct sv_kernel_decoder sv_ftrace_decoder = {
	.streams = true,
	.open = open_decoder,
	.close = close_decoder,
	.next = next,
	.describe = describe,
	.read_back = read_back,
	.stats = stats,
	.add_warnings = add_warnings,
};
