#include "formats/btf/decode.h"

#include "base/unicode.h"
#include "formats/btf/freertos.h"

#include <stdlib.h>

enum {
	USUAL_LINE = 256
};

enum outcome {
	ENTRY,
	NO_ENTRY,
	DAMAGED,
	FAILED,
};

struct meaning {
	const char *event;
	enum sv_btf_kind kind;
};

static enum sv_btf_kind look_up(const struct meaning *meaning, struct sv_substring event)
{
	while (meaning->event && !sv_substring_is(event, meaning->event))
		meaning++;
	return meaning->kind;
}

static enum sv_btf_kind kind_of(const struct sv_btf_line *line)
{
	static const struct meaning of_task[] = {
		{ "activate", SV_BTF_ACTIVATE },
		{ "mtalimitexceeded", SV_BTF_REJECT },
		{ "start", SV_BTF_START },
		{ "resume", SV_BTF_RESUME },
		{ "preempt", SV_BTF_PREEMPT },
		{ "wait", SV_BTF_WAIT },
		{ "release", SV_BTF_RELEASE },
		{ "poll", SV_BTF_POLL },
		{ "run", SV_BTF_RUN },
		{ "park", SV_BTF_PREEMPT },
		{ "poll_parking", SV_BTF_POLL_PARKING },
		{ "release_parking", SV_BTF_RELEASE_PARKING },
		{ "terminate", SV_BTF_TERMINATE },
		{ NULL, SV_BTF_TASK_OTHER },
	};
	static const struct meaning of_runnable[] = { { "start", SV_BTF_RUNNABLE_START },
						      { "terminate", SV_BTF_RUNNABLE_END },
						      { NULL, SV_BTF_OTHER } };
	static const struct meaning of_semaphore[] = {
		{ "requestsemaphore", SV_BTF_AWAIT },
		{ "exclusivesemaphore", SV_BTF_AWAIT },
		{ "waiting", SV_BTF_AWAIT },
		{ "assigned", SV_BTF_TAKE },
		{ "lock", SV_BTF_TAKE },
		{ "released", SV_BTF_GIVE },
		{ "unlock", SV_BTF_GIVE },
		{ NULL, SV_BTF_OTHER },
	};
	static const struct meaning of_event[] = { { "wait_event", SV_BTF_AWAIT },
						   { "set_event", SV_BTF_SET_EVENT },
						   { NULL, SV_BTF_OTHER } };
	static const struct meaning of_stimulus[] = { { "trigger", SV_BTF_TRIGGER },
						      { NULL, SV_BTF_OTHER } };
	static const struct meaning of_core[] = { { "set_frequency", SV_BTF_FREQUENCY },
						  { "set_frequence", SV_BTF_FREQUENCY },
						  { NULL, SV_BTF_CORE_OTHER } };
	static const struct {
		const char *type;
		const struct meaning *meanings;
	} types[] = {
		{ "T", of_task },       { "I", of_task },        { "ISR", of_task },
		{ "R", of_runnable },   { "SEM", of_semaphore }, { "EVENT", of_event },
		{ "STI", of_stimulus }, { "C", of_core },
	};

	for (size_t i = 0; i < SV_COUNT(types); i++)
		if (sv_substring_is(line->type, types[i].type))
			return look_up(types[i].meanings, line->event);
	return SV_BTF_OTHER;
}

/* Returns its length, or 0 if it is too long. */
static size_t write_type(const struct sv_btf_line *line, char type[SV_BTF_LONGEST_TYPE + 1])
{
	const size_t length = line->type.length + 1 + line->event.length;

	if (length > SV_BTF_LONGEST_TYPE)
		return 0;
	memcpy(type, line->type.at, line->type.length);
	type[line->type.length] = '.';
	memcpy(type + line->type.length + 1, line->event.at, line->event.length);
	type[length] = '\0';
	return length;
}

static bool add_type(struct sv_btf_decoder *decoder, const char *type, size_t length,
		     struct sv_error *error)
{
	if (decoder->kinds.count == SV_TYPE_LIMIT) {
		sv_error_set_type_limit(error);
		return false;
	}
	return (SV_APPEND(decoder->kinds, kind_of(&decoder->line)) &&
		sv_names_add(&decoder->types, type, length) != SV_NONE) ||
	       sv_fail_memory(error);
}

static bool add_name(struct sv_btf_decoder *decoder, struct sv_substring name, uint32_t *index,
		     struct sv_error *error)
{
	*index = sv_names_add(&decoder->names, name.at, name.length);
	if (*index < SV_BTF_NAME_LIMIT)
		return true;
	return *index == SV_NONE ? sv_fail_memory(error)
				 : sv_fail(error, SV_ERROR_INPUT, "more names than the limit of %s",
					   sv_count(SV_BTF_NAME_LIMIT).text);
}

