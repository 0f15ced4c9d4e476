#include "export/svg/figure.h"

#include "base/unicode.h"

#include <math.h>

enum {
	STRIP_HEIGHT = 28,
	HEADING_HEIGHT = 20,
};

/* Light enough for black labels, and with no red, which is kept for misses. */
static const char *const palette[] = { "#77aadd", "#eedd88", "#44bb99", "#b9a3e3", "#bbcc33",
				       "#99ddff", "#e0a85c", "#aaaa00", "#9fd8b8", "#f0c4e4" };

void sv_svg_escape(struct sv_text *text, const char *string, int most_width)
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

struct sv_figure sv_svg_number(double value)
{
	return sv_real(round(value * 100) / 100, 10);
}

double sv_svg_x(const struct sv_svg *figure, int64_t time_ns)
{
	const struct sv_range range = figure->range;

	return figure->left +
	       SV_SVG_PLOT_WIDTH *
		       (double)(sv_clamp(time_ns, range.from_ns, range.to_ns) - range.from_ns) /
		       (double)(range.to_ns - range.from_ns);
}

int64_t sv_svg_dot_ns(const struct sv_svg *figure)
{
	return sv_max(1, (figure->range.to_ns - figure->range.from_ns) / SV_SVG_DOTS);
}

void sv_svg_text(struct sv_svg *figure, double x, int y, const char *attributes, const char *string)
{
	sv_text_format(&figure->body, "<text x=\"%s\" y=\"%d\"%s>", sv_svg_number(x).text, y,
		       attributes);
	sv_svg_escape(&figure->body, string, SV_SVG_LONGEST_LABEL);
	sv_text_add(&figure->body, "</text>\n");
}

void sv_svg_label(struct sv_svg *figure, int y, const char *string)
{
	sv_svg_text(figure, figure->left - 8, y, " text-anchor=\"end\"", string);
}

void sv_svg_heading(struct sv_svg *figure, const char *string)
{
	sv_svg_text(figure, 4, figure->y + HEADING_HEIGHT - 6, " font-weight=\"bold\"", string);
	figure->y += HEADING_HEIGHT;
}

void sv_svg_box(struct sv_svg *figure, struct sv_range range, double y, double height,
		const char *fill, bool outlined)
{
	const double x = sv_svg_x(figure, range.from_ns),
		     width = fmax(0.3, sv_svg_x(figure, range.to_ns) - x);

	sv_text_format(&figure->body,
		       "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"%s/>\n",
		       sv_svg_number(x).text, sv_svg_number(y).text, sv_svg_number(width).text,
		       sv_svg_number(height).text, fill,
		       outlined && width >= 2 ? " stroke=\"#333\" stroke-width=\".4\"" : "");
}

void sv_svg_symbol(struct sv_svg *figure, const char *symbol, double x, int y)
{
	sv_text_format(&figure->body, "<use xlink:href=\"#%s\" x=\"%s\" y=\"%d\"/>\n", symbol,
		       sv_svg_number(x).text, y);
}

const char *sv_svg_colour(uint32_t index)
{
	return palette[index % SV_COUNT(palette)];
}

/* One bar from `from_ns`: touching slices of one job, or else a dot's worth of fine ones. */
static struct sv_range next_bar(const struct sv_svg *figure, const struct sv_lane *lane,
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
	bar.to_ns =
		sv_min(sv_max(bar.to_ns, bar.from_ns + sv_svg_dot_ns(figure)), figure->range.to_ns);
	return bar;
}

/* In the middle of its bar, or else to one side, wherever no miss is drawn over it. */
static void add_bar_label(struct sv_svg *figure, struct sv_range bar, const char *label,
			  const struct sv_times *misses, int y)
{
	const double ns_a_point = (double)(figure->range.to_ns - figure->range.from_ns) /
				  SV_SVG_PLOT_WIDTH,
		     half_width =
			     3.0 * (double)sv_min(sv_printable_width(label), SV_SVG_LONGEST_LABEL) +
			     1.5;

	if (sv_svg_x(figure, bar.to_ns) - sv_svg_x(figure, bar.from_ns) < 2 * half_width)
		return;

	const int64_t half_ns = (int64_t)(half_width * ns_a_point),
		      clear_ns = (int64_t)((half_width + 4) * ns_a_point);
	const int64_t positions_ns[] = { bar.from_ns + (bar.to_ns - bar.from_ns) / 2,
					 bar.from_ns + half_ns, bar.to_ns - half_ns };

	for (size_t i = 0; i < SV_COUNT(positions_ns); i++) {
		if (sv_times_before(misses, positions_ns[i] - clear_ns) ==
		    sv_times_before(misses, positions_ns[i] + clear_ns)) {
			sv_svg_text(figure, sv_svg_x(figure, positions_ns[i]), y,
				    " text-anchor=\"middle\" font-size=\"9.5\"", label);
			return;
		}
	}
}

static struct sv_range bin_at(const struct sv_svg *figure, int64_t time_ns)
{
	const struct sv_range range = figure->range;
	const int64_t length_ns = (range.to_ns - range.from_ns) / SV_SVG_BINS + 1,
		      from_ns = time_ns - (time_ns - range.from_ns) % length_ns;

