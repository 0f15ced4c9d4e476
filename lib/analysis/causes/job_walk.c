#include "analysis/causes/job_walk.h"

#include "analysis/causes/processor.h"

#include <math.h>

enum {
	MOST_WAKERS = 8,
	/* A fault that needs the disk puts its thread to sleep within this long. */
	FAULT_TO_SLEEP_NS = 500000,
	/* Android logs why a thread slept within this long of its wake-up. */
	REASON_TO_WAKEUP_NS = 100000,
	MOST_POINTS_BACK = 16,
};

/* The task's first point event of that kind in the range, or NULL. */
static const struct sv_stored_point_event *find_point(const struct sv_stored_task *task,
						      enum sv_point_kind kind,
						      struct sv_range range,
						      struct sv_stored_point_event *copy)
{
	for (size_t i = sv_point_events_seek(&task->points, range.from_ns);
	     i < task->points.list.count && sv_stored_point(&task->points, i).time_ns < range.to_ns;
	     i++) {
		*copy = sv_stored_point(&task->points, i);
		if (copy->kind == kind)
			return copy;
	}
	return NULL;
}

/* The task that a point event of that kind names at that instant, or SV_NONE. */
static uint32_t named_at(const struct sv_stored_task *task, enum sv_point_kind kind,
			 int64_t time_ns)
{
	const struct sv_stored_point_event *point =
		time_ns == INT64_MAX
			? NULL
			: find_point(task, kind, (struct sv_range){ time_ns, time_ns + 1 },
				     SV_LOCAL(sv_stored_point_event));

	return point ? point->where : SV_NONE;
}

/* The whole of the sleep that the task is in at that time. It may end at INT64_MAX. */
static struct sv_range sleep_around(const struct sv_stored_task *task, int64_t time_ns)
{
	const struct sv_series *blocked = &task->counters[SV_COUNTER_BLOCKED];

	return (struct sv_range){
		sv_series_point(blocked, sv_series_count_up_to(blocked, time_ns) - 1).time_ns,
		sv_series_next_change(blocked, time_ns)
	};
}

/* What the events around an uninterruptible sleep say that it was for. */
static struct sv_share read_io(const struct sv_stored_task *task, struct sv_range sleep)
{
	struct sv_share share = sv_share_of(SV_ROOT_IO, SV_STATE_BLOCKED, sleep);
	const size_t end = sv_point_events_seek(&task->points, sleep.from_ns + 1);

	share.certain = false;
	for (size_t i = end; i > 0 && end - i < MOST_POINTS_BACK &&
			     sv_stored_point(&task->points, i - 1).kind != SV_POINT_WOKEN;
	     i--) {
		const struct sv_stored_point_event point = sv_stored_point(&task->points, i - 1);

		if (point.kind == SV_POINT_PAGE_FAULT &&
		    sleep.from_ns - point.time_ns < FAULT_TO_SLEEP_NS) {
			share.cause = SV_ROOT_PAGE_FAULTS;
			share.name = SV_NONE;
			share.certain = true;
			return share;
		}
		if (point.kind == SV_POINT_DISK_REQUEST && !share.certain) {
			share.name = point.where;
			share.named_by = point.kind;
			share.certain = true;
		}
	}
	for (enum sv_point_kind kind = SV_POINT_SLEPT_IN;
	     !share.certain && sleep.to_ns != INT64_MAX && kind <= SV_POINT_SLEPT_IN_IO; kind++) {
		const struct sv_stored_point_event *reason = find_point(
			task, kind,
			(struct sv_range){ sv_max(sleep.from_ns, sleep.to_ns - REASON_TO_WAKEUP_NS),
					   sleep.to_ns + REASON_TO_WAKEUP_NS },
			SV_LOCAL(sv_stored_point_event));

		if (reason) {
			share.name = reason->where;
			share.named_by = kind;
			share.certain = kind == SV_POINT_SLEPT_IN_IO;
		}
	}
	return share;
}

/* No task is known to have ended the sleep. */
static void attribute_plain_sleep(const struct sv_attribution *attribution,
				  const struct sv_task_stretch *sleep)
{
	struct sv_share share = sleep->has_io
					? sleep->io
					: sv_share_of(SV_ROOT_BLOCKED, sleep->state, sleep->range);

	if (sleep->state == SV_STATE_UNWOKEN) {
		sv_attribute_late_timer(attribution, sleep);
		return;
	}
	share.longest = sleep->range;
	share.cost_ns = sv_range_length(sleep->range);
	if (!sleep->has_io && sleep->depth <= 1)
		share.name = sleep->lock;
	if (sleep->depth && !sleep->has_io)
		share.task = sleep->task;
	sv_add_share(attribution->shares, &share);
}

