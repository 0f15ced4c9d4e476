#include "ui/document/position.h"

#include "analysis/spans/jobs.h"

static struct sv_scale scale_of(const struct sv_document *doc, struct sv_range range)
{
	range.to_ns = sv_max(range.to_ns, range.from_ns + doc->lanes.plot_columns);
	return (struct sv_scale){ range, doc->lanes.plot_x, doc->lanes.plot_columns };
}

struct sv_scale sv_window_scale(const struct sv_document *doc)
{
	return scale_of(doc, doc->at.window);
}

struct sv_scale sv_overview_scale(const struct sv_document *doc)
{
	const struct sv_range main = sv_main_extent(doc), window = doc->at.window;

	/* The margin around a job may reach a little before the origin. */
	return scale_of(doc, window.from_ns + sv_range_length(window) / 4 < main.from_ns ||
					     window.to_ns - sv_range_length(window) / 4 > main.to_ns
				     ? sv_trace_extent(doc)
				     : main);
}

struct sv_range sv_cursor_cell(const struct sv_document *doc)
{
	const struct sv_scale scale = sv_window_scale(doc);

	return sv_scale_cell(scale, sv_scale_column(scale, doc->at.cursor_ns));
}

void sv_clamp_position(struct sv_document *doc)
{
	const struct sv_scale whole = scale_of(doc, sv_trace_extent(doc));
	struct sv_view_position *at = &doc->at;
	const int64_t length_ns =
		sv_clamp(sv_range_length(at->window), whole.columns, sv_range_length(whole.range));

	/* While a trace loads, a window may wait for a part that has yet to be read. */
	if (at->whole) {
		at->window = whole.range;
	} else if (!doc->growing) {
		at->window.from_ns = sv_clamp(at->window.from_ns, whole.range.from_ns,
					      whole.range.to_ns - length_ns);
		at->window.to_ns = at->window.from_ns + length_ns;
		at->whole = length_ns == sv_range_length(whole.range);
	} else if (doc->run->store->forgets && at->window.from_ns < whole.range.from_ns) {
		at->window =
			(struct sv_range){ whole.range.from_ns, whole.range.from_ns + length_ns };
	}

	/* While a trace is followed, the cursor may wait for a rerun to get as far. */
	const bool waits = doc->live.follower && doc->growing;

	at->cursor_ns = sv_clamp(waits ? at->cursor_ns
				       : sv_min(at->cursor_ns, sv_trace_extent(doc).to_ns - 1),
				 at->window.from_ns, at->window.to_ns - 1);
	if (doc->range.follows_cursor)
		doc->range.other_ns = at->cursor_ns;
}

void sv_set_window(struct sv_document *doc, struct sv_range window)
{
	doc->at.window = window;
	doc->at.whole = false;
	sv_clamp_position(doc);
}

void sv_zoom_to_range(struct sv_document *doc, struct sv_range range)
{
	const struct sv_range extent = sv_trace_extent(doc);
	const int64_t length_ns = sv_range_overlap(extent, range.from_ns, range.to_ns);
	/* An instant has no length to take a margin from. */
	const int64_t margin_ns = 1 + (length_ns ? length_ns / 8 : sv_range_length(extent) / 50);

	range.from_ns =
		sv_clamp(range.from_ns, extent.from_ns + margin_ns, extent.to_ns) - margin_ns;
	range.to_ns = sv_clamp(range.to_ns, range.from_ns, extent.to_ns - margin_ns) + margin_ns;
	sv_set_window(doc, range);
}

void sv_zoom(struct sv_document *doc, int64_t about_ns, bool in)
{
	const struct sv_scale scale = sv_window_scale(doc);
	const struct sv_range window = scale.range, extent = sv_trace_extent(doc);
	const int64_t before_ns = about_ns - window.from_ns, length_ns = sv_range_length(window);

	if (in && length_ns / 2 >= scale.columns)
		sv_set_window(doc, (struct sv_range){ about_ns - before_ns / 2,
						      about_ns - before_ns / 2 +
							      (length_ns - length_ns / 2) });
	else if (!in && length_ns < sv_range_length(extent) / 2)
		sv_set_window(doc, (struct sv_range){ window.from_ns - before_ns,
						      window.from_ns - before_ns + 2 * length_ns });
	else if (!in)
		doc->at.whole = true;
}

