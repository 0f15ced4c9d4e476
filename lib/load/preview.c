#include "load/preview.h"

#include <stdlib.h>

static bool lend_slice(void *self, const struct sv_slice *slice)
{
	struct sv_preview *preview = self;
	const struct sv_sink *sinks = preview->sinks;

	return sinks[0].slice(sinks[0].self, slice) && sinks[1].slice(sinks[1].self, slice) &&
	       SV_APPEND(preview->slices, *slice);
}

static bool lend_job(void *self, const struct sv_job *job)
{
	const struct sv_sink *sinks = ((struct sv_preview *)self)->sinks;

	return sinks[0].job(sinks[0].self, job) && sinks[1].job(sinks[1].self, job);
}

bool sv_preview_add(struct sv_preview *preview, const struct sv_tracker *tracker,
		    struct sv_tally *tally, struct sv_store *store)
{
	if (preview->sinks)
		return true;
	if (!sv_tally_settle(tally) || !SV_COPY(preview->tasks_before, tally->tasks) ||
	    !SV_COPY(preview->cpus_before, tally->cpus))
		return false;
	preview->sinks = tracker->sinks;
	preview->tally = tally;
	preview->store = store;
	return sv_tracker_rehearse_finish(
		tracker, &(struct sv_sink){ preview, .slice = lend_slice, .job = lend_job });
}

/* Its arrays may have moved. */
static void restore_task(struct sv_task_tally *task, struct sv_task_tally before)
{
	task->samples.count = before.samples.count;
	task->flags.count = before.flags.count;
	before.samples = task->samples;
	before.flags = task->flags;
	*task = before;
}

/* A trace that streams ends each task's jobs in order, so the open ones are the last. */
static void drop_pending_jobs(struct sv_stored_task *task)
{
	while (task->jobs.count && task->jobs.items[task->jobs.count - 1].status == SV_JOB_PENDING)
		task->jobs.count--;
}

void sv_preview_withdraw(struct sv_preview *preview)
{
	struct sv_store *store = preview->store;

	if (!preview->sinks)
		return;
	for (size_t i = 0; i < preview->tasks_before.count; i++)
		restore_task(&preview->tally->tasks.items[i], preview->tasks_before.items[i]);
	for (size_t i = 0; i < preview->cpus_before.count; i++)
		preview->tally->cpus.items[i] = preview->cpus_before.items[i];
	for (size_t i = 0; i < preview->slices.count; i++) {
		sv_lane_drop_last(&store->tasks.items[preview->slices.items[i].task].lane);
		sv_lane_drop_last(&store->cpus.items[preview->slices.items[i].cpu].lane);
	}
	for (size_t i = 0; i < store->tasks.count; i++)
		drop_pending_jobs(&store->tasks.items[i]);
	preview->slices.count = 0;
	preview->sinks = NULL;
}

void sv_preview_free(struct sv_preview *preview)
{
	free(preview->slices.items);
	free(preview->tasks_before.items);
	free(preview->cpus_before.items);
	*preview = (struct sv_preview){ 0 };
}
