#include "model/tracker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct sv_open_job {
	struct sv_job job;
	int64_t eligible_ns; /* when its backlog ended; unknown while it lasts */
	uint32_t last_cpu;
	uint32_t earlier, later; /* its task's other open jobs */
};

struct sv_tracked_task {
	uint32_t oldest, newest, current; /* open jobs */
	uint32_t last_released;           /* a job number */
	int64_t last_end_ns;
	int64_t late_age_ns; /* the least age at which a job was reported late, or INT64_MAX */

	struct sv_slice slice; /* open if it has a processor; else the last that was */
	uint32_t cpu, running_job;
	uint32_t last_cpu;    /* for slices that belong to no job */
	int64_t accrued_ns;   /* its jobs have been given their time up to here */
	int64_t last_ran_ns;  /* the stop of a slice of some length that a preemption may claim */
	int64_t preempted_ns; /* a preemption that is effective if a wait follows */
	uint32_t preempted_cpu;
	int64_t woken_ns, blocked_since_ns;
	bool blocked, jobs_come_whole;
};

struct sv_tracked_cpu {
	uint32_t task;
	bool asleep, stalled;
};

#define FIND_LISTENERS(tracker, call)                                                              \
	for (size_t i = 0, found = 0; i < (tracker)->sink_count; i++)                              \
		if ((tracker)->sinks[i].call)                                                      \
			(tracker)->listeners.call[found++] = (typeof(*(tracker)->listeners.call))  \
			{                                                                          \
				(tracker)->sinks[i].call, (tracker)->sinks[i].self                 \
			}

void sv_tracker_set_sinks(struct sv_tracker *tracker, const struct sv_sink *sinks, size_t count)
{
	memcpy(tracker->sinks, sinks, count * sizeof(*sinks));
	tracker->sink_count = count;
	tracker->listeners = (struct sv_listeners){ 0 };
	FIND_LISTENERS(tracker, record);
	FIND_LISTENERS(tracker, slice);
	FIND_LISTENERS(tracker, job);
	FIND_LISTENERS(tracker, counter);
	FIND_LISTENERS(tracker, point);
	FIND_LISTENERS(tracker, sample);
	FIND_LISTENERS(tracker, interrupt);
}

static __attribute__((cold)) void reach_task(struct sv_tracker *tracker, uint32_t index)
{
	static const struct sv_tracked_task fresh = {
		.oldest = SV_NONE,
		.newest = SV_NONE,
		.current = SV_NONE,
		.last_end_ns = SV_UNKNOWN,
		.late_age_ns = INT64_MAX,
		.slice = { .stop_ns = SV_UNKNOWN, .cpu = SV_NONE },
		.cpu = SV_NONE,
		.running_job = SV_NONE,
		.last_cpu = SV_NONE,
		.accrued_ns = SV_UNKNOWN,
		.last_ran_ns = SV_UNKNOWN,
		.preempted_ns = SV_UNKNOWN,
		.woken_ns = SV_UNKNOWN,
	};

	while (!tracker->out_of_memory && tracker->tasks.count <= index)
		tracker->out_of_memory = !SV_APPEND(tracker->tasks, fresh);
}

static __attribute__((cold)) void reach_cpu(struct sv_tracker *tracker, uint32_t index)
{
	while (!tracker->out_of_memory && tracker->cpus.count <= index)
		tracker->out_of_memory =
			!SV_APPEND(tracker->cpus, (struct sv_tracked_cpu){ .task = SV_NONE });
}

/* These two return NULL once memory has run out. */

static inline struct sv_tracked_task *task_at(struct sv_tracker *tracker, uint32_t index)
{
	if (index >= tracker->tasks.count)
		reach_task(tracker, index);
	return tracker->out_of_memory ? NULL : &tracker->tasks.items[index];
}

static inline struct sv_tracked_cpu *cpu_at(struct sv_tracker *tracker, uint32_t index)
{
	if (index >= tracker->cpus.count)
		reach_cpu(tracker, index);
	return tracker->out_of_memory ? NULL : &tracker->cpus.items[index];
}

