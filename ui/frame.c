#include "ui/frame.h"

#include "base/unicode.h"
#include "ui/timeline/rulers.h"
#include "ui/twin.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
	MOST_MESSAGE_ROWS = 8
};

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
	else if (follower->too_soon || !viewer->run->roster.facts.records)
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
				       sv_count(viewer->loading->run.roster.facts.records).text);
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
static void draw_header(const struct sv_viewer *viewer, struct sv_pen pen)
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

/* Returns the columns that it takes; with no pen it only measures. */
static int draw_hint(const struct sv_viewer *viewer, struct sv_pen *pen, const struct sv_hint *hint)
{
	int width = 0;

	for (size_t i = 0; i < SV_COUNT(hint->actions) && hint->actions[i]; i++) {
		const uint32_t key = sv_keymap_key_of(&viewer->keymap, hint->actions[i]);

		width += key ? sv_printable_width(sv_key_name(key).text) + 1 : 0;
		if (key && pen)
			sv_pen_format(pen, sv_role(viewer, SV_ROLE_STRONG), "%s ",
				      sv_key_name(key).text);
	}
	if (width && pen) {
		sv_pen_text(pen, sv_role(viewer, SV_ROLE_QUIET), hint->word);
		pen->x += 2;
	}
	return width ? width + (int)strlen(hint->word) + 2 : 0;
}

/* The timeline's first is for misses, or for what stands in for them. */
static const struct sv_hint *leading_hint(const struct sv_viewer *viewer)
{
	static const struct sv_hint latency = { { "next-miss", "previous-miss" }, "latency" },
				    change = { { "next-miss", "previous-miss" }, "change" },
				    fit = { { "fit" }, "fit" };

	return viewer->wakeups.count                                        ? &latency
	       : viewer->run->metrics->totals.deadline_misses == SV_UNKNOWN ? &fit
	       : viewer->pairing                                            ? &change
				 : sv_timeline_view.hints;
}

static bool applies(const struct sv_viewer *viewer, const struct sv_hint *hint)
{
	const struct sv_run *run = viewer->run;

	if (strcmp(hint->actions[0], "first-difference") == 0 ||
	    strcmp(hint->actions[0], "other-run") == 0)
		return viewer->pairing;
	if (strcmp(hint->actions[0], "follow") == 0)
		return run->book.flows.count || viewer->wakeups.count;
	if (strcmp(hint->actions[0], "next-inversion") == 0)
		return run->roster.facts.checked_inversions;
	return true;
}

static void draw_key_line(const struct sv_viewer *viewer, struct sv_pen pen)
{
	static const struct sv_hint last[] = { { { "help" }, "help" }, { { "quit" }, "quit" } };
	static const struct sv_hint in_range[] = {
		{ { "range" }, "fix" },      { { "cancel" }, "clear" },
		{ { "fit" }, "zoom to it" }, { { "metrics" }, "all its metrics" },
		{ { NULL }, NULL },
	};
	static const struct sv_hint unfocus = { { "cancel" }, "all lanes" },
				    newest = { { "live" }, "newest" };
	const struct sv_text *filter = &viewer->views[viewer->at.view].filter;
	const bool on_timeline = viewer->at.view == SV_VIEW_TIMELINE;
	const struct sv_hint *hints =
		on_timeline && viewer->range.active ? in_range : sv_view_of(viewer->at.view)->hints;
	const int end =
		pen.end - draw_hint(viewer, NULL, &last[0]) - draw_hint(viewer, NULL, &last[1]) + 2;

	if (viewer->live.follower && viewer->loading && !viewer->live.keeps_newest)
		draw_hint(viewer, &pen, &newest);
	if (filter->bytes.count) {
		sv_pen_format(&pen, sv_role(viewer, SV_ROLE_NOTICE), " &%s ",
			      sv_text_string(filter));
		pen.x += 2;
	}
	for (const struct sv_hint *hint = hints; hint->word; hint++) {
		const struct sv_hint *shown =
			hint == sv_timeline_view.hints ? leading_hint(viewer) : hint;

		if (applies(viewer, shown) && pen.x + draw_hint(viewer, NULL, shown) <= end)
			draw_hint(viewer, &pen, shown);
		if (hint == sv_timeline_view.hints && viewer->lanes.focused &&
		    pen.x + draw_hint(viewer, NULL, &unfocus) <= end)
			draw_hint(viewer, &pen, &unfocus);
	}
	for (size_t i = 0; i < SV_COUNT(last); i++)
		if (pen.x + draw_hint(viewer, NULL, &last[i]) - 2 <= pen.end)
			draw_hint(viewer, &pen, &last[i]);
}

/* The bytes of one row. A command is broken at the edge, so that it can be copied by hand. */
static size_t row_length(const char *text, int columns, bool at_edge)
{
	const char *at = text;

	if (!at_edge)
		return sv_line_length(text, columns);
	for (const char *next = at; *next && (columns -= sv_code_width(sv_utf8_next(&next))) >= 0;)
		at = next;
	return (size_t)(at > text ? at - text : 1);
}

