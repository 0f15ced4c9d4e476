/* The distinct values that a series has taken, while they are few. */
#ifndef SV_MODEL_LEVELS_H
#define SV_MODEL_LEVELS_H

#include <stdbool.h>
#include <stddef.h>

enum {
	SV_MOST_LEVELS = 6
};

/* Zeroed, it has none. */
struct sv_levels {
	size_t count;
	double values[SV_MOST_LEVELS]; /* rising; only the lowest and highest once it overflows */
	bool overflows;
};

/* NAN is no level. */
void sv_levels_add(struct sv_levels *levels, double value);
void sv_levels_merge(struct sv_levels *levels, const struct sv_levels *other);
/* From 0 at the lowest level to 1 at the highest, with the levels evenly spaced. */
double sv_levels_place(const struct sv_levels *levels, double value);

#endif
