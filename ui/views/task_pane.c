#include "ui/views/task_pane.h"

#include "ui/views/chart.h"

#include <math.h>

enum {
	CHART_GAP = 2,
	NARROWEST_CHART = 20,
	/* The lines of figures give way to charts of this height. */
	LOWEST_CHART = 5,
	STACKED_CHART = 9,
	NARROWEST_BAR = 10,
	WIDEST_BAR = 40,
	STATE_COUNT = 4,
};

static void draw_title(const struct sv_document *doc, struct sv_pen *title,
		       const struct sv_task_entry *entry, const struct sv_task_times *times)
{
	static const char *const words_of[][2] = {
		[SV_TIMES_OF_JOBS] = { "response times", "job" },
		[SV_TIMES_OF_RESPONSES] = { "response times", "release" },
		[SV_TIMES_OF_WAKEUPS] = { "latencies", "wake-up" },
		[SV_TIMES_OF_SPANS] = { "durations", "span" },
	};
	const int64_t count = (int64_t)times->plot.series[0].known;
	const int64_t unfinished =
		times->kind == SV_TIMES_OF_JOBS ? sv_max(entry->task->figures.jobs, 0) - count : 0;
	SV_LOCAL_TEXT(words);

	sv_text_format(&words, "%s of %s %s%s", words_of[times->kind][0], sv_count(count).text,
		       entry->spans ? "span" : words_of[times->kind][1], sv_plural(count, "", "s"));
	if (doc->run->store->forgets)
		sv_text_add(&words, " that are kept");
	else if (unfinished)
		sv_text_format(&words, "; %s more never finished", sv_count(unfinished).text);
	sv_pen_blank(title, 1);
	sv_pen_field(title, SV_ROLE_STRONG, entry->label,
		     -(int)sv_min(sv_max(4, title->end - title->x - (int64_t)words.bytes.count - 2),
				  sv_grid_width(title->grid, entry->label)));
	sv_pen_format(title, SV_ROLE_TEXT, " %s ", sv_string(&words));
}

/* Leaves out one that is unknown, or does not fit. */
static void draw_figure(struct sv_pen *pen, const char *name, enum sv_role role,
			struct sv_value value)
{
	const struct sv_figure figure = sv_value_readable(value);

	if (!sv_value_is_known(value) ||
	    sv_grid_width(pen->grid, name) + 1 + sv_grid_width(pen->grid, figure.text) >
		    pen->end - pen->x)
		return;
	sv_pen_format(pen, SV_ROLE_QUIET, "%s ", name);
	sv_pen_text(pen, role, figure.text);
	pen->x += 2;
}

static void draw_figures(struct sv_pen pen, const struct sv_task_row *task)
{
	if (task && task->figures.rejected_arrivals > 0)
		draw_figure(&pen, "rejected", SV_ROLE_NOTICE,
			    SV_INTEGER(COUNT, task->figures.rejected_arrivals));
	if (task) {
		draw_figure(&pen, "period", SV_ROLE_TEXT,
			    SV_INTEGER(DURATION, task->figures.period_ns));
		draw_figure(&pen, "deadline", SV_ROLE_TEXT,
			    SV_INTEGER(DURATION, task->figures.deadline_ns));
		draw_figure(&pen, "WCET", SV_ROLE_TEXT, SV_INTEGER(DURATION, task->wcet_ns));
		draw_figure(&pen, "utilization", SV_ROLE_TEXT, SV_REAL(SHARE, task->utilization));
		draw_figure(&pen, "preemptions", SV_ROLE_TEXT,
			    SV_INTEGER(COUNT, task->effective_preemptions));
		draw_figure(&pen, "max start delay", SV_ROLE_TEXT,
			    task->has_slices ? SV_INTEGER(DURATION, task->figures.waiting.max_ns)
					     : SV_NOTHING);
	}
	if (!task || task->lacks_deadlines)
		sv_pen_if_fits(&pen, SV_ROLE_QUIET,
			       "no deadline is known; :deadline TIME sets one");
}

struct state {
	const char *name;
	int64_t time_ns;
	uint32_t glyph;
	struct sv_style style;
};

/* Each state that took any time has a cell at least, and the longest has the rest. */
static void draw_state_bar(struct sv_pen pen, const struct state *states)
{
	const int columns = (int)sv_min(WIDEST_BAR, pen.end - pen.x);
	int cells[STATE_COUNT], left = columns;
	double total_ns = 0;
	size_t longest = 0;

	for (size_t i = 0; i < STATE_COUNT; i++) {
		total_ns += (double)states[i].time_ns;
		longest = states[i].time_ns > states[longest].time_ns ? i : longest;
	}
	if (columns < NARROWEST_BAR || total_ns <= 0)
		return;
	for (size_t i = 0; i < STATE_COUNT; i++) {
		cells[i] = (int)sv_max(states[i].time_ns > 0,
				       llround((double)states[i].time_ns / total_ns * columns));
		left -= cells[i];
	}
	cells[longest] += left;
	for (size_t i = 0; i < STATE_COUNT; pen.x += cells[i++])
		sv_grid_fill(pen.grid, pen.x, pen.y, cells[i], states[i].glyph, states[i].style);
}

