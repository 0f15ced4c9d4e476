#include "plot/svg.h"

#include "plot/draw.h"

enum {
	SHAPES = 8,
	BORDER = 2,
	ERROR_CAP = 2,
	/* A narrower bar has no room for a hatching or an outline. */
	NARROWEST_HATCHED = 2,
	/* A curve of more spots than this is thin, so that its detail shows. */
	DETAILED = 400,
	LEAST_CONTRAST = 3,
};

#define COLUMN_INCHES 3.5

/* Series differ in these, and then in tone. */
static const struct look {
	const char *marker, *dashes, *hatching;
} looks[SHAPES] = {
	{ "M-2.4 0a2.4 2.4 0 0 0 4.8 0a2.4 2.4 0 0 0 -4.8 0z", "none", "M0 2h4" },
	{ "M-2.2 -2.2h4.4v4.4h-4.4z", "5 2", "M-1 1l2 -2M0 4l4 -4M3 5l2 -2" },
	{ "M0 -3l2.8 5h-5.6z", "1.2 1.8", "" },
	{ "M0 -3l3 3l-3 3l-3 -3z", "6 2 1.2 2", "M0 0l4 4m0 -4l-4 4" },
	{ "M0 3l2.8 -5h-5.6z", "9 2.5", "M1.4 2h1.2" },
	{ "M-.8 -3h1.6v2.2h2.2v1.6h-2.2v2.2h-1.6v-2.2h-2.2v-1.6h2.2z", "3 3",
	  "M-1 3l2 2M0 0l4 4M3 -1l2 2" },
	{ "M-2.5 -2.5l5 5v-5l-5 5z", "6 2 1.2 2 1.2 2", "M0 2h4" },
	{ "M3 0l-5 2.8v-5.6z", "1.2 4", "M2 0v4" },
};

_Static_assert(SV_MOST_SERIES <= 3 * SHAPES, "each shape has three tones");

struct figure {
	struct sv_surface surface;
	struct sv_canvas canvas;
	bool error_bars_on_bars;
	uint32_t markers[2], hatchings; /* a bit for each series whose own is defined */
};

static struct sv_canvas *canvas_of(struct sv_surface *surface)
{
	return &((struct figure *)surface)->canvas;
}

/* A colour that suits a wide bar may be too pale for a line. */
static uint32_t ink_of(const struct sv_colours *colours, size_t series)
{
	uint32_t ink = series == SV_MISS_SERIES ? colours->miss
		       : colours->series_count  ? colours->series[series % colours->series_count]
						: colours->text;

	for (int i = 0; i < 4 && sv_contrast(ink, colours->background) < LEAST_CONTRAST; i++)
		ink = sv_blend(ink, colours->text, 0.15);
	return ink;
}

static struct sv_lettering lettering_of(const struct sv_canvas *canvas, enum sv_anchor anchor)
{
	return (struct sv_lettering){ canvas->font + 1, canvas->colours.text, anchor, false };
}

static double width_of(const struct sv_surface *surface, const char *text)
{
	return sv_lettering_width(
		lettering_of(&((const struct figure *)surface)->canvas, SV_ANCHOR_START), text);
}

static void draw_label(struct sv_surface *surface, struct sv_label label)
{
	struct sv_canvas *canvas = canvas_of(surface);

	if (label.role == SV_LABEL_TURNED)
		sv_canvas_add(canvas, "<g transform=\"rotate(-90 %s %s)\">",
			      sv_svg_number(label.at.x).text, sv_svg_number(label.at.y).text);
	sv_canvas_text(canvas, label.at.x, label.at.y, label.room + 0.01,
		       lettering_of(canvas, label.anchor), label.text);
	if (label.role == SV_LABEL_TURNED)
		sv_canvas_add(canvas, "</g>\n");
}

static void draw_error(struct sv_canvas *canvas, struct sv_box box, uint32_t ink)
{
	const double across = box.width > 0 ? 0 : ERROR_CAP, down = ERROR_CAP - across;

	sv_canvas_add(canvas, "<g class=\"error\">\n");
	sv_canvas_line(canvas, box, ink, 0.8);
	for (int end = 0; end < 2; end++)
		sv_canvas_line(canvas,
			       (struct sv_box){ box.x + end * box.width - across,
						box.y + end * box.height - down, 2 * across,
						2 * down },
			       ink, 0.8);
	sv_canvas_add(canvas, "</g>\n");
}

