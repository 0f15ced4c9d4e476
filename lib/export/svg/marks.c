#include "export/svg/marks.h"

#include <string.h>

enum {
	KEY_WIDTH = 10,
	SYMBOL_WIDTH = 7,
	KEY_GAP = 2,
	LEAST_ENTRY_GAP = 4,
	MOST_ENTRY_GAP = 14,
	/* A symbol's path is made for a lane this high, around its middle. */
	SYMBOL_HEIGHT = 12,
	NARROWEST_OUTLINED = 3,
};

enum shape {
	BAR,     /* in a task's colour */
	BAND,    /* filled */
	PATTERN, /* a band filled with the path, repeated every 4 pixels */
	FRAME,
	DASHES, /* down the left of the box */
	SYMBOL,
};

enum ink {
	TEXT,
	QUIET,
	FAINT,
	LOAD,
	MISS,
	NOTICE,
};

static const struct mark {
	const char *name, *words;
	enum shape shape;
	enum ink ink;
	const char *path;
	double stroke;
	double top, height; /* of a band, as shares of its lane */
} marks[SV_MARK_NONE] = {
	[SV_MARK_MISS] = { "miss", "miss", SYMBOL, MISS, "M-3.5 -3.5l7 7m0 -7l-7 7", 2, 0, 1 },
	[SV_MARK_LATE] = { "late", "late", BAND, MISS, NULL, 0, 1, 0.2 },
	[SV_MARK_WORST] = { "worst", "worst delay", FRAME, MISS, NULL, 1.2, -0.05, 1.05 },
	[SV_MARK_REJECTION] = { "rejection", "rejected", SYMBOL, MISS,
				"M-3.5 0a3.5 3.5 0 0 0 7 0a3.5 3.5 0 0 0 -7 0M-2.5 2.5l5 -5", 1.2,
				0, 1 },
	[SV_MARK_RELEASE] = { "release", "release", SYMBOL, TEXT, "M0 6V-9M-2 -5.5L0 -9L2 -5.5",
			      0.8, 0, 1 },
	[SV_MARK_DEADLINE] = { "deadline", "deadline", SYMBOL, QUIET, "M0 -9V6M-2 2.5L0 6L2 2.5",
			       0.8, 0, 1 },
	[SV_MARK_RUNNING] = { "running", "running", BAR, TEXT, NULL, 0, 0, 1 },
	[SV_MARK_SPAN] = { "span", "span", BAR, TEXT, NULL, 0, 0, 1 },
	[SV_MARK_LOAD] = { "load", "load", BAND, LOAD, NULL, 0, 0, 1 },
	[SV_MARK_HAS_JOB] = { "has-job", "has a job", BAND, LOAD, NULL, 0, 0.3, 0.4 },
	[SV_MARK_WAITING] = { "waiting", "waiting", BAND, TEXT, NULL, 0, 0.45, 0.1 },
	[SV_MARK_BLOCKED] = { "blocked", "blocked", PATTERN, TEXT, "M1 0v4", 1.4, 0.42, 0.16 },
	[SV_MARK_STATE_S] = { "state-s", "blocked (S)", PATTERN, TEXT, "M1 0v4", 1.4, 0.42, 0.16 },
	[SV_MARK_STATE_D] = { "state-d", "blocked (D)", PATTERN, TEXT, "M0 0l4 4m0 -4l-4 4", 0.6,
			      0.2, 0.6 },
	[SV_MARK_THROTTLED] = { "throttled", "throttled", PATTERN, TEXT, "M1 0v4", 1, 0.1, 0.8 },
	[SV_MARK_STALLED] = { "stalled", "stalled", PATTERN, TEXT, "M-1 1l2 -2M0 4l4 -4M3 5l2 -2",
			      0.9, 0, 1 },
	[SV_MARK_ASLEEP] = { "asleep", "asleep", BAND, FAINT, NULL, 0, 0.7, 0.3 },
	[SV_MARK_INTERRUPT] = { "interrupt", "interrupt", BAND, QUIET, NULL, 0, 0, 1 },
	[SV_MARK_LOST] = { "lost", "unrecorded", PATTERN, NOTICE, "M-1 3l2 2M0 0l4 4M3 -1l2 2", 1.6,
			   0, 1 },
	[SV_MARK_LOSS] = { "loss", "events lost", SYMBOL, TEXT, "M-4 4L0 -4.5L4 4ZM0 -1v3.5", 1, 0,
			   1 },
	[SV_MARK_INSTANT] = { "instant", "instant", SYMBOL, TEXT, "M0 -3v6", 1, 0, 1 },
	[SV_MARK_DIFFERENCE] = { "difference", "first difference", DASHES, TEXT, NULL, 0.8, 0, 1 },
};