static void draw_states(struct sv_pen pen, const struct sv_state_times *times, size_t colour)
{
	struct sv_grid *grid = pen.grid;
	const struct sv_style ink = sv_task_ink(grid->palette, colour);
	const struct state states[STATE_COUNT] = {
		{ "running", times->running_ns, grid->glyphs->running, ink },
		{ "runnable", times->runnable_ns, grid->glyphs->waiting, ink },
		{ "S", times->sleeping_ns, grid->glyphs->blocked, sv_role(grid, SV_ROLE_QUIET) },
		{ "D", times->uninterruptible_ns, grid->glyphs->uninterruptible,
		  sv_role(grid, SV_ROLE_FREQUENCY) },
	};

	for (size_t i = 0; i < STATE_COUNT && pen.x < pen.end; i++) {
		sv_grid_put(grid, pen.x++, pen.y, states[i].glyph, states[i].style);
		sv_pen_format(&pen, SV_ROLE_QUIET, " %s ", states[i].name);
		sv_pen_text(&pen, SV_ROLE_TEXT, sv_duration(states[i].time_ns).text);
		pen.x += 2;
	}
	if (times->runnable_ns != SV_UNKNOWN)
		draw_state_bar(pen, states);
}

static struct sv_area take_left(struct sv_area *rest, int columns)
{
	const struct sv_area taken = { rest->x, rest->y, columns, rest->rows };

	rest->x += columns + CHART_GAP;
	rest->columns -= columns + CHART_GAP;
	return taken;
}

/* Side by side, as many as fit; or in a tall area, the first above the other two. */
static void draw_charts(struct sv_grid *grid, struct sv_area area, struct sv_task_times *times)
{
	const int narrow = (area.columns - 2 * CHART_GAP) * 3 / 10;
	const bool two_fit = area.columns >= 2 * NARROWEST_CHART + CHART_GAP;
	struct sv_area over_time = { 0 }, cdf = { 0 };

	if (area.rows >= 2 * STACKED_CHART) {
		over_time = (struct sv_area){ area.x, area.y, area.columns, area.rows / 2 };
		area.y += over_time.rows + 1;
		area.rows -= over_time.rows + 1;
	} else if (two_fit) {
		over_time = take_left(&area, narrow >= NARROWEST_CHART
						     ? area.columns - 2 * (narrow + CHART_GAP)
						     : area.columns / 2);
	}
	if (area.columns >= 2 * NARROWEST_CHART + CHART_GAP) {
		cdf = area;
		area = take_left(&cdf, (area.columns - CHART_GAP) / 2);
	}
	sv_draw_kept_chart(grid, over_time,
			   (struct sv_chart){ &times->plot, SV_PLOT_BARS, "longest over time" },
			   times->colour, &times->over_time);
	sv_draw_kept_chart(grid, area,
			   (struct sv_chart){ &times->plot, SV_PLOT_HISTOGRAM, "histogram" },
			   times->colour, &times->histogram);
	sv_draw_kept_chart(grid, cdf, (struct sv_chart){ &times->plot, SV_PLOT_CDF, "CDF" },
			   times->colour, &times->cdf);
}

void sv_draw_task_pane(const struct sv_document *doc, struct sv_pane pane,
		       const struct sv_task_entry *entry, struct sv_task_times *times,
		       bool gathered)
{
	const struct sv_task_row *task = entry->task;
	const bool charted = !gathered || times->plot.series[0].points.count;
	const int reserved = charted ? LOWEST_CHART : 0;

	if (gathered)
		draw_title(doc, &pane.title, entry, times);
	else
		sv_pen_format(&pane.title, SV_ROLE_STRONG, " %s ", entry->label);
	if (pane.body.rows > reserved)
		draw_figures(sv_pane_line(&pane), task);
	if (pane.body.rows > reserved && task && task->states.running_ns != SV_UNKNOWN)
		draw_states(sv_pane_line(&pane), &task->states, times->colour);
	if (!charted && task && task->figures.jobs <= 0 && task->figures.rejected_arrivals > 0)
		sv_pane_write(&pane, SV_ROLE_TEXT, "Every one of its arrivals was rejected.");
	if (gathered)
		draw_charts(pane.title.grid, pane.body, times);
	else
		sv_pane_write(&pane, SV_ROLE_QUIET,
			      doc->growing ? "The charts will follow once the trace has been read."
					   : "Drawing the charts.");
}
