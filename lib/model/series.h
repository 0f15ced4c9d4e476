/* A value that steps over time. It is NAN before the first point. */
#ifndef SV_MODEL_SERIES_H
#define SV_MODEL_SERIES_H

#include "base/packed.h"
#include "model/sink.h"

#include <math.h>

/* Most values are whole, and take fewer bits as integers. One of the last two members is 0. */
struct sv_series_row {
	int64_t time_ns;
	int64_t whole;
	double other;
};

static const struct sv_packing sv_series_packing =
	SV_PACKING(sv_series_row, SV_PACKED_COLUMN(sv_series_row, time_ns, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_series_row, whole, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_series_row, other, SV_AS_IS));

struct sv_series_point {
	int64_t time_ns;
	double value;
};

/* Times rise strictly, and neighbours differ in value. A zeroed series is empty. */
struct sv_series {
	struct sv_packed points;
};

/* A series that can also give its mean over any range in logarithmic time. */
struct sv_gauge {
	struct sv_series series;
	SV_ARRAY(double) area_before; /* each point */
	double highest;               /* of all values given, those replaced at once too */
};

/* A point at or before the last one's time replaces that one's value. */
bool sv_series_set(struct sv_series *series, int64_t time_ns, double value);
struct sv_series_point sv_series_point(const struct sv_series *series, size_t index);
int64_t sv_series_time(const struct sv_series *series, size_t index);
double sv_series_value(const struct sv_series *series, size_t index);

/* How many points are at or before a time. Most series have none, so the searches are inline. */
static inline size_t sv_series_count_up_to(const struct sv_series *series, int64_t time_ns)
{
	return series->points.count
		       ? sv_packed_count_up_to(&series->points, &sv_series_packing, time_ns)
		       : 0;
}

/* `initial` is the value before the first point. */
static inline double sv_series_at_or(const struct sv_series *series, int64_t time_ns,
				     double initial)
{
	const size_t count = sv_series_count_up_to(series, time_ns);

	return count ? sv_series_value(series, count - 1) : initial;
}

static inline double sv_series_at(const struct sv_series *series, int64_t time_ns)
{
	return sv_series_at_or(series, time_ns, NAN);
}

/* The time of the first point after time_ns, or INT64_MAX. */
static inline int64_t sv_series_next_change(const struct sv_series *series, int64_t time_ns)
{
	const size_t count = sv_series_count_up_to(series, time_ns);

	return count < series->points.count ? sv_series_time(series, count) : INT64_MAX;
}

/* Whether the value is above 0 anywhere in the range. Values must not be negative. */
bool sv_series_any(const struct sv_series *series, struct sv_range range);
/* Drops the points that no time from then on depends on, and returns how many. */
size_t sv_series_forget(struct sv_series *series, int64_t time_ns);
/* Keeps the first points. */
void sv_series_truncate(struct sv_series *series, size_t count);
size_t sv_series_bytes(const struct sv_series *series);
void sv_series_free(struct sv_series *series);

/* What it takes to undo one sv_series_set(), which may replace or remove the last point. */
struct sv_series_checkpoint {
	size_t count;
	struct sv_series_point last;
};

struct sv_series_checkpoint sv_series_checkpoint(const struct sv_series *series);
void sv_series_rollback(struct sv_series *series, struct sv_series_checkpoint checkpoint);

/* Reads a series forwards, with one search in all. */
struct sv_series_walk {
	const struct sv_series *series;
	size_t passed;
	double value;
	int64_t until_ns; /* the next change, or INT64_MAX */
};

/* `initial` is the value before the first point. */
struct sv_series_walk sv_series_walk_from(const struct sv_series *series, int64_t time_ns,
					  double initial);
/* Passes the next change. There must be one. */
void sv_series_walk_on(struct sv_series_walk *walk);

bool sv_gauge_set(struct sv_gauge *gauge, int64_t time_ns, double value);
/* The integral over the range, in value x nanoseconds. Time before the first point adds 0. */
double sv_gauge_area(const struct sv_gauge *gauge, struct sv_range range);
void sv_gauge_forget(struct sv_gauge *gauge, int64_t time_ns);
void sv_gauge_free(struct sv_gauge *gauge);

#endif
