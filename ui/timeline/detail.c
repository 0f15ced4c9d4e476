/* Chooses what the timeline's pane shows, and draws its line for the cursor. */
#include "ui/timeline/panes.h"

#include "analysis/metrics/intervals.h"
#include "output/findings.h"
#include "output/verdict.h"
#include "ui/timeline/legend.h"
#include "ui/timeline/paint.h"
#include "ui/timeline/timeline.h"
#include "ui/views/job_pane.h"

#include <inttypes.h>
#include <math.h>

enum {
	MOST_NAMES_IN_RANGE = 6
};

/* Formats a time with as many decimals as it needs, down to the nanosecond. */
static struct sv_figure exact_instant(const struct sv_document *doc, int64_t time_ns)
{
	struct sv_clock clock = sv_run_clock(doc->run, 0);

	clock.decimals = sv_decimals_for(clock.origin_ns + time_ns, clock.unit);
	return sv_instant(time_ns, clock);
}

static void add_interval(struct sv_text *text, const struct sv_document *doc,
			 struct sv_range interval)
{
	const struct sv_range extent = sv_trace_extent(doc);

	interval.from_ns = sv_max(interval.from_ns, extent.from_ns);
	interval.to_ns = sv_clamp(interval.to_ns, interval.from_ns, extent.to_ns - 1);
	sv_text_format(text, " for %s, from %s to %s", sv_duration(sv_range_length(interval)).text,
		       exact_instant(doc, interval.from_ns).text,
		       exact_instant(doc, interval.to_ns).text);
}

/* Narrows the interval to the step of the series that holds that time. */
static struct sv_range within_step(struct sv_range interval, const struct sv_series *series,
				   int64_t time_ns)
{
	const size_t before = sv_series_count_up_to(series, time_ns);

	return (struct sv_range){ before ? sv_max(interval.from_ns,
						  sv_series_point(series, before - 1).time_ns)
					 : interval.from_ns,
				  sv_min(interval.to_ns, sv_series_next_change(series, time_ns)) };
}

static struct sv_range gap_around(const struct sv_lane *lane, int64_t time_ns)
{
	const size_t next = sv_lane_seek(lane, time_ns);

	return (struct sv_range){ next ? lane->slices.items[next - 1].stop_ns : INT64_MIN,
				  next < lane->slices.count ? lane->slices.items[next].start_ns
							    : INT64_MAX };
}

static void describe_processor(struct sv_text *text, const struct sv_document *doc, uint32_t index)
{
	const struct sv_stored_cpu *cpu = &doc->run->store->cpus.items[index];
	const int64_t now_ns = doc->at.cursor_ns;
	const struct sv_lane_slice *slice = sv_lane_at(&cpu->lane, now_ns);

	if (slice) {
		sv_text_format(text, "runs %s", sv_run_label(doc->run, slice->who));
		add_interval(text, doc, (struct sv_range){ slice->start_ns, slice->stop_ns });
	} else if (doc->run->registry.info.hides_running) {
		sv_text_add(text, "unknown, since the trace records no dispatches");
	} else {
		sv_text_add(text, sv_series_at(&cpu->lost, now_ns) > 0            ? "events lost"
				  : sv_series_at(&cpu->asleep.series, now_ns) > 0 ? "asleep"
										  : "idle");
		add_interval(text, doc,
			     within_step(within_step(gap_around(&cpu->lane, now_ns),
						     &cpu->asleep.series, now_ns),
					 &cpu->lost, now_ns));
	}
}

static void add_priority(struct sv_text *text, const struct sv_document *doc,
			 const struct sv_stored_task *task)
{
	const int64_t now_ns = doc->at.cursor_ns;
	const struct sv_range cell = sv_cursor_cell(doc);
	const double priority = sv_series_at(&task->counters[SV_COUNTER_PRIORITY], now_ns);

	if (!isnan(priority) && doc->run->registry.info.priority_name)
		sv_text_format(text, "%s%s, ", doc->run->registry.info.priority_name(priority).text,
			       sv_series_at(&task->counters[SV_COUNTER_BOOSTED], now_ns) > 0
				       ? " inherited"
				       : "");
	if (sv_series_at(&task->counters[SV_COUNTER_NON_PREEMPTIVE], now_ns) > 0)
		sv_text_add(text, "non-preemptive, ");
	for (size_t i = sv_point_events_seek(&task->points, cell.from_ns), first = i;
	     i < task->points.list.count && i < first + 8 &&
	     task->points.list.items[i].time_ns < cell.to_ns;
	     i++) {
		if (task->points.list.items[i].kind == SV_POINT_ACTION) {
			sv_text_format(text, "action %" PRIu32 ", ",
				       task->points.list.items[i].where);
			break;
		}
	}
}

