#include "ui/views/task_list.h"

#include "tables/tables.h"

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

static void add_response_times(const struct sv_document *doc, uint32_t index,
			       struct sv_distribution *times)
{
	const struct sv_stored_task *task = sv_run_task(doc->run, index);

	for (size_t i = 0; i < task->jobs.count; i++) {
		const struct sv_job *job = &task->jobs.items[i];

		if (job->status != SV_JOB_FINISHED)
			continue;
		if (sv_run_judge(doc->run, job).missed)
			SV_PUSH(times->missed, job->end_ns - job->release_ns);
		else
			SV_PUSH(times->in_time, job->end_ns - job->release_ns);
	}
}

/* Returns the task's longest wake-up latency, or NULL. Adds them all to `times`, unless that is
 * NULL. */
static const struct sv_sample *visit_wakeups(const struct sv_store *store, uint32_t task,
					     struct sv_distribution *times)
{
	const struct sv_sample *longest = NULL;

	for (size_t i = 0; i < store->samples.count; i++) {
		const struct sv_sample *sample = &store->samples.items[i];

		if (sample->kind != SV_SAMPLE_WAKEUP_LATENCY || sample->owner != task)
			continue;
		if (times)
			SV_PUSH(times->in_time, sample->duration_ns);
		if (!longest || sample->duration_ns > longest->duration_ns)
			longest = sample;
	}
	return longest;
}

void sv_task_distribution(const struct sv_document *doc, const struct sv_task_entry *entry,
			  struct sv_distribution *times)
{
	const struct sv_task_row *task = entry->task;

	times->deadline_ns = task ? task->figures.deadline_ns : SV_UNKNOWN;
	times->noun = entry->spans ? "spans" : "jobs";
	times->note = !task || task->lacks_deadlines
			      ? "no deadline is known; :deadline TIME sets one"
			      : NULL;
	times->colour = entry->spans ? entry->spans->name_index
			: task       ? doc->lanes.colours.items[task->index]
				     : 0;
	if (!task) {
		times->sorted = entry->spans ? &entry->spans->sorted : NULL;
	} else if (task->figures.jobs || task->figures.max_wakeup_latency_ns == SV_UNKNOWN) {
		add_response_times(doc, task->index, times);
	} else {
		times->noun = "wakes";
		times->of_wakeups = true;
		times->deadline_ns = SV_UNKNOWN;
		visit_wakeups(doc->run->store, task->index, times);
	}
}

/* A missed one if there is any, and of those the longest. */
static const struct sv_job *worst_job(const struct sv_document *doc, uint32_t index)
{
	const struct sv_stored_task *task = sv_run_task(doc->run, index);
	const struct sv_job *worst = NULL;
	bool worst_missed = false;

	for (size_t i = 0; i < task->jobs.count; i++) {
		const struct sv_job *job = &task->jobs.items[i];
		const bool missed = sv_run_judge(doc->run, job).missed;

		if (!worst || missed > worst_missed ||
		    (missed == worst_missed &&
		     job->end_ns - job->release_ns > worst->end_ns - worst->release_ns)) {
			worst = job;
			worst_missed = missed;
		}
	}
	for (size_t i = 0; !worst && i < doc->wakeups.count; i++)
		if (doc->wakeups.worst[i].task == index)
			worst = &doc->wakeups.worst[i];
	return worst;
}

void sv_go_to_task_entry(struct sv_document *doc, const struct sv_task_entry *entry)
{
	const struct sv_job *job = entry->task ? worst_job(doc, entry->task->index) : NULL;

	if (job) {
		sv_focus_job(doc, job);
	} else if (entry->spans && entry->spans->sorted.list.count) {
		const struct sv_span_ref ref = entry->spans->longest;
		const struct sv_span *span = sv_track_store_span(&doc->run->track_store, ref);

		sv_zoom_to_range(doc, (struct sv_range){ span->start_ns, span->stop_ns });
		sv_select_span(doc, ref, span->start_ns);
	} else if (entry->task) {
		const struct sv_sample *wakeup =
			visit_wakeups(doc->run->store, entry->task->index, NULL);

		sv_select_lane(doc, SV_LANE_TASK, entry->task->index);
		if (wakeup) {
			sv_zoom_to_range(
				doc, (struct sv_range){ wakeup->time_ns - 2 * wakeup->duration_ns,
							wakeup->time_ns + wakeup->duration_ns });
			sv_set_cursor(doc, wakeup->time_ns - wakeup->duration_ns);
		}
	}
}