/* Text that grows upwards from that row, over whatever is there. */
static void draw_overlay(struct sv_grid *grid, int last_row, int most_rows, struct sv_style style,
			 const char *text, bool at_edge)
{
	struct sv_text row = { 0 };
	int rows = 0;

	for (const char *at = text; *at && rows < most_rows; rows++) {
		at += row_length(at, grid->columns, at_edge);
		at += at_edge ? 0 : strspn(at, " ");
	}
	for (int y = last_row - rows + 1; y <= last_row; y++) {
		const size_t length =
			y == last_row ? strlen(text) : row_length(text, grid->columns, at_edge);

		sv_text_clear(&row);
		sv_text_add_bytes(&row, text, length);
		sv_pen_field(&(struct sv_pen){ grid, 0, y, grid->columns }, style,
			     sv_text_string(&row), -grid->columns);
		text += length;
		text += at_edge ? 0 : strspn(text, " ");
	}
	sv_text_free(&row);
}

static void draw_prompt(const struct sv_viewer *viewer, struct sv_pen pen)
{
	const struct sv_prompt *prompt = &viewer->prompt;
	const char *line = sv_text_string(&prompt->line), *shown = line,
		   *after = line + prompt->cursor;
	const int after_width = sv_grid_width(pen.grid, after);

	sv_grid_fill(pen.grid, pen.x, pen.y, pen.end - pen.x, ' ', SV_PLAIN);
	sv_pen_code(&pen, sv_role(viewer, SV_ROLE_STRONG), (uint32_t)SV_PROMPT_SIGNS[prompt->kind]);
	while (shown < after && sv_grid_width(pen.grid, shown) - after_width >= pen.end - pen.x - 1)
		sv_utf8_next(&shown);

	struct sv_cell *cursor =
		sv_grid_cell(pen.grid, pen.x + sv_grid_width(pen.grid, shown) - after_width, pen.y);

	sv_pen_text(&pen, sv_role(viewer, SV_ROLE_TEXT), shown);
	pen.x += 2;
	if (!*line)
		sv_pen_text(&pen, sv_role(viewer, SV_ROLE_QUIET),
			    sv_prompt_advice(prompt->kind, viewer->at.view == SV_VIEW_EVENTS));
	if (cursor)
		cursor->style = sv_role(viewer, SV_ROLE_CURSOR);
	draw_overlay(pen.grid, pen.y - 1, (int)sv_min(pen.y, MOST_MESSAGE_ROWS),
		     sv_role(viewer, SV_ROLE_RANGE), sv_text_string(&prompt->candidates), false);
}

static void draw_foot(const struct sv_viewer *viewer, struct sv_grid *grid, struct sv_area foot)
{
	const bool command = viewer->message_kind == SV_MESSAGE_COMMAND;

	if (viewer->prompt.kind != SV_PROMPT_NONE)
		draw_prompt(viewer, (struct sv_pen){ grid, 0, grid->rows - 1, grid->columns });
	else if (viewer->message.bytes.count)
		draw_overlay(grid, grid->rows - 1,
			     (int)sv_min(grid->rows, command ? grid->rows : MOST_MESSAGE_ROWS),
			     sv_role(viewer, viewer->message_kind == SV_MESSAGE_PROBLEM
						     ? SV_ROLE_NOTICE
						     : SV_ROLE_STRONG),
			     sv_text_string(&viewer->message), command);
	else
		draw_key_line(viewer, sv_pen_in(grid, foot, 0));
	if (command && viewer->message.bytes.count && viewer->prompt.kind == SV_PROMPT_NONE)
		draw_overlay(grid,
			     grid->rows - 2 -
				     (sv_grid_width(grid, sv_text_string(&viewer->message)) - 1) /
					     grid->columns,
			     1, sv_role(viewer, SV_ROLE_RANGE),
			     "This reopens the view. A terminal that allows it has copied it.",
			     false);
}

bool sv_draw_frame(struct sv_viewer *viewer, struct sv_grid *grid)
{
	const uint64_t shortages = sv_shortages();

	if (!sv_viewer_refresh(viewer) ||
	    !sv_viewer_check_memory(viewer, sv_grid_reset(grid, viewer->columns, viewer->rows,
							  viewer->look.glyphs)))
		return false;

	const struct sv_layout layout = sv_layout_of(viewer, viewer->at.view);
	struct sv_pen header = sv_pen_in(grid, layout.header, 0);

	if (layout.tabs.rows && layout.tabs.y == layout.header.y)
		header.end = tabs_start(viewer) - 1;
	(viewer->pairing ? draw_pair_header : draw_header)(viewer, header);
	draw_tabs(viewer, sv_pen_in(grid, layout.tabs, 0));
	sv_draw_overview(viewer, grid, layout.overview);
	sv_view_of(viewer->at.view)->draw(viewer, grid, &layout);
	if (!viewer->printing)
		draw_foot(viewer, grid, layout.foot);
	/* A frame with words left out must not be shown. */
	sv_viewer_check_memory(viewer, sv_shortages() == shortages);
	return viewer->failure.code == SV_OK;
}
