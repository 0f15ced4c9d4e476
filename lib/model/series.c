#include "model/series.h"

#include <math.h>
#include <stdlib.h>

static size_t points_up_to(const struct sv_series *series, int64_t time_ns)
{
	return SV_COUNT_UP_TO(series->points, time_ns, time_ns);
}

bool sv_series_set(struct sv_series *series, int64_t time_ns, double value)
{
	size_t *count = &series->points.count;

	if (*count && series->points.items[*count - 1].time_ns >= time_ns)
		time_ns = series->points.items[--*count].time_ns;
	if (*count && series->points.items[*count - 1].value == value)
		return true;
	return SV_APPEND(series->points, (struct sv_point){ time_ns, value });
}

double sv_series_at_or(const struct sv_series *series, int64_t time_ns, double initial)
{
	const size_t count = points_up_to(series, time_ns);

	return count ? series->points.items[count - 1].value : initial;
}

double sv_series_at(const struct sv_series *series, int64_t time_ns)
{
	return sv_series_at_or(series, time_ns, NAN);
}

int64_t sv_series_next_change(const struct sv_series *series, int64_t time_ns)
{
	const size_t count = points_up_to(series, time_ns);

	return count < series->points.count ? series->points.items[count].time_ns : INT64_MAX;
}

bool sv_series_any(const struct sv_series *series, struct sv_range range)
{
	const size_t count = points_up_to(series, range.from_ns);

	/* Neighbours differ, so this looks at three points at most. */
	for (size_t i = count ? count - 1 : 0;
	     i < series->points.count && series->points.items[i].time_ns < range.to_ns; i++)
		if (series->points.items[i].value > 0)
			return true;
	return false;
}

size_t sv_series_forget(struct sv_series *series, int64_t time_ns)
{
	const size_t count = points_up_to(series, time_ns), dropped = count ? count - 1 : 0;

	SV_DROP_FIRST(series->points, dropped);
	return dropped;
}

void sv_series_free(struct sv_series *series)
{
	free(series->points.items);
	*series = (struct sv_series){ 0 };
}

static double area_up_to(const struct sv_gauge *gauge, size_t points, int64_t time_ns)
{
	if (!points)
		return 0;

	const struct sv_point *last = &gauge->series.points.items[points - 1];

	return gauge->area_before.items[points - 1] +
	       last->value * (double)(time_ns - last->time_ns);
}

bool sv_gauge_set(struct sv_gauge *gauge, int64_t time_ns, double value)
{
	if (!SV_RESERVE(gauge->area_before, gauge->series.points.count + 1) ||
	    !sv_series_set(&gauge->series, time_ns, value))
		return false;

	const size_t last = gauge->series.points.count - 1;

	gauge->area_before.items[last] =
		area_up_to(gauge, last, gauge->series.points.items[last].time_ns);
	gauge->area_before.count = last + 1;
	gauge->highest = fmax(gauge->highest, value);
	return true;
}

double sv_gauge_area(const struct sv_gauge *gauge, struct sv_range range)
{
	const size_t first = points_up_to(&gauge->series, range.from_ns),
		     last = points_up_to(&gauge->series, range.to_ns - 1);

	/* Subtracting two large sums would blur a value that did not change. */
	if (first == last)
		return first ? gauge->series.points.items[first - 1].value *
				       (double)(range.to_ns - range.from_ns)
			     : 0;
	return area_up_to(gauge, last, range.to_ns) - area_up_to(gauge, first, range.from_ns);
}

void sv_gauge_forget(struct sv_gauge *gauge, int64_t time_ns)
{
	SV_DROP_FIRST(gauge->area_before, sv_series_forget(&gauge->series, time_ns));
}

void sv_gauge_free(struct sv_gauge *gauge)
{
	sv_series_free(&gauge->series);
	free(gauge->area_before.items);
	*gauge = (struct sv_gauge){ 0 };
}
