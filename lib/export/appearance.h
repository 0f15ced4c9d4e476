/* The width and the colours of a figure, as plain data. */
#ifndef SV_EXPORT_APPEARANCE_H
#define SV_EXPORT_APPEARANCE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum {
	SV_LEAST_PIXELS = 20,
	SV_MOST_PIXELS = 10000,
	SV_MOST_SERIES_COLOURS = 16,
};

enum sv_length_unit {
	SV_LENGTH_BARE, /* pixels, in a figure */
	SV_LENGTH_PX,
	SV_LENGTH_MM,
	SV_LENGTH_IN,
};

struct sv_length {
	double value;
	enum sv_length_unit unit;
};

/* A whole number, or any number with px, mm or in. */
bool sv_parse_length(const char *text, struct sv_length *length, struct sv_error *error);
/* At SVG's 96 to the inch. */
double sv_length_pixels(struct sv_length length);
const char *sv_length_unit_name(enum sv_length_unit unit);

/* Each is 0xRRGGBB. */
struct sv_colours {
	uint32_t background, text, quiet, rule, load, miss, notice, frequency, cores;
	uint32_t series[SV_MOST_SERIES_COLOURS]; /* for tasks and span names */
	size_t series_count;                     /* with none, those are told apart by labels */
};

/* Greys that can be read on that background. */
struct sv_colours sv_greys_on(uint32_t background);
/* A share of the way from one colour to another. */
uint32_t sv_blend(uint32_t from, uint32_t to, double share);
/* WCAG's ratio, from 1 to 21. */
double sv_contrast(uint32_t a, uint32_t b);
/* Black or white, whichever reads better. */
uint32_t sv_ink_on(uint32_t background);

/* A zeroed appearance is the default width, in greys on white. */
struct sv_appearance {
	struct sv_length width;
	const struct sv_colours *colours;
};

#endif