static struct sv_open_job *job_at(const struct sv_tracker *tracker, uint32_t index)
{
	return index == SV_NONE ? NULL : &tracker->jobs.items[index];
}

static uint32_t index_of(const struct sv_tracker *tracker, const struct sv_tracked_task *task)
{
	return (uint32_t)(task - tracker->tasks.items);
}

/* Jobs nearly always run in order, so the search starts at the current one. */
static inline uint32_t find_job(const struct sv_tracker *tracker,
				const struct sv_tracked_task *task, uint32_t number)
{
	uint32_t index = task->current != SV_NONE ? task->current : task->newest;

	if (number == SV_NO_JOB)
		return SV_NONE;
	while (index != SV_NONE && tracker->jobs.items[index].job.number > number)
		index = tracker->jobs.items[index].earlier;
	while (index != SV_NONE && tracker->jobs.items[index].job.number < number)
		index = tracker->jobs.items[index].later;
	return index != SV_NONE && tracker->jobs.items[index].job.number == number ? index
										   : SV_NONE;
}

void sv_tracker_counter_since(struct sv_tracker *tracker, int64_t time_ns,
			      enum sv_counter_kind kind, uint32_t owner, double value)
{
	const struct sv_counter counter = { time_ns, kind, owner, value };

	SV_TELL_SINKS(tracker, counter, &counter);
}

void sv_tracker_point_event_since(struct sv_tracker *tracker, int64_t time_ns,
				  enum sv_point_kind kind, uint32_t task, uint32_t where)
{
	const struct sv_point_event point = { time_ns, kind, task, where };

	SV_TELL_SINKS(tracker, point, &point);
}

void sv_tracker_point_event(struct sv_tracker *tracker, enum sv_point_kind kind, uint32_t task,
			    uint32_t where)
{
	sv_tracker_point_event_since(tracker, tracker->now_ns, kind, task, where);
}

void sv_tracker_counter(struct sv_tracker *tracker, enum sv_counter_kind kind, uint32_t owner,
			double value)
{
	sv_tracker_counter_since(tracker, tracker->now_ns, kind, owner, value);
}

void sv_tracker_sample(struct sv_tracker *tracker, const struct sv_sample *sample)
{
	SV_TELL_SINKS(tracker, sample, sample);
}

/* A slice has turned out to have some length: only now can it be a migration. */
static __attribute__((noinline)) void
begin_to_run(struct sv_tracker *tracker, struct sv_tracked_task *task, struct sv_open_job *open)
{
	uint32_t *last_cpu = open ? &open->last_cpu : &task->last_cpu;

	if (*last_cpu != SV_NONE && *last_cpu != task->cpu && !task->jobs_come_whole) {
		sv_tracker_point_event_since(tracker, task->slice.start_ns, SV_POINT_MIGRATION,
					     index_of(tracker, task), task->cpu);
		if (open)
			open->job.migrations++;
	}
	task->last_cpu = SV_NONE;
	*last_cpu = task->cpu;
	task->preempted_ns = SV_UNKNOWN;
}

/* Gives the time since the task's last change of state to its job. Call it before each change. */
static inline void accrue(struct sv_tracker *tracker, struct sv_tracked_task *task)
{
	const int64_t now_ns = tracker->now_ns, since_ns = task->accrued_ns;

	if (now_ns == since_ns)
		return;
	task->accrued_ns = now_ns;
	if (task->cpu != SV_NONE) {
		struct sv_open_job *open = job_at(tracker, task->running_job);

		if (since_ns == task->slice.start_ns)
			begin_to_run(tracker, task, open);
		if (open)
			open->job.running_ns += now_ns - since_ns;
	} else if (task->blocked && task->current != SV_NONE) {
		job_at(tracker, task->current)->job.blocked_ns += now_ns - since_ns;
	}
}

