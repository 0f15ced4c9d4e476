#include "ui/views/subjects.h"

#include "ui/position.h"

#include <stdlib.h>

static int compare_task_id(const void *id, const void *row)
{
	return sv_compare(*(const int64_t *)id, ((const struct sv_task_row *)row)->figures.id);
}

static const struct sv_task_row *task_of_name(const struct sv_run *run, uint32_t name)
{
	const uint32_t task = sv_idmap_find(&run->task_of_span_name, name);
	const struct sv_metrics *metrics = run->metrics;

	if (task == SV_NONE || !metrics->tasks.count)
		return NULL;
	return bsearch(&run->registry.tasks.items[task].id, metrics->tasks.items,
		       metrics->tasks.count, sizeof(*metrics->tasks.items), compare_task_id);
}

bool sv_list_subjects(const struct sv_viewer *viewer, const struct sv_scope *matches,
		      struct sv_subjects *subjects)
{
	const struct sv_metrics *metrics = viewer->run->metrics;
	bool ok = true;

	subjects->list.count = 0;
	for (size_t i = 0; ok && metrics->schedules && i < metrics->tasks.count; i++) {
		const struct sv_task_row *task = &metrics->tasks.items[i];

		ok = !sv_chosen(&matches->tasks, task->index) ||
		     SV_APPEND(subjects->list, (struct sv_subject){ task->label, task, NULL });
	}
	for (size_t i = 0; ok && !metrics->schedules && i < metrics->spans.rows.count; i++) {
		const struct sv_span_row *row = &metrics->spans.rows.items[i];

		ok = !sv_chosen(&matches->span_names, row->name_index) ||
		     SV_APPEND(subjects->list,
			       (struct sv_subject){ row->name,
						    task_of_name(viewer->run, row->name_index),
						    row });
	}
	return ok;
}

/* The last that it had without inheriting one, to sort by; unknown if it has none. */
static int64_t priority_of(const struct sv_viewer *viewer, const struct sv_task_row *row)
{
	const struct sv_series *counters = sv_run_task(viewer->run, row->index)->counters;

	for (size_t i = counters[SV_COUNTER_PRIORITY].points.count; i-- > 0;) {
		const struct sv_series_point point =
			sv_series_point(&counters[SV_COUNTER_PRIORITY], i);

		if (!(sv_series_at(&counters[SV_COUNTER_BOOSTED], point.time_ns) > 0))
			return (int64_t)point.value;
	}
	return SV_UNKNOWN;
}

int64_t sv_subject_figure(const struct sv_viewer *viewer, const struct sv_subject *subject,
			  enum sv_subject_figure figure)
{
	static const struct sv_task_metrics no_task = {
		.deadline_misses = SV_UNKNOWN,
		.min_slack_ns = SV_UNKNOWN,
		.deadline_ns = SV_UNKNOWN,
		.period_ns = SV_UNKNOWN,
	};
	const struct sv_task_metrics *task = subject->task ? &subject->task->figures : &no_task;
	const struct sv_stats *stats =
		subject->spans ? &subject->spans->durations : &task->response;
	const int64_t figures[SV_FIGURE_KINDS] = {
		[SV_FIGURE_JOBS] = task->jobs,
		[SV_FIGURE_COUNT] = stats->count,
		[SV_FIGURE_MISSED] = task->deadline_misses,
		[SV_FIGURE_ID] = task->id,
		[SV_FIGURE_SLACK] = task->min_slack_ns,
		[SV_FIGURE_MEDIAN] = stats->median_ns,
		[SV_FIGURE_MEAN] = stats->mean_ns,
		[SV_FIGURE_P99] = stats->p99_ns,
		[SV_FIGURE_MAX] = stats->max_ns,
		[SV_FIGURE_WAIT] = task->waiting.max_ns,
		[SV_FIGURE_LATENCY] = task->max_wakeup_latency_ns,
		[SV_FIGURE_RUN_TIME] = task->run_time_ns,
		[SV_FIGURE_TOTAL] = subject->spans ? subject->spans->total_ns : SV_UNKNOWN,
		[SV_FIGURE_SELF] = subject->spans ? subject->spans->self_ns : SV_UNKNOWN,
		[SV_FIGURE_PERIOD] = task->period_ns,
		[SV_FIGURE_DEADLINE] = task->deadline_ns,
	};

	return figure == SV_FIGURE_PRIORITY && subject->task ? priority_of(viewer, subject->task)
							     : figures[figure];
}

