#include "ui/header.h"

#include "base/portable.h"
#include "ui/document/diff.h"
#include "ui/live.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* With its number and a space on either side. A narrow screen names only the tab in use. */
static int tab_width(const struct sv_viewer *viewer, enum sv_view_id view)
{
	return viewer->display.columns >= (viewer->views[SV_VIEW_QUERY].has_tab ? 63 : 54) ||
			       view == viewer->view->id
		       ? (int)strlen(viewer->views[view].type->title) + 4
		       : 3;
}

static int tabs_start(const struct sv_viewer *viewer)
{
	const struct sv_layout layout = sv_view_layout(viewer->view);
	int x = viewer->display.columns;

	for (enum sv_view_id view = 0; viewer->views[view].has_tab; view++)
		x -= tab_width(viewer, view);
	return layout.tabs.y == layout.header.y ? x : 0;
}

enum sv_view_id sv_tab_at(const struct sv_viewer *viewer, int x)
{
	x -= tabs_start(viewer);
	for (enum sv_view_id view = 0; viewer->views[view].has_tab && x >= 0; view++) {
		x -= tab_width(viewer, view);
		if (x < 0)
			return view;
	}
	return SV_VIEW_COUNT;
}

static void draw_tabs(const struct sv_viewer *viewer, struct sv_pen pen)
{
	pen.x = tabs_start(viewer);
	for (enum sv_view_id view = 0; viewer->views[view].has_tab && pen.x < pen.end; view++) {
		const bool shown = view == viewer->view->id,
			   bracketed = shown && !pen.grid->palette->coloured;
		const bool named = tab_width(viewer, view) > 3;

		sv_pen_format(&pen, shown ? SV_ROLE_SELECTED : SV_ROLE_QUIET, "%c%d%s%s%c",
			      bracketed ? '[' : ' ', (int)view + 1, named ? " " : "",
			      named ? viewer->views[view].type->title : "", bracketed ? ']' : ' ');
	}
}

static void add_live_state(struct sv_text *text, const struct sv_document *doc)
{
	const struct sv_follower *follower = doc->live.follower;
	const int64_t lost = doc->run->metrics->totals.lost_events;

	if (follower->progress == SV_FOLLOW_BROKEN)
		sv_text_add(text, " broken, waiting for a rerun ");
	else if (follower->progress == SV_FOLLOW_NO_TRACE_YET || !doc->run->registry.info.records)
		sv_text_add(text, " waiting for data ");
	else if (lost)
		sv_text_format(text, " provisional, %s events lost ", sv_count(lost).text);
	else
		sv_text_add(text,
			    doc->live.auto_scroll ? " following, provisional " : " provisional ");
}

static void add_state(struct sv_text *text, const struct sv_document *doc)
{
	const struct sv_totals *totals = &doc->run->metrics->totals;
	const struct sv_document *loaded = SV_BEING_LOADED(doc);

	if (doc->growing && doc->live.follower) {
		add_live_state(text, doc);
	} else if (loaded) {
		const double share = sv_reader_progress(loaded->trace->reader);

		if (isnan(share))
			sv_text_format(text, " loading, %s records ",
				       sv_count(loaded->run->registry.info.records).text);
		else
			sv_text_format(text, " loading %d%% ", (int)fmin(99, 100 * share));
	} else if (doc->other && !doc->comparison && !SV_BEING_LOADED(doc->other)) {
		sv_text_add(text, " comparing ");
	} else if (totals->lost_events) {
		sv_text_format(text, " %s events lost ", sv_count(totals->lost_events).text);
	} else if (!totals->complete) {
		sv_text_add(text, " partial ");
	}
	if (totals->rejected_arrivals > 0)
		sv_text_format(text, " %s rejected ", sv_count(totals->rejected_arrivals).text);
	if (doc->run->store->forgets)
		sv_text_format(
			text, " kept from %s ",
			sv_duration(sv_run_origin(doc->run) + doc->run->store->kept_from_ns).text);
}

static enum sv_role add_misses(struct sv_text *text, const struct sv_document *doc)
{
	const struct sv_totals *totals = &doc->run->metrics->totals;

	if (totals->deadline_misses > 0) {
		sv_text_format(text, " %s missed", sv_count(totals->deadline_misses).text);
		sv_text_format(text, sv_live_new_misses(doc) ? ", %s new " : " %.0s",
			       sv_count(sv_live_new_misses(doc)).text);
		return SV_ROLE_MISS;
	}

	sv_text_add(text, totals->deadline_misses                       ? "no deadlines"
			  : sv_metrics_prove_no_miss(doc->run->metrics) ? "no misses"
									: "no miss seen");
	return sv_metrics_prove_no_miss(doc->run->metrics) && totals->rejected_arrivals <= 0
		       ? SV_ROLE_GOOD
		       : SV_ROLE_QUIET;
}