_Static_assert(SV_MARK_NONE <= 32, "a figure has a bit for each mark");

static uint32_t colour_of(const struct sv_colours *colours, enum ink ink)
{
	const uint32_t inks[] = {
		[TEXT] = colours->text,
		[QUIET] = colours->quiet,
		[FAINT] = sv_blend(colours->text, colours->background, 0.9),
		[LOAD] = sv_blend(colours->load, colours->background, 0.3),
		[MISS] = colours->miss,
		[NOTICE] = sv_blend(colours->notice, colours->text, 0.2),
	};

	return inks[ink];
}

static void define(struct sv_canvas *canvas, const struct mark *mark)
{
	const struct sv_figure colour = sv_svg_colour(colour_of(&canvas->colours, mark->ink));
	const enum sv_layer layer = canvas->layer;

	canvas->layer = SV_LAYER_DEFINITIONS;
	if (mark->shape == PATTERN)
		sv_canvas_add(
			canvas,
			"<pattern id=\"%s\" width=\"4\" height=\"4\" patternUnits=\"userSpaceOnUse\"><path d=\"%s\" stroke=\"%s\" stroke-width=\"%s\"/></pattern>\n",
			mark->name, mark->path, colour.text, sv_svg_number(mark->stroke).text);
	if (mark->shape == SYMBOL) {
		const double scale = (canvas->font + 1) / SYMBOL_HEIGHT;

		sv_canvas_add(
			canvas,
			"<g id=\"%s\" fill=\"none\" stroke-linecap=\"round\" transform=\"scale(%s)\">",
			mark->name, sv_svg_number(scale).text);
		/* A rim of the background keeps trouble visible on a bar of any colour. */
		if (mark->ink == MISS)
			sv_canvas_add(canvas, "<path d=\"%s\" stroke=\"%s\" stroke-width=\"%s\"/>",
				      mark->path, sv_svg_colour(canvas->colours.background).text,
				      sv_svg_number(mark->stroke + 1.6).text);
		sv_canvas_add(canvas, "<path d=\"%s\" stroke=\"%s\" stroke-width=\"%s\"/></g>\n",
			      mark->path, colour.text, sv_svg_number(mark->stroke).text);
	}
	canvas->layer = layer;
}

static bool is_drawn(const struct sv_svg *figure, enum sv_mark mark)
{
	return figure->marks >> mark & 1;
}

static void note_drawn(struct sv_svg *figure, enum sv_mark mark)
{
	if (!is_drawn(figure, mark))
		define(&figure->canvas, &marks[mark]);
	figure->marks |= 1U << mark;
}

uint32_t sv_svg_bar(struct sv_svg *figure, enum sv_mark mark, struct sv_box box, uint32_t series)
{
	const struct sv_colours *colours = &figure->canvas.colours;
	const bool wide = box.width >= NARROWEST_OUTLINED,
		   outlined = wide && !colours->series_count;
	const uint32_t fill =
		colours->series_count
			? colours->series[series % colours->series_count]
			: sv_blend(colours->text, colours->background, outlined ? 0.82 : 0.35);
	char outline[80];

	snprintf(outline, sizeof(outline), " stroke=\"%s\" stroke-width=\".5\"",
		 sv_svg_colour(colours->text).text);
	/* The gap parts it from a next bar of the same colour. */
	box.width -= wide ? 0.5 : 0;
	note_drawn(figure, mark);
	sv_canvas_box(&figure->canvas, marks[mark].name, box, sv_svg_colour(fill).text,
		      outlined ? outline : "");
	return fill;
}

void sv_svg_mark(struct sv_svg *figure, enum sv_mark which, struct sv_box box)
{
	const struct mark *mark = &marks[which];
	struct sv_canvas *canvas = &figure->canvas;
	const struct sv_figure colour = sv_svg_colour(colour_of(&canvas->colours, mark->ink));
	char paint[128];

	note_drawn(figure, which);
	box.y += mark->top * box.height;
	box.height *= mark->height;
	switch (mark->shape) {
	case BAR:
		sv_svg_bar(figure, which, box, which == SV_MARK_SPAN);
		break;
	case BAND:
		sv_canvas_box(canvas, mark->name, box, colour.text, "");
		break;
	case PATTERN:
		snprintf(paint, sizeof(paint), "url(#%s)", mark->name);
		sv_canvas_box(canvas, mark->name, box, paint, "");
		break;
	case FRAME:
		snprintf(paint, sizeof(paint), " stroke=\"%s\" stroke-width=\"%s\"", colour.text,
			 sv_svg_number(mark->stroke).text);
		sv_canvas_box(canvas, mark->name, box, "none", paint);
		break;
	case DASHES:
		sv_canvas_add(canvas, "<g class=\"%s\" stroke-dasharray=\"3 2\">", mark->name);
		sv_canvas_line(canvas, (struct sv_box){ box.x, box.y, 0, box.height },
			       colour_of(&canvas->colours, mark->ink), mark->stroke);
		sv_canvas_add(canvas, "</g>\n");
		break;
	case SYMBOL:
		sv_canvas_add(canvas, "<use xlink:href=\"#%s\" x=\"%s\" y=\"%s\"/>\n", mark->name,
			      sv_svg_number(box.x).text,
			      sv_svg_number(box.y + box.height / 2).text);
		break;
	}
}

