#include "model/levels.h"

#include <math.h>
#include <string.h>

static void keep_extremes(struct sv_levels *levels, double value)
{
	*levels = (struct sv_levels){ 2,
				      { fmin(levels->values[0], value),
					fmax(levels->values[levels->count - 1], value) },
				      true };
}

void sv_levels_add(struct sv_levels *levels, double value)
{
	size_t at = 0;

	while (at < levels->count && levels->values[at] < value)
		at++;
	if (isnan(value) || (at < levels->count && levels->values[at] == value))
		return;
	if (levels->overflows || levels->count == SV_MOST_LEVELS) {
		keep_extremes(levels, value);
		return;
	}
	memmove(&levels->values[at + 1], &levels->values[at],
		(levels->count++ - at) * sizeof(value));
	levels->values[at] = value;
}

void sv_levels_merge(struct sv_levels *levels, const struct sv_levels *other)
{
	for (size_t i = 0; i < other->count; i++)
		sv_levels_add(levels, other->values[i]);
	if (other->overflows)
		keep_extremes(levels, other->values[0]);
}

double sv_levels_place(const struct sv_levels *levels, double value)
{
	size_t above = 1;

	if (levels->count < 2)
		return 1;
	while (above + 1 < levels->count && levels->values[above] < value)
		above++;

	const double low = levels->values[above - 1],
		     between = (value - low) / (levels->values[above] - low);

	return ((double)(above - 1) + fmin(1, fmax(0, between))) / (double)(levels->count - 1);
}
