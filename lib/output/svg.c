#include "output/svg.h"

#include "analysis/intervals.h"
#include "analysis/misses.h"
#include "base/unicode.h"
#include "output/value.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	PLOT_WIDTH = 800,
	DOTS = 2 * PLOT_WIDTH,
	BINS = PLOT_WIDTH / 2, /* of a lane with more slices than there are dots */
	RIGHT_MARGIN = 40,
	LETTER_WIDTH = 7,
	LONGEST_LABEL = 24,
	CPU_HEIGHT = 20,
	TASK_HEIGHT = 22,
	STRIP_HEIGHT = 28,
	HEADING_HEIGHT = 20,
	FOOT_HEIGHT = 62,
	LEGEND_STEP = 96,
};

/* Light enough for black labels, and with no red, which is kept for misses. */
static const char *const palette[] = { "#77aadd", "#eedd88", "#44bb99", "#b9a3e3", "#bbcc33",
				       "#99ddff", "#e0a85c", "#aaaa00", "#9fd8b8", "#f0c4e4" };

static const char definitions[] =
	"<defs>\n"
	"<path id=\"release\" d=\"M0 0V-17M-2.5 -13L0 -17.5L2.5 -13\" fill=\"none\" stroke=\"#000\" stroke-width=\".9\"/>\n"
	"<path id=\"deadline\" d=\"M0 -17V0M-2.5 -4.5L0 0L2.5 -4.5\" fill=\"none\" stroke=\"#666\" stroke-width=\".9\"/>\n"
	"<path id=\"halo\" d=\"M-4 -4L4 4M4 -4L-4 4\" stroke=\"#fff\" stroke-width=\"4.5\" stroke-linecap=\"round\"/>\n"
	"<path id=\"miss\" d=\"M-4 -4L4 4M4 -4L-4 4\" stroke=\"#c00\" stroke-width=\"2.2\" stroke-linecap=\"round\"/>\n"
	"</defs>\n";

struct figure {
	const struct sv_run *run;
	struct sv_misses *misses;
	struct sv_range range;
	int left, y;
	uint32_t *rank; /* of each task, by id */
	/* What has been drawn, for the legend. */
	bool shows_release, shows_deadline, shows_miss, shows_waiting, shows_late, shows_sleep;
	bool shows_bins;
	struct sv_text body;
};

static void add_xml(struct sv_text *text, const char *string, int most_width)
{
	const bool cut = sv_printable_width(string) > most_width;

	for (int width = 0; *string;) {
		char printable[SV_PRINTABLE_MAX];

		sv_next_printable(&string, printable);
		width += sv_printable_width(printable);
		if (cut && width >= most_width)
			break;
		if (*printable == '<' || *printable == '>' || *printable == '&' ||
		    *printable == '"')
			sv_text_format(text, "&#%d;", *printable);
		else
			sv_text_add(text, printable);
	}
	sv_text_add(text, cut ? "&#8230;" : "");
}

static struct sv_figure number(double value)
{
	return sv_real(round(value * 100) / 100, 10);
}

static double x_of(const struct figure *figure, int64_t time_ns)
{
	const struct sv_range range = figure->range;

	return figure->left +
	       PLOT_WIDTH *
		       (double)(sv_clamp(time_ns, range.from_ns, range.to_ns) - range.from_ns) /
		       (double)(range.to_ns - range.from_ns);
}

static int64_t dot_ns(const struct figure *figure)
{
	return sv_max(1, (figure->range.to_ns - figure->range.from_ns) / DOTS);
}

static void add_text(struct figure *figure, double x, int y, const char *attributes,
		     const char *string)
{
	sv_text_format(&figure->body, "<text x=\"%s\" y=\"%d\"%s>", number(x).text, y, attributes);
	add_xml(&figure->body, string, LONGEST_LABEL);
	sv_text_add(&figure->body, "</text>\n");
}

static void add_label(struct figure *figure, int y, const char *string)
{
	add_text(figure, figure->left - 8, y, " text-anchor=\"end\"", string);
}

