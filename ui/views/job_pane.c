#include "ui/views/job_pane.h"

#include "analysis/explain/explain.h"
#include "output/findings.h"

#include <inttypes.h>

enum {
	PART_COUNT = 4,
	PART_WORDS_AT = 19
};

struct part {
	const char *name;
	int64_t time_ns;
	const char *words;
};

static void draw_title(const struct sv_document *doc, struct sv_pen *pen,
		       const struct sv_miss *miss)
{
	SV_LOCAL_TEXT(words);
	const bool missed = !miss->job || sv_run_judge(doc->run, miss->job).missed;
	const uint32_t index = missed ? sv_selected_miss(doc) : SV_NONE;

	sv_pen_blank(pen, 1);
	if (missed) {
		sv_pen_code(pen, SV_ROLE_MISS, pen->grid->glyphs->miss);
		sv_pen_blank(pen, 1);
	}
	if (miss->job) {
		const char *label = sv_run_label(doc->run, miss->task);

		sv_pen_field(pen, SV_ROLE_STRONG, label,
			     -(int)sv_min(sv_grid_width(pen->grid, label),
					  sv_max(16, pen->grid->columns - 60)));
		sv_pen_format(pen, SV_ROLE_STRONG, " job %" PRIu32 " ", miss->job->number);
		sv_describe_outcome(&words, doc->run, miss->job);
	} else {
		sv_describe_miss(&words, doc->run, miss);
	}
	sv_pen_format(pen, missed ? SV_ROLE_LATE : SV_ROLE_TEXT, "%s ", sv_string(&words));
	if (index != SV_NONE)
		sv_pen_right(pen, SV_ROLE_QUIET, 0, " miss %s of %s ",
			     sv_count((int64_t)index + 1).text,
			     sv_count((int64_t)doc->misses->list.count).text);
}

static void draw_parts_in_line(struct sv_pen pen, const struct part *parts)
{
	for (size_t i = 0; i < PART_COUNT; i++) {
		sv_pen_format(&pen, SV_ROLE_QUIET, "%s%s ", i ? "   " : "", parts[i].name);
		sv_pen_text(&pen, parts[i].time_ns > 0 ? SV_ROLE_TEXT : SV_ROLE_QUIET,
			    sv_duration(parts[i].time_ns).text);
	}
}

/* Each part that took time has a row at least, so an early one cannot crowd out the rest. */
static void draw_parts_in_full(struct sv_grid *grid, struct sv_area body, int row,
			       const struct part *parts)
{
	int left = 0;

	for (size_t i = 0; i < PART_COUNT; i++)
		left += parts[i].time_ns > 0;
	for (size_t i = 0; i < PART_COUNT; i++) {
		struct sv_pen pen = sv_pen_in(grid, body, row);

		if (parts[i].time_ns <= 0)
			continue;
		sv_pen_field(&pen, SV_ROLE_QUIET, parts[i].name, -8);
		sv_pen_field(&pen, SV_ROLE_STRONG, sv_duration(parts[i].time_ns).text, 9);

		const struct sv_area words = {
			body.x + PART_WORDS_AT, body.y, body.columns - PART_WORDS_AT,
			(int)sv_min(body.rows, sv_max(row + 1, body.rows - --left))
		};

		row = (int)sv_max(
			row + 1, sv_grid_paragraph(grid, words, row, SV_ROLE_TEXT, parts[i].words));
	}
}

static const char *words_of_cause(const struct sv_explanation *explanation)
{
	switch (explanation->cause) {
	case SV_CAUSE_INTERFERENCE:
	case SV_CAUSE_THROTTLED:
	case SV_CAUSE_UNDISPATCHED:
	case SV_CAUSE_STALLED:
		return explanation->waiting_text;
	case SV_CAUSE_BACKLOG:
		return explanation->backlog_text;
	case SV_CAUSE_BLOCKED:
	case SV_CAUSE_LATE_RELEASE:
		return explanation->blocked_text;
	default:
		return explanation->running_text;
	}
}

static void draw_body(struct sv_grid *grid, struct sv_area body,
		      const struct sv_explanation *explanation, const char *times,
		      enum sv_wording wording)
{
	const struct part parts[PART_COUNT] = {
		{ "running", explanation->job.running_ns, explanation->running_text },
		{ "waiting", explanation->job.waiting_ns, explanation->waiting_text },
		{ "backlog", explanation->job.backlog_ns, explanation->backlog_text },
		{ "blocked", explanation->job.blocked_ns, explanation->blocked_text },
	};
	struct sv_area for_summary = body;

	for_summary.rows = (int)sv_min(body.rows, sv_max(1, body.rows - 2));

	int row = sv_grid_paragraph(grid, for_summary, 0,
				    explanation->job.missed ? SV_ROLE_STRONG : SV_ROLE_TEXT,
				    explanation->summary);
	struct sv_pen pen = sv_pen_in(grid, body, row++);

	sv_pen_text(&pen, SV_ROLE_TEXT, times);
	if (explanation->job.running_ns == SV_UNKNOWN) {
		sv_grid_paragraph(grid, body, row, SV_ROLE_QUIET,
				  *explanation->running_text ? explanation->running_text
							     : explanation->backlog_text);
		return;
	}
	if (wording == SV_WORDS_FOR_ALL && body.rows - row >= 3) {
		draw_parts_in_full(grid, body, row, parts);
		return;
	}
	draw_parts_in_line(sv_pen_in(grid, body, row++), parts);
	if (wording != SV_WORDS_FOR_NONE && explanation->job.missed && body.rows - row >= 2)
		sv_grid_paragraph(grid, body, row, SV_ROLE_QUIET, words_of_cause(explanation));
}

static void draw_stretch_title(const struct sv_document *doc, struct sv_pen *pen,
			       const struct sv_job *job)
{
	const struct sv_finding *finding = sv_finding_of_job(doc, job);
	const uint32_t rank = sv_key_of_job(doc, job).number;
	SV_LOCAL_TEXT(words);

	if (finding) {
		sv_describe_occurrence(&words, doc->run, finding);
		sv_pen_format(pen, SV_ROLE_STRONG, " %s ", sv_string(&words));
		sv_pen_right(pen, SV_ROLE_QUIET, 0, " finding %" PRIu32 " of %zu ", rank,
			     doc->findings->list.count);
		return;
	}
	sv_pen_format(pen, SV_ROLE_STRONG, " %s waited %s to run after it woke ",
		      sv_run_label(doc->run, job->task),
		      sv_duration(job->end_ns - job->release_ns).text);
	sv_pen_right(pen, SV_ROLE_QUIET, 0, " latency %" PRIu32 " of the worst %zu ", rank,
		     doc->wakeups.count);
}

void sv_draw_job_pane(struct sv_document *doc, struct sv_pane pane, const struct sv_miss *miss,
		      enum sv_wording wording)
{
	SV_LOCAL_TEXT(times);
	struct sv_error error;

	if (sv_is_stretch(miss->job))
		draw_stretch_title(doc, &pane.title, miss->job);
	else
		draw_title(doc, &pane.title, miss);
	if (!miss->job || pane.body.rows <= 0)
		return;

	struct sv_explanation *explanation = sv_explain(doc->run, miss->job, &error);

	sv_must(explanation);
	sv_describe_times(&times, doc->run, miss->job, "   ");
	draw_body(pane.title.grid, pane.body, explanation, sv_string(&times), wording);
	sv_explanation_free(explanation);
}
