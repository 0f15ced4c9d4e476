#include "ui/views/task_list.h"

#include "tables/tables.h"

#include <math.h>
#include <stdlib.h>

enum {
	GATHERED_AT_ONCE = 16384
};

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

void sv_list_tasks(const struct sv_document *doc, const struct sv_scope *matches,
		   struct sv_task_list *entries)
{
	const bool of_tasks = doc->run->metrics->schedules;
	struct sv_cursor cursor =
		sv_cursor_on(of_tasks ? &sv_tasks_table : &sv_span_names_table, doc->run);
	struct sv_error error;

	cursor.filter = matches;
	sv_must(sv_cursor_open(&cursor, &error));
	entries->list.count = 0;
	for (size_t i = 0; i < cursor.count && sv_cursor_read(&cursor, i, &error); i++) {
		const struct sv_task_row *task = cursor.row;
		const struct sv_span_row *spans = cursor.row;

		if (of_tasks)
			SV_PUSH(entries->list, (struct sv_task_entry){ task->label, task, NULL });
		else
			SV_PUSH(entries->list,
				(struct sv_task_entry){ spans->name,
							task_of_name(doc->run, spans->name_index),
							spans });
	}
	sv_cursor_close(&cursor);
}

struct sv_task_column sv_task_column_named(const char *name)
{
	const struct sv_column *column = sv_column_named(sv_span_names_table.columns, name);

	return (struct sv_task_column){ column ? column
					       : sv_column_named(sv_tasks_table.columns, name),
					column != NULL };
}

struct sv_value sv_task_value(const struct sv_task_entry *entry, struct sv_task_column source)
{
	const void *row = source.reads_spans ? (const void *)entry->spans : entry->task;

	return row ? sv_column_value(source.column, row) : SV_NOTHING;
}

static void add_time(const struct sv_run *run, struct sv_plot *plot, int64_t start_ns,
		     int64_t stop_ns)
{
	if (sv_range_holds(run->scope.window, start_ns))
		sv_must(sv_plot_add(plot, 0,
				    (struct sv_point){ .x = (double)(sv_run_origin(run) + start_ns),
						       .y = (double)(stop_ns - start_ns) }));
}

/* A job that missed and never finished has no response time, but its miss is still shown. */
static void add_job(const struct sv_run *run, const struct sv_stored_task *task, size_t index,
		    struct sv_plot *plot)
{
	const struct sv_job job = sv_stored_job(task, index);
	const bool finished = job.status == SV_JOB_FINISHED,
		   missed = sv_run_judge(run, &job).missed;

	if ((finished || missed) && sv_range_holds(run->scope.window, job.release_ns))
		sv_must(sv_plot_add(
			plot, 0,
			(struct sv_point){ (double)(sv_run_origin(run) + job.release_ns),
					   finished ? (double)(job.end_ns - job.release_ns) : NAN,
					   .marked = missed }));
}

static bool is_wakeup_of(const struct sv_sample *sample, uint32_t task)
{
	return sample->kind == SV_SAMPLE_WAKEUP_LATENCY && sample->owner == task;
}

static bool gather_from_store(const struct sv_run *run, uint32_t task, struct sv_task_times *times)
{
	const struct sv_stored_task *stored = sv_run_task(run, task);
	const size_t count = times->kind == SV_TIMES_OF_JOBS        ? stored->jobs.count
			     : times->kind == SV_TIMES_OF_RESPONSES ? stored->responses.count
								    : run->store->samples.count;

	for (size_t left = GATHERED_AT_ONCE; left && times->next < count; left--) {
		const size_t i = times->next++;

		if (times->kind == SV_TIMES_OF_JOBS) {
			add_job(run, stored, i, &times->plot);
		} else if (times->kind == SV_TIMES_OF_RESPONSES) {
			add_time(run, &times->plot, stored->responses.items[i].from_ns,
				 stored->responses.items[i].to_ns);
		} else {
			const struct sv_sample sample = sv_stored_sample(run->store, i);

			if (is_wakeup_of(&sample, task))
				add_time(run, &times->plot, sample.time_ns - sample.duration_ns,
					 sample.time_ns);
		}
	}
	return times->next == count;
}

static bool gather_spans(const struct sv_run *run, const struct sv_span_row *row,
			 struct sv_task_times *times)
{
	size_t left = GATHERED_AT_ONCE;

	for (; times->track < run->track_store.tracks.count; times->track++, times->next = 0) {
		const struct sv_track *track = &run->track_store.tracks.items[times->track];
		const size_t count = sv_family_of(track) == row->family ? track->spans.count : 0;

		for (; times->next < count; times->next++) {
			if (!left--)
				return false;
			if (sv_track_span(track, times->next).name != row->name_index)
				continue;

			const struct sv_span span = sv_track_span(track, times->next);

			if (span.stop_ns != SV_UNKNOWN &&
			    sv_run_selects_span(run, times->track, &span))
				add_time(run, &times->plot, span.start_ns, span.stop_ns);
		}
	}
	return true;
}

bool sv_gather_task_times(const struct sv_run *run, const struct sv_task_entry *entry,
			  struct sv_task_times *times)
{
	return entry->task ? gather_from_store(run, entry->task->index, times)
			   : !entry->spans || gather_spans(run, entry->spans, times);
}

