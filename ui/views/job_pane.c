#include "ui/views/job_pane.h"

#include "analysis/explain.h"
#include "ui/place.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	PART_COUNT = 4,
	PART_WORDS_AT = 19
};

struct part {
	const char *name;
	int64_t time_ns;
	const char *words;
};

static void draw_title(const struct sv_viewer *viewer, struct sv_pen *pen,
		       const struct sv_miss *subject, struct sv_text *words)
{
	const bool missed = !subject->job || sv_run_judge(viewer->run, subject->job).missed;
	const uint32_t index = missed ? sv_selected_miss(viewer) : SV_NONE;
	char place[96];

	sv_pen_text(pen, SV_PLAIN, " ");
	if (missed) {
		sv_pen_code(pen, sv_role(viewer, SV_ROLE_MISS), viewer->look.glyphs->miss);
		sv_pen_text(pen, SV_PLAIN, " ");
	}
	if (subject->job) {
		sv_pen_format(pen, sv_role(viewer, SV_ROLE_STRONG), "%s job %" PRIu32 " ",
			      sv_run_label(viewer->run, subject->task), subject->job->number);
		sv_describe_outcome(words, viewer->run, subject->job);
	} else {
		sv_describe_miss(words, viewer->run, subject);
	}
	sv_pen_format(pen, sv_role(viewer, missed ? SV_ROLE_LATE : SV_ROLE_TEXT), "%s ",
		      sv_text_string(words));
	snprintf(place, sizeof(place), " miss %s of %s ", sv_count((int64_t)index + 1).text,
		 sv_count((int64_t)viewer->misses->list.count).text);
	if (index != SV_NONE)
		sv_pen_right(pen, sv_role(viewer, SV_ROLE_QUIET), place, 0);
}

static void draw_parts_in_line(const struct sv_viewer *viewer, struct sv_pen pen,
			       const struct part *parts)
{
	for (size_t i = 0; i < PART_COUNT; i++) {
		sv_pen_format(&pen, sv_role(viewer, SV_ROLE_QUIET), "%s%s ", i ? "   " : "",
			      parts[i].name);
		sv_pen_text(&pen,
			    sv_role(viewer, parts[i].time_ns > 0 ? SV_ROLE_TEXT : SV_ROLE_QUIET),
			    sv_duration(parts[i].time_ns).text);
	}
}

/* Each part that took time has a row at least, so an early one cannot crowd out the rest. */
static void draw_parts_in_full(const struct sv_viewer *viewer, struct sv_grid *grid,
			       struct sv_area body, int row, const struct part *parts)
{
	int left = 0;

	for (size_t i = 0; i < PART_COUNT; i++)
		left += parts[i].time_ns > 0;
	for (size_t i = 0; i < PART_COUNT; i++) {
		struct sv_pen pen = sv_pen_in(grid, body, row);

		if (parts[i].time_ns <= 0)
			continue;
		sv_pen_field(&pen, sv_role(viewer, SV_ROLE_QUIET), parts[i].name, -8);
		sv_pen_field(&pen, sv_role(viewer, SV_ROLE_STRONG),
			     sv_duration(parts[i].time_ns).text, 9);

		const struct sv_area words = {
			body.x + PART_WORDS_AT, body.y, body.columns - PART_WORDS_AT,
			(int)sv_min(body.rows, sv_max(row + 1, body.rows - --left))
		};

		row = (int)sv_max(row + 1,
				  sv_grid_paragraph(grid, words, row, sv_role(viewer, SV_ROLE_TEXT),
						    parts[i].words));
	}
}

static const char *words_of_cause(const struct sv_explanation *explanation)
{
	switch (explanation->cause) {
	case SV_CAUSE_INTERFERENCE:
	case SV_CAUSE_THROTTLED:
	case SV_CAUSE_UNDISPATCHED:
		return explanation->waiting_text;
	case SV_CAUSE_BACKLOG:
		return explanation->backlog_text;
	case SV_CAUSE_BLOCKED:
		return explanation->blocked_text;
	default:
		return explanation->running_text;
	}
}

static void draw_body(const struct sv_viewer *viewer, struct sv_grid *grid, struct sv_area body,
		      const struct sv_explanation *explanation, const char *times, bool in_full)
{
	const struct part parts[PART_COUNT] = {
		{ "running", explanation->job.running_ns, explanation->running_text },
		{ "waiting", explanation->job.waiting_ns, explanation->waiting_text },
		{ "backlog", explanation->job.backlog_ns, explanation->backlog_text },
		{ "blocked", explanation->job.blocked_ns, explanation->blocked_text },
	};
	struct sv_area for_summary = body;

	for_summary.rows = (int)sv_min(body.rows, sv_max(1, body.rows - 2));

	int row = sv_grid_paragraph(
		grid, for_summary, 0,
		sv_role(viewer, explanation->job.missed ? SV_ROLE_STRONG : SV_ROLE_TEXT),
		explanation->summary);
	struct sv_pen pen = sv_pen_in(grid, body, row++);

	sv_pen_text(&pen, sv_role(viewer, SV_ROLE_TEXT), times);
	if (in_full && body.rows - row >= 3 && explanation->job.running_ns != SV_UNKNOWN) {
		draw_parts_in_full(viewer, grid, body, row, parts);
		return;
	}
	draw_parts_in_line(viewer, sv_pen_in(grid, body, row++), parts);
	if (explanation->job.missed && body.rows - row >= 2)
		sv_grid_paragraph(grid, body, row, sv_role(viewer, SV_ROLE_QUIET),
				  words_of_cause(explanation));
}

void sv_draw_job_pane(struct sv_viewer *viewer, struct sv_pen title, struct sv_area body,
		      const struct sv_miss *subject, bool in_full)
{
	struct sv_text words = { 0 };
	struct sv_error error;

	draw_title(viewer, &title, subject, &words);
	if (subject->job && body.rows > 0) {
		struct sv_explanation *explanation = sv_explain(viewer->run, subject->job, &error);

		sv_text_clear(&words);
		sv_describe_times(&words, viewer->run, subject->job, "   ");
		if (sv_viewer_check_memory(viewer, explanation != NULL))
			draw_body(viewer, title.grid, body, explanation, sv_text_string(&words),
				  in_full);
		sv_explanation_free(explanation);
	}
	sv_text_free(&words);
}
