/* Writes the actions and their keys as Markdown tables, for --list-keys and the manual. */
#ifndef SV_UI_KEY_LIST_H
#define SV_UI_KEY_LIST_H

#include "base/error.h"

#include <stdio.h>

bool sv_list_keys(FILE *out, struct sv_error *error);

#endif
