/* Chooses what the timeline's pane shows, and draws it for a range. */
#include "ui/timeline/panes.h"

#include "output/verdict.h"
#include "ui/timeline/timeline.h"
#include "ui/views/job_pane.h"

enum {
	MOST_NAMES_IN_RANGE = 6
};

static void add_longest_spans(struct sv_text *text, const struct sv_span_metrics *spans)
{
	for (size_t i = 0; i < spans->rows.count && i < MOST_NAMES_IN_RANGE; i++)
		sv_text_format(text, "%s%s %s in %s", i ? "   " : "", spans->rows.items[i].name,
			       sv_duration(spans->rows.items[i].total_ns).text,
			       sv_count(spans->rows.items[i].durations.count).text);
}

static void draw_range(struct sv_document *doc, struct sv_pane pane, bool wait)
{
	const struct sv_range range = sv_chosen_range(doc);
	const struct sv_clock clock = sv_run_clock(doc->run, sv_range_length(doc->at.window));
	const struct sv_metrics *metrics = sv_range_metrics(doc, wait).own;
	SV_LOCAL_TEXT(words);

	sv_pen_blank(&pane.title, 1);
	sv_pen_format(&pane.title, SV_ROLE_RANGE, " %s ",
		      sv_exact_duration(sv_range_length(range)).text);
	sv_pen_format(&pane.title, SV_ROLE_TEXT, " from %s to %s ",
		      sv_instant(range.from_ns, clock).text, sv_instant(range.to_ns, clock).text);
	if (!metrics) {
		sv_pane_write(&pane, SV_ROLE_QUIET,
			      doc->range.awaits_metrics ? "Measuring it."
							: "Move the cursor to choose a range.");
		return;
	}

	const struct sv_totals *totals = &metrics->totals;

	sv_text_add(&words, totals->deadline_misses == SV_UNKNOWN ? "In it: " : "Released in it: ");
	sv_add_verdict(&words, metrics);

	sv_pane_write(&pane, totals->deadline_misses > 0 ? SV_ROLE_LATE : SV_ROLE_TEXT,
		      sv_string(&words));

	sv_text_clear(&words);
	if (!metrics->schedules)
		add_longest_spans(&words, &metrics->spans);
	else
		sv_text_format(
			&words, "utilization %s   preemptions %s   dispatches %s   migrations %s",
			sv_percent(totals->average_utilization).text,
			sv_count(totals->effective_preemptions).text,
			sv_count(totals->context_switches).text, sv_count(totals->migrations).text);
	sv_pane_write(&pane, SV_ROLE_TEXT, sv_string(&words));
}

static bool is_on_slow_span(const struct sv_document *doc)
{
	const struct sv_finding *finding = sv_slow_span_in_focus(doc);
	struct sv_span_ref span;

	return finding && sv_selected_span(doc, &span) && span.track == finding->worst.span.track &&
	       span.span == finding->worst.span.span;
}

/* False if nothing is selected. */
static bool draw_selection(struct sv_view *view, struct sv_pane pane)
{
	struct sv_document *doc = view->doc;
	const struct sv_job *job = sv_selected_job(doc, SV_LOCAL(sv_job));
	const uint32_t miss = sv_selected_miss(doc);

	/* A job that the cursor only passes over gets few words, so that a step sends few bytes. */
	doc->at.on_focus &= sv_same_job(job, sv_job_of_key(doc, doc->at.focus, SV_LOCAL(sv_job)));

	const enum sv_wording wording =
		view->display->printing || view->display->large_pane || doc->at.on_focus
			? SV_WORDS_FOR_ALL
			: SV_WORDS_FOR_SUMMARY;

	if (doc->range.active)
		draw_range(doc, pane, view->display->printing);
	else if (doc->comparison && job && !sv_is_stretch(job))
		sv_draw_both_jobs(view, pane, job);
	else if (is_on_slow_span(doc))
		sv_draw_slow_span_pane(doc, pane, sv_slow_span_in_focus(doc));
	else if (miss != SV_NONE)
		sv_draw_job_pane(doc, pane, &doc->misses->list.items[miss], wording);
	else if (job)
		sv_draw_job_pane(doc, pane, SV_COPIED(sv_miss_of_job(doc, job)), wording);
	else
		return sv_draw_track_pane(view, pane);
	return true;
}

/* A job may be under the cursor on the first screen, but it is not what the user asked more of. */
static bool enlarges_findings(const struct sv_view *view)
{
	const struct sv_document *doc = view->doc;

	return view->display->large_pane && doc->at.job.number == SV_NO_JOB && !doc->range.active &&
	       doc->at.focus.number == SV_NO_JOB &&
	       doc->at.cursor_ns == sv_main_extent(doc).from_ns;
}

void sv_draw_detail(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	struct sv_pane pane = sv_begin_pane(view, grid, layout);

	if (sv_shows_cursor(view) && pane.body.rows >= 2) {
		sv_draw_cursor_line(view->doc, sv_pen_in(grid, pane.body, pane.body.rows - 1),
				    sv_selected_lane(view));
		pane.body.rows--;
	}
	if (!view->display->untouched && !enlarges_findings(view) && draw_selection(view, pane))
		return;
	if (view->doc->comparison)
		sv_draw_comparison(view, pane);
	else if (!view->doc->other)
		sv_draw_findings(view, pane);
}
