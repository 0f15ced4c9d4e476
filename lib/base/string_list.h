/* A list that owns its strings. A zeroed list is empty. */
#ifndef SV_BASE_STRING_LIST_H
#define SV_BASE_STRING_LIST_H

#include "base/array.h"
#include "base/error.h"

struct sv_strings {
	SV_ARRAY(char *) list;
};

bool sv_strings_add(struct sv_strings *strings, const char *string, struct sv_error *error);
/* Puts those from that index on in the order of their bytes. */
void sv_strings_sort_from(struct sv_strings *strings, size_t first);
void sv_strings_free(struct sv_strings *strings);

/* Frees an owned string, which may be NULL, and puts a copy of another in its place. */
bool sv_replace_string(char **string, const char *with, struct sv_error *error);

#endif
