#include "ui/screen/keys.h"

#include "base/array.h"
#include "base/unicode.h"

#include <stdio.h>
#include <strings.h>

static const struct {
	const char *name;
	uint32_t key;
} names[] = {
	{ "Space", ' ' },
	{ "Tab", SV_KEY_TAB },
	{ "Shift-Tab", SV_KEY_BACK_TAB },
	{ "Enter", SV_KEY_ENTER },
	{ "Esc", SV_KEY_ESCAPE },
	{ "Backspace", SV_KEY_BACKSPACE },
	{ "Delete", SV_KEY_DELETE },
	{ "Up", SV_KEY_UP },
	{ "Down", SV_KEY_DOWN },
	{ "Left", SV_KEY_LEFT },
	{ "Right", SV_KEY_RIGHT },
	{ "Home", SV_KEY_HOME },
	{ "End", SV_KEY_END },
	{ "PgUp", SV_KEY_PAGE_UP },
	{ "PgDn", SV_KEY_PAGE_DOWN },
};

struct sv_figure sv_key_name(uint32_t key)
{
	struct sv_figure name = { "" };

	for (size_t i = 0; i < SV_COUNT(names); i++) {
		if (names[i].key == key) {
			snprintf(name.text, sizeof(name.text), "%s", names[i].name);
			return name;
		}
	}
	if (key >= SV_KEY_F1)
		snprintf(name.text, sizeof(name.text), "F%u", key - SV_KEY_F1 + 1);
	else if (key < ' ')
		snprintf(name.text, sizeof(name.text), "Ctrl-%c", (int)(key + '@'));
	else
		sv_utf8_encode(key, name.text);
	return name;
}

static uint32_t named_among(const char *name, uint32_t first, uint32_t last)
{
	for (uint32_t key = first; key <= last; key++)
		if (strcasecmp(sv_key_name(key).text, name) == 0)
			return key;
	return SV_KEY_NONE;
}

uint32_t sv_key_named(const char *name)
{
	const char *rest = name;
	const uint32_t first = *name ? sv_utf8_next(&rest) : SV_KEY_NONE;

	if (!*rest)
		return first;
	return named_among(name, 1, ' ') | named_among(name, SV_KEY_BACKSPACE, SV_KEY_BACKSPACE) |
	       named_among(name, SV_KEY_UP, SV_KEY_F12);
}