static void draw_rule(struct sv_surface *surface, struct sv_box box, enum sv_rule rule,
		      size_t series)
{
	struct sv_canvas *canvas = canvas_of(surface);
	const uint32_t ink = canvas->colours.text;

	switch (rule) {
	case SV_RULE_AXES:
		sv_canvas_line(canvas, (struct sv_box){ box.x, box.y, 0, box.height }, ink, 0.7);
		sv_canvas_line(canvas, (struct sv_box){ box.x, box.y + box.height, box.width, 0 },
			       ink, 0.7);
		break;
	case SV_RULE_FROM_LEFT:
		sv_draw_grid_line(canvas, box);
		sv_canvas_line(canvas, (struct sv_box){ box.x, box.y, -SV_TICK_LENGTH, 0 }, ink,
			       0.7);
		break;
	case SV_RULE_FROM_BOTTOM:
		sv_draw_grid_line(canvas, box);
		sv_canvas_line(canvas,
			       (struct sv_box){ box.x, box.y + box.height, 0, SV_TICK_LENGTH }, ink,
			       0.7);
		break;
	case SV_RULE_ZERO:
	case SV_RULE_LIMIT:
		sv_canvas_line(canvas, box, ink, 0.5);
		break;
	case SV_RULE_ERROR:
		draw_error(canvas, box,
			   ((struct figure *)surface)->error_bars_on_bars
				   ? ink
				   : ink_of(&canvas->colours, series));
		break;
	}
}

/* Whether this is the first use of the series' definition. If so, that is to be added next. */
static bool begins_definition(struct sv_canvas *canvas, uint32_t *defined, size_t series)
{
	if (*defined >> series & 1)
		return false;
	*defined |= UINT32_C(1) << series;
	canvas->layer = SV_LAYER_DEFINITIONS;
	return true;
}

/* The first series is a plain tint, on which an error bar shows. */
static void draw_bar(struct sv_surface *surface, struct sv_box box, enum sv_growth growth,
		     size_t series)
{
	static const double tints[] = { 0.9, 0.6, 0.3 };
	struct sv_canvas *canvas = canvas_of(surface);
	const uint32_t ink = ink_of(&canvas->colours, series), paper = canvas->colours.background;
	const bool thin = (growth >= SV_GROWS_RIGHT ? box.height : box.width) < NARROWEST_HATCHED;
	struct sv_figure fill = sv_svg_colour(thin ? ink : sv_blend(ink, paper, 0.55));
	char outline[80];

	if (!thin && series && series != SV_MISS_SERIES) {
		if (begins_definition(canvas, &((struct figure *)surface)->hatchings, series))
			sv_canvas_add(
				canvas,
				"<pattern id=\"fill%zu\" width=\"4\" height=\"4\" patternUnits=\"userSpaceOnUse\"><rect width=\"4\" height=\"4\" fill=\"%s\"/><path d=\"%s\" stroke=\"%s\" stroke-width=\".8\"/></pattern>\n",
				series,
				sv_svg_colour(sv_blend(ink, paper, tints[series / SHAPES])).text,
				series % SHAPES ? looks[series % SHAPES].hatching : "M0 2h4M2 0v4",
				sv_svg_colour(series < SHAPES ? ink : canvas->colours.text).text);
		canvas->layer = SV_LAYER_FRONT;
		snprintf(fill.text, sizeof(fill.text), "url(#fill%zu)", series);
	}
	snprintf(outline, sizeof(outline), " stroke=\"%s\" stroke-width=\"%s\"",
		 sv_svg_colour(ink).text, thin ? ".3" : ".7");
	/* A rectangle with no height would not be drawn, even in outline. */
	box.width = fmax(box.width, 0.01);
	box.height = fmax(box.height, 0.01);
	sv_canvas_box(canvas, "bar", box, fill.text, outline);
}

