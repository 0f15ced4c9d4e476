#include "ui/screen/glyphs.h"

#define LETTERS U"ABCDEFGHJKLMNPQR"

/* GLYPH(member, Unicode, Linux console, ASCII) */
#define GLYPHS(GLYPH)                                                                              \
	GLYPH(miss, U'✗', '!', '!')                                                                \
	GLYPH(outlier, U'●', 'o', 'o')                                                             \
	GLYPH(rejection, 'R', 'R', 'R')                                                            \
	GLYPH(stalled, U'≈', U'≈', '%')                                                            \
	GLYPH(uninterruptible, U'≡', U'≡', 'D')                                                    \
	GLYPH(throttled, '/', '/', '/')                                                            \
	GLYPH(idle, U'·', U'·', '.')                                                               \
	GLYPH(unknown, U'░', U'░', '?')                                                            \
	GLYPH(running, U'▆', U'■', '#')                                                            \
	GLYPH(late_running, U'▓', U'▒', 'X')                                                       \
	GLYPH(waiting, U'─', U'─', '-')                                                            \
	GLYPH(late_waiting, U'═', U'═', 'x')                                                       \
	GLYPH(blocked, U'┄', '~', '~')                                                             \
	GLYPH(pending, U'━', '=', '=')                                                             \
	GLYPH(release, U'↑', U'↑', '^')                                                            \
	GLYPH(deadline, U'↓', U'↓', 'v')                                                           \
	GLYPH(release_and_deadline, U'↕', '*', '*')                                                \
	GLYPH(finish, U'▏', U'│', '|')                                                             \
	GLYPH(privileged, U'█', U'█', 'H')                                                         \
	GLYPH(inversion, U'═', U'═', 'i')                                                          \
	GLYPH(instant, U'◆', '*', '*')                                                             \
	GLYPH(slice_start, '[', '[', '[')                                                          \
	GLYPH(rule, U'─', U'─', '-')                                                               \
	GLYPH(tick, U'╷', U'│', '|')                                                               \
	GLYPH(cursor, U'│', U'│', '|')                                                             \
	GLYPH(pointer, U'▼', U'▼', 'V')                                                            \
	GLYPH(bar, U'█', U'█', '#')                                                                \
	GLYPH(ellipsis, U'…', '~', '~')                                                            \
	GLYPH(unfolded, U'▾', '-', '-')                                                            \
	GLYPH(folded, U'▸', '+', '+')                                                              \
	GLYPH(arrow, " → ", " → ", " -> ")                                                         \
	GLYPH(up, U'▲', U'▲', '^')                                                                 \
	GLYPH(down, U'▼', U'▼', 'v')                                                               \
	GLYPH(upper_half, U'▀', U'▀', '"')                                                         \
	GLYPH(plus_minus, "±", "±", "+-")                                                          \
	GLYPH(left, U" ▏▎▍▌▋▊▉█", U" ││▌▌▌███", U" ||||####")                                      \
	GLYPH(joints, U"·╵╷│─╯╮┤─╰╭├─┴┬┼", U"·│││─┘┐┤─└┌├─┴┬┼", U".|||-'.+-'.+-+++")               \
	GLYPH(corner, U'└', U'└', '+')                                                             \
	GLYPH(markers, U"●□▲×◆○+▼" LETTERS, U"■o▲x*#+▼" LETTERS, U"ox*#@%&=" LETTERS)              \
	GLYPH(fills, U"█░▓/▒=x:" LETTERS, U"█░▒/#=x:" LETTERS, U"#/o=x:%*" LETTERS)

#define UNICODE(member, unicode, console, ascii) .member = unicode,
#define CONSOLE(member, unicode, console, ascii) .member = console,
#define ASCII(member, unicode, console, ascii) .member = ascii,

const struct sv_glyphs sv_unicode_glyphs = { .lower = { ' ', U'▁', U'▂', U'▃', U'▄', U'▅', U'▆',
							U'▇', U'█' },

					     GLYPHS(UNICODE) };

const struct sv_glyphs sv_console_glyphs = {
	.lower = { ' ', '_', '_', U'▄', U'▄', U'▄', U'█', U'█', U'█' }, GLYPHS(CONSOLE)
};

const struct sv_glyphs sv_ascii_glyphs = { .lower = { ' ', '_', '_', ':', ':', '+', '+', '#', '#' },
					   GLYPHS(ASCII) };
