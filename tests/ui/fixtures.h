/* Traces and checks that several of the viewer's tests share. */
#ifndef TESTS_UI_FIXTURES_H
#define TESTS_UI_FIXTURES_H

#include "tests/support/screen.h"

/* A Chrome trace of three frames, and an ftrace text of two threads on one processor. */
struct path frames_file(void);
struct path threads_file(void);
struct screen *open_frames(void);
struct screen *open_threads(void);

struct screen *open_named_sample(const char *name);
struct screen *open_text(const char *name, const char *text, struct sv_options *options);
/* The first row that holds the text, which must be on the screen. */
const char *row_with(struct screen *screen, const char *text);

/* These compare with tests/screens/NAME.txt, and its -colours or -ascii variant. */
void compare_saved(const char *name, const char *found);
void compare_in_colour(const char *name, struct screen *screen);
void compare_in_ascii(const char *name, struct screen *screen);

#endif
