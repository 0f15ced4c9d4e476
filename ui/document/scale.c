#include "ui/document/scale.h"

static int64_t edge(struct sv_scale scale, int column)
{
	const int64_t length_ns = sv_range_length(scale.range);

	return scale.range.from_ns + length_ns / scale.columns * column +
	       length_ns % scale.columns * column / scale.columns;
}

struct sv_range sv_scale_cell(struct sv_scale scale, int column)
{
	return (struct sv_range){ edge(scale, column), edge(scale, column + 1) };
}

int sv_scale_column(struct sv_scale scale, int64_t time_ns)
{
	int lo = 0, hi = scale.columns + 1;

	while (lo < hi) {
		const int mid = (lo + hi) / 2;

		if (edge(scale, mid) <= time_ns)
			lo = mid + 1;
		else
			hi = mid;
	}
	return lo - 1;
}