static void add_heading(struct figure *figure, const char *string)
{
	add_text(figure, 4, figure->y + HEADING_HEIGHT - 6, " font-weight=\"bold\"", string);
	figure->y += HEADING_HEIGHT;
}

static void add_box(struct figure *figure, struct sv_range range, double y, double height,
		    const char *fill, bool outlined)
{
	const double x = x_of(figure, range.from_ns),
		     width = fmax(0.3, x_of(figure, range.to_ns) - x);

	sv_text_format(&figure->body,
		       "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"%s/>\n",
		       number(x).text, number(y).text, number(width).text, number(height).text,
		       fill, outlined && width >= 2 ? " stroke=\"#333\" stroke-width=\".4\"" : "");
}

static void add_symbol(struct figure *figure, const char *symbol, double x, int y)
{
	sv_text_format(&figure->body, "<use xlink:href=\"#%s\" x=\"%s\" y=\"%d\"/>\n", symbol,
		       number(x).text, y);
}

static const char *colour_of(const struct figure *figure, uint32_t task)
{
	return palette[figure->rank[task] % SV_COUNT(palette)];
}

/* One bar from `from_ns`: touching slices of one job, or else a dot's worth of fine ones. */
static struct sv_range next_bar(const struct figure *figure, const struct sv_lane *lane,
				size_t index, int64_t from_ns, bool by_who)
{
	const struct sv_lane_slice *slice = &lane->slices.items[index];
	struct sv_range bar = { sv_max(slice->start_ns, from_ns), slice->stop_ns };

	for (const struct sv_lane_slice *next = slice + 1;
	     next < lane->slices.items + lane->slices.count && bar.to_ns < figure->range.to_ns &&
	     next->start_ns == bar.to_ns && next->job == slice->job &&
	     (!by_who || next->who == slice->who);
	     next++)
		bar.to_ns = next->stop_ns;
	bar.to_ns = sv_min(sv_max(bar.to_ns, bar.from_ns + dot_ns(figure)), figure->range.to_ns);
	return bar;
}

/* In the middle of its bar, or else to one side, wherever no miss is drawn over it. */
static void add_bar_label(struct figure *figure, struct sv_range bar, const char *label,
			  const struct sv_times *misses, int y)
{
	const double ns_a_point =
			     (double)(figure->range.to_ns - figure->range.from_ns) / PLOT_WIDTH,
		     half_width = 3.0 * sv_printable_width(label) + 1.5;

	if (x_of(figure, bar.to_ns) - x_of(figure, bar.from_ns) < 2 * half_width)
		return;

	const int64_t half_ns = (int64_t)(half_width * ns_a_point),
		      clear_ns = (int64_t)((half_width + 4) * ns_a_point);
	const int64_t places_ns[] = { bar.from_ns + (bar.to_ns - bar.from_ns) / 2,
				      bar.from_ns + half_ns, bar.to_ns - half_ns };

	for (size_t i = 0; i < SV_COUNT(places_ns); i++) {
		if (sv_times_before(misses, places_ns[i] - clear_ns) ==
		    sv_times_before(misses, places_ns[i] + clear_ns)) {
			add_text(figure, x_of(figure, places_ns[i]), y,
				 " text-anchor=\"middle\" font-size=\"9.5\"", label);
			return;
		}
	}
}

static struct sv_range bin_at(const struct figure *figure, int64_t time_ns)
{
	const struct sv_range range = figure->range;
	const int64_t length_ns = (range.to_ns - range.from_ns) / BINS + 1,
		      from_ns = time_ns - (time_ns - range.from_ns) % length_ns;

	return (struct sv_range){ from_ns, from_ns + sv_min(length_ns, range.to_ns - from_ns) };
}

/* Of a task's lane, or of a processor's if `task` is SV_NONE; only those have `misses`. A bar's
 * height is the share of it that was busy. */
