#include "export/svg/rows.h"

#include "export/svg/lanes.h"

#include <stdlib.h>

enum {
	LABEL_GAP = 5,
	RIGHT_MARGIN = 8,
	WIDEST_LABELS = 190,
};

static const struct {
	const char *name;
	/* In pixels: the lane's height beyond the font's, and the room above and below it. */
	double height, above, below;
	bool is_strip, is_paired;
} kinds[] = {
	[SV_ROW_HEADING] = { "heading", 2, 5, 0, false, false },
	[SV_ROW_TASK] = { "task", -1, 3.5, 2.5, false, true },
	[SV_ROW_FOLDED_TASKS] = { "folded", -1, 3.5, 2.5, false, true },
	[SV_ROW_PROCESSORS] = { "processor", 2, 2, 2, false, true },
	[SV_ROW_INTERRUPTS] = { "interrupts", 0, 0, 2, false, true },
	[SV_ROW_FREQUENCY] = { "frequency", 0, 2, 2, true, true },
	[SV_ROW_CORES] = { "cores", 0, 2, 2, true, true },
	[SV_ROW_SPANS] = { "spans", 2, 0.5, 0.5, false, false },
	[SV_ROW_INSTANTS] = { "instants", 0, 1, 1, false, false },
	[SV_ROW_COUNTER] = { "counter", 0, 2, 2, true, false },
};

struct sv_svg_row *sv_svg_add_row(struct sv_svg_rows *rows, enum sv_row_kind kind,
				  const char *format, ...)
{
	va_list arguments;

	rows->spare = (struct sv_svg_row){ .kind = kind, .index = { SV_NONE, SV_NONE } };
	va_start(arguments, format);
	vsnprintf(rows->spare.label, sizeof(rows->spare.label), format, arguments);
	va_end(arguments);
	if (SV_APPEND(rows->list, rows->spare))
		return &rows->list.items[rows->list.count - 1];
	rows->failed = true;
	return &rows->spare;
}

size_t sv_svg_usual_rows(const struct sv_svg *figure)
{
	return (size_t)sv_clamp((int64_t)figure->canvas.width / 40, 12, 48) / figure->run_count;
}

void sv_svg_rows_free(struct sv_svg_rows *rows)
{
	free(rows->list.items);
	free(rows->cpus.items);
}

static struct sv_lettering label_lettering(const struct sv_svg *figure)
{
	return (struct sv_lettering){ figure->canvas.font, figure->canvas.colours.text,
				      SV_ANCHOR_END, false };
}

/* The room between a row's label and the plot, for a strip's levels and for A or B. */
static double levels_width(const struct sv_svg *figure, const struct sv_svg_row *row)
{
	const struct sv_lettering lettering = { .size = figure->canvas.small_font };
	double width = 0;

	for (size_t i = 0; i < row->levels.count; i++)
		width = fmax(width, sv_lettering_width(lettering,
						       sv_value_label(row->levels.values[i]).text) +
					    3);
	return width;
}

static double letter_width(const struct sv_svg *figure, const struct sv_svg_row *row)
{
	return figure->comparison && kinds[row->kind].is_paired ? figure->canvas.font + 1 : 0;
}

static const char *label_of(const struct sv_svg_row *row)
{
	return row->name ? row->name : row->label;
}

static void place_plot(struct sv_svg *figure, const struct sv_svg_rows *rows)
{
	const double most = fmin(WIDEST_LABELS, 0.28 * figure->canvas.width);
	double widest = 0;

	for (size_t i = 0; i < rows->list.count; i++) {
		const struct sv_svg_row *row = &rows->list.items[i];

		if (row->kind != SV_ROW_HEADING)
			widest =
				fmax(widest,
				     sv_lettering_width(label_lettering(figure), label_of(row)) +
					     levels_width(figure, row) + letter_width(figure, row));
	}
	figure->plot.x = ceil(SV_SVG_MARGIN + fmin(widest, most) + LABEL_GAP + 0.01);
	figure->plot.width = floor(figure->canvas.width - figure->plot.x - RIGHT_MARGIN);
}

static void draw_heading(struct sv_svg *figure, const struct sv_svg_row *row, double y)
{
	struct sv_canvas *canvas = &figure->canvas;
	const struct sv_lettering bold = { canvas->font, canvas->colours.text, SV_ANCHOR_START,
					   true },
				  quiet = { .size = canvas->small_font,
					    .colour = canvas->colours.quiet };
	const char *const parts[] = { row->label, row->name ? row->name : "", row->note };
	double x = SV_SVG_MARGIN;

	for (size_t i = 0; i < SV_COUNT(parts); i++) {
		const struct sv_lettering lettering = parts[i] == row->note ? quiet : bold;
		const double width = sv_lettering_width(lettering, parts[i]);

		if (!*parts[i])
			continue;
		/* A heading reaches into the plot, whose lines would cross it. */
		sv_canvas_box(
			canvas, "heading",
			(struct sv_box){ x, y - canvas->font / 2 - 1, width, canvas->font + 2 },
			sv_svg_colour(canvas->colours.background).text, "");
		sv_canvas_text(canvas, x, y, canvas->width - SV_SVG_MARGIN - x, lettering,
			       parts[i]);
		x += width + LABEL_GAP;
	}
}

