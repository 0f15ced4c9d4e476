#include "plot/scale.h"

#include <string.h>

/* Forgives the rounding of a quotient that should be whole. */
#define SLACK 1e-6

double sv_step_on(const struct sv_plot_axis *axis, double at_least)
{
	const double power = pow(10, floor(log10(at_least))), digits = at_least / power - SLACK;
	const double step = power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);

	return axis->fractional && axis->quantity != SV_QUANTITY_TIME ? step : fmax(1, step);
}

struct sv_plot_scale sv_scale_over(const struct sv_plot_axis *axis, double least, double most,
				   double spare)
{
	const double size = fmax(fabs(least), fabs(most));
	/* Values that are closer than this are as good as one. */
	const double shortest = fmax(size * 1e-13, axis->quantity == SV_QUANTITY_TIME ? 1 : 1e-200);
	struct sv_plot_scale scale = { axis, least, most, .titled = true };

	if (most - least < shortest) {
		scale.low = least > 0 ? 0 : 2 * least;
		scale.high = most < 0 ? 0 : size < shortest ? 1 : 2 * most;
	}
	if (scale.low > 0 && scale.low <= spare * scale.high)
		scale.low = 0;
	if (scale.high < 0 && scale.high >= spare * scale.low)
		scale.high = 0;
	return scale;
}

void sv_round_scale(struct sv_plot_scale *scale, double most_steps)
{
	double first, last;

	scale->step = sv_step_on(scale->axis, (scale->high - scale->low) / most_steps);
	for (;; scale->step = sv_step_on(scale->axis, 1.5 * scale->step)) {
		first = floor(scale->low / scale->step + SLACK);
		last = fmax(first + 1, ceil(scale->high / scale->step - SLACK));
		if (last - first <= fmax(2, most_steps))
			break;
	}
	scale->low = first * scale->step;
	scale->high = last * scale->step;
}

double sv_tick_at(const struct sv_plot_scale *scale, size_t index)
{
	const double tick = ceil(scale->low / scale->step - SLACK) + (double)index;

	return tick <= scale->high / scale->step + SLACK ? tick * scale->step + 0.0 : NAN;
}

static int64_t whole(double value)
{
	return llround(fmax(-0x1p61, fmin(value, 0x1p61)));
}

static struct sv_time_ticks time_ticks(const struct sv_plot_scale *scale)
{
	return sv_time_ticks_for(whole(scale->low), whole(scale->high - scale->low));
}

static struct sv_figure time_label(const struct sv_plot_scale *scale, double value)
{
	const struct sv_time_ticks ticks = time_ticks(scale);
	/* A double cannot hold every nanosecond of a recorded clock, but it can count the steps. */
	const int64_t step_ns = whole(scale->step),
		      time_ns = fabs(value) < 0x1p61 ? whole(value / scale->step) * step_ns
						     : whole(value);

	return scale->titled ? sv_in_unit(time_ns - ticks.base_ns, ticks.unit,
					  sv_decimals_for(step_ns, ticks.unit))
			     : sv_exact_duration(time_ns);
}

/* The ticks of a scale have the same number of decimals, unless they need exponents. */
static struct sv_figure number_label(const struct sv_plot_scale *scale, double value)
{
	const double size = fmax(fabs(scale->low), fabs(scale->high));
	const int decimals = (int)-floor(log10(scale->step) + SLACK);

	if (size >= 1e12 || decimals > 6)
		return sv_real(value, (int)sv_clamp((int)floor(log10(size)) + decimals + 1, 1, 17));
	if (decimals > 0)
		return sv_in_unit(whole(value * 1e6), SV_UNIT_MS, decimals);
	return size >= 1e4 ? sv_count(whole(value)) : sv_plain_integer(whole(value));
}

struct sv_figure sv_tick_label(const struct sv_plot_scale *scale, double value)
{
	return scale->axis->quantity == SV_QUANTITY_TIME ? time_label(scale, value)
	       : scale->axis->quantity == SV_QUANTITY_SHARE
		       ? sv_quantity_label(SV_QUANTITY_SHARE, value)
		       : number_label(scale, value);
}

struct sv_figure sv_quantity_label(enum sv_quantity quantity, double value)
{
	struct sv_figure figure;

	if (quantity == SV_QUANTITY_TIME)
		return sv_duration(whole(value));
	if (quantity == SV_QUANTITY_SHARE) {
		snprintf(figure.text, sizeof(figure.text), "%.20s%%", sv_real(100 * value, 4).text);
		return figure;
	}
	return fabs(value) >= 1e3 && fabs(value) < 1e12 ? sv_count(whole(value))
							: sv_value_label(value);
}

void sv_add_axis_title(struct sv_text *text, const struct sv_plot_scale *scale, bool ascii)
{
	sv_text_add(text, sv_text_string(&scale->axis->title));
	if (scale->axis->quantity == SV_QUANTITY_TIME)
		sv_add_time_unit(text, time_ticks(scale), ascii);
	else if (scale->axis->unit)
		sv_text_format(text, " (%s)", scale->axis->unit);
}
