/* Key codes and their names, and mouse events. */
#ifndef SV_UI_KEYS_H
#define SV_UI_KEYS_H

#include "base/units.h"

/* A key is a character, or one of these. */
enum sv_key {
	SV_KEY_NONE = 0,
	SV_KEY_TAB = '\t',
	SV_KEY_ENTER = '\r',
	SV_KEY_ESCAPE = 27,
	SV_KEY_BACKSPACE = 127,
	SV_KEY_UP = 0x110000,
	SV_KEY_DOWN,
	SV_KEY_LEFT,
	SV_KEY_RIGHT,
	SV_KEY_HOME,
	SV_KEY_END,
	SV_KEY_PAGE_UP,
	SV_KEY_PAGE_DOWN,
	SV_KEY_DELETE,
	SV_KEY_BACK_TAB,
	SV_KEY_F1,
	SV_KEY_F12 = SV_KEY_F1 + 11,
	SV_MOUSE_PRESS,
	SV_MOUSE_DRAG,
	SV_MOUSE_WHEEL_UP,
	SV_MOUSE_WHEEL_DOWN,
};

#define SV_CONTROL(letter) ((letter)&0x1f)

struct sv_input_event {
	uint32_t key;
	int x, y; /* of the mouse */
};

/* A name is "x", "Space", "PgUp", "Ctrl-L" or "F2". An unknown one gives SV_KEY_NONE. */
uint32_t sv_key_named(const char *name);
struct sv_figure sv_key_name(uint32_t key);

#endif