void sv_set_cursor(struct sv_document *doc, int64_t time_ns)
{
	const struct sv_range extent = sv_trace_extent(doc);
	struct sv_view_position *at = &doc->at;
	const int64_t length_ns = sv_range_length(at->window);

	at->cursor_ns = sv_clamp(time_ns, extent.from_ns, extent.to_ns - 1);
	at->job.number = SV_NO_JOB;
	/* The window moves by half a screen, since every pan repaints all lanes. */
	if (!at->whole && !sv_range_holds(at->window, at->cursor_ns)) {
		const int64_t from_ns = sv_clamp(at->cursor_ns - length_ns / 2, extent.from_ns,
						 extent.to_ns - length_ns);

		sv_set_window(doc, (struct sv_range){ from_ns, from_ns + length_ns });
	}
}

const struct sv_finding *sv_finding_of_job(const struct sv_document *doc, const struct sv_job *job)
{
	for (size_t i = 0; doc->findings && i < doc->findings->list.count; i++)
		if (job == &doc->findings->list.items[i].worst.job)
			return &doc->findings->list.items[i];
	return NULL;
}

struct sv_job_key sv_key_of_job(const struct sv_document *doc, const struct sv_job *job)
{
	if (!job)
		return (struct sv_job_key){ .number = SV_NO_JOB };

	const int64_t task = doc->run->registry.tasks.items[job->task].id;
	const struct sv_finding *finding = sv_is_stretch(job) ? sv_finding_of_job(doc, job) : NULL;

	if (finding)
		return (struct sv_job_key){ task,
					    (uint32_t)(finding - doc->findings->list.items) + 1,
					    SV_KEY_OF_FINDING };
	return sv_is_stretch(job)
		       ? (struct sv_job_key){ task, (uint32_t)(job - doc->wakeups.worst) + 1,
					      SV_KEY_OF_WAKEUP }
		       : (struct sv_job_key){ task, job->number, SV_KEY_OF_JOB };
}

static uint32_t owner_of(const struct sv_document *doc, const struct sv_miss *miss,
			 enum sv_lane_kind kind)
{
	const struct sv_job *job = sv_job_of_miss(doc->run, miss, SV_LOCAL(sv_job));
	const struct sv_span_ref *ref = job ? sv_span_of_job(doc->run, job) : NULL;

	return kind == SV_LANE_CPU    ? miss->cpu
	       : kind == SV_LANE_TASK ? miss->task
	       : ref                  ? ref->track
				      : SV_NONE;
}

/* The first miss in the range that the lane shows. */
static const struct sv_miss *miss_on_lane(const struct sv_document *doc,
					  const struct sv_lane_row *lane, struct sv_range range)
{
	const struct sv_misses *misses = doc->misses;
	const struct sv_times *times = sv_misses_of_lane(doc, lane);
	const size_t first = sv_times_before(times, range.from_ns);

	if (first == sv_times_before(times, range.to_ns))
		return NULL;

	const struct sv_miss *miss =
		&misses->list.items[sv_misses_seek(misses, times->list.items[first])];

	while (owner_of(doc, miss, lane->kind) != lane->index)
		miss++;
	return miss;
}

void sv_set_cursor_column(struct sv_document *doc, const struct sv_lane_row *row, int column)
{
	const struct sv_range cell = sv_scale_cell(sv_window_scale(doc), column);
	const struct sv_lane *lane = sv_slices_of_lane(doc, row);
	const struct sv_miss *miss = lane ? miss_on_lane(doc, row, cell) : NULL;
	const size_t slice = lane ? sv_lane_seek(lane, cell.from_ns) : 0;

	if (miss) {
		sv_set_cursor(doc, miss->time_ns);
		doc->at.job = sv_key_of_job(doc, sv_job_of_miss(doc->run, miss, SV_LOCAL(sv_job)));
	} else if (lane && slice < lane->slices.count &&
		   sv_range_holds(cell, sv_lane_slice(lane, slice).start_ns)) {
		sv_set_cursor(doc, sv_lane_slice(lane, slice).start_ns);
	} else if (row && row->kind == SV_LANE_INSTANTS) {
		const struct sv_track *track = sv_track_at(doc, row->index);
		const size_t next = sv_instant_seek(track, cell.from_ns);

		sv_set_cursor(doc,
			      next < track->instants.count &&
					      sv_track_instant(track, next).time_ns < cell.to_ns
				      ? sv_track_instant(track, next).time_ns
				      : cell.from_ns);
	} else {
		sv_set_cursor(doc, cell.from_ns);
	}
}

void sv_select_lane(struct sv_document *doc, enum sv_lane_kind kind, uint32_t index)
{
	doc->at.lane = sv_lane_key_of(doc, SV_ROW(kind, index));
	doc->at.job.number = SV_NO_JOB;
}

