#include "ui/views/job_pane.h"

#include "analysis/explain/explain.h"
#include "output/findings.h"
#include "ui/views/breakdown_bars.h"

#include <inttypes.h>

enum {
	PART_COUNT = 4,
	PART_WORDS_AT = 19,
	/* A pane of this many rows has blank ones between its sections. */
	ROOMY = 12
};

struct part {
	const char *name;
	int64_t time_ns;
	const char *words;
};

static uint32_t index_of(const struct sv_misses *misses, const struct sv_miss *miss)
{
	for (size_t i = sv_misses_seek(misses, miss->time_ns);
	     i < misses->list.count && misses->list.items[i].time_ns == miss->time_ns; i++)
		if (sv_same_job_missed(&misses->list.items[i], miss))
			return (uint32_t)i;
	return SV_NONE;
}

static void draw_title(const struct sv_document *doc, struct sv_pen *pen,
		       const struct sv_miss *miss)
{
	const struct sv_job *job = sv_job_of_miss(doc->run, miss, SV_LOCAL(sv_job));
	SV_LOCAL_TEXT(words);
	const bool missed = !job || sv_run_judge(doc->run, job).missed;
	const uint32_t index = missed ? index_of(doc->misses, miss) : SV_NONE;

	sv_pen_blank(pen, 1);
	if (missed) {
		sv_pen_code(pen, SV_ROLE_MISS, pen->grid->glyphs->miss);
		sv_pen_blank(pen, 1);
	}
	if (job) {
		const char *label = sv_run_label(doc->run, miss->task);

		sv_pen_field(pen, SV_ROLE_STRONG, label,
			     -(int)sv_min(sv_grid_width(pen->grid, label),
					  sv_max(16, pen->grid->columns - 60)));
		sv_pen_format(pen, SV_ROLE_STRONG, " job %" PRIu32 " ", job->number);
		sv_describe_outcome(&words, doc->run, job);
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

static int rows_of_part(const struct sv_pane *pane, const struct part *part)
{
	return part->time_ns > 0
		       ? (int)sv_max(1, sv_paragraph_rows(part->words,
							  pane->body.columns - PART_WORDS_AT))
		       : 0;
}

static void draw_part(struct sv_pane *pane, const struct part *part)
{
	const int rows = rows_of_part(pane, part);
	struct sv_pen pen = sv_pen_in(pane->title.grid, pane->body, 0);

	if (!rows)
		return;
	sv_pen_field(&pen, SV_ROLE_QUIET, part->name, -8);
	sv_pen_field(&pen, SV_ROLE_STRONG, sv_duration(part->time_ns).text, 9);
	sv_grid_paragraph(pen.grid,
			  (struct sv_area){ pane->body.x + PART_WORDS_AT, pane->body.y,
					    pane->body.columns - PART_WORDS_AT, pane->body.rows },
			  0, SV_ROLE_TEXT, part->words);
	for (int row = 0; row < rows; row++)
		sv_pane_line(pane);
}

/* Writes the text whole, or else offers it. */
static void write_if_room(struct sv_pane *pane, enum sv_role role, const char *text, bool *cut)
{
	if (sv_paragraph_rows(text, pane->body.columns) <= pane->body.rows)
		sv_pane_write(pane, role, text);
	else
		*cut = true;
}

/* Draws what follows the bars. Returns whether any of it had no room. */
static bool draw_details(struct sv_pane *pane, const struct sv_explanation *explanation,
			 const char *times, enum sv_wording wording)
{
	const struct part parts[PART_COUNT] = {
		{ "running", explanation->job.running_ns, explanation->running_text },
		{ "waiting", explanation->job.waiting_ns, explanation->waiting_text },
		{ "backlog", explanation->job.backlog_ns, explanation->backlog_text },
		{ "blocked", explanation->job.blocked_ns, explanation->blocked_text },
	};
	const bool worded = wording == SV_WORDS_FOR_ALL;
	bool cut = false;
	int rows = 0;

	write_if_room(pane, SV_ROLE_QUIET, times, &cut);
	for (size_t i = 0; i < PART_COUNT; i++)
		rows += rows_of_part(pane, &parts[i]);
	if (explanation->job.running_ns == SV_UNKNOWN) {
		write_if_room(pane, SV_ROLE_TEXT,
			      *explanation->running_text ? explanation->running_text
							 : explanation->backlog_text,
			      &cut);
	} else if (worded && rows <= pane->body.rows) {
		for (size_t i = 0; i < PART_COUNT; i++)
			draw_part(pane, &parts[i]);
	} else {
		draw_parts_in_line(sv_pane_line(pane), parts);
		cut = true;
	}
	if (worded && explanation->diagnosis &&
	    (explanation->job.missed || explanation->job.job == SV_NO_JOB))
		write_if_room(pane, SV_ROLE_QUIET, explanation->diagnosis->remedy, &cut);
	return cut && worded;
}

static void draw_bars(struct sv_pane *pane, const struct sv_breakdown *breakdown, const char *name,
		      struct sv_style ink)
{
	const bool roomy = pane->body.rows >= ROOMY;

	if (roomy)
		sv_pane_line(pane);
	sv_draw_breakdown(pane, breakdown, name, ink);
	if (roomy)
		sv_pane_line(pane);
}

static void draw_finding_rank(const struct sv_document *doc, struct sv_pen *pen,
			      const struct sv_finding *finding)
{
	sv_pen_right(pen, SV_ROLE_QUIET, 0, " finding %td of %zu ",
		     finding - doc->findings->list.items + 1, doc->findings->list.count);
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
		draw_finding_rank(doc, pen, finding);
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
	const struct sv_job *job = sv_job_of_miss(doc->run, miss, SV_LOCAL(sv_job));
	SV_LOCAL_TEXT(times);

	if (sv_is_stretch(job))
		draw_stretch_title(doc, &pane.title, job);
	else
		draw_title(doc, &pane.title, miss);
	if (!job || pane.body.rows <= 0)
		return;

	const struct sv_explanation *explanation =
		sv_explained_words(&doc->explained, doc->run, job);

	sv_describe_times(&times, doc->run, job, "   ");
	sv_pane_write(&pane,
		      explanation->job.missed || sv_is_stretch(job) ? SV_ROLE_STRONG : SV_ROLE_TEXT,
		      explanation->summary);
	if (wording == SV_WORDS_FOR_ALL)
		draw_bars(&pane, sv_explained_parts(&doc->explained, doc->run, job),
			  sv_is_stretch(job) ? "this time" : "this job",
			  sv_task_ink(pane.title.grid->palette,
				      doc->lanes.tasks.items[miss->task].colour));
	if (draw_details(&pane, explanation, sv_string(&times), wording))
		sv_pane_offer_more(&pane);
}

void sv_draw_slow_span_pane(struct sv_document *doc, struct sv_pane pane,
			    const struct sv_finding *finding)
{
	const struct sv_span span =
		sv_track_store_span(&doc->run->track_store, finding->worst.span);
	struct sv_breakdown breakdown;
	bool cut = false;

	draw_finding_rank(doc, &pane.title, finding);
	sv_pen_format(
		&pane.title, SV_ROLE_STRONG, " %s took %s ", finding->info.name,
		sv_duration(sv_range_length(sv_span_extent(doc->run, finding->worst.span))).text);
	sv_pane_write(&pane, SV_ROLE_STRONG, finding->info.summary);
	sv_must(sv_break_down_span(doc->run, finding->worst.span, &finding->typical, SV_UNKNOWN,
				   &breakdown));
	draw_bars(&pane, &breakdown, "this time", sv_task_ink(pane.title.grid->palette, span.name));
	write_if_room(&pane, SV_ROLE_QUIET, finding->diagnosis.remedy, &cut);
	if (cut)
		sv_pane_offer_more(&pane);
}
