#include "plot/draw.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* A series of more points than this has small markers. */
	CROWD = 200,
	/* A curve that is too dense for a marker at each point has this many. */
	CURVE_MARKERS = 5,
	FEWEST_BINS = 20,
	MOST_BINS = 100,
};

/* The points of one series that lie in one grain of x, or in one category. */
struct bucket {
	const struct sv_point *first, *last, *lowest, *highest; /* NULL if none has a y */
	bool used, marked;
};

/* The same for a distribution. */
struct bin {
	size_t count;
	bool marked;
};

struct drawing {
	struct sv_plot_frame frame;
	const struct sv_plot *plot;
	struct sv_surface *surface;
	size_t slots; /* the buckets or bins of each series */
	struct bucket *buckets;
	struct bin *bins;
	SV_ARRAY(struct sv_spot) curve; /* with room for four spots a slot */
};

static struct sv_spot spot_at(const struct sv_plot_frame *frame, double x, double y)
{
	return frame->is_horizontal ? (struct sv_spot){ y, x } : (struct sv_spot){ x, y };
}

static struct sv_spot spot_of(const struct sv_plot_frame *frame, const struct sv_point *point)
{
	return spot_at(frame, sv_place(&frame->x, point->x), sv_place(&frame->y, point->y));
}

static struct sv_box box_between(struct sv_spot a, struct sv_spot b)
{
	return (struct sv_box){ fmin(a.x, b.x), fmin(a.y, b.y), fabs(a.x - b.x), fabs(a.y - b.y) };
}

static size_t slot_at(double position, size_t slots)
{
	return position <= 0 ? 0 : position >= (double)slots ? slots - 1 : (size_t)position;
}

/* `x` is a place on the surface, here and below. */
static void draw_bar(const struct drawing *drawing, double x, double thickness, double value,
		     size_t series)
{
	const struct sv_plot_frame *frame = &drawing->frame;

	drawing->surface->bar(
		drawing->surface,
		box_between(spot_at(frame, x, sv_place(&frame->y, 0)),
			    spot_at(frame, x + thickness, sv_place(&frame->y, value))),
		frame->is_horizontal ? (value < 0 ? SV_GROWS_LEFT : SV_GROWS_RIGHT)
				     : (value < 0 ? SV_GROWS_DOWN : SV_GROWS_UP),
		series);
}

static void draw_error(const struct drawing *drawing, double x, const struct sv_point *point,
		       size_t series)
{
	const struct sv_plot_frame *frame = &drawing->frame;

	if (point->error > 0)
		drawing->surface->rule(
			drawing->surface,
			box_between(
				spot_at(frame, x, sv_place(&frame->y, point->y - point->error)),
				spot_at(frame, x, sv_place(&frame->y, point->y + point->error))),
			SV_RULE_ERROR, series);
}

static void mark_miss(const struct drawing *drawing, double x)
{
	drawing->surface->marker(drawing->surface, (struct sv_spot){ x, drawing->frame.y.start },
				 SV_MISS_SERIES, false);
}

static void fill_buckets(const struct drawing *drawing, size_t index)
{
	const struct sv_plot_scale *x = &drawing->frame.x;
	const struct sv_plot_series *series = &drawing->plot->series[index];
	const double low = x->low, high = x->high, factor = (double)drawing->slots / (high - low);
	struct bucket *buckets = &drawing->buckets[index * drawing->slots];

	for (size_t i = 0; i < series->points.count; i++) {
		const struct sv_point *point = &series->points.items[i];
		struct bucket *bucket =
			&buckets[slot_at((point->x - low) * factor, drawing->slots)];

		/* It is in a category that there is no room for. */
		if (point->x > high)
			continue;
		bucket->used = true;
		bucket->marked |= point->marked;
		if (isnan(point->y))
			continue;
		if (!bucket->first)
			bucket->first = bucket->last = bucket->lowest = bucket->highest = point;
		if (point->x < bucket->first->x)
			bucket->first = point;
		if (point->x >= bucket->last->x)
			bucket->last = point;
		if (point->y < bucket->lowest->y)
			bucket->lowest = point;
		if (point->y > bucket->highest->y)
			bucket->highest = point;
	}
}

