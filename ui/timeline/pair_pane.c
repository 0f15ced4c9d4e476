#include "ui/timeline/pair_pane.h"

#include "analysis/compare/divergence.h"
#include "analysis/explain/explain.h"
#include "output/comparison.h"
#include "ui/twin.h"

#include <inttypes.h>

enum {
	WORDS_AT = 3
};

static void draw_side(struct sv_viewer *viewer, struct sv_grid *grid, struct sv_area area,
		      enum sv_side side, const struct sv_job *job)
{
	struct sv_run *run = sv_viewer_on(viewer, side)->run;
	const bool missed = job && sv_run_judge(run, job).missed;
	const struct sv_area for_words = { area.x + WORDS_AT, area.y, area.columns - WORDS_AT,
					   area.rows };
	struct sv_pen pen = sv_pen_in(grid, area, 0);
	struct sv_text words = { 0 };
	struct sv_error error;
	struct sv_explanation *explanation = job ? sv_explain(run, job, &error) : NULL;

	sv_pen_format(&pen, sv_role(viewer, missed ? SV_ROLE_LATE : SV_ROLE_STRONG), "%c",
		      sv_side_letter(side));
	sv_text_add(&words, job ? "It " : "It has no such job.");
	sv_viewer_check_memory(viewer, !job || explanation);
	if (explanation) {
		sv_describe_outcome(&words, run, job);
		sv_text_format(&words, ". %s", explanation->summary);
	}

	const int row = sv_grid_paragraph(grid, for_words, 0,
					  sv_role(viewer, missed ? SV_ROLE_STRONG : SV_ROLE_TEXT),
					  sv_text_string(&words));

	sv_text_clear(&words);
	if (job)
		sv_describe_times(&words, run, job, "   ");
	sv_grid_paragraph(grid, for_words, row, sv_role(viewer, SV_ROLE_QUIET),
			  sv_text_string(&words));
	sv_explanation_free(explanation);
	sv_text_free(&words);
}

void sv_draw_both_jobs(struct sv_viewer *viewer, struct sv_pen title, struct sv_area body,
		       const struct sv_job *job)
{
	const struct sv_comparison *comparison = sv_comparison_of(viewer);
	const enum sv_side own = viewer->pairing->side;
	const size_t change = sv_selected_change(viewer, job);
	const int each = viewer->printing ? (int)sv_min(4, body.rows / 2) : body.rows / 2;
	struct sv_text place = { 0 };

	sv_pen_format(&title, sv_role(viewer, SV_ROLE_STRONG), " %s job %" PRIu32 " ",
		      sv_run_label(viewer->run, job->task), job->number);
	if (change != SIZE_MAX) {
		sv_pen_format(&title, sv_role(viewer, SV_ROLE_LATE), "missed only in %c ",
			      sv_side_letter(comparison->changed.items[change].missed_in));
		sv_text_format(&place, " change %s of %s ", sv_count((int64_t)change + 1).text,
			       sv_count((int64_t)comparison->changed.count).text);
		sv_pen_right(&title, sv_role(viewer, SV_ROLE_QUIET), sv_text_string(&place), 0);
	}
	for (enum sv_side side = SV_A; side < SV_SIDES && each > 0; side++)
		draw_side(viewer, title.grid,
			  (struct sv_area){ body.x, body.y + (int)side * each, body.columns, each },
			  side, side == own ? job : sv_partner_job(comparison, own, job));
	sv_text_free(&place);
}

static void add_advice(struct sv_text *text, const struct sv_viewer *viewer, const char *action,
		       const char *words)
{
	const uint32_t key = sv_keymap_key_of(&viewer->keymap, action);

	if (key)
		sv_text_format(text, "%s%s %s.", text->bytes.count ? " " : "",
			       sv_key_name(key).text, words);
}

void sv_draw_comparison(const struct sv_viewer *viewer, struct sv_pen title, struct sv_area body)
{
	const struct sv_comparison *comparison = sv_comparison_of(viewer);
	struct sv_text words = { 0 };

	sv_add_comparison_verdict(&words, comparison);
	sv_pen_format(&title, sv_role(viewer, SV_ROLE_STRONG), " %s ", sv_text_string(&words));
	sv_text_clear(&words);
	sv_describe_divergence(&words, comparison);

	const int row = sv_grid_paragraph(title.grid, body, 0, sv_role(viewer, SV_ROLE_TEXT),
					  sv_text_string(&words));

	sv_text_clear(&words);
	if (comparison->divergence.kind > SV_DIVERGENCE_NEVER)
		add_advice(&words, viewer, "first-difference", "goes there");
	if (comparison->changed.count)
		add_advice(&words, viewer, "next-miss",
			   "steps through the jobs whose verdict changed");
	add_advice(&words, viewer, "other-run",
		   "moves the cursor, and the other views, to the other run");
	if (!viewer->printing)
		sv_grid_paragraph(title.grid, body, row, sv_role(viewer, SV_ROLE_QUIET),
				  sv_text_string(&words));
	sv_text_free(&words);
}
