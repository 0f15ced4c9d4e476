/* An SVG timeline while it is drawn, from the top down, and the shapes that its lanes share. */
#ifndef SV_EXPORT_SVG_FIGURE_H
#define SV_EXPORT_SVG_FIGURE_H

#include "analysis/metrics/misses.h"
#include "tables/value.h"

enum {
	SV_SVG_PLOT_WIDTH = 800,
	SV_SVG_DOTS = 2 * SV_SVG_PLOT_WIDTH,
	SV_SVG_BINS = SV_SVG_PLOT_WIDTH / 2, /* of a lane with more slices than there are dots */
	SV_SVG_LONGEST_LABEL = 24,
};

struct sv_svg {
	const struct sv_run *run;
	struct sv_misses *misses;
	struct sv_range range;
	int left, y;
	uint32_t *rank; /* of each task, by id */
	/* What has been drawn, for the legend. */
	bool shows_release, shows_deadline, shows_miss, shows_waiting, shows_late, shows_sleep;
	bool shows_bins, shows_instant, shows_loss;
	struct sv_text body;
};

struct sv_svg_bars {
	const struct sv_lane *lane;
	uint32_t task; /* whose lane it is; or SV_NONE, and each slice is coloured for its own */
	const struct sv_names *names;  /* of a lane of spans; NULL where slices are of tasks */
	const struct sv_times *misses; /* for labels to avoid; NULL for no labels */
	int base, height;
};

/* A step line. With `inverted`, the gauge counts down from the top. */
struct sv_svg_strip {
	const char *label;
	const struct sv_gauge *gauge;
	double bottom, top;
	bool inverted;
};

void sv_svg_escape(struct sv_text *text, const char *string, int most_width);
struct sv_figure sv_svg_number(double value);
const char *sv_svg_colour(uint32_t index);
double sv_svg_x(const struct sv_svg *figure, int64_t time_ns);
int64_t sv_svg_dot_ns(const struct sv_svg *figure);

void sv_svg_text(struct sv_svg *figure, double x, int y, const char *attributes,
		 const char *string);
void sv_svg_label(struct sv_svg *figure, int y, const char *string);
void sv_svg_heading(struct sv_svg *figure, const char *string);
void sv_svg_box(struct sv_svg *figure, struct sv_range range, double y, double height,
		const char *fill, bool outlined);
void sv_svg_symbol(struct sv_svg *figure, const char *symbol, double x, int y);
/* Returns whether there were any. */
bool sv_svg_symbols(struct sv_svg *figure, const struct sv_times *times, const char *symbol, int y);
void sv_svg_misses(struct sv_svg *figure, const struct sv_times *times, int y);
/* A bar's height is the share of it that was busy. */
void sv_svg_slices(struct sv_svg *figure, struct sv_svg_bars bars);
void sv_svg_strip(struct sv_svg *figure, struct sv_svg_strip strip);

/* The lanes of processors and tasks. */
void sv_svg_schedule(struct sv_svg *figure);
/* The lanes of spans, instants and counters. False when memory runs out. */
bool sv_svg_tracks(struct sv_svg *figure);

#endif
