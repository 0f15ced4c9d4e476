/* Files of the source tree that hold what the program prints or draws.
 * With UPDATE_SCREENS set, they are written anew instead of compared. */
#ifndef TESTS_SAVED_H
#define TESTS_SAVED_H

#include "tests/support/support.h"

/* False, after showing the first line that differs, unless the file holds just that. */
bool is_saved(const char *name, const char *text);
/* The same, for what follows the line with `after` and precedes the line with `before`. */
bool is_saved_between(const char *name, const char *after, const char *before, const char *text);

#endif