static void describe_task(struct sv_text *text, const struct sv_document *doc, uint32_t index)
{
	const struct sv_stored_task *task = sv_run_task(doc->run, index);
	const struct sv_series *current = &task->counters[SV_COUNTER_CURRENT_JOB],
			       *blocked = &task->counters[SV_COUNTER_BLOCKED];
	const int64_t now_ns = doc->at.cursor_ns;
	const struct sv_lane_slice *slice = sv_lane_at(&task->lane, now_ns);

	add_priority(text, doc, task);
	if (slice) {
		sv_text_format(text, "runs on cpu %" PRId64,
			       doc->run->registry.processors.items[slice->who].id);
		add_interval(text, doc, (struct sv_range){ slice->start_ns, slice->stop_ns });
		return;
	}
	if (sv_series_at(blocked, now_ns) > 0)
		sv_text_add(text, "blocked");
	else if (sv_series_at(current, now_ns) > 0)
		sv_text_add(text, sv_run_hides_running(doc->run, index) ? "has a job" : "waits");
	else
		sv_text_add(text, task->jobs.count || !blocked->points.count ? "has no job"
				  : sv_series_at(blocked, now_ns) == 0       ? "waits"
									     : "has not been seen");
	add_interval(text, doc,
		     within_step(within_step(gap_around(&task->lane, now_ns), current, now_ns),
				 blocked, now_ns));
}

static void describe_server(struct sv_text *text, const struct sv_document *doc, uint32_t task)
{
	const struct sv_series *counters = sv_run_task(doc->run, task)->counters;
	const double deadline =
		sv_series_at(&counters[SV_COUNTER_SERVER_DEADLINE], doc->at.cursor_ns);
	const double budget = sv_series_at(&counters[SV_COUNTER_BUDGET], doc->at.cursor_ns);

	sv_text_format(text, "%s, server deadline %s, budget last given %s",
		       sv_server_state_name(
			       sv_series_at(&counters[SV_COUNTER_SERVER_STATE], doc->at.cursor_ns)),
		       isnan(deadline) ? "unknown" : exact_instant(doc, (int64_t)deadline).text,
		       sv_duration(isnan(budget) ? SV_UNKNOWN : (int64_t)budget).text);
}

static void describe_strip(struct sv_text *text, const struct sv_document *doc,
			   const struct sv_lane_row *row)
{
	const struct sv_stored_cluster *cluster = &doc->run->store->clusters.items[row->index];
	const int64_t now_ns = doc->at.cursor_ns;

	if (row->kind == SV_LANE_FREQUENCY)
		sv_text_add(text,
			    sv_real(sv_series_at(&cluster->frequency.series, now_ns), 10).text);
	else
		sv_text_format(text, "%s of %" PRIu32 " awake",
			       sv_count(sv_active_cores_at(cluster, now_ns)).text,
			       cluster->processors);
	add_interval(text, doc,
		     within_step(SV_ALL_TIME,
				 row->kind == SV_LANE_FREQUENCY ? &cluster->frequency.series
								: &cluster->sleeping.series,
				 now_ns));
}

static void describe_members(struct sv_text *text, const struct sv_document *doc,
			     const struct sv_lane_row *row)
{
	SV_LOCAL_TEXT(running);
	uint32_t busy = 0;

	for (uint32_t i = 0; i < row->members; i++) {
		const struct sv_lane_slice *slice =
			sv_lane_at(&doc->run->store->cpus
					    .items[doc->lanes.members.items[row->first_member + i]]
					    .lane,
				   doc->at.cursor_ns);

		if (slice)
			sv_text_format(&running, "%s%s", busy++ ? ", " : ", with ",
				       sv_run_label(doc->run, slice->who));
	}
	sv_text_format(text, "%" PRIu32 " of %" PRIu32 " busy%s", busy, row->members,
		       sv_string(&running));
}

static void describe_queue(struct sv_text *text, const struct sv_document *doc, uint32_t track)
{
	const int64_t now_ns = doc->at.cursor_ns,
		      open = (int64_t)sv_open_spans(doc, track,
						    (struct sv_range){ now_ns, now_ns + 1 });

	sv_text_format(text, "%" PRId64 "%s open", open,
		       open < SV_MOST_SPAN_ROWS ? "" : " or more");
}

static void describe_lane(struct sv_text *text, const struct sv_document *doc,
			  const struct sv_lane_row *row)
{
	if (row->kind == SV_LANE_COUNTER) {
		sv_text_add(text, sv_shortest_real(sv_series_at(sv_series_of_lane(doc, row),
								doc->at.cursor_ns))
					  .text);
		add_interval(
			text, doc,
			within_step(SV_ALL_TIME, sv_series_of_lane(doc, row), doc->at.cursor_ns));
	} else if (sv_lane_is_queue(doc, row))
		describe_queue(text, doc, row->index);
	else if (row->kind == SV_LANE_TASK || row->kind == SV_LANE_PRIORITY)
		describe_task(text, doc, row->index);
	else if (sv_is_task_lane(row->kind))
		describe_server(text, doc, row->index);
	else if (row->kind == SV_LANE_CPU)
		describe_processor(text, doc, row->index);
	else if (row->kind == SV_LANE_FREQUENCY || row->kind == SV_LANE_CORES)
		describe_strip(text, doc, row);
	else if (row->members && row->kind != SV_LANE_GROUP &&
		 !doc->run->registry.info.hides_running)
		describe_members(text, doc, row);
}

