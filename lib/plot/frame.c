#include "plot/frame.h"

enum {
	/* In spaces. */
	NARROWEST_PLOT = 8,
	KEY_WIDTH = 3,
	THICKEST_BAR = 6,
	MOST_TICKS = 10,
	/* A limit this many times the largest y is left out, since it would flatten the rest. */
	FAR_LIMIT = 4,
};

/* The share of x that is left clear at either end. */
#define MARGIN 0.03

/* The stretches of an axis that labels have taken. */
struct taken {
	double from[SV_MOST_CATEGORIES], to[SV_MOST_CATEGORIES];
	size_t count;
};

static double width_of(const struct sv_plot_frame *frame, const char *text)
{
	return frame->surface->width_of(frame->surface, text);
}

static double whole_units(const struct sv_plot_frame *frame, double length)
{
	return frame->surface->cells ? floor(length + 1e-9) : length;
}

static bool has_bars(const struct sv_plot_frame *frame)
{
	return frame->chart.kind == SV_PLOT_BARS || frame->chart.kind == SV_PLOT_HISTOGRAM;
}

static void draw_key(const struct sv_plot_frame *frame, struct sv_spot left, size_t series)
{
	struct sv_surface *surface = frame->surface;
	const double width = KEY_WIDTH * surface->space;
	const struct sv_spot line[] = { left, { left.x + width - surface->grain / 2, left.y } };

	if (has_bars(frame)) {
		const double height = surface->cells ? 1 : 0.65 * surface->line;

		surface->bar(surface,
			     (struct sv_box){ left.x + surface->space, left.y - height / 2,
					      width - surface->space, height },
			     SV_GROWS_RIGHT, series);
		return;
	}
	if (frame->chart.kind != SV_PLOT_POINTS)
		surface->curve(surface, line, SV_COUNT(line), series);
	surface->marker(surface,
			(struct sv_spot){
				left.x + (frame->chart.kind == SV_PLOT_POINTS ? 0.8 : 0.5) * width,
				left.y },
			series, false);
}

/* The legend is at the top, in as many lines as it takes. Returns their height. */
static double arrange_legend(const struct sv_plot_frame *frame, bool draws)
{
	struct sv_surface *surface = frame->surface;
	const struct sv_plot *plot = frame->chart.plot;
	const char *title = sv_text_string(&plot->legend_title);
	const double key = KEY_WIDTH * surface->space + (surface->cells ? 1 : surface->space / 2),
		     room = fmin(surface->width - key, 50 * surface->space);
	struct sv_label label = {
		title, { 0, surface->line / 2 }, SV_ANCHOR_START, SV_LABEL_NAME, room
	};

	if (!plot->has_legend)
		return 0;
	if (draws && *title)
		surface->label(surface, label);
	label.at.x = *title ? fmin(room, width_of(frame, title)) + surface->space : 0;
	for (size_t i = 0; i < plot->series_count; i++) {
		label.text = sv_text_string(&plot->series[i].name);

		const double width = fmin(room, width_of(frame, label.text));

		if (label.at.x + key + width > surface->width)
			label.at = (struct sv_spot){ 0, label.at.y + surface->line };
		if (draws)
			draw_key(frame, label.at, i);
		label.at.x += key;
		if (draws)
			surface->label(surface, label);
		label.at.x += width + 2 * surface->space;
	}
	return label.at.y + surface->line / 2;
}

struct sv_bar_label sv_bar_label(const struct sv_plot_frame *frame, const struct sv_point *point)
{
	const enum sv_quantity quantity = frame->y.axis->quantity;
	struct sv_bar_label label;

	snprintf(label.text, sizeof(label.text), point->error > 0 ? "%s %s %s" : "%s",
		 sv_quantity_label(quantity, point->y).text, frame->surface->plus_minus,
		 sv_quantity_label(quantity, point->error).text);
	return label;
}

/* Bars are only labelled if there are no more points than bars. */
static double widest_bar_label(const struct sv_plot_frame *frame)
{
	const struct sv_plot *plot = frame->chart.plot;
	double widest = 0;

	for (const struct sv_plot_series *series = plot->series;
	     series < plot->series + plot->series_count; series++)
		for (size_t i = 0; i < series->points.count && i < SV_MOST_CATEGORIES; i++)
			widest = fmax(widest,
				      width_of(frame,
					       sv_bar_label(frame, &series->points.items[i]).text));
	return widest;
}

