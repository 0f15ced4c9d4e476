/* The line editor for commands, searches and filters. */
#ifndef SV_UI_PROMPT_H
#define SV_UI_PROMPT_H

#include "base/string_list.h"
#include "ui/memory.h"

enum sv_prompt_kind {
	SV_PROMPT_NONE,
	SV_PROMPT_COMMAND,
	SV_PROMPT_SEARCH,
	SV_PROMPT_FILTER,
	SV_PROMPT_KINDS,
};

#define SV_PROMPT_SIGNS " :/&"

struct sv_prompt {
	enum sv_prompt_kind kind;
	struct sv_text line;
	size_t cursor;             /* in bytes */
	struct sv_text candidates; /* what Tab found, until the next key */
	struct sv_strings histories[SV_PROMPT_KINDS];
	size_t recalled; /* the history entry on the line, or the count for none */
};

void sv_prompt_open(struct sv_prompt *prompt, enum sv_prompt_kind kind, const char *line);
/* Handles any key but Enter, Esc and Tab. */
void sv_prompt_edit(struct sv_prompt *prompt, uint32_t key);
/* Replaces the bytes from `from` to the cursor, and leaves the cursor after the new ones. */
void sv_prompt_replace(struct sv_prompt *prompt, size_t from, const char *text, size_t length);
/* Closes the prompt and adds its line to the history. */
void sv_prompt_accept(struct sv_prompt *prompt);
void sv_prompt_free(struct sv_prompt *prompt);

#endif