/* Bars on a scale of numbers fill most of the least gap between them. */
static double thickness_of_bars(const struct drawing *drawing)
{
	const struct sv_plot_frame *frame = &drawing->frame;
	const size_t count = drawing->plot->series_count;
	double gap = frame->chart.caption ? 0 : 0.07 * (double)drawing->slots, before = -INFINITY;

	for (size_t i = 0; i < drawing->slots * count; i++) {
		const size_t slot = i / count;

		if (drawing->buckets[i % count * drawing->slots + slot].used &&
		    (double)slot > before) {
			gap = fmin(gap, (double)slot - before);
			before = (double)slot;
		}
	}
	return fmax(1, floor(0.8 * gap / (double)count)) * drawing->surface->grain;
}

static void label_bar(const struct drawing *drawing, double x, const struct sv_point *point)
{
	struct sv_surface *surface = drawing->surface;
	const double end = sv_place(&drawing->frame.y, fmax(0, point->y + point->error));
	const struct sv_spot at = { surface->cells ? ceil(end - 1e-6) + 1
						   : end + surface->space / 2,
				    x };
	const struct sv_bar_label label = sv_bar_label(&drawing->frame, point);

	if (at.x + surface->width_of(surface, label.text) <= surface->width)
		surface->label(surface, (struct sv_label){ label.text, at, SV_ANCHOR_START,
							   SV_LABEL_TICK, INFINITY });
}

/* Where points share a bar, it reaches the furthest of them on either side of 0. */
static void draw_bars(const struct drawing *drawing)
{
	const struct sv_plot_frame *frame = &drawing->frame;
	const size_t count = drawing->plot->series_count;
	const double thickness = frame->shown ? frame->thickness : thickness_of_bars(drawing),
		     each = frame->x.length / (double)drawing->slots;

	for (size_t i = 0; i < drawing->slots * count; i++) {
		const struct bucket *bucket = &drawing->buckets[i];
		const size_t series = i / drawing->slots;
		const double start = frame->x.start + ((double)(i % drawing->slots) + 0.5) * each -
				     (double)count * thickness / 2,
			     x = (drawing->surface->cells ? floor(start + 1e-6) : start) +
				 (double)series * thickness;
		const size_t look = bucket->marked ? SV_MISS_SERIES : series;

		if (bucket->marked)
			mark_miss(drawing, x + thickness / 2);
		if (!bucket->first)
			continue;

		const struct sv_point *furthest =
			bucket->highest->y < -bucket->lowest->y ? bucket->lowest : bucket->highest;

		if (bucket->lowest->y < 0)
			draw_bar(drawing, x, thickness, bucket->lowest->y, look);
		if (bucket->highest->y >= 0)
			draw_bar(drawing, x, thickness, bucket->highest->y, look);
		draw_error(drawing, x + thickness / 2, furthest, series);
		if (frame->is_horizontal)
			label_bar(drawing, x + thickness / 2, furthest);
	}
}

static void add_spot(struct drawing *drawing, struct sv_spot spot)
{
	struct sv_spot *end = &drawing->curve.items[drawing->curve.count];

	if (!drawing->curve.count || end[-1].x != spot.x || end[-1].y != spot.y) {
		*end = spot;
		drawing->curve.count++;
	}
}

/* A few markers along a curve say whose it is. Those of each series are at other places. */
static void mark_curve(const struct drawing *drawing, size_t series)
{
	const struct sv_plot_scale *x = &drawing->frame.x;
	const struct sv_spot *spots = drawing->curve.items;
	const bool steps = drawing->frame.chart.kind == SV_PLOT_CDF;
	const double apart = x->length / CURVE_MARKERS;
	double next =
		x->start + apart * ((double)series + 0.5) / (double)drawing->plot->series_count;

	for (size_t i = 0; i < drawing->curve.count; i++) {
		/* A CDF is marked at the tops of its steps, and last where it reaches 100%. */
		if (steps && i % 2 == 0)
			continue;
		if (spots[i].x >= next || (steps && i + 2 == drawing->curve.count))
			drawing->surface->marker(drawing->surface, spots[i], series, false);
		while (next <= spots[i].x)
			next += apart;
	}
}