static bool spread_jobs(const struct sv_viewer *viewer, uint32_t index, struct sv_spread *spread)
{
	const struct sv_stored_task *task = sv_run_task(viewer->run, index);
	bool ok = true;

	for (size_t i = 0; ok && i < task->jobs.count; i++) {
		const struct sv_job *job = &task->jobs.items[i];

		if (job->status == SV_JOB_FINISHED)
			ok = sv_run_judge(viewer->run, job).missed
				     ? SV_APPEND(spread->missed, job->end_ns - job->release_ns)
				     : SV_APPEND(spread->in_time, job->end_ns - job->release_ns);
	}
	return ok;
}

/* Adds their latencies to `spread`, unless that is NULL, and finds the longest. */
static bool visit_wakeups(const struct sv_store *store, uint32_t task, struct sv_spread *spread,
			  const struct sv_sample **longest)
{
	for (const struct sv_sample *sample = store->samples.items;
	     sample && sample < store->samples.items + store->samples.count; sample++) {
		if (sample->kind != SV_SAMPLE_WAKEUP_LATENCY || sample->owner != task)
			continue;
		if (spread && !SV_APPEND(spread->in_time, sample->duration_ns))
			return false;
		if (!*longest || sample->duration_ns > (*longest)->duration_ns)
			*longest = sample;
	}
	return true;
}

bool sv_subject_spread(const struct sv_viewer *viewer, const struct sv_subject *subject,
		       struct sv_spread *spread)
{
	const struct sv_task_row *task = subject->task;
	const struct sv_sample *wakeup = NULL;

	spread->deadline_ns = task ? task->figures.deadline_ns : SV_UNKNOWN;
	spread->noun = subject->spans ? "spans" : "jobs";
	spread->note = !task || task->lacks_deadlines
			       ? "no deadline is known; :deadline TIME sets one"
			       : NULL;
	spread->ink = sv_task_ink(&viewer->look, subject->spans ? subject->spans->name_index
						 : task ? viewer->lanes.colours.items[task->index]
							: 0);
	if (!task) {
		spread->sorted = subject->spans ? &subject->spans->sorted : NULL;
		return true;
	}
	if (task->figures.jobs || task->figures.max_wakeup_latency_ns == SV_UNKNOWN)
		return spread_jobs(viewer, task->index, spread);
	spread->noun = "wakes";
	spread->of_wakeups = true;
	spread->deadline_ns = SV_UNKNOWN;
	return visit_wakeups(viewer->run->store, task->index, spread, &wakeup);
}

/* A missed one if there is any, and of those the longest. */
static const struct sv_job *worst_job(const struct sv_viewer *viewer, uint32_t index)
{
	const struct sv_stored_task *task = sv_run_task(viewer->run, index);
	const struct sv_job *worst = NULL;
	bool worst_missed = false;

	for (size_t i = 0; i < task->jobs.count; i++) {
		const struct sv_job *job = &task->jobs.items[i];
		const bool missed = sv_run_judge(viewer->run, job).missed;

		if (!worst || missed > worst_missed ||
		    (missed == worst_missed &&
		     job->end_ns - job->release_ns > worst->end_ns - worst->release_ns)) {
			worst = job;
			worst_missed = missed;
		}
	}
	for (size_t i = 0; !worst && i < viewer->wakeups.count; i++)
		if (viewer->wakeups.worst[i].task == index)
			worst = &viewer->wakeups.worst[i];
	return worst;
}

void sv_go_to_subject(struct sv_viewer *viewer, const struct sv_subject *subject)
{
	const struct sv_job *job = subject->task ? worst_job(viewer, subject->task->index) : NULL;
	const struct sv_sample *wakeup = NULL;

	if (job) {
		const struct sv_miss worst = sv_miss_of_job(viewer, job);

		sv_frame_miss(viewer, &worst);
	} else if (subject->spans && subject->spans->sorted.list.count) {
		const struct sv_span_ref ref = subject->spans->longest;
		const struct sv_span *span = sv_track_store_span(&viewer->run->track_store, ref);

		sv_frame_range(viewer, (struct sv_range){ span->start_ns, span->stop_ns });
		sv_select_span(viewer, ref, span->start_ns);
	} else if (subject->task) {
		sv_select_lane(viewer, SV_LANE_TASK, subject->task->index);
		if (visit_wakeups(viewer->run->store, subject->task->index, NULL, &wakeup) &&
		    wakeup) {
			sv_frame_range(viewer,
				       (struct sv_range){ wakeup->time_ns - 2 * wakeup->duration_ns,
							  wakeup->time_ns + wakeup->duration_ns });
			sv_set_cursor(viewer, wakeup->time_ns - wakeup->duration_ns);
		}
	}
}
