/* Where an axis's values lie on a surface, and how its ticks are written. */
#ifndef SV_PLOT_SCALE_H
#define SV_PLOT_SCALE_H

#include "export/axis.h"
#include "plot/plot.h"

struct sv_plot_scale {
	const struct sv_plot_axis *axis;
	double low, high;
	double step; /* between ticks */
	bool titled; /* its unit is in a title, and not in each label */
	/* `low` lies at `start`. The length of a scale that runs upwards is negative. */
	double start, length;
};

/* The least of 1, 2, 5, 10, 20... times a power of ten that is at least that much, and that the
 * axis's values can differ by. */
double sv_step_on(const struct sv_plot_axis *axis, double at_least);
/* A scale that holds those values, and has some length. It also holds 0, unless that would leave
 * over `spare` of it empty. */
struct sv_plot_scale sv_scale_over(const struct sv_plot_axis *axis, double least, double most,
				   double spare);
/* Chooses the step, and moves both ends out to a tick. */
void sv_round_scale(struct sv_plot_scale *scale, double most_steps);

static inline double sv_place(const struct sv_plot_scale *scale, double value)
{
	return scale->start + (value - scale->low) / (scale->high - scale->low) * scale->length;
}

/* The value of the nth tick, or NAN past the last. */
double sv_tick_at(const struct sv_plot_scale *scale, size_t index);
struct sv_figure sv_tick_label(const struct sv_plot_scale *scale, double value);
/* Any value, to four digits, and with its unit if it is a time. */
struct sv_figure sv_quantity_label(enum sv_quantity quantity, double value);
/* With the unit of the ticks. */
void sv_add_axis_title(struct sv_text *text, const struct sv_plot_scale *scale, bool ascii);

#endif