	return (struct sv_range){ from_ns, from_ns + sv_min(length_ns, range.to_ns - from_ns) };
}

void sv_svg_slices(struct sv_svg *figure, struct sv_svg_bars bars)
{
	const struct sv_lane *lane = bars.lane;
	int64_t at_ns = figure->range.from_ns;
	const bool binned = sv_lane_count(lane, figure->range) > SV_SVG_DOTS;

	figure->shows_bins |= binned;
	/* Smoothing would leave pale seams between the bins. */
	sv_text_add(&figure->body, binned ? "<g shape-rendering=\"crispEdges\">\n" : "");
	for (size_t i; (i = sv_lane_seek(lane, at_ns)) < lane->slices.count &&
		       sv_max(at_ns, lane->slices.items[i].start_ns) < figure->range.to_ns;) {
		const struct sv_range bar =
			binned ? bin_at(figure, sv_max(at_ns, lane->slices.items[i].start_ns))
			       : next_bar(figure, lane, i, at_ns, bars.task == SV_NONE);
		const uint32_t owner = bars.task == SV_NONE ? sv_lane_leader(lane, bar) : bars.task;
		const double busy =
			(double)sv_lane_busy_ns(lane, bar) / (double)(bar.to_ns - bar.from_ns);
		const double tall = fmax(1, bars.height * busy);

		sv_svg_box(figure, bar, bars.base - tall, tall,
			   sv_svg_colour(bars.names ? owner : figure->rank[owner]), !binned);
		if (bars.misses)
			add_bar_label(figure, bar,
				      bars.names ? sv_names_text(bars.names, owner)
						 : sv_run_label(figure->run, owner),
				      bars.misses, bars.base - 4);
		at_ns = bar.to_ns;
	}
	sv_text_add(&figure->body, binned ? "</g>\n" : "");
}

bool sv_svg_symbols(struct sv_svg *figure, const struct sv_times *times, const char *symbol, int y)
{
	bool any = false;

	for (size_t i = sv_times_before(times, figure->range.from_ns);
	     i < times->list.count && times->list.items[i] <= figure->range.to_ns; any = true) {
		sv_svg_symbol(figure, symbol, sv_svg_x(figure, times->list.items[i]), y);
		i = sv_times_before(times, times->list.items[i] + 4 * sv_svg_dot_ns(figure));
	}
	return any;
}

/* All the halos come first, so that none cuts into a neighbour's cross. */
void sv_svg_misses(struct sv_svg *figure, const struct sv_times *times, int y)
{
	sv_svg_symbols(figure, times, "halo", y);
	figure->shows_miss |= sv_svg_symbols(figure, times, "miss", y);
}

void sv_svg_strip(struct sv_svg *figure, struct sv_svg_strip strip)
{
	const struct sv_gauge *gauge = strip.gauge;
	const double span = strip.top > strip.bottom ? strip.top - strip.bottom : 1;
	const int base = figure->y + STRIP_HEIGHT - 4, height = STRIP_HEIGHT - 9;
	const int64_t first_ns =
		strip.inverted
			? figure->range.from_ns
			: sv_max(figure->range.from_ns, sv_series_point(&gauge->series, 0).time_ns);
	const int64_t least_ns =
		sv_svg_dot_ns(figure) * (figure->shows_bins ? SV_SVG_DOTS / SV_SVG_BINS : 1);

	sv_svg_label(figure, base - 6, strip.label);
	sv_svg_text(figure, figure->left + SV_SVG_PLOT_WIDTH + 4, base - height + 5,
		    " font-size=\"9\" fill=\"#555\"", sv_real(strip.top, 6).text);
	sv_svg_text(figure, figure->left + SV_SVG_PLOT_WIDTH + 4, base + 1,
		    " font-size=\"9\" fill=\"#555\"", sv_real(strip.bottom, 6).text);
	sv_text_format(&figure->body,
		       "<path fill=\"#e4e9f0\" stroke=\"#345\" stroke-width=\".7\" d=\"M%s %d",
		       sv_svg_number(sv_svg_x(figure, first_ns)).text, base);
	for (struct sv_range step = { first_ns, first_ns }; step.from_ns < figure->range.to_ns;
	     step.from_ns = step.to_ns) {
		step.to_ns = sv_min(figure->range.to_ns,
				    sv_max(sv_series_next_change(&gauge->series, step.from_ns),
					   step.from_ns + least_ns));

		const double mean =
			sv_gauge_area(gauge, step) / (double)(step.to_ns - step.from_ns);

		sv_text_format(&figure->body, "V%sH%s",
			       sv_svg_number(base - height *
							    (strip.inverted ? strip.top - mean
									    : mean - strip.bottom) /
							    span)
				       .text,
			       sv_svg_number(sv_svg_x(figure, step.to_ns)).text);
	}
	sv_text_format(&figure->body, "V%dZ\"/>\n", base);
	figure->y += STRIP_HEIGHT;
}