static void draw_counts(const struct sv_document *doc, struct sv_pen *pen)
{
	const struct sv_metrics *metrics = doc->run->metrics;
	const bool threads = metrics->spans.threads;
	const int64_t counts[2][3] = {
		{ threads ? metrics->spans.threads : metrics->totals.records, metrics->spans.count,
		  metrics->admitted_jobs },
		{ (int64_t)metrics->processors.count, (int64_t)metrics->tasks.count,
		  metrics->totals.total_jobs },
	};
	const char *const nouns[2][3] = { { threads ? "thread" : "record", "span", "job" },
					  { "cpu", "task", "job" } };
	const size_t shown = metrics->totals.deadline_misses == SV_UNKNOWN ? 2 : 3,
		     set = metrics->schedules;
	char words[64];

	snprintf(words, sizeof(words), "  %s", metrics->totals.format);
	sv_pen_if_fits(pen, SV_ROLE_QUIET, words);
	for (size_t i = 0; i < shown; i++) {
		snprintf(words, sizeof(words), "  %s %s%s", sv_count(counts[set][i]).text,
			 nouns[set][i], sv_plural(counts[set][i], "", "s"));
		sv_pen_if_fits(pen, SV_ROLE_QUIET, words);
	}
}

/* The misses and the state of loading come before all else when room is short. */
static void draw_run_header(const struct sv_document *doc, struct sv_pen pen)
{
	SV_LOCAL_TEXT(misses);
	SV_LOCAL_TEXT(state);
	const enum sv_role role = add_misses(&misses, doc);
	const int end = pen.end;

	add_state(&state, doc);
	pen.end = (int)sv_max(pen.x,
			      end - (int64_t)misses.bytes.count - 2 -
				      (state.bytes.count ? (int64_t)state.bytes.count + 1 : 0));
	sv_pen_field(&pen, SV_ROLE_STRONG, sv_file_name(doc->run->name),
		     -(int)sv_min(sv_grid_width(pen.grid, sv_file_name(doc->run->name)),
				  sv_max(16, pen.end - 42)));
	draw_counts(doc, &pen);
	pen.x += pen.x ? 2 : 0;
	pen.end = end;
	sv_pen_text(&pen, role, sv_string(&misses));
	pen.x++;
	sv_pen_text(&pen, SV_ROLE_NOTICE, sv_string(&state));
}

/* What tells two paths apart: their names, or else from the folder in which they differ. */
static const char *telling_part(const char *path, const char *other)
{
	const char *part = path;

	if (strcmp(sv_file_name(path), sv_file_name(other)) != 0 || strcmp(path, other) == 0)
		return sv_file_name(path);
	for (size_t i = 0; path[i] == other[i]; i++)
		part = path[i] == '/' ? path + i + 1 : part;
	return part;
}

static void draw_diff_header(const struct sv_document *doc, struct sv_pen pen)
{
	const int half = (pen.end - pen.x) / SV_SIDES, end = pen.end;

	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		const struct sv_document *shown = sv_document_on(doc, side);
		const char *name = telling_part(
			shown->run->name, sv_document_on(doc, sv_other_side(side))->run->name);
		const bool own = shown == doc;
		SV_LOCAL_TEXT(misses);
		SV_LOCAL_TEXT(state);
		const enum sv_role role = add_misses(&misses, shown);

		add_state(&state, shown);
		pen.end = side == SV_A ? pen.x + half - 1 : end;
		sv_pen_format(&pen, own ? SV_ROLE_SELECTED : SV_ROLE_QUIET,
			      own && !pen.grid->palette->coloured ? "[%c]" : " %c ",
			      sv_side_letter(side));
		pen.x++;
		sv_pen_field(
			&pen, own ? SV_ROLE_STRONG : SV_ROLE_TEXT, name,
			-(int)sv_clamp(pen.end - pen.x - 1 -
					       (int64_t)(misses.bytes.count + state.bytes.count),
				       0, sv_grid_width(pen.grid, name)));
		pen.x++;
		sv_pen_text(&pen, role, sv_string(&misses));
		sv_pen_text(&pen, SV_ROLE_NOTICE, sv_string(&state));
		pen.x += 2;
	}
}

void sv_draw_header(const struct sv_viewer *viewer, struct sv_grid *grid,
		    const struct sv_layout *layout)
{
	struct sv_pen header = sv_pen_in(grid, layout->header, 0);

	if (layout->tabs.rows && layout->tabs.y == layout->header.y)
		header.end = tabs_start(viewer) - 1;
	(viewer->doc->other ? draw_diff_header : draw_run_header)(viewer->doc, header);
	draw_tabs(viewer, sv_pen_in(grid, layout->tabs, 0));
}
