#include "export/svg/caption.h"

#include "base/portable.h"
#include "output/comparison.h"
#include "output/findings.h"
#include "output/prose.h"

#include <string.h>

enum {
	MOST_LINES = 4, /* of each sentence */
	MOST_FINDINGS = 3,
	PIXELS_PER_FINDING = 160,
};

/* The words hang past the bullet. */
static void add_item(struct sv_svg *figure, double indent, const char *bullet, const char *words,
		     bool bold)
{
	struct sv_canvas *canvas = &figure->canvas;
	const struct sv_lettering lettering = { bold ? canvas->font + 1 : canvas->font,
						canvas->colours.text, SV_ANCHOR_START, bold };
	const double line = sv_line_height(lettering.size),
		     x = SV_SVG_MARGIN + indent +
			 (*bullet ? sv_lettering_width(lettering, bullet) + 3 : 0);

	if (*bullet)
		sv_canvas_text(canvas, SV_SVG_MARGIN + indent, figure->plot.y + line / 2, INFINITY,
			       lettering, bullet);
	figure->plot.y += sv_canvas_paragraph(canvas,
					      (struct sv_box){ x, figure->plot.y,
							       canvas->width - SV_SVG_MARGIN - x,
							       MOST_LINES * line },
					      lettering, words);
}

static int64_t count_earlier_jobs_misses(const struct sv_svg_run *of, struct sv_range range)
{
	const struct sv_misses *misses = of->misses;
	int64_t count = 0;

	for (size_t i = sv_misses_seek(misses, range.from_ns);
	     i < misses->list.count && misses->list.items[i].time_ns <= range.to_ns; i++) {
		const struct sv_job *job =
			sv_job_of_miss(of->run, &misses->list.items[i], SV_LOCAL(sv_job));

		count += job && job->release_ns < of->run->scope.window.from_ns;
	}
	return count;
}

/* A window's figures are of the jobs released in it, while its picture shows earlier ones too. It
 * may have too few for any to stand out, so the headline does not say that none does. */
static void add_headline(struct sv_text *text, const struct sv_svg_run *of, struct sv_range range,
			 const char *name)
{
	const struct sv_metrics *metrics = of->run->metrics;
	const int64_t earlier = count_earlier_jobs_misses(of, range);

	sv_text_format(text, "%s%s: ", name,
		       !metrics->windowed ? ""
		       : metrics->totals.deadline_misses != SV_UNKNOWN
			       ? ", jobs released in this window"
			       : ", in this window");
	sv_add_headline(text, metrics,
			metrics->windowed && !of->findings->list.count ? NULL : of->findings);
	if (earlier)
		sv_add_counted(text, "; ", earlier, "earlier job misses in it",
			       "earlier jobs miss in it");
}

static void add_findings(struct sv_svg *figure, struct sv_svg_run *of, size_t most)
{
	of->findings_shown = of->findings->list.count < most ? of->findings->list.count : most;
	for (size_t i = 0; i < of->findings_shown; i++)
		add_item(figure, figure->comparison ? figure->canvas.font + 3 : 0, "\u2022",
			 of->findings->list.items[i].info.summary, false);
}

/* The run's name without the folders, or without those that the other run's has too. */
static const char *short_name(const struct sv_svg *figure, size_t side)
{
	const char *name = figure->runs[side].run->name, *own = sv_file_name(name);

	if (!figure->comparison || strcmp(own, sv_file_name(figure->runs[!side].run->name)) != 0)
		return *own ? own : name;
	own = name;
	for (const char *other = figure->runs[!side].run->name; *name && *name == *other;
	     name++, other++)
		own = *name == '/' && name[1] ? name + 1 : own;
	return own;
}

static void draw_comparison(struct sv_svg *figure, struct sv_text *text)
{
	sv_add_comparison_verdict(text, figure->comparison);
	add_item(figure, 0, "", sv_text_string(text), true);
	for (size_t side = 0; side < SV_SIDES && !text->failed; side++) {
		sv_text_clear(text);
		add_headline(text, &figure->runs[side], figure->range, short_name(figure, side));
		add_item(figure, 0, side == SV_A ? "A:" : "B:", sv_text_string(text), false);
		add_findings(figure, &figure->runs[side], 1);
	}
}

bool sv_svg_draw_caption(struct sv_svg *figure)
{
	struct sv_text text = { 0 };

	figure->plot.y = SV_SVG_MARGIN;
	sv_canvas_add(&figure->canvas, "<g class=\"caption\">\n");
	if (figure->comparison) {
		draw_comparison(figure, &text);
	} else {
		add_headline(&text, figure->runs, figure->range, short_name(figure, 0));
		add_item(figure, 0, "", sv_text_string(&text), true);
		add_findings(figure, figure->runs,
			     (size_t)sv_min(MOST_FINDINGS,
					    (int64_t)figure->canvas.width / PIXELS_PER_FINDING));
	}
	sv_canvas_add(&figure->canvas, "</g>\n");
	figure->plot.y += 2;

	const bool ok = !text.failed;

	sv_text_free(&text);
	return ok;
}