void sv_svg_collect(const struct sv_svg *figure, struct sv_svg_symbols *symbols, int64_t time_ns)
{
	const double x = sv_svg_x(figure, time_ns);
	float *kept = &symbols->x[(size_t)(x / SV_SYMBOL_SPACING)];

	if (time_ns >= figure->range.from_ns && time_ns <= figure->range.to_ns && *kept == 0)
		*kept = (float)x;
}

void sv_svg_collect_all(const struct sv_svg *figure, struct sv_svg_symbols *symbols,
			const struct sv_times *times)
{
	for (size_t i = sv_times_before(times, figure->range.from_ns);
	     i < times->list.count && times->list.items[i] <= figure->range.to_ns; i++)
		sv_svg_collect(figure, symbols, times->list.items[i]);
}

void sv_svg_draw_symbols(const struct sv_svg_lane *lane, struct sv_svg_symbols *symbols,
			 enum sv_mark mark)
{
	for (size_t i = 0; i < SV_COUNT(symbols->x); i++)
		if (symbols->x[i] > 0)
			sv_svg_mark(lane->figure, mark,
				    (struct sv_box){ symbols->x[i], lane->top, 0, lane->height });
	memset(symbols, 0, sizeof(*symbols));
}

static double key_width(const struct mark *mark)
{
	return mark->shape == SYMBOL || mark->shape == DASHES ? SYMBOL_WIDTH : KEY_WIDTH;
}

static double entry_width(const struct mark *mark, struct sv_lettering lettering)
{
	return key_width(mark) + KEY_GAP + sv_lettering_width(lettering, mark->words);
}

/* The widest gap between entries that keeps them on one line, if any does. */
static double entry_gap(const struct sv_svg *figure, struct sv_lettering lettering)
{
	double spare = figure->canvas.width - 2 * SV_SVG_MARGIN, entries = 0;

	for (enum sv_mark which = 0; which < SV_MARK_NONE; which++) {
		spare -= is_drawn(figure, which) ? entry_width(&marks[which], lettering) : 0;
		entries += is_drawn(figure, which);
	}
	spare /= fmax(1, entries - 0.9);
	return spare < LEAST_ENTRY_GAP ? lettering.size : fmin(spare, MOST_ENTRY_GAP);
}

/* It takes a second line only where one is too narrow for it. */
double sv_svg_legend(struct sv_svg *figure, double y)
{
	struct sv_canvas *canvas = &figure->canvas;
	const struct sv_lettering lettering = { .size = canvas->small_font,
						.colour = canvas->colours.text };
	const double line = sv_line_height(lettering.size) + 2,
		     right = canvas->width - SV_SVG_MARGIN, height = lettering.size,
		     gap = entry_gap(figure, lettering);
	double x = SV_SVG_MARGIN, used = line;

	if (!figure->marks)
		return 0;
	sv_canvas_add(canvas, "<g class=\"legend\">\n");
	for (enum sv_mark which = 0; which < SV_MARK_NONE; which++) {
		const struct mark *mark = &marks[which];
		const double key = key_width(mark), width = entry_width(mark, lettering);

		if (!is_drawn(figure, which))
			continue;
		if (x + width > right) {
			x = SV_SVG_MARGIN;
			used += line;
		}

		const double middle = y + used - line / 2;

		/* A band is centred beside its words, wherever it lies in a lane. */
		sv_svg_mark(figure, which,
			    (struct sv_box){ key == KEY_WIDTH ? x : x + key / 2,
					     middle - height * (mark->top + mark->height / 2), key,
					     height });
		sv_canvas_text(canvas, x + key + KEY_GAP, middle, INFINITY, lettering, mark->words);
		x += width + gap;
	}
	sv_canvas_add(canvas, "</g>\n");
	return used;
}