void sv_select_span(struct sv_document *doc, struct sv_span_ref ref, int64_t time_ns)
{
	const struct sv_range span = sv_span_extent(doc->run, ref);

	sv_select_lane(doc, SV_LANE_SPANS, ref.track);
	doc->at.lane.id += sv_row_of_span(&doc->tracks, ref);
	sv_set_cursor(doc, sv_clamp(time_ns, span.from_ns, span.to_ns - 1));
}

void sv_select_miss(struct sv_document *doc, const struct sv_miss *miss)
{
	const struct sv_job *job = sv_job_of_miss(doc->run, miss, SV_LOCAL(sv_job));
	const struct sv_span_ref *ref =
		job && !sv_is_stretch(job) ? sv_span_of_job(doc->run, job) : NULL;

	if (ref && sv_drawn_at(doc, ref->track)->rows.count)
		sv_select_span(doc, *ref, miss->time_ns);
	else
		sv_select_lane(doc, SV_LANE_TASK, miss->task);
	sv_set_cursor(doc, miss->time_ns);
	doc->at.job = sv_key_of_job(doc, job);
}

struct sv_range sv_job_extent(const struct sv_document *doc, const struct sv_job *job)
{
	if (sv_is_stretch(job))
		return (struct sv_range){ job->release_ns - (job->end_ns - job->release_ns) / 4,
					  job->end_ns + (job->end_ns - job->release_ns) / 4 };
	return (struct sv_range){
		job->release_ns, sv_max(job->end_ns, sv_min(sv_run_judge(doc->run, job).deadline_ns,
							    doc->run->registry.info.end_ns))
	};
}

void sv_focus_miss(struct sv_document *doc, const struct sv_miss *miss)
{
	const struct sv_job *job = sv_job_of_miss(doc->run, miss, SV_LOCAL(sv_job));

	sv_zoom_to_range(doc, job ? sv_job_extent(doc, job)
				  : (struct sv_range){ miss->time_ns, miss->time_ns });
	sv_select_miss(doc, miss);
	doc->at.focus = doc->at.job;
	doc->at.on_focus = true;
	doc->lanes.stale = doc->lanes.refocused = true;
}

void sv_focus_job(struct sv_document *doc, const struct sv_job *job)
{
	const struct sv_miss miss = sv_miss_of_job(doc, job);

	sv_focus_miss(doc, &miss);
}

void sv_focus_finding(struct sv_document *doc, const struct sv_finding *finding)
{
	const struct sv_job *job = &finding->worst.job;

	if (job->task != SV_NONE) {
		sv_focus_job(doc, sv_is_stretch(job) ? job
						     : sv_run_job(doc->run, job->task, job->number,
								  SV_LOCAL(sv_job)));
		return;
	}
	sv_clear_focus(doc);
	sv_zoom_to_range(doc, sv_span_extent(doc->run, finding->worst.span));
	if (sv_drawn_at(doc, finding->worst.span.track)->rows.count)
		sv_select_span(doc, finding->worst.span, job->release_ns);
	else
		sv_set_cursor(doc, job->release_ns);
	doc->at.focus = (struct sv_job_key){ SV_UNKNOWN,
					     (uint32_t)(finding - doc->findings->list.items) + 1,
					     SV_KEY_OF_FINDING };
	doc->lanes.refocused = true;
}

static const struct sv_finding *finding_of_key(const struct sv_document *doc, struct sv_job_key key)
{
	return key.kind == SV_KEY_OF_FINDING && doc->findings && key.number &&
			       key.number <= doc->findings->list.count
		       ? &doc->findings->list.items[key.number - 1]
		       : NULL;
}

const struct sv_finding *sv_slow_span_in_focus(const struct sv_document *doc)
{
	const struct sv_finding *finding = finding_of_key(doc, doc->at.focus);

	return finding && finding->info.diagnosis && finding->worst.job.task == SV_NONE ? finding
											: NULL;
}

bool sv_steps_through_findings(const struct sv_document *doc)
{
	for (size_t i = 0;
	     doc->findings && !doc->misses->list.count && i < doc->findings->list.count; i++)
		if (doc->findings->list.items[i].info.diagnosis)
			return !doc->other ||
			       doc->run->metrics->totals.deadline_misses == SV_UNKNOWN;
	return false;
}

void sv_clear_focus(struct sv_document *doc)
{
	doc->at.focus.number = SV_NO_JOB;
	doc->lanes.stale = true;
}