void sv_task_times_free(struct sv_task_times *times)
{
	sv_plot_free(&times->plot);
	sv_forget_chart(&times->over_time);
	sv_forget_chart(&times->histogram);
	sv_forget_chart(&times->cdf);
}

void sv_begin_task_times(const struct sv_document *doc, const struct sv_task_entry *entry,
			 struct sv_task_times *times)
{
	const struct sv_run *run = doc->run;
	const struct sv_task_row *task = entry->task;
	const struct sv_stored_task *stored = task ? sv_run_task(run, task->index) : NULL;
	const struct sv_range extent = sv_main_extent(doc);
	struct sv_plot *plot = &times->plot;

	sv_task_times_free(times);
	times->track = 0;
	times->next = 0;
	times->colour = entry->spans ? entry->spans->name_index
			: task       ? doc->lanes.tasks.items[task->index].colour
				     : 0;
	plot->series_count = 1;
	plot->x.quantity = plot->y.quantity = SV_QUANTITY_TIME;
	sv_axis_include(&plot->x, (double)(sv_run_origin(run) + extent.from_ns));
	sv_axis_include(&plot->x, (double)(sv_run_origin(run) + extent.to_ns));
	if (!task) {
		times->kind = SV_TIMES_OF_SPANS;
	} else if (task->figures.jobs <= 0 && stored->responses.count) {
		times->kind = SV_TIMES_OF_RESPONSES;
	} else if (task->figures.jobs <= 0 && (task->figures.max_wakeup_latency_ns != SV_UNKNOWN ||
					       task->states.running_ns != SV_UNKNOWN)) {
		times->kind = SV_TIMES_OF_WAKEUPS;
	} else {
		times->kind = SV_TIMES_OF_JOBS;
		if (task->figures.deadline_ns != SV_UNKNOWN)
			plot->limit = (double)task->figures.deadline_ns;
	}
}

static const struct sv_sample *longest_wakeup(const struct sv_store *store, uint32_t task,
					      struct sv_sample *copy)
{
	const struct sv_sample *longest = NULL;

	for (size_t i = 0; i < store->samples.count; i++) {
		const struct sv_sample sample = sv_stored_sample(store, i);

		if (is_wakeup_of(&sample, task) &&
		    (!longest || sample.duration_ns > longest->duration_ns)) {
			*copy = sample;
			longest = copy;
		}
	}
	return longest;
}

/* The index of the first of the longest jobs, or SV_NONE. Two columns tell the length of a job, so
 * few are read whole. */
static uint32_t longest_job(const struct sv_run *run, uint32_t index, bool must_have_missed)
{
	const struct sv_stored_task *task = sv_run_task(run, index);
	uint32_t longest = SV_NONE;
	int64_t longest_ns = INT64_MIN;

	for (uint32_t i = 0; i < task->jobs.count; i++) {
		const struct sv_job job = sv_stored_job(task, i);

		if (job.end_ns - job.release_ns > longest_ns &&
		    (!must_have_missed ||
		     sv_run_judge(run, sv_run_job_at(run, index, i, SV_LOCAL(sv_job))).missed)) {
			longest = i;
			longest_ns = job.end_ns - job.release_ns;
		}
	}
	return longest;
}

/* A missed one if there is any, and of those the longest. */
static const struct sv_job *worst_job(const struct sv_document *doc, uint32_t index,
				      struct sv_job *copy)
{
	const struct sv_run *run = doc->run;
	const struct sv_job *worst =
		sv_run_job_at(run, index, longest_job(run, index, false), copy);

	if (worst && !sv_run_judge(run, worst).missed &&
	    doc->misses->tasks.items[index].misses.list.count) {
		const uint32_t missed = longest_job(run, index, true);

		if (missed != SV_NONE)
			worst = sv_run_job_at(run, index, missed, copy);
	}
	for (size_t i = 0; !worst && i < doc->wakeups.count; i++)
		if (doc->wakeups.worst[i].task == index)
			worst = &doc->wakeups.worst[i];
	return worst;
}

void sv_go_to_task_entry(struct sv_document *doc, const struct sv_task_entry *entry)
{
	const struct sv_job *job =
		entry->task ? worst_job(doc, entry->task->index, SV_LOCAL(sv_job)) : NULL;

	if (job) {
		sv_focus_job(doc, job);
	} else if (entry->spans && entry->spans->has_longest) {
		const struct sv_span_ref ref = entry->spans->longest;
		const struct sv_span span = sv_track_store_span(&doc->run->track_store, ref);

		sv_zoom_to_range(doc, (struct sv_range){ span.start_ns, span.stop_ns });
		sv_select_span(doc, ref, span.start_ns);
	} else if (entry->task) {
		const struct sv_sample *wakeup =
			longest_wakeup(doc->run->store, entry->task->index, SV_LOCAL(sv_sample));

		sv_select_lane(doc, SV_LANE_TASK, entry->task->index);
		if (wakeup) {
			sv_zoom_to_range(
				doc, (struct sv_range){ wakeup->time_ns - 2 * wakeup->duration_ns,
							wakeup->time_ns + wakeup->duration_ns });
			sv_set_cursor(doc, wakeup->time_ns - wakeup->duration_ns);
		}
	}
}