static void draw_lane(const struct sv_svg_lane *lane, const struct sv_svg_rows *rows,
		      const struct sv_svg_row *row, size_t side)
{
	const struct sv_colours *colours = &lane->figure->canvas.colours;
	const struct sv_run *run = lane->of->run;
	const uint32_t index = row->index[side];

	switch (row->kind) {
	case SV_ROW_HEADING:
		break;
	case SV_ROW_TASK:
		sv_svg_draw_task(lane, index);
		break;
	case SV_ROW_FOLDED_TASKS:
		sv_svg_draw_folded_tasks(lane);
		break;
	case SV_ROW_PROCESSORS:
		sv_svg_draw_processors(lane, &rows->cpus.items[index], row->members[side]);
		break;
	case SV_ROW_INTERRUPTS:
		sv_svg_draw_interrupts(lane, &lane->of->tracks.list.items[index].rows.items[0]);
		break;
	case SV_ROW_FREQUENCY:
		sv_svg_draw_strip(lane,
				  (struct sv_svg_strip){ &sv_run_cluster(run, index)->frequency,
							 &row->levels, colours->frequency, 0 });
		break;
	case SV_ROW_CORES:
		sv_svg_draw_strip(lane,
				  (struct sv_svg_strip){ &sv_run_cluster(run, index)->sleeping,
							 &row->levels, colours->cores,
							 sv_run_cluster(run, index)->processors });
		break;
	case SV_ROW_SPANS:
		sv_svg_draw_spans(lane, index, row->depth);
		break;
	case SV_ROW_INSTANTS:
		sv_svg_draw_instants(lane, index);
		break;
	case SV_ROW_COUNTER:
		sv_svg_draw_strip(
			lane, (struct sv_svg_strip){ &lane->of->tracks.list.items[index].counter,
						     &row->levels, colours->cores, 0 });
		break;
	}
}

static void draw_row(struct sv_svg *figure, const struct sv_svg_rows *rows,
		     const struct sv_svg_row *row)
{
	struct sv_canvas *canvas = &figure->canvas;
	const struct sv_lettering letter = { canvas->small_font, canvas->colours.quiet,
					     SV_ANCHOR_END, false };
	const bool paired = figure->comparison && kinds[row->kind].is_paired;
	const double height = kinds[row->kind].is_strip
				      ? sv_svg_strip_height(figure, &row->levels, row->most_lines)
				      : canvas->font + kinds[row->kind].height,
		     letter_x = figure->plot.x - LABEL_GAP - levels_width(figure, row),
		     label_x = letter_x - letter_width(figure, row);
	double y = figure->plot.y + figure->plot.height;
	bool first = true;

	/* The lanes of a pair, and the depths of a track, lie closer than their neighbours. */
	y += paired || (row->kind == SV_ROW_SPANS && !row->depth) ? 3 : 0;
	if (row->kind == SV_ROW_HEADING) {
		y += kinds[row->kind].above + height;
		draw_heading(figure, row, y - height / 2);
	}
	for (size_t side = 0; side < figure->run_count; side++) {
		const struct sv_svg_lane lane = { figure, &figure->runs[side],
						  y + kinds[row->kind].above, height };
		const double middle = lane.top + height / 2;

		if (row->index[side] == SV_NONE)
			continue;
		sv_canvas_add(canvas, "<g class=\"%s\">\n", kinds[row->kind].name);
		if (first && *label_of(row))
			sv_canvas_text(canvas, label_x, middle,
				       fmax(label_x - SV_SVG_MARGIN, canvas->font),
				       label_lettering(figure), label_of(row));
		if (paired)
			sv_canvas_text(canvas, letter_x, middle, INFINITY, letter,
				       (char[]){ sv_side_letter((enum sv_side)side), '\0' });
		draw_lane(&lane, rows, row, side);
		sv_canvas_add(canvas, "</g>\n");
		y = lane.top + height + kinds[row->kind].below;
		first = false;
	}
	figure->plot.height = y - figure->plot.y;
}

void sv_svg_draw_rows(struct sv_svg *figure, const struct sv_svg_rows *rows)
{
	place_plot(figure, rows);
	for (size_t i = 0; i < rows->list.count; i++)
		draw_row(figure, rows, &rows->list.items[i]);
}