static void end_curve(struct drawing *drawing, size_t series, bool marked)
{
	if (drawing->curve.count)
		drawing->surface->curve(drawing->surface, drawing->curve.items,
					drawing->curve.count, series);
	if (marked && drawing->plot->has_legend)
		mark_curve(drawing, series);
	drawing->curve.count = 0;
}

static bool is_dense(const struct drawing *drawing, size_t series)
{
	return (double)drawing->plot->series[series].known * 2 * drawing->surface->marker_size >
	       drawing->frame.x.length;
}

/* The line runs in order of x, through the ends and the extremes of each bucket. */
static void draw_line(struct drawing *drawing, size_t series)
{
	const struct sv_plot_frame *frame = &drawing->frame;

	for (size_t slot = 0; slot < drawing->slots; slot++) {
		const struct bucket *bucket = &drawing->buckets[series * drawing->slots + slot];

		if (bucket->used && !bucket->first)
			end_curve(drawing, series, is_dense(drawing, series));
		if (!bucket->first)
			continue;

		const bool rises = bucket->lowest->x < bucket->highest->x;

		draw_error(drawing, sv_place(&frame->x, bucket->highest->x), bucket->highest,
			   series);
		add_spot(drawing, spot_of(frame, bucket->first));
		add_spot(drawing, spot_of(frame, rises ? bucket->lowest : bucket->highest));
		add_spot(drawing, spot_of(frame, rises ? bucket->highest : bucket->lowest));
		add_spot(drawing, spot_of(frame, bucket->last));
	}
	end_curve(drawing, series, is_dense(drawing, series));
}

/* `drawn` has a bit for each series that has a point at about that place. In a crowd, and in a
 * cell, the first point there keeps its place. */
static void draw_point(const struct drawing *drawing, const struct sv_point *point, size_t series,
		       uint32_t *drawn)
{
	const bool crowded = drawing->plot->series[series].known > CROWD;

	if (*drawn >> series & 1 || (*drawn && (crowded || drawing->surface->cells)))
		return;
	*drawn |= UINT32_C(1) << series;
	if (drawing->frame.chart.kind == SV_PLOT_POINTS)
		draw_error(drawing, sv_place(&drawing->frame.x, point->x), point, series);
	drawing->surface->marker(drawing->surface, spot_of(&drawing->frame, point), series,
				 crowded);
}

/* The series take turns, so that none buries another. */
static bool draw_points(const struct drawing *drawing)
{
	const struct sv_plot_frame *frame = &drawing->frame;
	const struct sv_surface *surface = drawing->surface;
	const double size = surface->cells ? 1 : surface->marker_size / 4;
	const size_t columns = (size_t)(surface->width / size) + 1,
		     rows = (size_t)(surface->height / size) + 1;
	uint32_t *drawn = calloc(columns * rows, sizeof(*drawn));

	if (!drawn)
		return false;
	for (size_t i = 0, left = 1; left; i++) {
		left = 0;
		for (size_t index = 0; index < drawing->plot->series_count; index++) {
			const struct sv_plot_series *series = &drawing->plot->series[index];

			if (i >= series->points.count ||
			    (frame->chart.kind == SV_PLOT_LINE && is_dense(drawing, index)))
				continue;

			const struct sv_point *point = &series->points.items[i];
			const struct sv_spot spot = spot_of(frame, point);

			left++;
			if (!isnan(point->y) && point->x <= frame->x.high)
				draw_point(drawing, point, index,
					   &drawn[slot_at(spot.y / size + 0.499, rows) * columns +
						  slot_at(spot.x / size, columns)]);
		}
	}
	free(drawn);
	return true;
}

