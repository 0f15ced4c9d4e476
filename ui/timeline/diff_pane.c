/* The timeline's pane for two runs that have been compared. */
#include "ui/timeline/panes.h"

#include "analysis/compare/divergence.h"
#include "analysis/explain/explain.h"
#include "output/comparison.h"
#include "ui/document/diff.h"

#include <inttypes.h>

enum {
	WORDS_AT = 3
};

static void draw_side(struct sv_document *doc, struct sv_grid *grid, struct sv_area area,
		      enum sv_side side, const struct sv_job *job)
{
	struct sv_document *shown = side == doc->side ? doc : doc->other;
	struct sv_run *run = shown->run;
	const bool missed = job && sv_run_judge(run, job).missed;
	const struct sv_area for_words = { area.x + WORDS_AT, area.y, area.columns - WORDS_AT,
					   area.rows };
	struct sv_pen pen = sv_pen_in(grid, area, 0);
	SV_LOCAL_TEXT(words);

	sv_pen_format(&pen, missed ? SV_ROLE_LATE : SV_ROLE_STRONG, "%c", sv_side_letter(side));
	sv_text_add(&words, job ? "It " : "It has no such job.");
	if (job) {
		sv_describe_outcome(&words, run, job);
		sv_text_format(&words, ". %s",
			       sv_explained_words(&shown->explained, run, job)->summary);
	}

	const int row = sv_grid_paragraph(
		grid, for_words, 0, missed ? SV_ROLE_STRONG : SV_ROLE_TEXT, sv_string(&words));

	sv_text_clear(&words);
	if (job)
		sv_describe_times(&words, run, job, "   ");
	sv_grid_paragraph(grid, for_words, row, SV_ROLE_QUIET, sv_string(&words));
}

void sv_draw_both_jobs(const struct sv_view *view, struct sv_pane pane, const struct sv_job *job)
{
	struct sv_document *doc = view->doc;
	const struct sv_comparison *comparison = doc->comparison;
	const enum sv_side own = doc->side;
	const size_t change = sv_changed_job_index(doc, job);
	const int each =
		view->display->printing ? (int)sv_min(4, pane.body.rows / 2) : pane.body.rows / 2;

	sv_pen_format(&pane.title, SV_ROLE_STRONG, " %s job %" PRIu32 " ",
		      sv_run_label(doc->run, job->task), job->number);
	if (change != SIZE_MAX) {
		sv_pen_format(&pane.title, SV_ROLE_LATE, "missed only in %c ",
			      sv_side_letter(comparison->changed.items[change].missed_in));
		sv_pen_right(&pane.title, SV_ROLE_QUIET, 0, " change %s of %s ",
			     sv_count((int64_t)change + 1).text,
			     sv_count((int64_t)comparison->changed.count).text);
	}
	for (enum sv_side side = SV_A; side < SV_SIDES && each > 0; side++)
		draw_side(doc, pane.title.grid,
			  (struct sv_area){ pane.body.x, pane.body.y + (int)side * each,
					    pane.body.columns, each },
			  side,
			  side == own ? job
				      : sv_partner_job(comparison, own, job, SV_LOCAL(sv_job)));
}

static void add_advice(struct sv_text *text, const struct sv_view *view, const char *action,
		       const char *words)
{
	const uint32_t key = sv_keymap_key_of(&view->display->keymap, action);

	if (key)
		sv_text_format(text, "%s%s %s.", text->bytes.count ? " " : "",
			       sv_key_name(key).text, words);
}

void sv_draw_comparison(const struct sv_view *view, struct sv_pane pane)
{
	const struct sv_comparison *comparison = view->doc->comparison;
	SV_LOCAL_TEXT(words);

	sv_add_comparison_verdict(&words, comparison);
	sv_pen_format(&pane.title, SV_ROLE_STRONG, " %s ", sv_string(&words));
	sv_text_clear(&words);
	sv_describe_divergence(&words, comparison);

	sv_pane_write(&pane, SV_ROLE_TEXT, sv_string(&words));

	sv_text_clear(&words);
	if (comparison->divergence.kind > SV_DIVERGENCE_NEVER)
		add_advice(&words, view, "first-difference", "goes there");
	if (comparison->changed.count)
		add_advice(&words, view, "next-miss",
			   "steps through the jobs whose verdict changed");
	add_advice(&words, view, "other-run",
		   "moves the cursor, and the other views, to the other run");
	if (!view->display->printing)
		sv_pane_write(&pane, SV_ROLE_QUIET, sv_string(&words));
}
