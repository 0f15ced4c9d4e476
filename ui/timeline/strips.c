/* Lanes that show a value over time: stepped bars, with the value where it changes. */
#include "analysis/metrics/intervals.h"
#include "ui/timeline/paint.h"

#include <math.h>

enum {
	STRIP_EIGHTHS = 6,
	/* Digits over briefer steps would bury the bars. */
	FEWEST_LABEL_CELLS = 3
};

struct strip {
	const struct sv_series *series;
	const struct sv_gauge *gauge; /* for a cell's mean; without it, the value in its middle */
	double bottom, top;
	bool from_top; /* the series counts down from the top, and starts at 0 */
	struct sv_style style;
	struct sv_figure (*label)(double value);
};

static double value_at(const struct strip *strip, int64_t time_ns)
{
	return strip->from_top ? strip->top - sv_series_at_or(strip->series, time_ns, 0)
			       : sv_series_at(strip->series, time_ns);
}

static double value_in(const struct strip *strip, struct sv_range cell)
{
	if (!strip->gauge || isnan(value_at(strip, cell.from_ns)))
		return value_at(strip, cell.from_ns + sv_range_length(cell) / 2);

	const double mean = sv_gauge_area(strip->gauge, cell) / (double)sv_range_length(cell);

	return strip->from_top ? strip->top - mean : mean;
}

/* A value is written only over cells that it holds throughout, so that it is never a guess. */
static void paint_labels(const struct sv_brush *brush, const struct strip *strip, int columns)
{
	for (int column = 0; column < columns;) {
		const int64_t from_ns = sv_scale_cell(brush->scale, column).from_ns;
		const int until = (int)sv_min(
			columns, sv_scale_column(brush->scale,
						 sv_series_next_change(strip->series, from_ns)));
		const double value = value_at(strip, from_ns);
		struct sv_pen pen = sv_brush_pen(
			brush, column, until - column >= FEWEST_LABEL_CELLS ? until : column);

		if (isnan(value))
			sv_pen_if_fits(&pen, SV_ROLE_QUIET, "unknown");
		else if (sv_pen_fits(&pen, strip->label(value).text))
			sv_pen_styled(&pen, strip->style, strip->label(value).text);
		/* The cell of the change belongs to neither value, and keeps two labels apart. */
		column = until + 1;
	}
}

static void paint_strip(const struct sv_brush *brush, const struct strip *strip)
{
	const int columns = (int)sv_min(
		brush->scale.columns,
		sv_scale_column(brush->scale, brush->doc->run->registry.info.end_ns) + 1);

	for (int column = 0; column < columns; column++) {
		const double value = value_in(strip, sv_scale_cell(brush->scale, column));

		if (isnan(value))
			sv_brush_mark(brush, column, brush->glyphs->unknown, SV_ROLE_RULE);
		else
			sv_brush_bar(brush, column,
				     strip->top > strip->bottom
					     ? fmin(1, (value - strip->bottom) /
							       (strip->top - strip->bottom))
					     : 0,
				     STRIP_EIGHTHS, strip->style);
	}
	paint_labels(brush, strip, columns);
}

static struct sv_figure number_label(double value)
{
	return sv_real(value >= 100 ? round(value) : value, 6);
}

void sv_paint_frequency(const struct sv_brush *brush, uint32_t cluster)
{
	const struct sv_gauge *gauge = &brush->doc->run->store->clusters.items[cluster].frequency;

	paint_strip(brush, &(struct strip){
				   &gauge->series, gauge, 0, sv_top_mhz(brush->doc->run, cluster),
				   false, sv_role(brush->grid, SV_ROLE_FREQUENCY), number_label });
}

void sv_paint_cores(const struct sv_brush *brush, uint32_t index)
{
	const struct sv_stored_cluster *cluster = &brush->doc->run->store->clusters.items[index];

	paint_strip(brush,
		    &(struct strip){ &cluster->sleeping.series, &cluster->sleeping, 0,
				     cluster->processors ? (double)cluster->processors : NAN, true,
				     sv_role(brush->grid, SV_ROLE_CORES), number_label });
}