static bool take_scale(struct sv_btf_decoder *decoder, struct sv_substring unit,
		       struct sv_error *error)
{
	static const char *const units[] = { "ps", "ns", "us", "ms", "s" };
	struct sv_tick tick = { 0 };

	for (size_t i = 0; i < SV_COUNT(units); i++)
		if (sv_substring_is(unit, units[i]))
			tick = (struct sv_tick){ 1, 3 * (int)i - 3 };
	if (!tick.digits)
		return sv_fail(
			error, SV_ERROR_INPUT,
			"its #timeScale is none of ps, ns, us, ms and s; give the length of a tick with --time-unit");
	if (decoder->usable && tick.exponent != decoder->tick.exponent)
		return sv_fail(error, SV_ERROR_INPUT,
			       "its #timeScale changes, as if two traces were joined");
	decoder->tick = tick;
	return true;
}

static bool take_header(struct sv_btf_decoder *decoder, struct sv_substring line,
			struct sv_error *error)
{
	struct sv_substring value;

	if (memmem(line.at, line.length, "\r#", strlen("\r#")))
		return sv_fail(error, SV_ERROR_INPUT, SV_CR_ADVICE);
	if (sv_btf_header(line, "creator", &value))
		decoder->is_freertos |= sv_substring_take(&value, "FreeRTOS trace logger");
	else if (sv_btf_header(line, "ringOverflow", &value))
		decoder->overflowed |= sv_substring_is(value, "true");
	else if (sv_btf_header(line, "truncated", &value))
		decoder->truncated |= sv_substring_is(value, "true");
	else if (sv_btf_header(line, "timeScale", &value) &&
		 !(decoder->settings->given & SV_TAKES_TIME_UNIT))
		return take_scale(decoder, value, error);
	return true;
}

static enum outcome take_other_line(struct sv_btf_decoder *decoder, struct sv_substring text,
				    struct sv_error *error)
{
	text = sv_substring_trim(text);
	if (text.length && *text.at != '#')
		return DAMAGED;
	return take_header(decoder, text, error) ? NO_ENTRY : FAILED;
}

static bool find_tick(struct sv_btf_decoder *decoder, struct sv_error *error)
{
	decoder->tick = decoder->settings->tick;
	return decoder->settings->given & SV_TAKES_TIME_UNIT ||
	       sv_fail(error, SV_ERROR_INPUT,
		       "no #timeScale comes before its first record; give the length of a tick with --time-unit");
}

static enum outcome decode(struct sv_btf_decoder *decoder, struct sv_substring text,
			   bool unterminated, struct sv_btf_entry *entry, struct sv_error *error)
{
	const struct sv_btf_line *line = &decoder->line;
	char type[SV_BTF_LONGEST_TYPE + 1];

	if (!sv_btf_parse(text, &decoder->line))
		return take_other_line(decoder, text, error);
	if (!decoder->tick.digits && !find_tick(decoder, error))
		return FAILED;

	const size_t length = write_type(line, type);

	if (!length || !sv_ticks_to_ns(line->ticks, decoder->tick, &entry->time_ns))
		return DAMAGED;
	entry->type = sv_names_find(&decoder->types, type, length);
	if (entry->type == SV_NONE) {
		const enum sv_btf_kind kind = kind_of(line);

		/* An event that is new and unknown, with nothing after it, may be part of a word.
		 */
		if (memchr(type, '\0', length) ||
		    (unterminated && line->event.at + line->event.length == text.at + text.length &&
		     (kind == SV_BTF_OTHER || kind == SV_BTF_TASK_OTHER ||
		      kind == SV_BTF_CORE_OTHER)))
			return DAMAGED;
		entry->type = (uint32_t)decoder->kinds.count;
		if (!add_type(decoder, type, length, error))
			return FAILED;
	}

	struct sv_substring source = line->source, target = line->target, note = line->note;
	char name[SV_FREERTOS_NAME_SIZE];

	entry->kind = decoder->kinds.items[entry->type];
	entry->instance = line->instance;
	entry->value = SV_UNKNOWN;
	if (entry->kind == SV_BTF_FREQUENCY && sv_btf_take_number(&note, &entry->value) &&
	    note.length && *note.at != '.')
		entry->value = SV_UNKNOWN;
	if (decoder->is_freertos && !sv_freertos_decode(line, entry, &source, &target, name))
		return DAMAGED;
	return add_name(decoder, source, &entry->source, error) &&
			       add_name(decoder, target, &entry->target, error)
		       ? ENTRY
		       : FAILED;
}

