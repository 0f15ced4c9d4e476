/* The pane's last line, which says what the selected lane holds at the cursor. */
#include "ui/timeline/panes.h"

#include "analysis/metrics/intervals.h"
#include "analysis/servers.h"
#include "ui/timeline/paint.h"

#include <inttypes.h>
#include <math.h>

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

	return (struct sv_range){ next ? sv_lane_slice(lane, next - 1).stop_ns : INT64_MIN,
				  next < lane->slices.count ? sv_lane_slice(lane, next).start_ns
							    : INT64_MAX };
}

static void describe_processor(struct sv_text *text, const struct sv_document *doc, uint32_t index)
{
	const struct sv_stored_cpu *cpu = &doc->run->store->cpus.items[index];
	const int64_t now_ns = doc->at.cursor_ns;
	const struct sv_lane_slice *slice = sv_lane_at(&cpu->lane, now_ns, SV_LOCAL(sv_lane_slice));

	if (slice) {
		sv_text_format(text, "runs %s", sv_run_label(doc->run, slice->who));
		add_interval(text, doc, (struct sv_range){ slice->start_ns, slice->stop_ns });
	} else if (doc->run->registry.info.hides_running) {
		sv_text_add(text, "unknown, since the trace records no dispatches");
	} else {
		sv_text_add(text, sv_series_at(&cpu->lost, now_ns) > 0            ? "events lost"
				  : sv_series_at(&cpu->stalled, now_ns) > 0       ? "stalled"
				  : sv_series_at(&cpu->asleep.series, now_ns) > 0 ? "asleep"
										  : "idle");
		add_interval(text, doc,
			     within_step(within_step(within_step(gap_around(&cpu->lane, now_ns),
								 &cpu->stalled, now_ns),
						     &cpu->asleep.series, now_ns),
					 &cpu->lost, now_ns));
	}
}

static void add_priority(struct sv_text *text, const struct sv_document *doc, uint32_t index)
{
	const struct sv_stored_task *task = sv_run_task(doc->run, index);
	const int64_t now_ns = doc->at.cursor_ns;
	const struct sv_range cell = sv_cursor_cell(doc);
	const double priority = sv_series_at(&task->counters[SV_COUNTER_PRIORITY], now_ns);

	if (!isnan(priority) && doc->run->registry.tasks.items[index].priority_name)
		sv_text_format(text, "%s%s, ",
			       doc->run->registry.tasks.items[index].priority_name(priority).text,
			       sv_series_at(&task->counters[SV_COUNTER_BOOSTED], now_ns) > 0
				       ? " inherited"
				       : "");
	if (sv_series_at(&task->counters[SV_COUNTER_NON_PREEMPTIVE], now_ns) > 0)
		sv_text_add(text, "non-preemptive, ");
	for (size_t i = sv_point_events_seek(&task->points, cell.from_ns), first = i;
	     i < task->points.list.count && i < first + 8 &&
	     sv_stored_point(&task->points, i).time_ns < cell.to_ns;
	     i++) {
		if (sv_stored_point(&task->points, i).kind == SV_POINT_ACTION) {
			sv_text_format(text, "action %" PRIu32 ", ",
				       sv_stored_point(&task->points, i).where);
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
	const struct sv_lane_slice *slice =
		sv_lane_at(&task->lane, now_ns, SV_LOCAL(sv_lane_slice));

	add_priority(text, doc, index);
	if (slice) {
		const bool spins = sv_series_at(blocked, now_ns) == SV_SPINNING;

		sv_text_format(text, "%s on cpu %" PRId64, spins ? "spins for a lock" : "runs",
			       doc->run->registry.processors.items[slice->who].id);
		if (!spins)
			add_interval(text, doc,
				     (struct sv_range){ slice->start_ns, slice->stop_ns });
		return;
	}
	if (sv_series_at(blocked, now_ns) > 0)
		sv_text_add(text, sv_series_at(blocked, now_ns) == SV_BLOCKED_UNINTERRUPTIBLY
					  ? "blocked in state D"
					  : "blocked");
	else if (sv_series_at(blocked, now_ns) == SV_UNRECORDED)
		sv_text_add(text, "is on a processor that was not traced");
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

	sv_text_format(text, "%s, server deadline %s, budget left %s",
		       sv_server_state_name(sv_server_state_at(doc->run, task, doc->at.cursor_ns)),
		       isnan(deadline) ? "unknown" : exact_instant(doc, (int64_t)deadline).text,
		       sv_duration(sv_budget_left_ns(doc->run, task, doc->at.cursor_ns)).text);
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
				   doc->at.cursor_ns, SV_LOCAL(sv_lane_slice));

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

void sv_draw_cursor_line(const struct sv_document *doc, struct sv_pen pen,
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
