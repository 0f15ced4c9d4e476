#include "export/schedsim/retell.h"

#include "formats/schedsim/encode.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* In the order that they are written within an instant. A finish ends its task's slice, and a
 * dispatch goes to the task's oldest job, so dispatches come last. */
enum kind {
	PREEMPTION,
	IDLE,
	POWER,
	FREQUENCY,
	ARRIVAL,
	FINISH,
	DISPATCH,
};

struct happening {
	int64_t time_ns;
	size_t index; /* in the owner's marks, slices, points or jobs */
	uint32_t owner;
	enum kind kind;
};

struct telling {
	const struct sv_run *run;
	SV_ARRAY(struct happening) happenings;
	struct sv_record record;
	sv_record_taker *take;
	void *context;
};

static bool is_scheduled(const struct sv_run *run, uint32_t task)
{
	return run->registry.tasks.items[task].has_slices;
}

/* schedsim names no job in a finish: a task's jobs end in the order that they arrived. */
static bool check_jobs(const struct sv_run *run, uint32_t index, struct sv_error *error)
{
	const struct sv_stored_task *task = sv_run_task(run, index);

	for (size_t i = 0; i < task->jobs.count; i++) {
		const struct sv_job job = sv_stored_job(task, i);
		const char *fault = NULL;

		if (job.status == SV_JOB_ABORTED)
			fault = "was dropped";
		else if (sv_run_judge(run, &job).missed &&
			 sv_run_judge(run, &job).deadline_ns == SV_UNKNOWN)
			fault = "missed a deadline that is not known";
		else if (i && job.status == SV_JOB_FINISHED &&
			 (sv_stored_job(task, i - 1).status != SV_JOB_FINISHED ||
			  sv_stored_job(task, i - 1).end_ns > job.end_ns))
			fault = "finished while the one before it had not";
		if (fault)
			return sv_fail(error, SV_ERROR_ARGUMENT,
				       "--export schedsim cannot carry this trace: job %" PRIu32
				       " of %s %s; --export chrome can",
				       job.number, sv_run_label(run, index), fault);
	}
	return true;
}

static bool check(const struct sv_run *run, struct sv_error *error)
{
	bool has_schedule = false;

	for (uint32_t task = 0; task < run->registry.tasks.count; task++) {
		if (!is_scheduled(run, task))
			continue;
		if (!check_jobs(run, task, error))
			return false;
		has_schedule |= sv_run_task(run, task)->jobs.count ||
				sv_run_task(run, task)->lane.slices.count;
	}
	return has_schedule ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "--export schedsim writes a schedule, and this trace has no jobs or slices; --export chrome carries spans and events");
}

static bool add(struct telling *telling, int64_t time_ns, enum kind kind, uint32_t owner,
		size_t index)
{
	return SV_APPEND(telling->happenings, (struct happening){ time_ns, index, owner, kind });
}

static bool gather_jobs(struct telling *telling, uint32_t owner)
{
	const struct sv_stored_task *task = sv_run_task(telling->run, owner);

	for (size_t i = 0; i < task->jobs.count; i++) {
		const struct sv_job job = sv_stored_job(task, i);

		if (!add(telling, job.release_ns, ARRIVAL, owner, i))
			return false;
		if (job.status != SV_JOB_FINISHED)
			continue;

		/* A task that keeps its processor after a finish must be given it again. */
		const struct sv_lane_slice *slice =
			sv_lane_at(&task->lane, job.end_ns, SV_LOCAL(sv_lane_slice));
		const bool splits = slice && slice->start_ns < job.end_ns &&
				    (i == 0 || sv_stored_job(task, i - 1).end_ns < job.end_ns);

		if (!add(telling, job.end_ns, FINISH, owner, i) ||
		    (splits && !add(telling, job.end_ns, DISPATCH, owner,
				    sv_lane_seek(&task->lane, job.end_ns))))
			return false;
	}
	return true;
}

static bool gather_task(struct telling *telling, uint32_t owner)
{
	const struct sv_stored_task *task = sv_run_task(telling->run, owner);
	bool ok = gather_jobs(telling, owner);

	for (size_t i = 0; ok && i < task->lane.slices.count; i++)
		ok = add(telling, sv_lane_slice(&task->lane, i).start_ns, DISPATCH, owner, i) &&
		     add(telling, sv_lane_slice(&task->lane, i).stop_ns, IDLE, owner, i);
	for (size_t i = 0; ok && i < task->points.list.count; i++)
		ok = sv_stored_point(&task->points, i).kind != SV_POINT_PREEMPTION ||
		     add(telling, sv_stored_point(&task->points, i).time_ns, PREEMPTION, owner, i);
	return ok;
}

static bool gather_series(struct telling *telling, const struct sv_series *series, enum kind kind,
			  uint32_t owner)
{
	for (size_t i = 0; i < series->points.count; i++)
		if (!isnan(sv_series_point(series, i).value) &&
		    !add(telling, sv_series_point(series, i).time_ns, kind, owner, i))
			return false;
	return true;
}

static int compare_happenings(const void *left, const void *right)
{
	const struct happening *a = left, *b = right;

	if (a->time_ns != b->time_ns)
		return sv_compare(a->time_ns, b->time_ns);
	if (a->kind != b->kind)
		return sv_compare(a->kind, b->kind);
	return a->owner != b->owner ? sv_compare(a->owner, b->owner)
				    : sv_compare((int64_t)a->index, (int64_t)b->index);
}