static void add_slices(struct figure *figure, const struct sv_lane *lane, uint32_t task,
		       const struct sv_times *misses, int base, int height)
{
	int64_t at_ns = figure->range.from_ns;
	const bool binned =
		sv_lane_seek(lane, figure->range.to_ns) - sv_lane_seek(lane, at_ns) > DOTS;

	figure->shows_bins |= binned;
	/* Smoothing would leave pale seams between the bins. */
	sv_text_add(&figure->body, binned ? "<g shape-rendering=\"crispEdges\">\n" : "");
	for (size_t i; (i = sv_lane_seek(lane, at_ns)) < lane->slices.count &&
		       sv_max(at_ns, lane->slices.items[i].start_ns) < figure->range.to_ns;) {
		const struct sv_range bar =
			binned ? bin_at(figure, sv_max(at_ns, lane->slices.items[i].start_ns))
			       : next_bar(figure, lane, i, at_ns, task == SV_NONE);
		const uint32_t owner = task == SV_NONE ? sv_lane_leader(lane, bar) : task;
		const double busy =
			(double)sv_lane_busy_ns(lane, bar) / (double)(bar.to_ns - bar.from_ns);
		const double tall = fmax(1, height * busy);

		add_box(figure, bar, base - tall, tall, colour_of(figure, owner), !binned);
		if (misses)
			add_bar_label(figure, bar, sv_run_label(figure->run, owner), misses,
				      base - 4);
		at_ns = bar.to_ns;
	}
	sv_text_add(&figure->body, binned ? "</g>\n" : "");
}

/* The first stretch from a time in which the task had a job but no processor. */
static struct sv_range next_wait(const struct sv_stored_task *task, int64_t at_ns, int64_t end_ns)
{
	const struct sv_series *current = &task->levels[SV_LEVEL_CURRENT_JOB];

	while (at_ns < end_ns) {
		const size_t index = sv_lane_seek(&task->lane, at_ns);
		const struct sv_lane_slice *slice =
			index < task->lane.slices.count ? &task->lane.slices.items[index] : NULL;
		const int64_t change_ns = sv_series_next_change(current, at_ns);

		if (slice && slice->start_ns <= at_ns)
			at_ns = slice->stop_ns;
		else if (sv_series_at(current, at_ns) > 0)
			return (struct sv_range){ at_ns, sv_min(change_ns,
								slice ? slice->start_ns : end_ns) };
		else
			at_ns = change_ns;
	}
	return (struct sv_range){ end_ns, end_ns };
}

static void add_waits(struct figure *figure, const struct sv_stored_task *task, double y)
{
	const int64_t end_ns = figure->range.to_ns;
	struct sv_range next = next_wait(task, figure->range.from_ns, end_ns);

	while (next.from_ns < end_ns) {
		struct sv_range line = next;

		/* Waits less than a dot apart make one line. */
		while ((next = next_wait(task, line.to_ns, end_ns)).from_ns < end_ns &&
		       next.from_ns - line.to_ns < dot_ns(figure))
			line.to_ns = next.to_ns;
		add_box(figure, line, y, 1, "#555", false);
		figure->shows_waiting = true;
	}
}

/* Boxes where the series is above 0. Returns whether there were any. */
static bool add_stretches(struct figure *figure, const struct sv_series *series, double y,
			  double height, const char *fill)
{
	bool any = false;

	for (int64_t at_ns = figure->range.from_ns; at_ns < figure->range.to_ns;) {
		const int64_t start_ns = at_ns;

		while (at_ns < figure->range.to_ns && sv_series_at(series, at_ns) > 0)
			at_ns = sv_max(sv_series_next_change(series, at_ns),
				       at_ns + dot_ns(figure));
		if (at_ns > start_ns)
			add_box(figure, (struct sv_range){ start_ns, at_ns }, y, height, fill,
				false);
		else
			at_ns = sv_series_next_change(series, at_ns);
		any |= sv_series_at(series, start_ns) > 0;
	}
	return any;
}