static double widest_label(const struct sv_plot_frame *frame, const struct sv_plot_scale *scale)
{
	const struct sv_strings *names = &scale->axis->categories;
	double widest = 0;

	for (uint32_t i = 0; i < names->list.count; i++)
		widest = fmax(widest, width_of(frame, names->list.items[i]));
	for (size_t i = 0; !names->list.count && !isnan(sv_tick_at(scale, i)); i++)
		widest = fmax(widest,
			      width_of(frame, sv_tick_label(scale, sv_tick_at(scale, i)).text));
	return widest;
}

/* A terminal has few rows to measure a bar in, and many columns. */
static bool should_be_horizontal(const struct sv_plot_frame *frame)
{
	const struct sv_surface *surface = frame->surface;
	const struct sv_plot *plot = frame->chart.plot;
	const bool bars = frame->chart.kind == SV_PLOT_BARS;

	if (!sv_has_categories(frame->x.axis) || frame->chart.kind == SV_PLOT_LINE)
		return false;
	return (bars && surface->cells && plot->x.quantity == SV_QUANTITY_NAME) ||
	       (surface->width - 10 * surface->space) / (double)plot->x.categories.list.count <
		       fmax(widest_label(frame, &frame->x),
			    bars ? (double)plot->series_count * surface->marker_size : 0) +
			       surface->space;
}

static struct sv_plot_frame begin(struct sv_chart chart, struct sv_surface *surface)
{
	const struct sv_plot *plot = chart.plot;
	struct sv_plot_frame frame = {
		.chart = chart,
		.surface = surface,
		.x.axis = sv_is_distribution(chart.kind) ? &plot->y : &plot->x,
		.limit = plot->limit > 0 && plot->limit <= FAR_LIMIT * plot->y.most ? plot->limit
										    : NAN,
	};

	frame.is_horizontal = should_be_horizontal(&frame);
	/* Cells have the title of the left axis above it, and that of a small chart's caption. */
	frame.box.y = arrange_legend(&frame, false) + (surface->cells ? 1 : 0.7 * surface->line);
	return frame;
}

static double height_below(const struct sv_plot_frame *frame)
{
	return (frame->chart.caption ? 1 : 2) * frame->surface->line +
	       (frame->surface->cells ? 1 : SV_TICK_LENGTH + 2);
}

/* The height of a horizontal category: a line for each bar, and one between groups of them. */
static double category_height(const struct sv_plot_frame *frame)
{
	const double bars = has_bars(frame) ? (double)frame->chart.plot->series_count : 1;

	return frame->surface->line *
	       (frame->surface->cells ? bars + (bars > 1) : 0.85 * bars + (bars > 1 ? 0.7 : 0.35));
}

double sv_chart_height(struct sv_chart chart, struct sv_surface *surface)
{
	const struct sv_plot_frame frame = begin(chart, surface);

	return frame.box.y + height_below(&frame) +
	       (frame.is_horizontal
			? category_height(&frame) * (double)chart.plot->x.categories.list.count
		: surface->cells ? fmax(10, fmin(20, floor(surface->width / 5)))
				 : fmin(0.5 * surface->width, 150 + 0.15 * surface->width));
}

/* Bars start at 0. */
static void scale_y(struct sv_plot_frame *frame)
{
	const struct sv_plot_axis *axis = frame->y.axis;
	const double limit = sv_is_distribution(frame->chart.kind) ? NAN : frame->limit,
		     zero = has_bars(frame) || axis->least > axis->most ? 0 : NAN;

	frame->y = sv_scale_over(axis, fmin(axis->least, zero), fmax(fmax(axis->most, zero), limit),
				 0.5);
	frame->y.titled = !frame->chart.caption;
}

/* The step is the finest at which the labels keep apart. */
static void choose_step_across(const struct sv_plot_frame *frame, struct sv_plot_scale *scale)
{
	const double range = scale->high - scale->low;

	scale->step = sv_step_on(scale->axis, range / MOST_TICKS);
	while (2 * scale->step <= range &&
	       scale->step / range * scale->length <
		       widest_label(frame, scale) + 2 * frame->surface->space)
		scale->step = sv_step_on(scale->axis, 1.5 * scale->step);
}

