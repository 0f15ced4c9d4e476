/* Text for people: padded, wrapped and written out. */
#ifndef SV_OUTPUT_PROSE_H
#define SV_OUTPUT_PROSE_H

#include "base/text.h"

#include <stdio.h>

/* Writes the text out and empties it. Write errors are left for the caller to find in `out`. */
bool sv_flush_text(struct sv_text *text, FILE *out, struct sv_error *error);
/* Adds a string made printable, in at least `width` columns; negative pads on the right. */
void sv_text_add_padded(struct sv_text *text, const char *string, int width);
/* Adds the words and a newline, starting at column `indent`, in lines that fit 79 columns
 * unless one word does not. */
void sv_text_add_wrapped(struct sv_text *text, const char *words, int indent);
/* The same for a text of words, which is then emptied. */
void sv_text_move_wrapped(struct sv_text *text, struct sv_text *words, int indent);
/* "3 jobs", or "jobs unknown", after `before`. */
void sv_add_counted(struct sv_text *text, const char *before, int64_t count, const char *one,
		    const char *many);
/* A long name loses its middle, since names that differ mostly do so at the end. */
void sv_add_shortened(struct sv_text *text, const char *name, int room);

#endif