/* Returns whether there were any. */
static bool add_symbols(struct figure *figure, const struct sv_times *times, const char *symbol,
			int y)
{
	bool any = false;

	for (size_t i = sv_times_before(times, figure->range.from_ns);
	     i < times->list.count && times->list.items[i] <= figure->range.to_ns; any = true) {
		add_symbol(figure, symbol, x_of(figure, times->list.items[i]), y);
		i = sv_times_before(times, times->list.items[i] + 4 * dot_ns(figure));
	}
	return any;
}

/* All the halos come first, so that none cuts into a neighbour's cross. */
static void add_misses(struct figure *figure, const struct sv_times *times, int y)
{
	add_symbols(figure, times, "halo", y);
	figure->shows_miss |= add_symbols(figure, times, "miss", y);
}

static void add_processor(struct figure *figure, uint32_t cpu)
{
	const struct sv_stored_cpu *stored = &figure->run->store->cpus.items[cpu];
	const int base = figure->y + CPU_HEIGHT - 3;
	char label[32];

	snprintf(label, sizeof(label), "cpu %" PRId64,
		 figure->run->roster.processors.items[cpu].id);
	add_label(figure, base - 4, label);
	figure->shows_sleep |=
		add_stretches(figure, &stored->asleep.series, base - 15, 15, "#ececec");
	add_box(figure, figure->range, base, 0.5, "#999", false);
	add_slices(figure, &stored->lane, SV_NONE, &figure->misses->cpus.items[cpu], base, 15);
	add_misses(figure, &figure->misses->cpus.items[cpu], base - 8);
	figure->y += CPU_HEIGHT;
}

/* A step line from 0 to `top`. With `inverted`, the gauge counts down from the top. */
static void add_strip(struct figure *figure, const char *label, const struct sv_gauge *gauge,
		      double top, bool inverted)
{
	const int base = figure->y + STRIP_HEIGHT - 4, height = STRIP_HEIGHT - 9;
	const int64_t first_ns =
		inverted ? figure->range.from_ns
			 : sv_max(figure->range.from_ns, gauge->series.points.items[0].time_ns);
	const int64_t least_ns = dot_ns(figure) * (figure->shows_bins ? DOTS / BINS : 1);

	add_label(figure, base - 6, label);
	add_text(figure, figure->left + PLOT_WIDTH + 4, base - height + 5,
		 " font-size=\"9\" fill=\"#555\"", sv_real(top, 6).text);
	add_text(figure, figure->left + PLOT_WIDTH + 4, base + 1, " font-size=\"9\" fill=\"#555\"",
		 "0");
	sv_text_format(&figure->body,
		       "<path fill=\"#e4e9f0\" stroke=\"#345\" stroke-width=\".7\" d=\"M%s %d",
		       number(x_of(figure, first_ns)).text, base);
	for (struct sv_range step = { first_ns, first_ns }; step.from_ns < figure->range.to_ns;
	     step.from_ns = step.to_ns) {
		step.to_ns = sv_min(figure->range.to_ns,
				    sv_max(sv_series_next_change(&gauge->series, step.from_ns),
					   step.from_ns + least_ns));

		const double mean =
			sv_gauge_area(gauge, step) / (double)(step.to_ns - step.from_ns);

		sv_text_format(&figure->body, "V%sH%s",
			       number(base - height * (inverted ? top - mean : mean) / top).text,
			       number(x_of(figure, step.to_ns)).text);
	}
	sv_text_format(&figure->body, "V%dZ\"/>\n", base);
	figure->y += STRIP_HEIGHT;
}

static void add_cluster(struct figure *figure, uint32_t cluster)
{
	const struct sv_run *run = figure->run;
	char heading[40] = "Processors";
	bool any = false;

	if (cluster != SV_NONE && run->roster.clusters.count > 1)
		snprintf(heading, sizeof(heading), "Cluster %" PRId64,
			 run->roster.clusters.items[cluster].id);
	for (size_t i = 0; i < run->order.processors.count; i++) {
		const uint32_t cpu = run->order.processors.items[i];

		if (sv_roster_cluster_of(&run->roster, cpu) != cluster ||
		    !sv_chosen(&run->scope.cpus, cpu))
			continue;
		if (!any)
			add_heading(figure, heading);
		any = true;
		add_processor(figure, cpu);
	}
	if (!any || cluster == SV_NONE)
		return;

	const struct sv_stored_cluster *stored = &run->store->clusters.items[cluster];

	if (stored->frequency.highest > 0)
		add_strip(figure, "MHz", &stored->frequency, sv_top_mhz(run, cluster), false);
	if (stored->sleeping.highest > 0)
		add_strip(figure, "cores", &stored->sleeping, stored->processors, true);
}

