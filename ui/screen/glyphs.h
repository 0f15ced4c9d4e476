/* The characters that the screen is drawn with. None is Braille or from the alternate set. */
#ifndef SV_UI_GLYPHS_H
#define SV_UI_GLYPHS_H

#include <stdint.h>

enum {
	SV_EIGHTHS = 8
};

struct sv_glyphs {
	uint32_t lower[SV_EIGHTHS + 1]; /* blocks of 0 to 8 eighths of a cell */
	uint32_t miss, outlier, rejection, idle, stalled, unknown;
	/* A task's lane. The late ones stand in where there is no colour. */
	uint32_t running, late_running, waiting, late_waiting, blocked, pending;
	uint32_t uninterruptible, throttled;
	uint32_t release, deadline, release_and_deadline, finish;
	uint32_t privileged; /* running boosted, or non-preemptively */
	uint32_t inversion;  /* waiting, though G-EDF would run it */
	uint32_t instant;
	uint32_t slice_start; /* where there is no colour */
	uint32_t rule, tick, cursor, pointer, bar, ellipsis;
	uint32_t unfolded, folded, up, down;
	const char *arrow; /* with a space on either side */
};

extern const struct sv_glyphs sv_unicode_glyphs;
/* What the Linux console's font has. */
extern const struct sv_glyphs sv_console_glyphs;
extern const struct sv_glyphs sv_ascii_glyphs;

#endif
