#include "ui/header.h"

#include "ui/twin.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* With its number and a space on either side. A narrow screen names only the tab in use. */
static int tab_width(const struct sv_viewer *viewer, enum sv_view_id view)
{
	return viewer->columns >= 54 || view == viewer->at.view
		       ? (int)strlen(sv_view_of(view)->title) + 4
		       : 3;
}

static int tabs_start(const struct sv_viewer *viewer)
{
	const struct sv_layout layout = sv_layout_of(viewer, viewer->at.view);
	int x = viewer->columns;

	for (enum sv_view_id view = 0; view < SV_VIEW_HELP; view++)
		x -= tab_width(viewer, view);
	return layout.tabs.y == layout.header.y ? x : 0;
}

enum sv_view_id sv_tab_at(const struct sv_viewer *viewer, int x)
{
	x -= tabs_start(viewer);
	for (enum sv_view_id view = 0; view < SV_VIEW_HELP && x >= 0; view++) {
		x -= tab_width(viewer, view);
		if (x < 0)
			return view;
	}
	return SV_VIEW_COUNT;
}

static void draw_tabs(const struct sv_viewer *viewer, struct sv_pen pen)
{
	pen.x = tabs_start(viewer);
	for (enum sv_view_id view = 0; view < SV_VIEW_HELP && pen.x < pen.end; view++) {
		const bool shown = view == viewer->at.view,
			   bracketed = shown && !viewer->look.coloured;
		const bool named = tab_width(viewer, view) > 3;

		sv_pen_format(&pen, sv_role(viewer, shown ? SV_ROLE_SELECTED : SV_ROLE_QUIET),
			      "%c%d%s%s%c", bracketed ? '[' : ' ', (int)view + 1, named ? " " : "",
			      named ? sv_view_of(view)->title : "", bracketed ? ']' : ' ');
	}
}

static void add_live_state(struct sv_text *text, const struct sv_viewer *viewer)
{
	const struct sv_follower *follower = viewer->live.follower;
	const int64_t lost = viewer->run->metrics->totals.lost_events;

	if (follower->failed)
		sv_text_add(text, " broken, waiting for a rerun ");
	else if (follower->too_soon || !viewer->run->registry.info.records)
		sv_text_add(text, " waiting for data ");
	else if (lost)
		sv_text_format(text, " provisional, %s events lost ", sv_count(lost).text);
	else
		sv_text_add(text, viewer->live.keeps_newest ? " following, provisional "
							    : " provisional ");
}

static void add_state(struct sv_text *text, const struct sv_viewer *viewer)
{
	const struct sv_totals *totals = &viewer->run->metrics->totals;

	if (viewer->loading && viewer->live.follower) {
		add_live_state(text, viewer);
	} else if (viewer->loading) {
		const double share = sv_reader_progress(viewer->loading->reader);

		if (isnan(share))
			sv_text_format(text, " loading, %s records ",
				       sv_count(viewer->loading->run.registry.info.records).text);
		else
			sv_text_format(text, " loading %d%% ", (int)fmin(99, 100 * share));
	} else if (totals->lost_events) {
		sv_text_format(text, " %s events lost ", sv_count(totals->lost_events).text);
	} else if (!totals->complete) {
		sv_text_add(text, " partial ");
	}
	if (viewer->run->store->forgets)
		sv_text_format(
			text, " kept from %s ",
			sv_duration(sv_run_origin(viewer->run) + viewer->run->store->kept_from_ns)
				.text);
}

static enum sv_role add_misses(struct sv_text *text, const struct sv_viewer *viewer)
{
	const struct sv_totals *totals = &viewer->run->metrics->totals;

	if (totals->deadline_misses > 0) {
		sv_text_format(text, " %s missed", sv_count(totals->deadline_misses).text);
		sv_text_format(text, sv_live_new_misses(viewer) ? ", %s new " : " %.0s",
			       sv_count(sv_live_new_misses(viewer)).text);
		return SV_ROLE_MISS;
	}
	sv_text_add(text, totals->deadline_misses                          ? "no deadlines"
			  : sv_metrics_prove_no_miss(viewer->run->metrics) ? "no misses"
									   : "no miss seen");
	return sv_metrics_prove_no_miss(viewer->run->metrics) ? SV_ROLE_GOOD : SV_ROLE_QUIET;
}

