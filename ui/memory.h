/* When memory runs out, ui/ restores the terminal, says so and exits. Its functions therefore
 * report no such failure of their own. */
#ifndef SV_UI_MEMORY_H
#define SV_UI_MEMORY_H

#include "base/text.h"

_Noreturn void sv_exit_out_of_memory(void);
/* Has that call `restore` first, unless it is NULL. */
void sv_set_exit_hook(void (*restore)(void));

/* Takes the result of a library call that can fail only for lack of memory. */
static inline void sv_must(bool ok)
{
	if (!ok)
		sv_exit_out_of_memory();
}

/* Takes and returns the result of a library call that can also fail for other reasons. */
static inline bool sv_may_fail(bool ok, const struct sv_error *error)
{
	sv_must(ok || error->code != SV_ERROR_MEMORY);
	return ok;
}

#define SV_PUSH(array, ...) sv_must(SV_APPEND(array, __VA_ARGS__))

/* sv_text_string(), which exits rather than give a text that lacks a part. */
const char *sv_string(const struct sv_text *text);
void sv_set_text(struct sv_text *text, const char *string);

/* Declares an empty text, which is checked and freed when it goes out of scope. */
#define SV_LOCAL_TEXT(name) struct sv_text name __attribute__((cleanup(sv_end_text))) = { 0 }
void sv_end_text(struct sv_text *text);

#endif
