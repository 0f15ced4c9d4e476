/* Lanes that show a value over time: stepped bars, with the value where it changes. */
#include "analysis/servers.h"
#include "ui/timeline/paint.h"

#include <math.h>

enum {
	STRIP_EIGHTHS = 7,
	LOWEST_LEVEL_EIGHTHS = 2,
	/* Digits over briefer steps would bury the bars. */
	FEWEST_LABEL_CELLS = 3
};

struct strip {
	const struct sv_series *series;
	const struct sv_gauge *gauge; /* for a cell's mean; without it, the value in its middle */
	double bottom, top;
	double counts_down_from; /* unless 0, the series is taken from this, and starts at 0 */
	struct sv_style style;
	struct sv_figure (*label)(double value);
	const struct sv_levels
		*levels; /* that set the heights instead of the bottom and top, or NULL */
};

static double value_at(const struct strip *strip, int64_t time_ns)
{
	return strip->counts_down_from != 0
		       ? strip->counts_down_from - sv_series_at_or(strip->series, time_ns, 0)
		       : sv_series_at(strip->series, time_ns);
}

static double value_in(const struct strip *strip, struct sv_range cell)
{
	if (!strip->gauge || isnan(value_at(strip, cell.from_ns)))
		return value_at(strip, cell.from_ns + sv_range_length(cell) / 2);

	const double mean = sv_gauge_area(strip->gauge, cell) / (double)sv_range_length(cell);

	return strip->counts_down_from != 0 ? strip->counts_down_from - mean : mean;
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

static double height_of(const struct strip *strip, double value)
{
	if (strip->levels)
		return (LOWEST_LEVEL_EIGHTHS + (STRIP_EIGHTHS - LOWEST_LEVEL_EIGHTHS) *
						       sv_levels_place(strip->levels, value)) /
		       STRIP_EIGHTHS;
	return strip->top > strip->bottom
		       ? fmin(1, (value - strip->bottom) / (strip->top - strip->bottom))
		       : 0;
}

static int columns_in_trace(const struct sv_brush *brush)
{
	return (int)sv_min(brush->scale.columns,
			   sv_scale_column(brush->scale, brush->doc->run->registry.info.end_ns) +
				   1);
}

static void paint_strip(const struct sv_brush *brush, const struct strip *strip)
{
	const int columns = columns_in_trace(brush);

	for (int column = 0; column < columns; column++) {
		const double value = value_in(strip, sv_scale_cell(brush->scale, column));

		if (isnan(value))
			sv_brush_symbol(brush, column, SV_SYMBOL_UNKNOWN);
		else
			sv_brush_bar(brush, column, height_of(strip, value), STRIP_EIGHTHS,
				     strip->style);
	}
	paint_labels(brush, strip, columns);
}

static struct sv_figure number_label(double value)
{
	return sv_real(value >= 100 ? round(value) : value, 6);
}

static void add_levels(struct sv_levels *levels, const struct sv_run *run, uint32_t cluster)
{
	sv_levels_merge(levels, &sv_run_cluster(run, cluster)->levels);
	sv_levels_add(levels, run->registry.clusters.items[cluster].top_mhz);
}

void sv_paint_frequency(const struct sv_brush *brush, uint32_t cluster)
{
	const struct sv_gauge *gauge = &sv_run_cluster(brush->doc->run, cluster)->frequency;
	struct sv_levels levels = { 0 };

	add_levels(&levels, brush->doc->run, cluster);
	if (brush->peer)
		add_levels(&levels, brush->peer->run, brush->peer_index);
	paint_strip(brush, &(struct strip){ .series = &gauge->series,
					    .gauge = gauge,
					    .style = sv_role(brush->grid, SV_ROLE_FREQUENCY),
					    .label = number_label,
					    .levels = &levels });
}

void sv_paint_cores(const struct sv_brush *brush, uint32_t index)
{
	const struct sv_stored_cluster *cluster = sv_run_cluster(brush->doc->run, index);
	const uint32_t peers =
		brush->peer ? sv_run_cluster(brush->peer->run, brush->peer_index)->processors : 0;

	paint_strip(brush, &(struct strip){
				   .series = &cluster->sleeping.series,
				   .gauge = &cluster->sleeping,
				   .top = (double)sv_max(cluster->processors, peers),
				   .counts_down_from =
					   cluster->processors ? (double)cluster->processors : NAN,
				   .style = sv_role(brush->grid, SV_ROLE_CORES),
				   .label = number_label });
}

static struct sv_figure counter_label(double value)
{
	return sv_real(value, value == round(value) ? 12 : 5);
}

void sv_paint_counter(const struct sv_brush *brush, uint32_t track)
{
	const struct sv_drawn_track *drawn = sv_drawn_at(brush->doc, track),
				    *peer = brush->peer
						    ? sv_drawn_at(brush->peer, brush->peer_index)
						    : drawn;

	paint_strip(brush,
		    &(struct strip){ .series = &drawn->counter.series,
				     .gauge = &drawn->counter,
				     .bottom = fmin(drawn->lowest, peer->lowest),
				     .top = fmax(drawn->counter.highest, peer->counter.highest),
				     .style = sv_task_ink(brush->grid->palette, track),
				     .label = counter_label });
}

/* Paints a line with the priority's name where it changes, and a bar while it is inherited. */
void sv_paint_priority(const struct sv_brush *brush, uint32_t task)
{
	const struct sv_document *doc = brush->doc;
	const struct sv_series *counters = sv_run_task(doc->run, task)->counters;
	const struct sv_style ink = sv_brush_ink(brush, task);
	const struct strip strip = {
		.series = &counters[SV_COUNTER_PRIORITY],
		.style = ink,
		.label = doc->run->registry.tasks.items[task].priority_name
				 ? doc->run->registry.tasks.items[task].priority_name
				 : number_label
	};

	for (int column = 0; column < brush->scale.columns; column++)
		sv_brush_put(brush, column,
			     sv_series_any(&counters[SV_COUNTER_BOOSTED],
					   sv_scale_cell(brush->scale, column))
				     ? brush->glyphs->running
				     : brush->glyphs->idle,
			     ink);
	paint_labels(brush, &strip, brush->scale.columns);
}

static int64_t middle_of(const struct sv_brush *brush, int column)
{
	const struct sv_range cell = sv_scale_cell(brush->scale, column);

	return cell.from_ns + sv_range_length(cell) / 2;
}

static int64_t most_budget_ns(const struct sv_brush *brush, const struct sv_run *run, uint32_t task)
{
	int64_t most_ns = sv_max(1, run->registry.tasks.items[task].wcet_ns);

	for (int column = 0; column < brush->scale.columns; column++)
		most_ns = sv_max(most_ns, sv_budget_left_ns(run, task, middle_of(brush, column)));
	return most_ns;
}

/* A server that is inactive has no budget to speak of. */
void sv_paint_budget(const struct sv_brush *brush, uint32_t task)
{
	const struct sv_run *run = brush->doc->run;
	const int64_t top_ns = sv_max(
		most_budget_ns(brush, run, task),
		brush->peer ? most_budget_ns(brush, brush->peer->run, brush->peer_index) : 0);

	for (int column = 0; column < columns_in_trace(brush); column++) {
		const int64_t time_ns = middle_of(brush, column),
			      left_ns = sv_budget_left_ns(run, task, time_ns);

		if (sv_server_state_at(run, task, time_ns) == SV_SERVER_INACTIVE)
			continue;
		if (left_ns == SV_UNKNOWN)
			sv_brush_symbol(brush, column, SV_SYMBOL_UNKNOWN);
		else
			sv_brush_bar(brush, column, (double)left_ns / (double)top_ns, STRIP_EIGHTHS,
				     sv_brush_ink(brush, task));
	}
}

const char *sv_server_state_name(enum sv_server_state state)
{
	static const char *const names[] = {
		[SV_SERVER_INACTIVE] = "inactive",
		[SV_SERVER_READY] = "ready",
		[SV_SERVER_RUNNING] = "running",
		[SV_SERVER_NOT_CONTENDING] = "not contending",
	};

	return names[state];
}

void sv_paint_server(const struct sv_brush *brush, uint32_t task)
{

	const struct sv_style ink = sv_brush_ink(brush, task);
	const uint32_t glyphs[] = {
		[SV_SERVER_INACTIVE] = ' ',
		[SV_SERVER_READY] = brush->glyphs->waiting,
		[SV_SERVER_RUNNING] = brush->glyphs->pending,
		[SV_SERVER_NOT_CONTENDING] = brush->glyphs->idle,
	};
	enum sv_server_state open = SV_SERVER_INACTIVE;

	for (int column = 0, first = 0; column <= brush->scale.columns; column++) {
		const enum sv_server_state state =
			column < brush->scale.columns ? sv_server_state_at(brush->doc->run, task,
									   middle_of(brush, column))
						      : SV_SERVER_INACTIVE;
		struct sv_pen pen = sv_brush_pen(brush, first, column - 1);

		sv_brush_put(brush, column, glyphs[state], ink);
		if (state == open)
			continue;
		if (open != SV_SERVER_INACTIVE && sv_pen_fits(&pen, sv_server_state_name(open)))
			sv_pen_styled(&pen, ink, sv_server_state_name(open));
		open = state;
		first = column;
	}
}