void sv_rescale_y(struct sv_plot_frame *frame)
{
	struct sv_plot_scale *y = &frame->y;
	const double lines = frame->box.height / frame->surface->line,
		     most_steps =
			     fmax(1, fmin(MOST_TICKS, lines / (frame->surface->cells ? 2 : 1.6)));

	scale_y(frame);
	if (y->titled) {
		sv_round_scale(y, most_steps);

		/* Ticks that are a whole number of rows apart look even, and lie on their rows. */
		const double steps = round((y->high - y->low) / y->step),
			     height = steps * whole_units(frame, frame->box.height / steps);

		y->length = -(height >= 0.75 * frame->box.height ? height : frame->box.height);
	} else {
		y->step = sv_step_on(y->axis, (y->high - y->low) / most_steps);
		y->length = -frame->box.height;
	}
	y->start = frame->box.y - y->length;
}

static void scale_x(struct sv_plot_frame *frame)
{
	const struct sv_plot_axis *axis = frame->x.axis;
	const bool distribution = sv_is_distribution(frame->chart.kind);
	const double limit = distribution ? frame->limit : NAN;
	struct sv_plot_scale *x = &frame->x;

	*x = sv_scale_over(axis, fmin(axis->least, limit), fmax(axis->most, limit),
			   distribution           ? 0.5
			   : frame->chart.caption ? 0
						  : 0.1);
	x->titled = !frame->chart.caption;

	const double margin = x->titled && frame->chart.kind != SV_PLOT_HISTOGRAM
				      ? MARGIN * (x->high - x->low)
				      : 0;

	x->low -= x->low != 0 || has_bars(frame) ? margin : 0;
	x->high += margin;
	x->start = frame->box.x;
	x->length = frame->box.width;
}

/* Gives each category the same length of x. */
static void scale_categories(struct sv_plot_frame *frame, double start, double each)
{
	const struct sv_surface *surface = frame->surface;
	const double bars = (double)frame->chart.plot->series_count;

	frame->x = (struct sv_plot_scale){ frame->x.axis, -0.5,  (double)frame->shown - 0.5, 1,
					   true,          start, each * (double)frame->shown };
	frame->thickness =
		frame->is_horizontal
			? surface->line * (surface->cells ? 1 : 0.85)
			: fmin(THICKEST_BAR * surface->space,
			       fmax(surface->grain, whole_units(frame, 0.8 * each / bars)));
}

static void lay_out_horizontal(struct sv_plot_frame *frame)
{
	const struct sv_surface *surface = frame->surface;
	const double each = category_height(frame),
		     labels = has_bars(frame) ? widest_bar_label(frame) + surface->space
					      : 2 * surface->space;
	struct sv_box *box = &frame->box;

	frame->shown = (size_t)fmin((double)frame->shown, box->height / each + 1e-9);
	scale_categories(frame, box->y, each);
	box->x = fmin(widest_label(frame, &frame->x), whole_units(frame, 0.4 * surface->width)) +
		 surface->space;
	box->width = surface->width - box->x;
	box->width -= fmax(0, fmin(fmin(labels, whole_units(frame, surface->width / 3)),
				   box->width - NARROWEST_PLOT * surface->space));
	box->height = frame->x.length;
	scale_y(frame);
	if (!has_bars(frame))
		sv_round_scale(&frame->y, MOST_TICKS);
	frame->y.start = box->x;
	frame->y.length = box->width;
}

static void lay_out_upright(struct sv_plot_frame *frame)
{
	const struct sv_surface *surface = frame->surface;
	struct sv_box *box = &frame->box;

	sv_rescale_y(frame);

	const enum sv_quantity quantity = frame->y.axis->quantity;
	double labels = widest_label(frame, &frame->y);

	if (!frame->y.titled)
		labels = fmax(labels,
			      width_of(frame, sv_quantity_label(quantity, frame->y.high).text));
	if (!isnan(frame->limit) && !sv_is_distribution(frame->chart.kind))
		labels = fmax(labels,
			      width_of(frame, sv_quantity_label(quantity, frame->limit).text));
	box->x = labels + surface->space + (surface->cells ? 0 : 1.4 * surface->line);
	box->width = surface->width - box->x - (surface->cells ? 0 : surface->space);
	if (frame->shown) {
		const double each = box->width / (double)frame->shown;

		scale_categories(frame, box->x, each >= 1 ? whole_units(frame, each) : each);
	} else {
		scale_x(frame);
	}
}

