#include "export/svg/export.h"

#include "analysis/metrics/intervals.h"
#include "base/portable.h"
#include "base/unicode.h"
#include "export/svg/figure.h"
#include "output/prose.h"

#include <stdlib.h>
#include <string.h>

enum {
	RIGHT_MARGIN = 40,
	LETTER_WIDTH = 7,
	FOOT_HEIGHT = 62,
	LEGEND_STEP = 96,
};

static const char definitions[] =
	"<defs>\n"
	"<path id=\"release\" d=\"M0 0V-17M-2.5 -13L0 -17.5L2.5 -13\" fill=\"none\" stroke=\"#000\" stroke-width=\".9\"/>\n"
	"<path id=\"deadline\" d=\"M0 -17V0M-2.5 -4.5L0 0L2.5 -4.5\" fill=\"none\" stroke=\"#666\" stroke-width=\".9\"/>\n"
	"<path id=\"halo\" d=\"M-4 -4L4 4M4 -4L-4 4\" stroke=\"#fff\" stroke-width=\"4.5\" stroke-linecap=\"round\"/>\n"
	"<path id=\"miss\" d=\"M-4 -4L4 4M4 -4L-4 4\" stroke=\"#c00\" stroke-width=\"2.2\" stroke-linecap=\"round\"/>\n"
	"<path id=\"instant\" d=\"M-3 0L0 -4L3 0L0 4Z\" fill=\"#345\"/>\n"
	"<path id=\"lost\" d=\"M-4 4L0 -5L4 4Z\" fill=\"#e69f00\"/>\n"
	"</defs>\n";

static void add_axis(struct sv_svg *figure)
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
		sv_max(rough_ns, sv_round_step((to_ns - from_ns) / SV_SVG_PLOT_WIDTH * room));
	const int y = figure->y + 4;
	char title[32];

	sv_svg_box(figure, figure->range, y, 0.8, "#000", false);
	for (int64_t tick = from_ns / step_ns + (from_ns % step_ns > 0); tick <= to_ns / step_ns;
	     tick++) {
		const double x = sv_svg_x(figure, tick * step_ns - origin_ns);

		sv_text_format(
			&figure->body,
			"<path d=\"M%s 4V%d\" stroke=\"#e2e2e2\" stroke-width=\".6\"/><path d=\"M%s %dv4\" stroke=\"#000\" stroke-width=\".8\"/>\n",
			sv_svg_number(x).text, y, sv_svg_number(x).text, y);
		sv_svg_text(figure, x, y + 16, " text-anchor=\"middle\"",
			    sv_in_unit(tick * step_ns, unit, sv_decimals_for(step_ns, unit)).text);
	}
	snprintf(title, sizeof(title), "time (%s)", unit == SV_UNIT_US ? "µs" : sv_unit_name(unit));
	sv_svg_text(figure, figure->left + SV_SVG_PLOT_WIDTH / 2.0, y + 31,
		    " text-anchor=\"middle\"", title);
}

static void add_legend(struct sv_svg *figure)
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
		{ figure->shows_bins              ? "share busy"
		  : sv_run_schedules(figure->run) ? "running"
						  : "span",
		  NULL, sv_svg_colour(0), 9, 10, true },
		{ "instant", "instant", NULL, 4, 0, figure->shows_instant },
		{ "events lost", "lost", NULL, 4, 0, figure->shows_loss },
		{ figure->run->registry.info.hides_running || !sv_run_schedules(figure->run)
			  ? "has a job"
			  : "waiting",
		  NULL, "#555", 4, 1, figure->shows_waiting },
		{ "late", NULL, "#c00", 5, 2.5F, figure->shows_late },
		{ "asleep", NULL, "#ececec", 9, 10, figure->shows_sleep },
	};
	const int y = figure->y + FOOT_HEIGHT - 8;
	int x = figure->left + SV_SVG_PLOT_WIDTH / 2;

	for (size_t i = 0; i < SV_COUNT(entries); i++)
		x -= entries[i].shown ? LEGEND_STEP / 2 : 0;
	for (size_t i = 0; i < SV_COUNT(entries); i++) {
		if (!entries[i].shown)
			continue;
		if (entries[i].symbol)
			sv_svg_symbol(figure, entries[i].symbol, x + 10, y - entries[i].rise);
		else
			sv_text_format(
				&figure->body,
				"<rect x=\"%d\" y=\"%d\" width=\"16\" height=\"%s\" fill=\"%s\"/>\n",
				x, y - entries[i].rise, sv_svg_number(entries[i].height).text,
				entries[i].fill);
		sv_svg_text(figure, x + 21, y, "", entries[i].label);
		x += LEGEND_STEP;
	}
}

static bool write_figure(struct sv_svg *figure, FILE *out, struct sv_error *error)
{
	const int width = figure->left + SV_SVG_PLOT_WIDTH + RIGHT_MARGIN;
	struct sv_text lanes;

	/* The height is known only after the lanes, and the grid must lie under them. */
	sv_svg_schedule(figure);
	if (!sv_svg_tracks(figure))
		return sv_fail_memory(error);
	lanes = figure->body;
	figure->body = (struct sv_text){ 0 };
	sv_text_format(
		&figure->body,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
		"width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"11\">\n<title>Schedule of ",
		width, figure->y + FOOT_HEIGHT, width, figure->y + FOOT_HEIGHT);
	sv_svg_escape(&figure->body, sv_file_name(figure->run->name), 200);
	sv_text_format(&figure->body,
		       "</title>\n%s<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		       definitions);
	add_axis(figure);
	add_legend(figure);
	sv_text_add(&lanes, "</svg>\n");

	const bool ok =
		sv_flush_text(&figure->body, out, error) && sv_flush_text(&lanes, out, error);

	sv_text_free(&lanes);
	return ok;
}

bool sv_write_svg(struct sv_run *run, struct sv_range window, FILE *out, struct sv_error *error)
{
	struct sv_svg figure = { .run = run,
				 .misses = sv_find_misses(run, SV_ALL_TIME),
				 .range = sv_clip_to_trace(window, &run->registry.info),
				 .y = 2 };
	int widest = 7;

	figure.range.to_ns += figure.range.to_ns == figure.range.from_ns;
	figure.rank =
		figure.misses ? calloc(run->registry.tasks.count + 1, sizeof(*figure.rank)) : NULL;
	if (!figure.rank) {
		sv_misses_free(figure.misses);
		return sv_fail_memory(error);
	}
	for (uint32_t i = 0; i < run->order.tasks.count; i++) {
		figure.rank[run->order.tasks.items[i]] = i;
		widest = (int)sv_clamp(sv_printable_width(sv_run_label(run, i)), widest,
				       SV_SVG_LONGEST_LABEL);
	}
	for (size_t i = 0; i < run->track_store.tracks.count; i++)
		widest = (int)sv_clamp(sv_printable_width(sv_heading_label(
					       &run->track_store.tracks.items[i].heading)),
				       widest, SV_SVG_LONGEST_LABEL);
	figure.left = 14 + LETTER_WIDTH * widest;

	const bool ok = write_figure(&figure, out, error);

	sv_text_free(&figure.body);
	sv_misses_free(figure.misses);
	free(figure.rank);
	return ok;
}