struct sv_miss sv_miss_of_job(const struct sv_document *doc, const struct sv_job *job)
{
	const struct sv_verdict verdict = sv_run_judge(doc->run, job);

	return sv_miss_at(doc->run, job, verdict.missed ? verdict.miss_ns : job->release_ns);
}

const struct sv_job *sv_job_of_key(const struct sv_document *doc, struct sv_job_key key,
				   struct sv_job *copy)
{
	const uint32_t task = sv_idmap_find(&doc->run->registry.task_ids, key.task);

	if (key.kind == SV_KEY_OF_FINDING) {
		const struct sv_finding *finding = finding_of_key(doc, key);

		return finding && finding->info.diagnosis && finding->worst.job.task != SV_NONE &&
				       sv_is_stretch(&finding->worst.job)
			       ? &finding->worst.job
			       : NULL;
	}
	if (key.kind == SV_KEY_OF_WAKEUP)
		return key.number && key.number <= doc->wakeups.count
			       ? &doc->wakeups.worst[key.number - 1]
			       : NULL;
	return task == SV_NONE ? NULL : sv_run_job(doc->run, task, key.number, copy);
}

static const struct sv_lane_slice *slice_under_cursor(const struct sv_document *doc,
						      const struct sv_lane_row *row,
						      struct sv_lane_slice *copy)
{
	const struct sv_lane *lane = sv_slices_of_lane(doc, row);

	return lane ? sv_lane_at(lane, doc->at.cursor_ns, copy) : NULL;
}

bool sv_selected_span(const struct sv_document *doc, struct sv_span_ref *ref)
{
	const struct sv_lane_row row = sv_lane_of_key(doc, doc->at.lane);
	const struct sv_lane_slice *slice =
		row.kind == SV_LANE_SPANS ? slice_under_cursor(doc, &row, SV_LOCAL(sv_lane_slice))
					  : NULL;

	if (slice)
		*ref = (struct sv_span_ref){ row.index, slice->job };
	return slice != NULL;
}

/* The job that the position names, or else the one that the span under the cursor stands for. */
static const struct sv_job *chosen_job(const struct sv_document *doc, struct sv_job *copy)
{
	const struct sv_job *chosen = sv_job_of_key(doc, doc->at.job, copy);
	struct sv_span_ref ref;

	return !chosen && sv_selected_span(doc, &ref) ? sv_job_of_span(doc->run, ref, copy)
						      : chosen;
}

uint32_t sv_selected_task(const struct sv_document *doc)
{
	const struct sv_job *chosen = chosen_job(doc, SV_LOCAL(sv_job));
	const struct sv_lane_row row = sv_lane_of_key(doc, doc->at.lane);
	const struct sv_lane_slice *slice =
		row.kind == SV_LANE_CPU ? slice_under_cursor(doc, &row, SV_LOCAL(sv_lane_slice))
					: NULL;

	if (chosen)
		return chosen->task;
	return sv_is_task_lane(row.kind) ? row.index : slice ? slice->who : SV_NONE;
}

const struct sv_job *sv_selected_job(const struct sv_document *doc, struct sv_job *copy)
{
	const struct sv_job *chosen = chosen_job(doc, copy);
	const uint32_t task = sv_selected_task(doc);

	if (chosen || task == SV_NONE)
		return chosen;

	const struct sv_stored_task *stored = sv_run_task(doc->run, task);
	const struct sv_lane_slice *slice =
		sv_lane_at(&stored->lane, doc->at.cursor_ns, SV_LOCAL(sv_lane_slice));

	return sv_run_job(
		doc->run, task,
		slice ? slice->job
		      : (int64_t)sv_series_at_or(&stored->counters[SV_COUNTER_CURRENT_JOB],
						 doc->at.cursor_ns, SV_NO_JOB),
		copy);
}

uint32_t sv_selected_miss(const struct sv_document *doc)
{
	const struct sv_misses *misses = doc->misses;
	const struct sv_job *job = sv_selected_job(doc, SV_LOCAL(sv_job));
	const uint32_t task = sv_selected_task(doc);
	const int64_t time_ns = job ? sv_miss_of_job(doc, job).time_ns : doc->at.cursor_ns;

	for (size_t i = sv_misses_seek(misses, time_ns);
	     i < misses->list.count && misses->list.items[i].time_ns == time_ns; i++)
		if (misses->list.items[i].task == task &&
		    sv_same_job(sv_job_of_miss(doc->run, &misses->list.items[i], SV_LOCAL(sv_job)),
				job))
			return (uint32_t)i;
	return SV_NONE;
}