bool sv_lay_out(struct sv_plot_frame *frame, struct sv_chart chart, const struct sv_plot_axis *y,
		struct sv_surface *surface)
{
	*frame = begin(chart, surface);
	frame->y.axis = y;
	frame->shown = frame->x.axis->categories.list.count;
	frame->box.height = surface->height - frame->box.y - height_below(frame);
	if (frame->box.height + 1e-9 <
	    (frame->is_horizontal ? category_height(frame) : surface->line))
		return false;
	(frame->is_horizontal ? lay_out_horizontal : lay_out_upright)(frame);
	return frame->box.width >= NARROWEST_PLOT * surface->space;
}

static bool take(struct taken *taken, double from, double to)
{
	for (size_t i = 0; i < taken->count; i++)
		if (from < taken->to[i] - 1e-6 && to > taken->from[i] + 1e-6)
			return false;
	taken->from[taken->count] = from;
	taken->to[taken->count++] = to;
	return true;
}

/* Labels a place on the left or the bottom axis, unless an earlier label is in the way. */
static bool label_place(const struct sv_plot_frame *frame, struct taken *taken, bool left,
			double place, struct sv_label label)
{
	struct sv_surface *surface = frame->surface;
	const struct sv_box box = frame->box;

	if (left) {
		const double middle = surface->cells ? ceil(place - 0.5 - 1e-6) : place;

		label.at = (struct sv_spot){ box.x - surface->space, middle };
		label.anchor = SV_ANCHOR_END;
		label.room = label.at.x;
		if (!take(taken, middle - surface->line / 2, middle + surface->line / 2))
			return false;
	} else {
		const double width = fmin(label.room, width_of(frame, label.text)),
			     middle = surface->cells ? floor(place + 1e-6) + 0.5 : place,
			     from = whole_units(
				     frame, fmax(0, fmin(middle - width / 2 + 0.5 * surface->cells,
							 surface->width - width)));

		label.at = (struct sv_spot){ from + width / 2,
					     box.y + box.height + surface->line / 2 +
						     (surface->cells ? 1 : SV_TICK_LENGTH) };
		label.anchor = SV_ANCHOR_MIDDLE;
		if (!take(taken, from, from + width + surface->space))
			return false;
	}
	surface->label(surface, label);
	return true;
}

static struct sv_box line_through(const struct sv_plot_frame *frame, bool left, double place)
{
	const struct sv_box box = frame->box;

	return left ? (struct sv_box){ box.x, place, box.width, 0 }
		    : (struct sv_box){ place, box.y, 0, box.height };
}

static void draw_categories(const struct sv_plot_frame *frame)
{
	const struct sv_plot_scale *x = &frame->x;
	const double space = frame->surface->space;
	struct taken taken = { .count = 0 };

	for (uint32_t i = 0; i < frame->shown; i++)
		label_place(frame, &taken, frame->is_horizontal, sv_place(x, i),
			    (struct sv_label){
				    x->axis->categories.list.items[i], .role = SV_LABEL_NAME,
				    .room = fmax(12 * space,
						 x->length / (double)frame->shown - space) });
}