/* Returns whether the sleep is to be followed, and then it is the waker's stretch. */
static bool take_sleep(const struct sv_attribution *attribution, struct sv_task_stretch *sleep)
{
	const struct sv_stored_task *task = sv_run_task(attribution->run, sleep->task);
	const struct sv_range whole = sleep_around(task, sleep->range.from_ns);
	const enum sv_block how =
		(enum sv_block)sv_series_at(&task->counters[SV_COUNTER_BLOCKED], whole.from_ns);
	uint32_t waker = named_at(task, SV_POINT_WOKEN, whole.to_ns);

	if (!sleep->depth) {
		sleep->lock = named_at(task, SV_POINT_AWAITED_LOCK, whole.to_ns);
		sleep->state = sleep->range.from_ns < attribution->job->release_ns +
							      attribution->job->backlog_ns +
							      sv_release_delay_ns(attribution->run,
										  attribution->job)
				       ? SV_STATE_UNWOKEN
				       : SV_STATE_BLOCKED;
	}
	/* A release is a timer's, even where a trace without flags names the thread that it found
	 * running. */
	if (sleep->state == SV_STATE_UNWOKEN) {
		waker = sleep->depth && how != SV_BLOCKED
				? waker
				: named_at(task, SV_POINT_DEFERRED_TIMER, whole.to_ns);
	} else if (how == SV_BLOCKED_UNINTERRUPTIBLY && !sleep->has_io) {
		sleep->has_io = true;
		sleep->io = read_io(task, whole);
		sleep->io.waker = sleep->depth ? sleep->task : SV_NONE;
	}
	if (waker == SV_NONE || waker == attribution->job->task || sleep->depth == MOST_WAKERS) {
		attribute_plain_sleep(attribution, sleep);
		return false;
	}
	sleep->task = waker;
	sleep->depth++;
	return true;
}

static void take_running(const struct sv_attribution *attribution,
			 const struct sv_task_stretch *stretch, const struct sv_lane_slice *slice)
{
	struct sv_share share = sv_share_of(SV_ROOT_BLOCKED, stretch->state, stretch->range);

	share.cpu = slice->who;
	if (stretch->depth) {
		share.task = stretch->task;
		share.name = stretch->depth == 1 ? stretch->lock : SV_NONE;
	} else if (!sv_is_stretch(attribution->job) && slice->job != attribution->job->number) {
		share.cause = SV_ROOT_UNKNOWN;
		share.state = SV_STATE_WAITING;
	} else {
		/* The job's own work is measured apart. */
		share.state = SV_STATE_RUNNING;
		share.cost_ns = 0;
	}
	sv_attribute_beside_handlers(attribution, share);
}

/* The task may have been asleep or preempted. */
static void attribute_unknown(const struct sv_attribution *attribution, struct sv_range range)
{
	const struct sv_share share = sv_share_of(SV_ROOT_UNKNOWN, SV_STATE_WAITING, range);

	sv_add_share(attribution->shares, &share);
}

/* Takes the first piece off the stretch: all the time that its task stays in one state.
 * `slice` becomes the one that the piece lies in, or else one that starts later. */
static struct sv_task_stretch take_piece(const struct sv_run *run, struct sv_task_stretch *stretch,
					 struct sv_lane_slice *slice)
{
	const struct sv_stored_task *task = sv_run_task(run, stretch->task);
	const int64_t now_ns = stretch->range.from_ns;
	const size_t next = sv_lane_seek(&task->lane, now_ns);

	*slice = next < task->lane.slices.count ? sv_lane_slice(&task->lane, next)
						: (struct sv_lane_slice){ .start_ns = INT64_MAX };

	const int64_t until_ns =
		slice->start_ns <= now_ns
			? slice->stop_ns
			: sv_min(slice->start_ns,
				 sv_series_next_change(&task->counters[SV_COUNTER_BLOCKED],
						       now_ns));
	struct sv_task_stretch piece = *stretch;

	piece.range.to_ns = sv_min(until_ns, stretch->range.to_ns);
	sv_cut_at_spin(task, &piece.range);
	stretch->range.from_ns = piece.range.to_ns;
	return piece;
}

void sv_attribute_delays(const struct sv_attribution *attribution)
{
	const struct sv_job *job = attribution->job;
	/* By depth: what is left of the job's time, and of each waker's on the way. */
	struct sv_task_stretch left[MOST_WAKERS + 1];
	size_t count = 1;

	left[0] = (struct sv_task_stretch){ job->task, .range = { job->release_ns + job->backlog_ns,
								  job->end_ns } };
	while (count) {
		if (left[count - 1].range.from_ns >= left[count - 1].range.to_ns) {
			count--;
			continue;
		}

		struct sv_lane_slice slice;
		struct sv_task_stretch piece =
			take_piece(attribution->run, &left[count - 1], &slice);
		const double blocked = sv_counter_at(attribution->run, piece.task,
						     SV_COUNTER_BLOCKED, piece.range.from_ns);

		if (slice.start_ns <= piece.range.from_ns && blocked != SV_SPINNING)
			take_running(attribution, &piece, &slice);
		else if (blocked == SV_UNRECORDED ||
			 (isnan(blocked) && attribution->run->registry.info.hides_waits))
			attribute_unknown(attribution, piece.range);
		else if (!(blocked > 0))
			sv_attribute_wait(attribution, &piece);
		else if (take_sleep(attribution, &piece))
			left[count++] = piece;
	}
}

int64_t sv_release_delay_ns(const struct sv_run *run, const struct sv_job *job)
{
	const struct sv_stored_task *task = sv_run_task(run, job->task);
	const int64_t eligible_ns = job->release_ns + job->backlog_ns;

	if (!run->registry.info.scheduler.interrupts_wake || !job->blocked_ns ||
	    job->start_ns == eligible_ns ||
	    !(sv_counter_at(run, job->task, SV_COUNTER_BLOCKED, eligible_ns) > 0) ||
	    sv_lane_holds(&task->lane, eligible_ns))
		return 0;

	const struct sv_range sleep = sleep_around(task, eligible_ns);

	return sleep.from_ns < eligible_ns
		       ? sv_min(job->blocked_ns, sv_min(sleep.to_ns, job->end_ns) - eligible_ns)
		       : 0;
}