/* Takes the line that the window is at. Without a newline, it runs to the window's end. */
static inline struct sv_substring take_line(struct sv_window *window, const char *newline)
{
	const char *const start =
		window->at + (sv_window_offset(window, window->at)
				      ? 0
				      : sv_byte_order_mark_in(window->at, sv_window_left(window)));

	window->at = newline ? newline + 1 : window->end;
	return sv_substring_between(start, newline ? newline : window->end);
}

static enum sv_step fail_as_empty(const struct sv_btf_decoder *decoder, struct sv_error *error)
{
	sv_error_set(
		error, SV_ERROR_INPUT, "%s",
		decoder->damaged
			? "no line is a BTF record, of the form TIME,SOURCE,INSTANCE,TYPE,TARGET,INSTANCE,EVENT"
		: decoder->cut_at || decoder->input->cut_short
			? "cut short before the end of its first record"
			: "the BTF file has headers, but no records");
	return sv_input_fail_at(decoder->input,
				decoder->damaged ? decoder->first_damaged : SV_UNKNOWN, error);
}

enum sv_step sv_btf_next(struct sv_btf_decoder *decoder, struct sv_btf_entry *entry,
			 struct sv_error *error)
{
	struct sv_window *window = &decoder->input->window;

	for (;;) {
		const char *const newline = memchr(window->at, '\n', sv_window_left(window));

		if (!newline) {
			const enum sv_step step = sv_input_fill(decoder->input, error);

			if (step == SV_STEP_MORE)
				continue;
			if (step != SV_STEP_END || !sv_window_left(window))
				return step == SV_STEP_END && !decoder->usable
					       ? fail_as_empty(decoder, error)
					       : step;
		}
		entry->position = sv_window_offset(window, window->at);

		const struct sv_substring text = take_line(window, newline);
		const enum outcome outcome =
			!newline && decoder->input->cut_short
				? DAMAGED
				: decode(decoder, text, !newline, entry, error);

		if (outcome == ENTRY) {
			decoder->usable++;
			return SV_STEP_MORE;
		}
		if (outcome == FAILED)
			return sv_input_fail_at(decoder->input, entry->position, error);
		if (outcome == DAMAGED && !newline)
			decoder->cut_at = entry->position;
		else if (outcome == DAMAGED && !decoder->damaged++)
			decoder->first_damaged = entry->position;
	}
}

static bool describe_line(const struct sv_btf_decoder *decoder, const struct sv_btf_line *line,
			  struct sv_record *record, struct sv_error *error)
{
	char type[SV_BTF_LONGEST_TYPE + 1];
	int64_t time_ns;

	if (!write_type(line, type) || !sv_ticks_to_ns(line->ticks, decoder->tick, &time_ns))
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	sv_record_start(record, time_ns, type);
	sv_btf_add_fields(line, record);
	return !record->text.failed || sv_fail_memory(error);
}

bool sv_btf_describe(const struct sv_btf_decoder *decoder, struct sv_record *record,
		     struct sv_error *error)
{
	return describe_line(decoder, &decoder->line, record, error);
}

bool sv_btf_read_back(struct sv_btf_decoder *decoder, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct sv_window *window = &decoder->back_window;
	const char *newline = NULL;
	struct sv_btf_line line;

	for (size_t length = USUAL_LINE; !newline && length <= SV_RECORD_LIMIT; length *= 2) {
		if (!sv_input_seek(decoder->input, window, position, length, error))
			return false;
		newline = memchr(window->at, '\n', sv_window_left(window));
		if (sv_window_left(window) < length)
			break;
	}
	return sv_btf_parse(take_line(window, newline), &line)
		       ? describe_line(decoder, &line, record, error)
		       : sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
}

void sv_btf_add_warnings(const struct sv_btf_decoder *decoder)
{
	struct sv_warning_list *warnings = decoder->settings->warnings;
	struct sv_input *input = decoder->input;

	if (decoder->cut_at)
		sv_warning_set_offset(
			sv_warn_of_cut(warnings, "in the middle of a record", decoder->usable),
			input, decoder->cut_at);
	else if (input->cut_short)
		sv_warn_of_cut(warnings, "in its compressed data", decoder->usable);
	else if (decoder->truncated)
		sv_warn_of_cut(warnings, "when it was dumped, as its header says", decoder->usable);
	if (decoder->damaged)
		sv_warning_set_offset(
			sv_warn_of_damage(
				warnings, decoder->damaged,
				"lacks a possible time or one of a record's seven fields"),
			input, decoder->first_damaged);
}

void sv_btf_decoder_clear(struct sv_btf_decoder *decoder)
{
	sv_names_free(&decoder->types);
	free(decoder->kinds.items);
	sv_names_free(&decoder->names);
	free(decoder->back_window.bytes);
	*decoder = (struct sv_btf_decoder){ decoder->input, .settings = decoder->settings };
}