static struct sv_figure counter_label(double value)
{
	return sv_real(value, value == round(value) ? 12 : 5);
}

void sv_paint_counter(const struct sv_brush *brush, uint32_t track)
{
	const struct sv_drawn_track *drawn = sv_drawn_at(brush->doc, track);

	paint_strip(brush,
		    &(struct strip){ &drawn->counter.series, &drawn->counter, drawn->lowest,
				     drawn->counter.highest, false,
				     sv_task_ink(brush->grid->palette, track), counter_label });
}

/* Paints a line with the priority's name where it changes, and a bar while it is inherited. */
void sv_paint_priority(const struct sv_brush *brush, uint32_t task)
{
	const struct sv_document *doc = brush->doc;
	const struct sv_series *counters = sv_run_task(doc->run, task)->counters;
	const struct sv_style ink = sv_brush_ink(brush, task);
	const struct strip strip = { .series = &counters[SV_COUNTER_PRIORITY],
				     .style = ink,
				     .label = doc->run->registry.info.priority_name
						      ? doc->run->registry.info.priority_name
						      : number_label };

	for (int column = 0; column < brush->scale.columns; column++)
		sv_brush_put(brush, column,
			     sv_series_any(&counters[SV_COUNTER_BOOSTED],
					   sv_scale_cell(brush->scale, column))
				     ? brush->glyphs->running
				     : brush->glyphs->idle,
			     ink);
	paint_labels(brush, &strip, brush->scale.columns);
}

static struct sv_figure budget_label(double value)
{
	return sv_duration((int64_t)value);
}

void sv_paint_budget(const struct sv_brush *brush, uint32_t task)
{
	const struct sv_series *series =
		&sv_run_task(brush->doc->run, task)->counters[SV_COUNTER_BUDGET];
	struct strip strip = { series, .style = sv_brush_ink(brush, task), .label = budget_label };

	for (int column = 0; column < brush->scale.columns; column++)
		strip.top = fmax(strip.top, value_in(&strip, sv_scale_cell(brush->scale, column)));
	paint_strip(brush, &strip);
}

const char *sv_server_state_name(double state)
{
	static const char *const names[] = {
		[SV_SERVER_INACTIVE] = "inactive",
		[SV_SERVER_READY] = "ready",
		[SV_SERVER_RUNNING] = "running",
		[SV_SERVER_NOT_CONTENDING] = "not contending",
	};

	return names[isnan(state) ? SV_SERVER_INACTIVE : (size_t)state];
}

void sv_paint_server(const struct sv_brush *brush, uint32_t task)
{
	const struct sv_series *series =
		&sv_run_task(brush->doc->run, task)->counters[SV_COUNTER_SERVER_STATE];
	const struct sv_style ink = sv_brush_ink(brush, task);
	const uint32_t glyphs[] = {
		[SV_SERVER_INACTIVE] = ' ',
		[SV_SERVER_READY] = brush->glyphs->waiting,
		[SV_SERVER_RUNNING] = brush->glyphs->pending,
		[SV_SERVER_NOT_CONTENDING] = brush->glyphs->idle,
	};
	size_t open = SV_SERVER_INACTIVE;

	for (int column = 0, first = 0; column <= brush->scale.columns; column++) {
		const struct sv_range cell =
			sv_scale_cell(brush->scale, (int)sv_min(column, brush->scale.columns - 1));
		const size_t state =
			column < brush->scale.columns
				? (size_t)sv_series_at_or(series,
							  cell.from_ns + sv_range_length(cell) / 2,
							  SV_SERVER_INACTIVE)
				: SV_SERVER_INACTIVE;
		struct sv_pen pen = sv_brush_pen(brush, first, column - 1);

		sv_brush_put(brush, column, glyphs[state], ink);
		if (state == open)
			continue;
		if (open != SV_SERVER_INACTIVE &&
		    sv_pen_fits(&pen, sv_server_state_name((double)open)))
			sv_pen_styled(&pen, ink, sv_server_state_name((double)open));
		open = state;
		first = column;
	}
}