static bool gather(struct telling *telling)
{
	const struct sv_store *store = telling->run->store;
	bool ok = true;

	for (uint32_t i = 0; ok && i < store->tasks.count; i++)
		ok = !is_scheduled(telling->run, i) || gather_task(telling, i);
	for (uint32_t i = 0; ok && i < store->cpus.count; i++)
		ok = gather_series(telling, &store->cpus.items[i].asleep.series, POWER, i);
	for (uint32_t i = 0; ok && i < store->clusters.count; i++)
		ok = gather_series(telling, &store->clusters.items[i].frequency.series, FREQUENCY,
				   i);
	SV_SORT(telling->happenings, compare_happenings);
	return ok;
}

static void describe_of_task(const struct sv_run *run, const struct happening *happening,
			     struct sv_record *record)
{
	static const char *const types[] = {
		[PREEMPTION] = "task_preempted", [IDLE] = "proc_idled",
		[ARRIVAL] = "job_arrival",       [FINISH] = "job_finished",
		[DISPATCH] = "task_scheduled",
	};
	const struct sv_stored_task *task = sv_run_task(run, happening->owner);

	sv_record_start(record, happening->time_ns, types[happening->kind]);
	if (happening->kind != IDLE)
		sv_record_add_integer(record, "tid",
				      run->registry.tasks.items[happening->owner].id);
	if (happening->kind == IDLE || happening->kind == DISPATCH)
		sv_record_add_integer(
			record, "cpu",
			run->registry.processors
				.items[sv_lane_slice(&task->lane, happening->index).who]
				.id);
	if (happening->kind != ARRIVAL && happening->kind != FINISH)
		return;

	const struct sv_job job = sv_stored_job(task, happening->index);
	const int64_t deadline_ns = sv_run_judge(run, &job).deadline_ns;

	sv_record_add_integer(record, "job_id", job.number);
	if (happening->kind == ARRIVAL && deadline_ns != SV_UNKNOWN)
		sv_record_add_seconds(record, "deadline", deadline_ns);
}

static void describe(const struct sv_run *run, const struct happening *happening,
		     struct sv_record *record)
{
	const uint32_t owner = happening->owner;

	if (happening->kind == POWER) {
		const struct sv_series *asleep = &run->store->cpus.items[owner].asleep.series;

		sv_record_start(record, happening->time_ns,
				sv_series_point(asleep, happening->index).value > 0
					? "proc_sleep"
					: "proc_activated");
		sv_record_add_integer(record, "cpu", run->registry.processors.items[owner].id);
	} else if (happening->kind == FREQUENCY) {
		const struct sv_series *mhz = &run->store->clusters.items[owner].frequency.series;

		sv_record_start(record, happening->time_ns, "frequency_update");
		sv_record_add_integer(record, "cluster_id", run->registry.clusters.items[owner].id);
		sv_record_add_real(record, "frequency",
				   sv_series_point(mhz, happening->index).value);
	} else {
		describe_of_task(run, happening, record);
	}
}

static bool tell(struct telling *telling, struct sv_error *error)
{
	return telling->take(telling->context, &telling->record, error);
}

static bool tell_registry(struct telling *telling, int64_t time_ns, struct sv_error *error)
{
	const struct sv_run *run = telling->run;
	const struct sv_registry *registry = &run->registry;
	struct sv_record *record = &telling->record;

	for (size_t i = 0; i < run->order.processors.count; i++) {
		const uint32_t cpu = run->order.processors.items[i],
			       cluster = sv_registry_cluster_of(registry, cpu);

		sv_schedsim_name_processor(
			record, time_ns, registry->processors.items[cpu].id,
			cluster == SV_NONE ? SV_UNKNOWN : registry->clusters.items[cluster].id);
		if (!tell(telling, error))
			return false;
	}
	/* schedsim has no names, so these fields are only for whoever reads the events. The records
	 * tell the reader that no simulator wrote the trace. */
	for (size_t i = 0; i < run->order.tasks.count; i++) {
		const uint32_t task = run->order.tasks.items[i];

		sv_record_start(record, time_ns, "task_info");
		sv_record_add_integer(record, "tid", registry->tasks.items[task].id);
		sv_record_add_string(record, "name", registry->tasks.items[task].name);
		sv_record_add_seconds(record, "period", run->params.items[task].period_ns);
		sv_record_add_seconds(record, "wcet", run->params.items[task].wcet_ns);
		if (is_scheduled(run, task) && !tell(telling, error))
			return false;
	}
	sv_record_start(record, time_ns, "events_lost");
	return !registry->info.lost_events || tell(telling, error);
}

static bool tell_all(struct telling *telling, struct sv_error *error)
{
	const size_t count = telling->happenings.count;
	const struct happening *happenings = telling->happenings.items;

	if (!tell_registry(telling, count ? sv_min(0, happenings[0].time_ns) : 0, error))
		return false;
	for (size_t i = 0; i < count; i++) {
		describe(telling->run, &happenings[i], &telling->record);
		if (!tell(telling, error))
			return false;
	}
	sv_record_start(&telling->record, telling->run->registry.info.end_ns, "sim_finished");
	return tell(telling, error);
}

bool sv_retell_as_schedsim(const struct sv_run *run, sv_record_taker *take, void *context,
			   struct sv_error *error)
{
	struct telling telling = { .run = run, .take = take, .context = context };

	if (!check(run, error)) {
		sv_error_locate(error, run->name);
		return false;
	}

	const bool ok = (gather(&telling) || sv_fail_memory(error)) && tell_all(&telling, error);

	free(telling.happenings.items);
	sv_record_release(&telling.record);
	return ok;
}