static void add_task(struct figure *figure, uint32_t index)
{
	const struct sv_stored_task *task = sv_run_task(figure->run, index);
	const struct sv_task_misses *misses = &figure->misses->tasks.items[index];
	const size_t first = sv_stored_job_seek(task, figure->range.from_ns),
		     last = sv_stored_job_seek(task, figure->range.to_ns);
	const int base = figure->y + TASK_HEIGHT - 3;

	add_label(figure, base - 3, sv_run_label(figure->run, index));
	add_box(figure, figure->range, base, 0.5, "#999", false);
	add_waits(figure, task, base - 5.5);
	add_slices(figure, &task->lane, index, NULL, base, 10);
	figure->shows_late |= add_stretches(figure, &misses->late, base, 2.5, "#c00");
	/* Arrows that would run together say nothing. */
	if (last - first <= PLOT_WIDTH / 6) {
		figure->shows_release |= first < last;
		figure->shows_deadline |= add_symbols(figure, &misses->deadlines, "deadline", base);
		for (size_t i = first; i < last; i++)
			add_symbol(figure, "release", x_of(figure, task->jobs.items[i].release_ns),
				   base);
	}
	add_misses(figure, &misses->misses, base - 7);
	figure->y += TASK_HEIGHT;
}

static void add_axis(struct figure *figure)
{
	const int64_t origin_ns = sv_run_origin(figure->run),
		      from_ns = origin_ns + figure->range.from_ns,
		      to_ns = origin_ns + figure->range.to_ns;
	const enum sv_unit unit = sv_unit_for(to_ns);
	const int64_t rough_ns = sv_round_step((to_ns - from_ns) / 12 + 1);
	const int64_t room =
		(int64_t)LETTER_WIDTH *
		(sv_printable_width(sv_in_unit(to_ns, unit, sv_decimals_for(rough_ns, unit)).text) +
		 2);
	const int64_t step_ns =
		sv_max(rough_ns, sv_round_step((to_ns - from_ns) / PLOT_WIDTH * room));
	const int y = figure->y + 4;
	char title[32];

	add_box(figure, figure->range, y, 0.8, "#000", false);
	for (int64_t tick = from_ns / step_ns + (from_ns % step_ns > 0); tick <= to_ns / step_ns;
	     tick++) {
		const double x = x_of(figure, tick * step_ns - origin_ns);

		sv_text_format(
			&figure->body,
			"<path d=\"M%s 4V%d\" stroke=\"#e2e2e2\" stroke-width=\".6\"/><path d=\"M%s %dv4\" stroke=\"#000\" stroke-width=\".8\"/>\n",
			number(x).text, y, number(x).text, y);
		add_text(figure, x, y + 16, " text-anchor=\"middle\"",
			 sv_in_unit(tick * step_ns, unit, sv_decimals_for(step_ns, unit)).text);
	}
	snprintf(title, sizeof(title), "time (%s)", unit == SV_UNIT_US ? "µs" : sv_unit_name(unit));
	add_text(figure, figure->left + PLOT_WIDTH / 2.0, y + 31, " text-anchor=\"middle\"", title);
}

