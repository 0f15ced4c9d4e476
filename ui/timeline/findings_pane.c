/* The timeline's pane for the trace as a whole. */
#include "ui/timeline/panes.h"

#include "output/findings.h"
#include "output/prose.h"
#include "ui/timeline/timeline.h"

enum {
	RANK_COLUMNS = 3
};

/* Says why the lanes are not what a reader would expect. */
static void write_notes(const struct sv_document *doc, struct sv_pane *pane)
{
	const struct sv_trace_info *info = &doc->run->registry.info;
	const struct sv_range all = sv_trace_extent(doc), bulk = sv_main_extent(doc);
	SV_LOCAL_TEXT(words);

	if (info->hides_running && info->dispatch_record && info->records) {
		sv_text_format(&words, "The trace has no %s records, so it does not show what ran.",
			       info->dispatch_record);
		sv_pane_write(pane, SV_ROLE_TEXT, sv_string(&words));
	}
	if (info->strays && !doc->at.whole) {
		sv_text_clear(&words);
		sv_add_counted(&words, "", info->strays, "stray record lies",
			       "stray records lie up to");
		sv_text_format(
			&words, " %s outside the %s that hold the rest.",
			sv_duration(sv_max(bulk.from_ns - all.from_ns, all.to_ns - bulk.to_ns))
				.text,
			sv_duration(sv_range_length(bulk)).text);
		sv_pane_write(pane, SV_ROLE_TEXT, sv_string(&words));
	}
}

/* Only the first finding is ever cut. Returns how many had room. */
static size_t write_findings(const struct sv_findings *findings, struct sv_pane *pane)
{
	size_t shown = 0;

	for (; shown < findings->list.count && pane->body.rows > 0; shown++) {
		const char *summary = findings->list.items[shown].info.summary;
		const struct sv_area words = { pane->body.x + RANK_COLUMNS, pane->body.y,
					       pane->body.columns - RANK_COLUMNS, pane->body.rows };
		struct sv_pen pen = sv_pen_in(pane->title.grid, pane->body, 0);

		if (shown && sv_paragraph_rows(summary, words.columns) > words.rows)
			break;
		sv_pen_format(&pen, SV_ROLE_LATE, "%zu", shown + 1);
		for (int rows = sv_grid_paragraph(pen.grid, words, 0, SV_ROLE_TEXT, summary); rows;
		     rows--)
			sv_pane_line(pane);
	}
	return shown;
}

static void write_advice(const struct sv_document *doc, struct sv_pane *pane, uint32_t key)
{
	SV_LOCAL_TEXT(words);

	if (doc->misses->list.count && key)
		sv_text_format(&words, "Press %s to go to the next miss and see why it happened.",
			       sv_key_name(key).text);
	else if (doc->wakeups.count && key)
		sv_text_format(
			&words,
			"Press %s to step through the worst latencies; :deadline finds misses.",
			sv_key_name(key).text);
	else if (!sv_run_schedules(doc->run) && doc->run->metrics->spans.rows.count)
		sv_text_add(
			&words,
			"The Tasks view ranks the span names; :deadline NAME=TIME judges them.");
	else if (doc->run->registry.info.hides_running && doc->run->registry.info.records)
		sv_text_add(&words, "The Events view lists its records.");
	sv_pane_write(pane, SV_ROLE_QUIET, sv_string(&words));
}

/* Between the slices of a lane the list would flicker as the cursor moves, and cost a slow link. */
static bool lists_findings(const struct sv_view *view)
{
	const struct sv_document *doc = view->doc;

	return !sv_shows_cursor(view) || view->display->large_pane ||
	       doc->at.cursor_ns == sv_main_extent(doc).from_ns ||
	       !sv_slices_of_lane(doc, sv_selected_lane(view));
}

void sv_draw_findings(const struct sv_view *view, struct sv_pane pane)
{
	const struct sv_document *doc = view->doc;
	const uint32_t key =
		view->display->printing ? 0 : sv_keymap_key_of(&view->display->keymap, "next-miss");
	SV_LOCAL_TEXT(words);

	if (doc->growing)
		return;
	sv_add_headline(&words, doc->run->metrics, doc->findings);
	sv_pen_format(&pane.title, SV_ROLE_STRONG, " %s ", sv_string(&words));
	write_notes(doc, &pane);
	if (!doc->findings || !doc->findings->list.count) {
		if (!view->display->printing)
			write_advice(doc, &pane, key);
		return;
	}
	if (!lists_findings(view) ||
	    write_findings(doc->findings, &pane) < doc->findings->list.count)
		sv_pane_offer_more(&pane);
	if (key && (doc->misses->list.count || sv_steps_through_findings(doc)))
		sv_pen_right(&pane.title, SV_ROLE_QUIET, 0, " %s: %s ", sv_key_name(key).text,
			     doc->misses->list.count ? "first miss" : "see why");
}