static void draw_counts(const struct sv_viewer *viewer, struct sv_pen *pen)
{
	const struct sv_metrics *metrics = viewer->run->metrics;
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
	sv_pen_if_fits(pen, sv_role(viewer, SV_ROLE_QUIET), words);
	for (size_t i = 0; i < shown; i++) {
		snprintf(words, sizeof(words), "  %s %s%s", sv_count(counts[set][i]).text,
			 nouns[set][i], sv_plural(counts[set][i], "", "s"));
		sv_pen_if_fits(pen, sv_role(viewer, SV_ROLE_QUIET), words);
	}
}

/* The misses and the state of loading come before all else when room is short. */
static void draw_run_header(const struct sv_viewer *viewer, struct sv_pen pen)
{
	struct sv_text misses = { 0 }, state = { 0 };
	const enum sv_role role = add_misses(&misses, viewer);
	const int end = pen.end;

	add_state(&state, viewer);
	pen.end = (int)sv_max(pen.x,
			      end - (int64_t)misses.bytes.count - 2 -
				      (state.bytes.count ? (int64_t)state.bytes.count + 1 : 0));
	sv_pen_field(&pen, sv_role(viewer, SV_ROLE_STRONG), basename(viewer->run->name),
		     -(int)sv_min(sv_grid_width(pen.grid, basename(viewer->run->name)),
				  sv_max(16, pen.end - 42)));
	draw_counts(viewer, &pen);
	pen.x += pen.x ? 2 : 0;
	pen.end = end;
	sv_pen_text(&pen, sv_role(viewer, role), sv_text_string(&misses));
	pen.x++;
	sv_pen_text(&pen, sv_role(viewer, SV_ROLE_NOTICE), sv_text_string(&state));
	sv_text_free(&misses);
	sv_text_free(&state);
}

/* What tells two paths apart: their names, or else from the folder in which they differ. */
static const char *telling_part(const char *path, const char *other)
{
	const char *part = path;

	if (strcmp(basename(path), basename(other)) != 0 || strcmp(path, other) == 0)
		return basename(path);
	for (size_t i = 0; path[i] == other[i]; i++)
		part = path[i] == '/' ? path + i + 1 : part;
	return part;
}

static void draw_pair_header(const struct sv_viewer *viewer, struct sv_pen pen)
{
	const int half = (pen.end - pen.x) / SV_SIDES, end = pen.end;

	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		const struct sv_viewer *shown = sv_viewer_on(viewer, side);
		const char *name = telling_part(
			shown->run->name, sv_viewer_on(viewer, sv_other_side(side))->run->name);
		const bool own = shown == viewer;
		struct sv_text misses = { 0 }, state = { 0 };
		const enum sv_role role = add_misses(&misses, shown);

		add_state(&state, shown);
		pen.end = side == SV_A ? pen.x + half - 1 : end;
		sv_pen_format(&pen, sv_role(viewer, own ? SV_ROLE_SELECTED : SV_ROLE_QUIET),
			      own && !viewer->look.coloured ? "[%c]" : " %c ",
			      sv_side_letter(side));
		pen.x++;
		sv_pen_field(
			&pen, sv_role(viewer, own ? SV_ROLE_STRONG : SV_ROLE_TEXT), name,
			-(int)sv_clamp(pen.end - pen.x - 1 -
					       (int64_t)(misses.bytes.count + state.bytes.count),
				       0, sv_grid_width(pen.grid, name)));
		pen.x++;
		sv_pen_text(&pen, sv_role(viewer, role), sv_text_string(&misses));
		sv_pen_text(&pen, sv_role(viewer, SV_ROLE_NOTICE), sv_text_string(&state));
		pen.x += 2;
		sv_text_free(&misses);
		sv_text_free(&state);
	}
}

void sv_draw_header(const struct sv_viewer *viewer, struct sv_grid *grid,
		    const struct sv_layout *layout)
{
	struct sv_pen header = sv_pen_in(grid, layout->header, 0);

	if (layout->tabs.rows && layout->tabs.y == layout->header.y)
		header.end = tabs_start(viewer) - 1;
	(viewer->pairing ? draw_pair_header : draw_run_header)(viewer, header);
	draw_tabs(viewer, sv_pen_in(grid, layout->tabs, 0));
}