static void add_legend(struct figure *figure)
{
	const struct {
		const char *label, *symbol, *fill;
		int rise;
		float height;
		bool shown;
	} entries[] = {
		{ "release", "release", NULL, -3, 0, figure->shows_release },
		{ "deadline", "deadline", NULL, -3, 0, figure->shows_deadline },
		{ "miss", "miss", NULL, 4, 0, figure->shows_miss },
		{ figure->shows_bins ? "share busy" : "running", NULL, palette[0], 9, 10, true },
		{ "waiting", NULL, "#555", 4, 1, figure->shows_waiting },
		{ "late", NULL, "#c00", 5, 2.5F, figure->shows_late },
		{ "asleep", NULL, "#ececec", 9, 10, figure->shows_sleep },
	};
	const int y = figure->y + FOOT_HEIGHT - 8;
	int x = figure->left + PLOT_WIDTH / 2;

	for (size_t i = 0; i < SV_COUNT(entries); i++)
		x -= entries[i].shown ? LEGEND_STEP / 2 : 0;
	for (size_t i = 0; i < SV_COUNT(entries); i++) {
		if (!entries[i].shown)
			continue;
		if (entries[i].symbol)
			add_symbol(figure, entries[i].symbol, x + 10, y - entries[i].rise);
		else
			sv_text_format(
				&figure->body,
				"<rect x=\"%d\" y=\"%d\" width=\"16\" height=\"%s\" fill=\"%s\"/>\n",
				x, y - entries[i].rise, number(entries[i].height).text,
				entries[i].fill);
		add_text(figure, x + 21, y, "", entries[i].label);
		x += LEGEND_STEP;
	}
}

static void add_lanes(struct figure *figure)
{
	const struct sv_run *run = figure->run;
	bool any = false;

	for (size_t i = 0; i < run->order.clusters.count; i++)
		add_cluster(figure, run->order.clusters.items[i]);
	add_cluster(figure, SV_NONE);
	for (size_t i = 0; i < run->order.tasks.count; i++) {
		if (!sv_chosen(&run->scope.tasks, run->order.tasks.items[i]))
			continue;
		if (!any)
			add_heading(figure, "Tasks");
		any = true;
		add_task(figure, run->order.tasks.items[i]);
	}
}

static bool write_figure(struct figure *figure, FILE *out, struct sv_error *error)
{
	const int width = figure->left + PLOT_WIDTH + RIGHT_MARGIN;
	struct sv_text lanes;

	/* The height is known only after the lanes, and the grid must lie under them. */
	add_lanes(figure);
	lanes = figure->body;
	figure->body = (struct sv_text){ 0 };
	sv_text_format(
		&figure->body,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
		"width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"11\">\n<title>Schedule of ",
		width, figure->y + FOOT_HEIGHT, width, figure->y + FOOT_HEIGHT);
	add_xml(&figure->body, basename(figure->run->name), 200);
	sv_text_format(&figure->body,
		       "</title>\n%s<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		       definitions);
	add_axis(figure);
	add_legend(figure);
	sv_text_add(&lanes, "</svg>\n");

	const bool sound =
		sv_flush_text(&figure->body, out, error) && sv_flush_text(&lanes, out, error);

	sv_text_free(&lanes);
	return sound;
}

bool sv_write_svg(struct sv_run *run, struct sv_range window, FILE *out, struct sv_error *error)
{
	struct figure figure = { .run = run,
				 .misses = sv_find_misses(run, SV_ALL_TIME),
				 .range = sv_clip_to_trace(window, &run->roster.facts),
				 .y = 2 };
	int widest = 7;

	figure.range.to_ns += figure.range.to_ns == figure.range.from_ns;
	figure.rank =
		figure.misses ? calloc(run->roster.tasks.count + 1, sizeof(*figure.rank)) : NULL;
	if (!figure.rank) {
		sv_misses_free(figure.misses);
		return sv_fail_memory(error);
	}
	for (uint32_t i = 0; i < run->order.tasks.count; i++) {
		figure.rank[run->order.tasks.items[i]] = i;
		widest = (int)sv_clamp(sv_printable_width(sv_run_label(run, i)), widest,
				       LONGEST_LABEL);
	}
	figure.left = 14 + LETTER_WIDTH * widest;

	const bool sound = write_figure(&figure, out, error);

	sv_text_free(&figure.body);
	sv_misses_free(figure.misses);
	free(figure.rank);
	return sound;
}