static inline void close_slice(struct sv_tracker *tracker, struct sv_tracked_task *task)
{
	accrue(tracker, task);
	if (task->cpu == SV_NONE)
		return;
	task->slice.stop_ns = tracker->now_ns;
	if (task->slice.stop_ns > task->slice.start_ns) {
		SV_TELL_SINKS(tracker, slice, &task->slice);
		task->last_ran_ns = tracker->now_ns;
	}
	tracker->cpus.items[task->cpu].task = SV_NONE;
	task->cpu = task->running_job = SV_NONE;
}

/* Call where a wait would end: it has some length if time has passed since the preemption. */
static inline void count_effective_preemption(struct sv_tracker *tracker,
					      struct sv_tracked_task *task)
{
	if (task->preempted_ns == SV_UNKNOWN || task->preempted_ns == tracker->now_ns)
		return;
	if (task->current != SV_NONE)
		job_at(tracker, task->current)->job.effective_preemptions++;
	sv_tracker_point_event_since(tracker, task->preempted_ns, SV_POINT_EFFECTIVE_PREEMPTION,
				     index_of(tracker, task), task->preempted_cpu);
	task->preempted_ns = SV_UNKNOWN;
}

static inline void make_current(struct sv_tracker *tracker, struct sv_tracked_task *task,
				uint32_t index, int64_t time_ns)
{
	struct sv_open_job *open = job_at(tracker, index);

	if (open && open->eligible_ns == SV_UNKNOWN)
		open->eligible_ns = time_ns;
	if (task->current != index)
		sv_tracker_counter_since(tracker, time_ns, SV_COUNTER_CURRENT_JOB,
					 index_of(tracker, task),
					 open ? open->job.number : SV_NO_JOB);
	task->current = index;
}

static void start_job(struct sv_tracker *tracker, struct sv_tracked_task *task, uint32_t index)
{
	struct sv_open_job *open = job_at(tracker, index);

	task->running_job = index;
	if (!open)
		return;
	make_current(tracker, task, index, tracker->now_ns);
	if (open->job.start_ns == SV_UNKNOWN)
		open->job.start_ns = tracker->now_ns;
}

static void open_slice(struct sv_tracker *tracker, struct sv_tracked_task *task, uint32_t cpu,
		       uint32_t job)
{
	task->slice =
		(struct sv_slice){ tracker->now_ns, SV_UNKNOWN, index_of(tracker, task), cpu, job };
	task->cpu = cpu;
	task->last_ran_ns = SV_UNKNOWN;
	tracker->cpus.items[cpu].task = task->slice.task;
	start_job(tracker, task, find_job(tracker, task, job));
}

static uint32_t allocate_job(struct sv_tracker *tracker)
{
	const uint32_t index =
		tracker->free_job ? tracker->free_job - 1 : (uint32_t)tracker->jobs.count;

	if (tracker->free_job)
		tracker->free_job = tracker->jobs.items[index].later;
	else if (index == SV_NONE || !SV_EXTEND(tracker->jobs, (size_t)index + 1))
		tracker->out_of_memory = true;
	return tracker->out_of_memory ? SV_NONE : index;
}

/* A job whose release was learnt late has its share of the slice or the sleep under way. */
static void catch_up(struct sv_tracker *tracker, struct sv_tracked_task *task, uint32_t index)
{
	struct sv_open_job *open = &tracker->jobs.items[index];

	if (task->cpu != SV_NONE && task->slice.job == open->job.number) {
		make_current(tracker, task, index,
			     sv_max(open->job.release_ns, task->slice.start_ns));
		open->job.start_ns = sv_max(open->eligible_ns, task->slice.start_ns);
		open->job.running_ns = tracker->now_ns - open->job.start_ns;
		if (task->slice.start_ns < tracker->now_ns)
			open->last_cpu = task->cpu;
		task->running_job = index;
	} else if (task->cpu == SV_NONE && task->blocked && task->current == index) {
		const int64_t asleep_ns = sv_max(task->blocked_since_ns, task->slice.stop_ns);

		open->job.blocked_ns = tracker->now_ns - sv_max(open->eligible_ns, asleep_ns);
	}
}

