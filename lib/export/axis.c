#include "export/axis.h"

#include <math.h>

enum {
	MOST_VALUE_LABELS = 32,
	/* From this many units on, ticks count from a round time that the title gives. */
	LONGEST_TICK = 100000,
};

double sv_time_x(struct sv_box plot, struct sv_range range, int64_t time_ns)
{
	return plot.x +
	       plot.width *
		       (double)(sv_clamp(time_ns, range.from_ns, range.to_ns) - range.from_ns) /
		       (double)sv_range_length(range);
}

void sv_draw_grid_line(struct sv_canvas *canvas, struct sv_box line)
{
	const enum sv_layer layer = canvas->layer;

	canvas->layer = SV_LAYER_BACK;
	sv_canvas_line(canvas, line,
		       sv_blend(canvas->colours.text, canvas->colours.background, 0.86), 0.5);
	canvas->layer = layer;
}

static const char *symbol_of(enum sv_unit unit, bool ascii)
{
	return unit == SV_UNIT_US && !ascii ? "µs" : sv_unit_name(unit);
}

struct sv_time_ticks sv_time_ticks_for(int64_t start_ns, int64_t length_ns)
{
	const enum sv_unit unit = sv_unit_for(length_ns);
	const int64_t unit_ns = sv_unit_ns(unit);

	return (struct sv_time_ticks){ unit, start_ns / unit_ns < LONGEST_TICK
						     ? 0
						     : start_ns - start_ns % (1000 * unit_ns) };
}

void sv_add_time_unit(struct sv_text *title, struct sv_time_ticks ticks, bool ascii)
{
	const enum sv_unit base_unit = sv_unit_for(ticks.base_ns);

	sv_text_format(title, " (%s)", symbol_of(ticks.unit, ascii));
	if (ticks.base_ns)
		sv_text_format(title, " after %s %s",
			       sv_exactly_in_unit(ticks.base_ns, base_unit).text,
			       symbol_of(base_unit, ascii));
}

double sv_draw_time_axis(struct sv_canvas *canvas, struct sv_box plot, struct sv_range range,
			 int64_t origin_ns)
{
	const struct sv_lettering lettering = { canvas->small_font, canvas->colours.text,
						SV_ANCHOR_MIDDLE, false };
	const struct sv_time_ticks ticks =
		sv_time_ticks_for(origin_ns + range.from_ns, sv_range_length(range));
	const enum sv_unit unit = ticks.unit;
	const int64_t from_ns = origin_ns + range.from_ns - ticks.base_ns,
		      to_ns = from_ns + sv_range_length(range);
	const double room = sv_lettering_width(lettering, sv_in_unit(to_ns, unit, 1).text) +
			    1.5 * canvas->font,
		     y = plot.y + plot.height, line = sv_line_height(lettering.size);
	const int64_t step_ns = sv_round_step(
		sv_range_length(range) / sv_clamp((int64_t)(plot.width / room), 2, 14) + 1);
	struct sv_text title = { 0 };

	sv_canvas_add(canvas, "<g class=\"axis\">\n");
	sv_canvas_line(canvas, (struct sv_box){ plot.x, y, plot.width, 0 }, lettering.colour, 0.7);
	for (int64_t tick = from_ns / step_ns + (from_ns % step_ns > 0); tick <= to_ns / step_ns;
	     tick++) {
		const struct sv_figure label =
			sv_in_unit(tick * step_ns, unit, sv_decimals_for(step_ns, unit));
		const double x = sv_time_x(plot, range, tick * step_ns - from_ns + range.from_ns),
			     half = sv_lettering_width(lettering, label.text) / 2;

		sv_draw_grid_line(canvas, (struct sv_box){ x, plot.y, 0, plot.height });
		sv_canvas_line(canvas, (struct sv_box){ x, y, 0, SV_TICK_LENGTH }, lettering.colour,
			       0.7);
		sv_canvas_text(canvas, fmin(x, canvas->width - half), y + SV_TICK_LENGTH + line / 2,
			       INFINITY, lettering, label.text);
	}
	sv_text_add(&title, "time");
	sv_add_time_unit(&title, ticks, false);
	sv_canvas_text(canvas, plot.x + plot.width / 2, y + SV_TICK_LENGTH + 1.5 * line, INFINITY,
		       lettering, sv_text_string(&title));
	canvas->layers[canvas->layer].failed |= title.failed;
	sv_text_free(&title);
	sv_canvas_add(canvas, "</g>\n");
	return SV_TICK_LENGTH + 2 * line;
}

double sv_value_y(struct sv_box plot, struct sv_value_scale scale, double value)
{
	/* Halves, since the difference of two doubles may overflow. */
	const double share =
		scale.highest > scale.lowest
			? (value / 2 - scale.lowest / 2) / (scale.highest / 2 - scale.lowest / 2)
			: 0.5;

	return plot.y + plot.height * (1 - fmin(1, fmax(0, share)));
}

struct sv_figure sv_value_label(double value)
{
	return sv_real(value, fabs(value) >= 1e4 && fabs(value) < 1e6 ? 6 : 4);
}

void sv_draw_value_axis(struct sv_canvas *canvas, struct sv_box plot, struct sv_value_scale scale,
			const double *values, size_t count)
{
	const struct sv_lettering lettering = { canvas->small_font, canvas->colours.text,
						SV_ANCHOR_END, false };
	double taken[MOST_VALUE_LABELS];
	size_t labels = 0;

	for (size_t i = 0; i < count && labels < MOST_VALUE_LABELS; i++) {
		const double y = sv_value_y(plot, scale, values[i]);
		bool clear = true;

		for (size_t label = 0; label < labels; label++)
			clear &= fabs(taken[label] - y) >= lettering.size - 0.5;
		if (!clear)
			continue;
		taken[labels++] = y;
		sv_draw_grid_line(canvas, (struct sv_box){ plot.x, y, plot.width, 0 });
		sv_canvas_text(canvas, plot.x - SV_TICK_LENGTH, y, INFINITY, lettering,
			       sv_value_label(values[i]).text);
	}
}
