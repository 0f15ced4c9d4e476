#include "export/svg/strips.h"

#include <stdlib.h>

static int compare_longest_first(const void *left, const void *right)
{
	const struct sv_residency *a = left, *b = right;

	return a->time_ns != b->time_ns ? sv_compare(b->time_ns, a->time_ns)
					: (a->value < b->value) - (a->value > b->value);
}

static void add_level(struct sv_svg_levels *levels, double value)
{
	for (size_t i = 0; i < levels->count; i++)
		if (levels->values[i] == value)
			return;
	if (levels->count < SV_MOST_LABELLED_LEVELS)
		levels->values[levels->count++] = value;
}

bool sv_svg_find_levels(const struct sv_svg *figure, const uint32_t clusters[SV_SIDES],
			enum sv_interval_kind kind, struct sv_svg_levels *levels)
{
	struct sv_residencies all = { 0 }, own = { 0 };
	double highest = -INFINITY, lowest = INFINITY;
	bool ok = true;

	for (size_t side = 0; ok && side < figure->run_count; side++) {
		const struct sv_run *run = figure->runs[side].run;

		if (clusters[side] == SV_NONE)
			continue;
		ok = sv_find_residencies(run, clusters[side],
					 sv_clip_to_trace(figure->range, &run->registry.info), kind,
					 &own);
		for (size_t i = 0; ok && i < own.list.count; i++) {
			highest = fmax(highest, own.list.items[i].value);
			lowest = fmin(lowest, own.list.items[i].value);
			ok = SV_APPEND(all.list, own.list.items[i]);
		}
	}
	SV_SORT(all.list, compare_longest_first);
	levels->count = 0;
	if (all.list.count) {
		add_level(levels, highest);
		add_level(levels, lowest);
	}
	for (size_t i = 0; i < all.list.count; i++)
		add_level(levels, all.list.items[i].value);
	free(all.list.items);
	free(own.list.items);
	return ok;
}

static struct sv_value_scale scale_of(const struct sv_svg_levels *levels)
{
	return (struct sv_value_scale){ levels->values[levels->count > 1], levels->values[0] };
}

double sv_svg_strip_height(const struct sv_svg *figure, const struct sv_svg_levels *levels,
			   int most_lines)
{
	const struct sv_value_scale scale = scale_of(levels);
	double steps = 1;

	for (size_t i = 0; i < levels->count; i++)
		for (size_t other = 0; other < i; other++)
			steps = fmax(steps,
				     (scale.highest - scale.lowest) /
					     fabs(levels->values[i] - levels->values[other]));
	return ceil((fmin(steps + 1, most_lines) + 0.2) * figure->canvas.small_font);
}

/* Values that last under a pixel are drawn as their mean over a column. */
void sv_svg_draw_strip(const struct sv_svg_lane *lane, struct sv_svg_strip strip)
{
	struct sv_svg *figure = lane->figure;
	struct sv_canvas *canvas = &figure->canvas;
	const struct sv_series *series = &strip.gauge->series;
	const struct sv_value_scale scale = scale_of(strip.levels);
	const struct sv_box plot = { figure->plot.x, lane->top + canvas->small_font / 2,
				     figure->plot.width, lane->height - canvas->small_font };
	const int64_t column_ns = sv_svg_column_ns(figure);
	struct sv_range extent = sv_svg_extent(lane);

	if (strip.total <= 0)
		extent.from_ns = series->points.count ? sv_max(extent.from_ns,
							       sv_series_point(series, 0).time_ns)
						      : extent.to_ns;
	sv_draw_value_axis(canvas, plot, scale, strip.levels->values, strip.levels->count);
	if (extent.from_ns >= extent.to_ns)
		return;
	sv_canvas_add(
		canvas,
		"<path class=\"level\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.2\" stroke-linejoin=\"round\" d=\"M%s",
		sv_svg_colour(strip.colour).text,
		sv_svg_number(sv_svg_x(figure, extent.from_ns)).text);
	for (struct sv_range step = extent; step.from_ns < extent.to_ns;
	     step.from_ns = step.to_ns) {
		step.to_ns = sv_clamp(sv_series_next_change(series, step.from_ns),
				      step.from_ns + sv_min(column_ns, extent.to_ns - step.from_ns),
				      extent.to_ns);

		const double mean = sv_gauge_area(strip.gauge, step) /
				    (double)sv_range_length(step),
			     value = strip.total > 0 ? strip.total - mean : mean;

		sv_canvas_add(canvas, "%c%sH%s", step.from_ns == extent.from_ns ? ' ' : 'V',
			      sv_svg_number(sv_value_y(plot, scale, value)).text,
			      sv_svg_number(sv_svg_x(figure, step.to_ns)).text);
	}
	sv_canvas_add(canvas, "\"/>\n");
}