static bool draw_relation(struct drawing *drawing)
{
	const struct sv_plot_frame *frame = &drawing->frame;
	const enum sv_plot_kind kind = frame->chart.kind;
	const size_t count = drawing->plot->series_count;

	drawing->slots =
		frame->shown ? frame->shown : (size_t)(frame->x.length / drawing->surface->grain);
	drawing->buckets = calloc(drawing->slots * count, sizeof(*drawing->buckets));

	bool ok = drawing->buckets && SV_RESERVE(drawing->curve, 4 * drawing->slots) &&
		  sv_draw_axes(frame);

	for (size_t i = 0; ok && kind != SV_PLOT_POINTS && i < count; i++)
		fill_buckets(drawing, i);
	if (ok && kind == SV_PLOT_BARS)
		draw_bars(drawing);
	for (size_t i = 0; ok && kind == SV_PLOT_LINE && i < count; i++)
		draw_line(drawing, i);
	return ok && (kind == SV_PLOT_BARS || draw_points(drawing));
}

/* Makes x run over whole bins of that width. An edge lies just past the limit, so that no bin has
 * values on both sides of it; and between whole values, so that each bin can hold as many. */
static void align_bins(struct drawing *drawing, double width)
{
	struct sv_plot_scale *x = &drawing->frame.x;
	const double limit = drawing->frame.limit;
	const double edge = !isnan(limit) ? limit + 0.5 : x->axis->fractional ? 0 : -0.5;
	/* The scale may start at a round value that only a bin before that edge would hold. */
	const double from = isnan(limit) ? x->low : fmin(x->low + 1, fmin(x->axis->least, limit));

	x->low = edge + floor((from - edge) / width + 1e-9) * width;
	drawing->slots = (size_t)((fmax(x->high, limit + 1) - x->low) / width + 1e-9) + 1;
	x->high = x->low + (double)drawing->slots * width;
}

/* A histogram's bins are of a round width, and more for more values. A CDF's are a grain each. */
static void choose_bins(struct drawing *drawing, double values)
{
	struct sv_plot_scale *x = &drawing->frame.x;
	const struct sv_surface *surface = drawing->surface;
	const double range = x->high - x->low, count = (double)drawing->plot->series_count;

	if (drawing->frame.chart.kind == SV_PLOT_CDF) {
		const double grains = floor(x->length / surface->grain);

		align_bins(drawing, (range + !isnan(drawing->frame.limit)) / (grains - 2));
		x->length *= (double)drawing->slots / grains;
		return;
	}

	const double room = x->length / count / (surface->cells ? 1 : surface->marker_size / 2) - 2,
		     wanted = fmin(MOST_BINS, fmax(FEWEST_BINS, 3 * sqrt(values / count)));

	align_bins(drawing, sv_step_on(x->axis, range / fmax(1, fmin(room, wanted))));

	const double bars = (double)drawing->slots * count;

	if (surface->cells && x->length >= bars)
		x->length = floor(x->length / bars) * bars;
}

/* Returns the count of the fullest bin. */
static size_t fill_bins(const struct drawing *drawing, size_t index)
{
	const struct sv_plot_scale *x = &drawing->frame.x;
	const struct sv_plot_series *series = &drawing->plot->series[index];
	const double low = x->low, factor = (double)drawing->slots / (x->high - low);
	/* A whole value is half a unit from an edge, but 0.3 must not fall short of 3 x 0.1. */
	const double slack = x->axis->fractional ? 1e-9 : 0;
	struct bin *bins = &drawing->bins[index * drawing->slots];
	size_t most = 0;

	for (size_t i = 0; i < series->points.count; i++) {
		const struct sv_point *point = &series->points.items[i];

		if (isnan(point->y))
			continue;

		struct bin *bin = &bins[slot_at((point->y - low) * factor + slack, drawing->slots)];

		bin->count++;
		bin->marked |= point->marked;
	}
	for (size_t slot = 0; slot < drawing->slots; slot++)
		most = bins[slot].count > most ? bins[slot].count : most;
	return most;
}

static void draw_histogram(const struct drawing *drawing, size_t series)
{
	const struct sv_plot_scale *x = &drawing->frame.x;
	const double each = x->length / (double)drawing->slots,
		     thickness = each / (double)drawing->plot->series_count;

	for (size_t slot = 0; slot < drawing->slots; slot++) {
		const struct bin *bin = &drawing->bins[series * drawing->slots + slot];
		const double left = x->start + (double)slot * each + (double)series * thickness;

		if (bin->count)
			draw_bar(drawing, left, thickness, (double)bin->count,
				 bin->marked ? SV_MISS_SERIES : series);
		if (bin->marked)
			mark_miss(drawing, left + thickness / 2);
	}
}

