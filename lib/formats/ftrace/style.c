#include "formats/ftrace/style.h"

#include "formats/ftrace/body.h"
#include "formats/ftrace/lines.h"

/* The slot that holds a name, or else a free one. */
static inline size_t slot_of(const struct sv_ftrace_style *style, struct sv_substring written)
{
	uint64_t word = (unsigned char)*written.at;

	if (written.length >= sizeof(word))
		memcpy(&word, sv_substring_end(written) - sizeof(word), sizeof(word));

	size_t slot = (size_t)((word + written.length) * UINT64_C(0x9e3779b97f4a7c15) >>
			       (64 - SV_FTRACE_TYPE_SLOT_BITS));

	while (style->types[slot].length &&
	       (style->types[slot].length != written.length ||
		memcmp(style->types[slot].written, written.at, written.length) != 0))
		slot = (slot + 1) % SV_COUNT(style->types);
	return slot;
}

bool sv_ftrace_learn_type(struct sv_ftrace_style *style, const struct sv_ftrace_types *types,
			  uint32_t index)
{
	const struct sv_ftrace_type *type = &types->list.items[index];
	const struct sv_name *name = &types->written.list.items[index];
	const struct sv_substring written = { name->text, name->key.length };
	struct sv_ftrace_usual_type *usual = &style->types[slot_of(style, written)];

	if (usual->length || written.length > sizeof(usual->written) ||
	    style->type_count == SV_COUNT(style->types) * 3 / 4 ||
	    style->layout.stamp != SV_FTRACE_SECONDS || type->kind == SV_LINUX_PROCESS_EXIT ||
	    (type->form != SV_FTRACE_PLAIN && type->form != SV_FTRACE_PRINT))
		return false;
	*usual = (struct sv_ftrace_usual_type){ .length = (uint32_t)written.length,
						.index = index,
						.type = *type };
	memcpy(usual->written, written.at, written.length);
	style->type_count++;
	return true;
}

static inline bool parse_line(struct sv_ftrace_style *style, struct sv_substring line,
			      struct sv_linux_event *event)
{
	struct sv_ftrace_head head;
	const char *const rest = sv_ftrace_parse_head(line, &style->layout, &head, event);

	if (!rest || head.is_nuttx)
		return false;

	const struct sv_substring written = sv_ftrace_text_to_colon(rest);
	const struct sv_ftrace_usual_type *usual = &style->types[slot_of(style, written)];

	if (!usual->length)
		return false;

	struct sv_ftrace_states states = { 0 };
	struct sv_ftrace_body body = { .text = sv_substring_between(
					       sv_skip_spaces(sv_substring_end(written)),
					       sv_substring_end(line)) };

	event->type = usual->index;
	event->type_name = usual->type.name;
	event->kind = usual->type.kind;
	return sv_ftrace_parse_body(&body, usual->type.form, &states, event) &&
	       (event->kind != SV_LINUX_SWITCH || sv_ftrace_state_is_plain(body.state));
}

static bool decode_line(void *state, struct sv_window *window, void *record)
{
	struct sv_ftrace_style *style = state;
	struct sv_ftrace_usual_line *line = record;
	const char *const start = window->at;
	const char *const newline = memchr(
		start, '\n', (size_t)sv_min((int64_t)sv_window_left(window), SV_FTRACE_BLOCK_SIZE));

	if (!style->type_count || !newline || sv_find_either(start, '\t', '\n') != newline ||
	    *start == '#')
		return false;
	line->text = sv_ftrace_trim(start, newline);
	if (!parse_line(style, line->text, &line->event))
		return false;
	line->event.position = sv_window_offset(window, start);
	window->at = newline + 1;
	return true;
}

static const char *find_line(const char *at, const char *end)
{
	const char *const newline = memchr(at, '\n', (size_t)(end - at));

	return newline ? newline + 1 : NULL;
}

const struct sv_chunk_decoder sv_ftrace_chunk_decoder = { sizeof(struct sv_ftrace_style),
							  sizeof(struct sv_ftrace_usual_line),
							  find_line, decode_line };
