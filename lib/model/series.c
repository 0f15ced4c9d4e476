#include "model/series.h"

#include <stdlib.h>

static struct sv_series_row row_of(int64_t time_ns, double value)
{
	return value != 0 && fabs(value) < 0x1p53 && value == (double)(int64_t)value
		       ? (struct sv_series_row){ time_ns, .whole = (int64_t)value }
		       : (struct sv_series_row){ time_ns, .other = value };
}

int64_t sv_series_time(const struct sv_series *series, size_t index)
{
	return SV_PACKED_ROW(sv_series_row, &series->points, &sv_series_packing, index).time_ns;
}

double sv_series_value(const struct sv_series *series, size_t index)
{
	const struct sv_series_row row =
		SV_PACKED_ROW(sv_series_row, &series->points, &sv_series_packing, index);

	return row.whole ? (double)row.whole : row.other;
}

struct sv_series_point sv_series_point(const struct sv_series *series, size_t index)
{
	return (struct sv_series_point){ sv_series_time(series, index),
					 sv_series_value(series, index) };
}

bool sv_series_set(struct sv_series *series, int64_t time_ns, double value)
{
	const size_t *count = &series->points.count;

	if (*count && sv_series_time(series, *count - 1) >= time_ns) {
		time_ns = sv_series_time(series, *count - 1);
		sv_series_truncate(series, *count - 1);
	}
	return (*count && sv_series_value(series, *count - 1) == value) ||
	       sv_packed_append(&series->points, &sv_series_packing,
				SV_COPIED(row_of(time_ns, value)));
}

static int64_t time_or_never(const struct sv_series *series, size_t index)
{
	return index < series->points.count ? sv_series_time(series, index) : INT64_MAX;
}

struct sv_series_walk sv_series_walk_from(const struct sv_series *series, int64_t time_ns,
					  double initial)
{
	const size_t passed = sv_series_count_up_to(series, time_ns);

	return (struct sv_series_walk){ series, passed,
					passed ? sv_series_value(series, passed - 1) : initial,
					time_or_never(series, passed) };
}

void sv_series_walk_on(struct sv_series_walk *walk)
{
	walk->value = sv_series_value(walk->series, walk->passed++);
	walk->until_ns = time_or_never(walk->series, walk->passed);
}

bool sv_series_any(const struct sv_series *series, struct sv_range range)
{
	const size_t count = sv_series_count_up_to(series, range.from_ns);

	/* Neighbours differ, so this looks at three points at most. */
	for (size_t i = count ? count - 1 : 0;
	     i < series->points.count && sv_series_time(series, i) < range.to_ns; i++)
		if (sv_series_value(series, i) > 0)
			return true;
	return false;
}

size_t sv_series_forget(struct sv_series *series, int64_t time_ns)
{
	const size_t count = sv_series_count_up_to(series, time_ns),
		     dropped = count ? count - 1 : 0;

	sv_packed_drop_first(&series->points, &sv_series_packing, dropped);
	return dropped;
}

void sv_series_truncate(struct sv_series *series, size_t count)
{
	sv_packed_truncate(&series->points, &sv_series_packing, count);
}

struct sv_series_checkpoint sv_series_checkpoint(const struct sv_series *series)
{
	struct sv_series_checkpoint checkpoint = { .count = series->points.count };

	if (checkpoint.count)
		checkpoint.last = sv_series_point(series, checkpoint.count - 1);
	return checkpoint;
}

/* Putting back a dropped row needs no memory. */
void sv_series_rollback(struct sv_series *series, struct sv_series_checkpoint checkpoint)
{
	sv_series_truncate(series, checkpoint.count ? checkpoint.count - 1 : 0);
	if (checkpoint.count)
		sv_series_set(series, checkpoint.last.time_ns, checkpoint.last.value);
}

size_t sv_series_bytes(const struct sv_series *series)
{
	return sv_packed_bytes(&series->points, &sv_series_packing);
}

void sv_series_free(struct sv_series *series)
{
	sv_packed_free(&series->points);
}

static double area_up_to(const struct sv_gauge *gauge, size_t points, int64_t time_ns)
{
	if (!points)
		return 0;

	const struct sv_series_point last = sv_series_point(&gauge->series, points - 1);

	return gauge->area_before.items[points - 1] + last.value * (double)(time_ns - last.time_ns);
}

bool sv_gauge_set(struct sv_gauge *gauge, int64_t time_ns, double value)
{
	if (!SV_RESERVE(gauge->area_before, gauge->series.points.count + 1) ||
	    !sv_series_set(&gauge->series, time_ns, value))
		return false;

	const size_t last = gauge->series.points.count - 1;

	gauge->area_before.items[last] =
		area_up_to(gauge, last, sv_series_time(&gauge->series, last));
	gauge->area_before.count = last + 1;
	gauge->highest = fmax(gauge->highest, value);
	return true;
}

double sv_gauge_area(const struct sv_gauge *gauge, struct sv_range range)
{
	const size_t first = sv_series_count_up_to(&gauge->series, range.from_ns),
		     last = sv_series_count_up_to(&gauge->series, range.to_ns - 1);

	/* Subtracting two large sums would blur a value that did not change. */
	if (first == last)
		return first ? sv_series_value(&gauge->series, first - 1) *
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
