/* The characters that the screen is drawn with. None is Braille or from the alternate set. */
#ifndef SV_UI_GLYPHS_H
#define SV_UI_GLYPHS_H

#include <stdint.h>
#include <uchar.h>

enum {
	SV_EIGHTHS = 8
};

enum sv_cell_side {
	SV_TOP_SIDE = 1,
	SV_BOTTOM_SIDE = 2,
	SV_LEFT_SIDE = 4,
	SV_RIGHT_SIDE = 8,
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

	/* Plots. */
	uint32_t upper_half, corner;
	const char *plus_minus;
	const char32_t *left;            /* like `lower`, for blocks that grow to the right */
	const char32_t *joints;          /* by the sides of the cell that lines reach */
	const char32_t *markers, *fills; /* by series */
};

extern const struct sv_glyphs sv_unicode_glyphs;
/* What the Linux console's font has. */
extern const struct sv_glyphs sv_console_glyphs;
extern const struct sv_glyphs sv_ascii_glyphs;

#endif