/* Cells show a bar's height eight times as finely as a curve's, so there a lone CDF is filled. */
static void draw_cdf(struct drawing *drawing, size_t series)
{
	const struct sv_plot_frame *frame = &drawing->frame;
	const double each = frame->x.length / (double)drawing->slots,
		     known = (double)drawing->plot->series[series].known;
	const bool filled = drawing->surface->cells && !drawing->plot->has_legend;
	double sum = 0;

	for (size_t slot = 0; slot < drawing->slots; slot++) {
		const size_t count = drawing->bins[series * drawing->slots + slot].count;
		const double left = frame->x.start + (double)slot * each;

		if (count && !filled) {
			add_spot(drawing, (struct sv_spot){ left + each / 2,
							    sv_place(&frame->y, sum / known) });
			add_spot(drawing,
				 (struct sv_spot){
					 left + each / 2,
					 sv_place(&frame->y, (sum + (double)count) / known) });
		}
		sum += (double)count;
		if (sum > 0 && filled)
			draw_bar(drawing, left, each, sum / known, series);
	}
	if (drawing->curve.count)
		add_spot(drawing, (struct sv_spot){ frame->x.start + frame->x.length - each / 4,
						    sv_place(&frame->y, 1) });
	end_curve(drawing, series, true);
}

/* `heights` is the frame's y axis. */
static bool draw_distribution(struct drawing *drawing, struct sv_plot_axis *heights, double values)
{
	const bool histogram = drawing->frame.chart.kind == SV_PLOT_HISTOGRAM;
	const size_t count = drawing->plot->series_count;
	double fullest = 0;

	choose_bins(drawing, values);
	drawing->bins = calloc(drawing->slots * count, sizeof(*drawing->bins));
	if (!drawing->bins || !SV_RESERVE(drawing->curve, 4 * drawing->slots))
		return false;
	for (size_t i = 0; i < count; i++)
		fullest = fmax(fullest, (double)fill_bins(drawing, i));
	if (histogram) {
		heights->most = fullest;
		sv_rescale_y(&drawing->frame);
	}
	sv_text_add(&heights->title, histogram ? "count" : "cumulative share");
	if (heights->title.failed || !sv_draw_axes(&drawing->frame))
		return false;
	for (size_t i = 0; i < count; i++)
		if (histogram)
			draw_histogram(drawing, i);
		else
			draw_cdf(drawing, i);
	return true;
}

bool sv_draw_plot(struct sv_chart chart, struct sv_surface *surface, struct sv_error *error)
{
	const bool distribution = sv_is_distribution(chart.kind);
	struct drawing drawing = { .plot = chart.plot, .surface = surface };
	double values = 0;

	for (size_t i = 0; i < chart.plot->series_count; i++)
		values += (double)chart.plot->series[i].known;
	if (values == 0 &&
	    (distribution || !chart.caption || !chart.plot->series[0].points.count)) {
		if (!chart.caption)
			surface->label(surface, (struct sv_label){ "There is nothing to plot.",
								   { 0, surface->line / 2 },
								   SV_ANCHOR_START,
								   SV_LABEL_NAME,
								   surface->width });
		return true;
	}

	/* Until the bins are known, a histogram leaves room for the label of the highest bar that
	 * it could have. */
	struct sv_plot_axis heights = { .most = values };

	if (chart.kind == SV_PLOT_CDF)
		heights = (struct sv_plot_axis){ SV_QUANTITY_SHARE, .most = 1, .fractional = true };
	if (!sv_lay_out(&drawing.frame, chart, distribution ? &heights : &chart.plot->y, surface))
		return sv_fail(error, SV_ERROR_ARGUMENT, "there is too little room for this plot");

	const bool ok = distribution ? draw_distribution(&drawing, &heights, values)
				     : draw_relation(&drawing);

	sv_text_free(&heights.title);
	free(drawing.buckets);
	free(drawing.bins);
	free(drawing.curve.items);
	return ok || sv_fail_memory(error);
}