void sv_tracker_release(struct sv_tracker *tracker, uint32_t task_index,
			const struct sv_release *release)
{
	struct sv_tracked_task *task = task_at(tracker, task_index);
	const uint32_t index = allocate_job(tracker);

	if (!task || index == SV_NONE)
		return;
	accrue(tracker, task);

	struct sv_open_job *before = job_at(tracker, task->newest);

	tracker->jobs.items[index] = (struct sv_open_job){
		.job = {
			.release_ns = release->time_ns, .deadline_ns = release->deadline_ns,
			.start_ns = SV_UNKNOWN, .reported_ns = SV_UNKNOWN,
			.task = task_index, .number = release->job, .estimated = release->estimated,
		},
		.eligible_ns = SV_UNKNOWN, .last_cpu = SV_NONE, .earlier = task->newest, .later = SV_NONE,
	};
	*(before ? &before->later : &task->oldest) = index;
	task->newest = index;
	/* Only the job just before holds one back, so a lost end does not hold back the rest. */
	if (!before || before->job.number != task->last_released)
		make_current(tracker, task, index, sv_max(release->time_ns, task->last_end_ns));
	task->last_released = release->job;
	catch_up(tracker, task, index);
}

/* A pending job may be late though no record says so, since only the head of a queue is reported.
 */
static void leave_pending(const struct sv_tracker *tracker, const struct sv_tracked_task *task,
			  struct sv_job *job)
{
	job->status = SV_JOB_PENDING;
	job->end_ns = tracker->now_ns;
	if (job->reported_ns == SV_UNKNOWN && job->deadline_ns == SV_UNKNOWN &&
	    job->end_ns - job->release_ns > task->late_age_ns) {
		job->reported_ns = job->release_ns + task->late_age_ns;
		job->miss_inferred = true;
	}
}

static void retire(struct sv_tracker *tracker, struct sv_tracked_task *task, uint32_t index,
		   enum sv_job_status status)
{
	struct sv_open_job *open = &tracker->jobs.items[index];
	struct sv_open_job *earlier = job_at(tracker, open->earlier),
			   *later = job_at(tracker, open->later);

	open->job.status = status;
	open->job.end_ns = tracker->now_ns;
	open->job.backlog_ns =
		(open->eligible_ns == SV_UNKNOWN ? tracker->now_ns : open->eligible_ns) -
		open->job.release_ns;
	if (task->current == index) {
		count_effective_preemption(tracker, task);
		task->preempted_ns = task->last_ran_ns = SV_UNKNOWN;
	}
	SV_TELL_SINKS(tracker, job, &open->job);

	*(earlier ? &earlier->later : &task->oldest) = open->later;
	*(later ? &later->earlier : &task->newest) = open->earlier;
	if (task->running_job == index)
		task->running_job = SV_NONE;
	/* A job that finishes has had its turn, even if the trace shows no dispatch of it. */
	if (task->current == index || (later && !earlier && task->current == SV_NONE) ||
	    (later && status == SV_JOB_FINISHED && later->eligible_ns == SV_UNKNOWN &&
	     task->running_job == SV_NONE))
		make_current(tracker, task, open->later, tracker->now_ns);
	task->last_end_ns = tracker->now_ns;
	open->later = tracker->free_job;
	tracker->free_job = index + 1;
}

void sv_tracker_end(struct sv_tracker *tracker, uint32_t task_index, uint32_t job,
		    enum sv_job_status status, bool forced)
{
	struct sv_tracked_task *task = task_at(tracker, task_index);

	if (!task)
		return;
	accrue(tracker, task);

	const uint32_t index = find_job(tracker, task, job);

