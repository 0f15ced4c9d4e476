/* The viewer without a terminal: keys go in, and the grid comes out as text. */
#ifndef TESTS_SCREEN_H
#define TESTS_SCREEN_H

#include "tests/support/support.h"
#include "ui/startup.h"
#include "ui/work.h"

struct screen {
	struct sv_viewer viewer;
	struct sv_options *options;
	struct sv_ui_settings settings;
	struct sv_host host;

	struct sv_grid grid;
	struct sv_text text;
};

#define IN_COLOUR ((struct sv_capabilities){ 256, 65536, &sv_unicode_glyphs })
#define IN_ASCII ((struct sv_capabilities){ 0, 0, &sv_ascii_glyphs })

/* Sets a UTF-8 locale, and a configuration folder that holds nothing: scratch_path("schedview"). */
void screen_prepare(void);

/* At 80x24 in colour. It takes the options over; they may be NULL. `screen_begin` reads nothing. */
struct screen *screen_begin(const char *path, struct sv_options *options);
struct screen *screen_open(const char *path, struct sv_options *options);
/* A and B, as --diff opens them. */
struct screen *screen_begin_pair(const char *a, const char *b, struct sv_options *options);
struct screen *screen_open_pair(const char *a, const char *b, struct sv_options *options);
void screen_close(struct screen *screen);

/* Key names with spaces between, such as "e + Enter". */
void screen_press(struct screen *screen, const char *keys);
/* Each character as a key, then Enter: ":goto 5ms". */
void screen_enter(struct screen *screen, const char *line);
void screen_point(struct screen *screen, enum sv_key key, int x, int y);

/* These draw a frame. The text lasts until the next call. */
const char *screen_text(struct screen *screen);
const char *screen_row(struct screen *screen, int y);
/* The first row that holds the text, or -1. */
int screen_find(struct screen *screen, const char *text);

/* The last frame's styles: a letter for each cell, and then what each letter stands for. */
const char *screen_styles(struct screen *screen);

/* The selected job as "LABEL:NUMBER", or "" for none. */
const char *screen_job(struct screen *screen);
int64_t screen_misses(const struct screen *screen);
/* Whether the status line shows a problem, as it does when a command is refused. */
bool screen_complains(const struct screen *screen);

/* For tests that include unit.h. */
#define assert_job(screen, name) assert_string_equal(screen_job(screen), name)
#define assert_shows(screen, text) assert_contains(screen_text(screen), text)
#define assert_hides(screen, text) assert_equal(screen_find(screen, text), -1)

#endif
