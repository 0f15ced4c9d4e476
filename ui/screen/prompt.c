#include "ui/screen/prompt.h"

#include "base/unicode.h"
#include "ui/screen/keys.h"

#include <string.h>

enum {
	LONGEST_LINE = 4096
};

void sv_prompt_replace(struct sv_prompt *prompt, size_t from, const char *text, size_t length)
{
	const char *line = sv_string(&prompt->line);
	struct sv_text changed = { 0 };

	sv_text_add_bytes(&changed, line, from);
	sv_text_add_bytes(&changed, text, length);
	sv_text_add(&changed, line + prompt->cursor);
	sv_must(!changed.failed);
	if (changed.bytes.count > LONGEST_LINE) {
		sv_text_free(&changed);
		return;
	}
	sv_text_free(&prompt->line);
	prompt->line = changed;
	prompt->cursor = from + length;
}

static void set_line(struct sv_prompt *prompt, const char *line)
{
	prompt->cursor = prompt->line.bytes.count;
	sv_prompt_replace(prompt, 0, line, strlen(line));
}

void sv_prompt_open(struct sv_prompt *prompt, enum sv_prompt_kind kind, const char *line)
{
	prompt->kind = kind;
	prompt->recalled = prompt->histories[kind].list.count;
	sv_text_clear(&prompt->candidates);
	set_line(prompt, line);
}

static size_t character_before(const struct sv_prompt *prompt)
{
	size_t at = prompt->cursor - (prompt->cursor > 0);

	while (at > 0 && (prompt->line.bytes.items[at] & 0xc0) == 0x80)
		at--;
	return at;
}

static size_t character_after(const struct sv_prompt *prompt)
{
	const char *line = sv_string(&prompt->line), *at = line + prompt->cursor;

	if (*at)
		sv_utf8_next(&at);
	return (size_t)(at - line);
}

static size_t word_before(const struct sv_prompt *prompt)
{
	size_t at = prompt->cursor;

	while (at > 0 && prompt->line.bytes.items[at - 1] == ' ')
		at--;
	while (at > 0 && prompt->line.bytes.items[at - 1] != ' ')
		at--;
	return at;
}

static void delete_to(struct sv_prompt *prompt, size_t other_end)
{
	const size_t from = other_end < prompt->cursor ? other_end : prompt->cursor;

	prompt->cursor += other_end - from;
	sv_prompt_replace(prompt, from, "", 0);
}

static void recall(struct sv_prompt *prompt, bool older)
{
	const struct sv_strings *history = &prompt->histories[prompt->kind];

	if (prompt->recalled == (older ? 0 : history->list.count))
		return;
	prompt->recalled = older ? prompt->recalled - 1 : prompt->recalled + 1;
	set_line(prompt, prompt->recalled < history->list.count
				 ? history->list.items[prompt->recalled]
				 : "");
}

void sv_prompt_edit(struct sv_prompt *prompt, uint32_t key)
{
	char bytes[SV_UTF8_MAX];

	switch (key) {
	case SV_KEY_LEFT:
	case SV_KEY_RIGHT:
		prompt->cursor =
			key == SV_KEY_LEFT ? character_before(prompt) : character_after(prompt);
		break;
	case SV_KEY_HOME:
	case SV_CONTROL('a'):
		prompt->cursor = 0;
		break;
	case SV_KEY_END:
	case SV_CONTROL('e'):
		prompt->cursor = prompt->line.bytes.count;
		break;
	case SV_KEY_UP:
	case SV_KEY_DOWN:
		recall(prompt, key == SV_KEY_UP);
		break;
	case SV_KEY_BACKSPACE:
	case SV_KEY_DELETE:
		delete_to(prompt, key == SV_KEY_DELETE ? character_after(prompt)
						       : character_before(prompt));
		break;
	case SV_CONTROL('w'):
		delete_to(prompt, word_before(prompt));
		break;
	case SV_CONTROL('u'):
	case SV_CONTROL('k'):
		delete_to(prompt, key == SV_CONTROL('u') ? 0 : prompt->line.bytes.count);
		break;
	default:
		if (key < SV_KEY_UP && !sv_is_control(key))
			sv_prompt_replace(prompt, prompt->cursor, bytes,
					  sv_utf8_encode(key, bytes));
	}
}

void sv_prompt_accept(struct sv_prompt *prompt)
{
	struct sv_strings *history = &prompt->histories[prompt->kind];
	const char *line = sv_string(&prompt->line);
	struct sv_error error;

	if (*line && (!history->list.count ||
		      strcmp(history->list.items[history->list.count - 1], line) != 0))
		sv_must(sv_strings_add(history, line, &error));
	prompt->kind = SV_PROMPT_NONE;
}

void sv_prompt_free(struct sv_prompt *prompt)
{
	sv_text_free(&prompt->line);
	sv_text_free(&prompt->candidates);
	for (size_t kind = 0; kind < SV_PROMPT_KINDS; kind++)
		sv_strings_free(&prompt->histories[kind]);
}