	if (index != SV_NONE) {
		tracker->jobs.items[index].job.forced = forced;
		retire(tracker, task, index, status);
	} else if (status == SV_JOB_FINISHED) {
		sv_tracker_point_event(tracker, SV_POINT_LONE_FINISH, task_index, SV_NONE);
		task->last_cpu = SV_NONE;
	}
}

void sv_tracker_miss(struct sv_tracker *tracker, uint32_t task_index, uint32_t job)
{
	struct sv_tracked_task *task = task_at(tracker, task_index);
	struct sv_open_job *open = task ? job_at(tracker, find_job(tracker, task, job)) : NULL;

	if (!open) {
		sv_tracker_point_event(tracker, SV_POINT_LONE_MISS, task_index, SV_NONE);
	} else if (open->job.reported_ns == SV_UNKNOWN) {
		const int64_t age_ns = tracker->now_ns - open->job.release_ns;

		open->job.reported_ns = tracker->now_ns;
		if (age_ns > 0)
			task->late_age_ns = sv_min(task->late_age_ns, age_ns);
	}
}

void sv_tracker_expect_whole_jobs(struct sv_tracker *tracker, uint32_t task_index)
{
	struct sv_tracked_task *task = task_at(tracker, task_index);

	if (task)
		task->jobs_come_whole = true;
}

void sv_tracker_whole_job(struct sv_tracker *tracker, const struct sv_job *job)
{
	struct sv_job whole = *job;

	whole.claims_slices = true;
	sv_tracker_counter_since(tracker, job->release_ns + job->backlog_ns, SV_COUNTER_CURRENT_JOB,
				 job->task, job->number);
	sv_tracker_counter_since(tracker, job->end_ns, SV_COUNTER_CURRENT_JOB, job->task,
				 SV_NO_JOB);
	SV_TELL_SINKS(tracker, job, &whole);
}

static void unblock(struct sv_tracker *tracker, struct sv_tracked_task *task)
{
	accrue(tracker, task);
	task->blocked = false;
	sv_tracker_counter(tracker, SV_COUNTER_BLOCKED, index_of(tracker, task), 0);
}

void sv_tracker_run(struct sv_tracker *tracker, uint32_t task_index, uint32_t cpu, uint32_t job)
{
	sv_tracker_idle(tracker, cpu);
	sv_tracker_power(tracker, cpu, false);

	struct sv_tracked_task *task = task_at(tracker, task_index);

	if (!task)
		return;
	close_slice(tracker, task);
	count_effective_preemption(tracker, task);
	if (task->blocked)
		unblock(tracker, task);
	if (task->woken_ns != SV_UNKNOWN)
		sv_tracker_sample(
			tracker,
			&(struct sv_sample){ tracker->now_ns, SV_SAMPLE_WAKEUP_LATENCY, task_index,
					     .duration_ns = tracker->now_ns - task->woken_ns });
	task->woken_ns = SV_UNKNOWN;
	sv_tracker_point_event(tracker, SV_POINT_DISPATCH, task_index, cpu);
	open_slice(tracker, task, cpu, job);
}

void sv_tracker_run_on(struct sv_tracker *tracker, uint32_t task_index, uint32_t job)
{
	struct sv_tracked_task *task = task_at(tracker, task_index);

	if (task && task->cpu != SV_NONE) {
		close_slice(tracker, task);
		open_slice(tracker, task, task->slice.cpu, job);
	}
}

void sv_tracker_preempted_since(struct sv_tracker *tracker, uint32_t task_index, int64_t time_ns)
{
	struct sv_tracked_task *task = task_at(tracker, task_index);

	if (!task)
		return;

	struct sv_open_job *open = job_at(tracker, task->current);

	sv_tracker_point_event_since(tracker, time_ns, SV_POINT_PREEMPTION, task_index,
				     task->slice.cpu);
	if (open)
		open->job.preemptions++;
	/* The record of whatever took the processor may have ended the slice already. */
	if (task->last_ran_ns == time_ns) {
		task->preempted_ns = time_ns;
		task->preempted_cpu = task->slice.cpu;
		task->last_ran_ns = SV_UNKNOWN;
	}
}

