#include "model/selector.h"

#include "base/decimal.h"
#include "base/unicode.h"

#include <fnmatch.h>
#include <string.h>

/* The rest of a selector that starts with the name as we print it, with escapes such as \x1b.
 * NULL if it does not. */
static const char *after_printed(const char *selector, const char *name)
{
	char printed[SV_PRINTABLE_MAX];

	while (*name) {
		const size_t length = sv_next_printable(&name, printed);

		if (strncmp(selector, printed, length) != 0)
			return NULL;
		selector += length;
	}
	return selector;
}

enum sv_fit sv_fit_name(const char *selector, const char *name)
{
	if (strcmp(selector, name) == 0)
		return SV_FIT_NAME;

	const char *const rest = after_printed(selector, name);

	/* A gate or a refresh asks this of every task, and fnmatch() is slow even in plain cases.
	 */
	return rest && !*rest                                                  ? SV_FIT_LABEL
	       : strcmp(selector, "*") == 0                                    ? SV_FIT_GLOB
	       : strpbrk(selector, "*?[\\") && fnmatch(selector, name, 0) == 0 ? SV_FIT_GLOB
									       : SV_FIT_NONE;
}

static bool is_id(const char *text, int64_t id)
{
	int64_t number;

	return sv_decimal_to_integer(text, strlen(text), &number) && number == id;
}

enum sv_fit sv_fit_task(const char *selector, const char *name, int64_t id)
{
	const char *const rest = after_printed(selector, name);

	if (is_id(selector, id))
		return SV_FIT_ID;
	if (rest && *rest == '/' && is_id(rest + 1, id))
		return SV_FIT_LABEL;
	return sv_fit_name(selector, name);
}