static void draw_curve(struct sv_surface *surface, const struct sv_spot *spots, size_t count,
		       size_t series)
{
	struct sv_canvas *canvas = canvas_of(surface);

	sv_canvas_add(
		canvas,
		"<path class=\"curve\" fill=\"none\" stroke=\"%s\" stroke-width=\"%s\" stroke-linejoin=\"round\" stroke-dasharray=\"%s\" d=\"",
		sv_svg_colour(ink_of(&canvas->colours, series)).text,
		count > DETAILED ? ".8" : "1.2", looks[series % SHAPES].dashes);
	for (size_t i = 0; i < count; i++)
		sv_canvas_add(canvas, "%s%s %s", i ? "L" : "M", sv_svg_number(spots[i].x).text,
			      sv_svg_number(spots[i].y).text);
	/* A lone spot shows as a dot. */
	sv_canvas_add(canvas, count == 1 ? "h1\"/>\n" : "\"/>\n");
}

/* Neighbours are filled and hollow in turn, and a shape that comes round again is filled otherwise.
 */
static void draw_marker(struct sv_surface *surface, struct sv_spot spot, size_t series, bool small)
{
	struct sv_canvas *canvas = canvas_of(surface);
	const size_t look = series == SV_MISS_SERIES ? SV_MOST_SERIES : series,
		     turn = look / SHAPES;
	const uint32_t ink = ink_of(&canvas->colours, series);
	const char *name = small ? "dot" : "marker";

	if (begins_definition(canvas, &((struct figure *)surface)->markers[small], look))
		sv_canvas_add(
			canvas,
			"<path id=\"%s%zu\" d=\"%s\" fill=\"%s\" stroke=\"%s\" stroke-width=\".9\" transform=\"scale(%s)\"/>\n",
			name, look, looks[look % SHAPES].marker,
			sv_svg_colour(sv_blend(ink, canvas->colours.background,
					       turn > 1 ? 0.6 : (double)((look + turn) % 2)))
				.text,
			sv_svg_colour(ink).text, small ? ".5" : "1");
	canvas->layer = SV_LAYER_FRONT;
	sv_canvas_add(canvas, "<use xlink:href=\"#%s%zu\" x=\"%s\" y=\"%s\"/>\n", name, look,
		      sv_svg_number(spot.x).text, sv_svg_number(spot.y).text);
}

bool sv_write_plot_svg(struct sv_chart chart, struct sv_appearance appearance, FILE *out,
		       struct sv_error *error)
{
	if (appearance.width.value <= 0)
		appearance.width = (struct sv_length){ COLUMN_INCHES, SV_LENGTH_IN };

	struct figure figure = { .canvas = sv_canvas_for(appearance),
				 .error_bars_on_bars = chart.kind == SV_PLOT_BARS };
	struct sv_canvas *canvas = &figure.canvas;
	const double font = lettering_of(canvas, SV_ANCHOR_START).size;

	figure.surface = (struct sv_surface){
		.width = canvas->width - 2 * BORDER,
		.line = sv_line_height(font),
		.space = 0.56 * font,
		.grain = 0.5,
		.marker_size = 6,
		.plus_minus = "±",
		.width_of = width_of,
		.label = draw_label,
		.rule = draw_rule,
		.bar = draw_bar,
		.curve = draw_curve,
		.marker = draw_marker,
	};
	figure.surface.height = sv_chart_height(chart, &figure.surface);
	/* The group opens on the first layer that is drawn, and closes on the last. */
	canvas->layer = SV_LAYER_BACK;
	sv_canvas_add(canvas, "<g transform=\"translate(%d %d)\">\n", BORDER, BORDER);
	canvas->layer = SV_LAYER_FRONT;

	bool ok = sv_draw_plot(chart, &figure.surface, error);

	sv_canvas_add(canvas, "</g>\n");
	ok = ok && sv_canvas_write(canvas, "Plot", sv_text_string(&chart.plot->y.title),
				   ceil(figure.surface.height + 2 * BORDER), out, error);
	sv_canvas_free(canvas);
	return ok;
}