void sv_tracker_stop(struct sv_tracker *tracker, uint32_t task_index, enum sv_stop_reason reason)
{
	struct sv_tracked_task *task = task_at(tracker, task_index);

	if (task)
		close_slice(tracker, task);
	if (reason == SV_STOP_PREEMPTED)
		sv_tracker_preempted_since(tracker, task_index, tracker->now_ns);
}

void sv_tracker_idle(struct sv_tracker *tracker, uint32_t cpu_index)
{
	struct sv_tracked_cpu *cpu = cpu_at(tracker, cpu_index);

	if (cpu && cpu->task != SV_NONE)
		close_slice(tracker, &tracker->tasks.items[cpu->task]);
	if (cpu && cpu->stalled) {
		cpu->stalled = false;
		sv_tracker_counter(tracker, SV_COUNTER_STALLED, cpu_index, false);
	}
}

void sv_tracker_stall(struct sv_tracker *tracker, uint32_t cpu)
{
	sv_tracker_idle(tracker, cpu);
	if (tracker->out_of_memory)
		return;
	tracker->cpus.items[cpu].stalled = true;
	sv_tracker_counter(tracker, SV_COUNTER_STALLED, cpu, true);
}

void sv_tracker_block(struct sv_tracker *tracker, uint32_t task_index, enum sv_block how)
{
	struct sv_tracked_task *task = task_at(tracker, task_index);

	if (!task)
		return;
	accrue(tracker, task);
	if (!task->blocked)
		task->blocked_since_ns = tracker->now_ns;
	task->blocked = true;
	task->woken_ns = SV_UNKNOWN;
	sv_tracker_counter(tracker, SV_COUNTER_BLOCKED, task_index, how);
}

void sv_tracker_wake(struct sv_tracker *tracker, uint32_t task_index, uint32_t waker)
{
	struct sv_tracked_task *task = task_at(tracker, task_index);

	if (!task || !task->blocked)
		return;
	unblock(tracker, task);
	sv_tracker_point_event(tracker, SV_POINT_WOKEN, task_index, waker);
	if (task->cpu == SV_NONE)
		task->woken_ns = tracker->now_ns;
}

void sv_tracker_ready(struct sv_tracker *tracker, uint32_t task_index)
{
	struct sv_tracked_task *task = task_at(tracker, task_index);

	if (!task)
		return;
	if (task->blocked)
		unblock(tracker, task);
	task->woken_ns = SV_UNKNOWN;
}

void sv_tracker_power(struct sv_tracker *tracker, uint32_t cpu_index, bool asleep)
{
	struct sv_tracked_cpu *cpu = cpu_at(tracker, cpu_index);

	if (!cpu)
		return;
	if (cpu->stalled || cpu->asleep != asleep)
		sv_tracker_idle(tracker, cpu_index);
	if (cpu->asleep == asleep)
		return;
	cpu->asleep = asleep;
	sv_tracker_point_event(tracker, SV_POINT_CORE_STATE, SV_NONE, cpu_index);
	sv_tracker_counter(tracker, SV_COUNTER_ASLEEP, cpu_index, asleep);
}

void sv_tracker_frequency_since(struct sv_tracker *tracker, int64_t time_ns, uint32_t cluster,
				double mhz)
{
	while (!tracker->out_of_memory && tracker->cluster_mhz.count <= cluster)
		tracker->out_of_memory = !SV_APPEND(tracker->cluster_mhz, NAN);
	if (tracker->out_of_memory)
		return;

	const double before_mhz = tracker->cluster_mhz.items[cluster];

	/* A first record at the origin states the starting value; a later one is a change. */
	if (isnan(before_mhz) ? time_ns > 0 : before_mhz != mhz)
		sv_tracker_point_event_since(tracker, time_ns, SV_POINT_TRANSITION, SV_NONE,
					     cluster);
	tracker->cluster_mhz.items[cluster] = mhz;
	sv_registry_note_frequency(tracker->registry, cluster, mhz);
	sv_tracker_counter_since(tracker, time_ns, SV_COUNTER_FREQUENCY, cluster, mhz);
}