/* The limit is labelled first, and then the top of a small chart. */
static void draw_ticks(const struct sv_plot_frame *frame, struct sv_plot_scale scale, bool left)
{
	struct sv_surface *surface = frame->surface;
	const enum sv_quantity quantity = scale.axis->quantity;
	struct taken taken = { .count = 0 };

	if (!left)
		choose_step_across(frame, &scale);
	if (scale.axis == &frame->chart.plot->y && !isnan(frame->limit)) {
		/* Across, it lies between the last whole value that meets it and the next. Upwards,
		 * it lies in the row where a bar of its height ends. */
		const double place = left ? sv_place(&scale, frame->limit) - 0.49 * surface->cells
					  : sv_place(&scale, frame->limit + 0.5);

		surface->rule(surface, line_through(frame, left, place), SV_RULE_LIMIT, 0);
		label_place(frame, &taken, left, place,
			    (struct sv_label){ sv_quantity_label(quantity, frame->limit).text,
					       .role = SV_LABEL_LIMIT, .room = INFINITY });
	}
	if (left && !scale.titled && scale.axis->most > 0)
		label_place(frame, &taken, left,
			    sv_place(&scale, scale.axis->most) - 0.49 * surface->cells,
			    (struct sv_label){ sv_quantity_label(quantity, scale.axis->most).text,
					       .room = INFINITY });
	for (size_t i = 0; !isnan(sv_tick_at(&scale, i)); i++) {
		const double value = sv_tick_at(&scale, i), place = sv_place(&scale, value);

		if (label_place(frame, &taken, left, place,
				(struct sv_label){ sv_tick_label(&scale, value).text,
						   .room = INFINITY }))
			surface->rule(surface, line_through(frame, left, place),
				      left ? SV_RULE_FROM_LEFT : SV_RULE_FROM_BOTTOM, 0);
	}
}

static bool draw_titles(const struct sv_plot_frame *frame)
{
	struct sv_surface *surface = frame->surface;
	const struct sv_box box = frame->box;
	const size_t hidden = frame->x.axis->categories.list.count - frame->shown;
	struct sv_text left = { 0 }, bottom = { 0 };

	sv_add_axis_title(&left, frame->is_horizontal ? &frame->x : &frame->y, surface->cells);
	sv_add_axis_title(&bottom, frame->is_horizontal ? &frame->y : &frame->x, surface->cells);
	if (hidden)
		sv_text_format(&left, " (no room for the last %zu)", hidden);
	if (surface->cells)
		surface->label(surface, (struct sv_label){ sv_text_string(&left),
							   { 0, box.y - 0.5 },
							   SV_ANCHOR_START,
							   SV_LABEL_NAME,
							   surface->width });
	else if (!frame->is_horizontal)
		surface->label(surface,
			       (struct sv_label){ sv_text_string(&left),
						  { 0.6 * surface->line, box.y + box.height / 2 },
						  SV_ANCHOR_MIDDLE,
						  SV_LABEL_TURNED,
						  box.height + 1.4 * surface->line });

	const double half = fmin(surface->width, width_of(frame, sv_text_string(&bottom))) / 2;

	surface->label(
		surface,
		(struct sv_label){ sv_text_string(&bottom),
				   { fmax(half, fmin(box.x + box.width / 2, surface->width - half)),
				     box.y + box.height + height_below(frame) - surface->line / 2 -
					     !surface->cells },
				   SV_ANCHOR_MIDDLE,
				   SV_LABEL_NAME,
				   surface->width });

	const bool ok = !left.failed && !bottom.failed;

	sv_text_free(&left);
	sv_text_free(&bottom);
	return ok;
}

bool sv_draw_axes(const struct sv_plot_frame *laid_out)
{
	struct sv_plot_frame frame = *laid_out;
	struct sv_surface *surface = frame.surface;

	/* The axes end where the scales do, which may be short of the room that they had. */
	frame.box.width = (frame.is_horizontal ? frame.y : frame.x).length;
	frame.box.height = fabs((frame.is_horizontal ? frame.x : frame.y).length);
	surface->rule(surface, frame.box, SV_RULE_AXES, 0);
	if (has_bars(&frame) && frame.y.low < 0)
		surface->rule(surface,
			      line_through(&frame, !frame.is_horizontal, sv_place(&frame.y, 0)),
			      SV_RULE_ZERO, 0);
	draw_ticks(&frame, frame.y, !frame.is_horizontal);
	if (frame.shown)
		draw_categories(&frame);
	else
		draw_ticks(&frame, frame.x, false);
	arrange_legend(&frame, true);
	if (!frame.chart.caption)
		return draw_titles(&frame);
	surface->label(surface, (struct sv_label){ frame.chart.caption,
						   { frame.box.x, frame.box.y - surface->line / 2 },
						   SV_ANCHOR_START,
						   SV_LABEL_TICK,
						   surface->width - frame.box.x });
	return true;
}