static void draw_cursor_line(const struct sv_document *doc, struct sv_pen pen,
			     const struct sv_lane_row *row)
{
	SV_LOCAL_TEXT(words);
	SV_LOCAL_TEXT(label);

	sv_pen_code(&pen, SV_ROLE_STRONG, pen.grid->glyphs->pointer);
	sv_pen_format(&pen, SV_ROLE_STRONG, " %s",
		      sv_instant(doc->at.cursor_ns,
				 sv_run_clock(doc->run, sv_range_length(doc->at.window)))
			      .text);
	if (row) {
		sv_add_lane_label(&label, doc, row);
		describe_lane(&words, doc, row);
	}
	if (words.bytes.count)
		sv_pen_format(&pen, SV_ROLE_QUIET, "  %s: %s",
			      sv_string(&label) + (*sv_string(&label) == ' '), sv_string(&words));
}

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
	const struct sv_metrics *metrics = sv_range_metrics(doc, wait);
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

static void draw_verdict(const struct sv_view *view, struct sv_pane pane)
{
	const struct sv_document *doc = view->doc;
	const size_t misses = doc->misses->list.count;
	const uint32_t key = sv_keymap_key_of(&view->display->keymap, "next-miss");
	SV_LOCAL_TEXT(words);

	if (sv_is_growing(doc))
		return;
	sv_add_headline(&words, doc->run->metrics, doc->findings);
	sv_pen_format(&pane.title, SV_ROLE_STRONG, " %s ", sv_string(&words));
	sv_text_clear(&words);
	if (doc->findings && doc->findings->list.count) {
		if (key && !view->display->printing)
			sv_pen_right(&pane.title, SV_ROLE_QUIET, 0, " Press %s ",
				     sv_key_name(key).text);
		for (size_t i = 0; i < doc->findings->list.count; i++) {
			sv_text_clear(&words);
			sv_text_format(&words, "- %s", doc->findings->list.items[i].info.summary);
			sv_pane_write(&pane, SV_ROLE_TEXT, sv_string(&words));
		}
		return;
	}
	if (doc->wakeups.count && key && !view->display->printing)
		sv_text_format(
			&words,
			"Press %s to step through the worst latencies; :deadline finds misses.",
			sv_key_name(key).text);
	else if (!sv_run_schedules(doc->run) && !misses && !view->display->printing &&
		 doc->run->metrics->spans.rows.count)
		sv_text_add(
			&words,
			"The Tasks view ranks the span names; :deadline NAME=TIME judges them.");
	if (misses && key && !view->display->printing)
		sv_text_format(&words, "Press %s to go to the next miss and see why it happened.",
			       sv_key_name(key).text);

	sv_pane_write(&pane, SV_ROLE_TEXT, sv_string(&words));
	/* The legend is left out between the slices of a lane, where it would flicker as the cursor
	 * moves. */
	const bool with_legend = view->display->untouched || doc->at.cursor_ns == 0 ||
				 view->display->printing ||
				 !sv_slices_of_lane(doc, sv_selected_lane(view));

	if (with_legend && pane.body.rows >= SV_LEGEND_LINES)
		for (int line = 0; line < SV_LEGEND_LINES; line++)
			sv_draw_legend(doc, sv_pane_line(&pane), line);
}

/* False if nothing is selected. */
static bool draw_selection(struct sv_view *view, struct sv_pane pane)
{
	struct sv_document *doc = view->doc;
	const struct sv_job *job = sv_selected_job(doc);
	const uint32_t miss = sv_selected_miss(doc);

	/* A job that the cursor only passes over gets few words, so that a step sends few bytes. */
	doc->at.on_focus &= job == sv_job_of_key(doc, doc->at.focus);

	const enum sv_wording wording = view->display->printing ? SV_WORDS_FOR_ALL
					: doc->at.on_focus      ? SV_WORDS_FOR_CAUSE
								: SV_WORDS_FOR_NONE;

	if (doc->range.active)
		draw_range(doc, pane, view->display->printing);
	else if (doc->comparison && job && !sv_is_stretch(job))
		sv_draw_both_jobs(view, pane, job);
	else if (miss != SV_NONE)
		sv_draw_job_pane(doc, pane, &doc->misses->list.items[miss], wording);
	else if (job)
		sv_draw_job_pane(doc, pane, &(struct sv_miss){ .job = job, .task = job->task },
				 wording);
	else
		return sv_draw_track_pane(view, pane);
	return true;
}

void sv_draw_detail(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	struct sv_pane pane = sv_begin_pane(view, grid, layout);

	if (!view->display->printing && pane.body.rows >= 2) {
		draw_cursor_line(view->doc, sv_pen_in(grid, pane.body, pane.body.rows - 1),
				 sv_selected_lane(view));
		pane.body.rows--;
	}
	if (!view->display->untouched && draw_selection(view, pane))
		return;
	if (view->doc->comparison)
		sv_draw_comparison(view, pane);
	else if (!view->doc->other)
		draw_verdict(view, pane);
}