void sv_tracker_frequency(struct sv_tracker *tracker, uint32_t cluster, double mhz)
{
	sv_tracker_point_event(tracker, SV_POINT_FREQUENCY_REQUEST, SV_NONE, cluster);
	sv_tracker_frequency_since(tracker, tracker->now_ns, cluster, mhz);
}

void sv_tracker_gap(struct sv_tracker *tracker, uint32_t cpu, bool lost)
{
	if (lost)
		sv_tracker_idle(tracker, cpu);
	sv_tracker_counter(tracker, SV_COUNTER_LOST, cpu, lost);
}

void sv_tracker_walk_open(const struct sv_tracker *tracker,
			  void (*visit)(const struct sv_job *job, void *context), void *context)
{
	for (size_t i = 0; i < tracker->tasks.count; i++) {
		for (const struct sv_open_job *open =
			     job_at(tracker, tracker->tasks.items[i].oldest);
		     open; open = job_at(tracker, open->later)) {
			struct sv_job job = open->job;

			leave_pending(tracker, &tracker->tasks.items[i], &job);
			visit(&job, context);
		}
	}
}

void sv_tracker_finish(struct sv_tracker *tracker)
{
	for (size_t i = 0; i < tracker->tasks.count && !tracker->out_of_memory; i++) {
		struct sv_tracked_task *task = &tracker->tasks.items[i];

		close_slice(tracker, task);
		count_effective_preemption(tracker, task);
		while (task->oldest != SV_NONE) {
			leave_pending(tracker, task, &job_at(tracker, task->oldest)->job);
			retire(tracker, task, task->oldest, SV_JOB_PENDING);
		}
	}
}

bool sv_tracker_copy(struct sv_tracker *copy, const struct sv_tracker *tracker,
		     const struct sv_sink *sink)
{
	*copy = (struct sv_tracker){ .registry = tracker->registry,
				     .track_store = sink ? NULL : tracker->track_store,
				     .now_ns = tracker->now_ns,
				     .free_job = tracker->free_job };
	sv_tracker_set_sinks(copy, sink ? sink : tracker->sinks, sink ? 1 : tracker->sink_count);
	return SV_COPY(copy->tasks, tracker->tasks) && SV_COPY(copy->cpus, tracker->cpus) &&
	       SV_COPY(copy->cluster_mhz, tracker->cluster_mhz) &&
	       SV_COPY(copy->jobs, tracker->jobs);
}

bool sv_tracker_checkpoint(struct sv_tracker *tracker)
{
	for (size_t i = 0; i < tracker->sink_count; i++)
		if (tracker->sinks[i].checkpoint &&
		    !tracker->sinks[i].checkpoint(tracker->sinks[i].self))
			return false;
	sv_track_store_checkpoint(tracker->track_store);
	tracker->checkpoint_end_ns = tracker->registry->info.end_ns;
	return tracker->has_checkpoint = true;
}

void sv_tracker_rollback(struct sv_tracker *tracker)
{
	if (!tracker->has_checkpoint)
		return;
	for (size_t i = 0; i < tracker->sink_count; i++)
		if (tracker->sinks[i].rollback)
			tracker->sinks[i].rollback(tracker->sinks[i].self);
	sv_track_store_rollback(tracker->track_store, tracker->now_ns);
	tracker->registry->info.end_ns = tracker->checkpoint_end_ns;
	tracker->has_checkpoint = false;
}

void sv_tracker_free(struct sv_tracker *tracker)
{
	free(tracker->tasks.items);
	free(tracker->cpus.items);
	free(tracker->interrupts.items);
	free(tracker->cluster_mhz.items);
	free(tracker->jobs.items);
	*tracker = (struct sv_tracker){ 0 };
}
