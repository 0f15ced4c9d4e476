#include "analysis/causes/processor.h"

#include "analysis/causes/handlers.h"
#include "analysis/causes/throttling.h"

#include <math.h>

enum {
	/* A wait behind more slices than this is judged from so many instants. */
	MOST_WALKED = 256,
	SAMPLES = 32,
};

/* The processors that a task ran on before and after a time. Both are SV_NONE if it never ran. */
struct neighbours {
	uint32_t from, to;
};

static struct neighbours find_neighbours(const struct sv_run *run, uint32_t task, int64_t time_ns)
{
	const struct sv_lane *lane = &sv_run_task(run, task)->lane;
	const size_t next = sv_lane_seek(lane, time_ns), count = lane->slices.count;

	if (!count)
		return (struct neighbours){ SV_NONE, SV_NONE };
	return (struct neighbours){ sv_lane_slice(lane, next ? next - 1 : 0).who,
				    sv_lane_slice(lane, next < count ? next : count - 1).who };
}

/* Returns the handlers' part of the share's stretch. */
static int64_t attribute_handlers(const struct sv_attribution *attribution,
				  const struct sv_share *share)
{
	int64_t handlers_ns = 0;

	for (struct sv_handler_walk walk =
		     sv_walk_handlers(attribution->run, share->cpu, share->longest);
	     sv_next_handler(&walk);) {
		struct sv_share handler = sv_share_of(SV_ROOT_INTERRUPT, share->state, walk.piece);

		if (walk.name == SV_NONE)
			continue;
		handler.name = walk.name;
		handler.cpu = share->cpu;
		handler.waker = share->waker;
		handlers_ns += handler.cost_ns;
		sv_add_share(attribution->shares, &handler);
	}
	return handlers_ns;
}

int64_t sv_attribute_beside_handlers(const struct sv_attribution *attribution,
				     struct sv_share share)
{
	const int64_t handlers_ns =
		attribution->run->registry.processors.items[share.cpu].interrupt_track == SV_NONE
			? 0
			: attribute_handlers(attribution, &share);

	share.cost_ns -= handlers_ns;
	sv_add_share(attribution->shares, &share);
	return handlers_ns;
}

static struct sv_share begin_share(const struct sv_task_stretch *stretch, enum sv_root_cause cause,
				   struct sv_range range, uint32_t cpu)
{
	struct sv_share share =
		sv_share_of(cause, stretch->depth ? stretch->state : SV_STATE_WAITING, range);

	share.cpu = cpu;
	share.waker = stretch->depth ? stretch->task : SV_NONE;
	return share;
}

/* Whether the holder's job was by then past its WCET. */
static bool is_overrunning(const struct sv_run *run, const struct sv_lane_slice *slice,
			   struct sv_range range)
{
	const int64_t wcet_ns = run->params.items[slice->who].wcet_ns;
	const struct sv_job *job =
		wcet_ns == SV_UNKNOWN ? NULL
				      : sv_run_job(run, slice->who, slice->job, SV_LOCAL(sv_job));

	return job && job->running_ns > wcet_ns &&
	       sv_lane_count(&sv_run_task(run, job->task)->lane,
			     (struct sv_range){ job->start_ns, job->end_ns }) <= MOST_WALKED &&
	       sv_measure_excess(run, job, (struct sv_usual){ 0 }).overran &&
	       sv_time_of_work(run, job, wcet_ns) < range.from_ns + sv_range_length(range) / 2;
}

static void blame_holder(const struct sv_attribution *attribution,
			 const struct sv_task_stretch *stretch, const struct sv_lane_slice *slice,
			 struct sv_share *share)
{
	const struct sv_run *run = attribution->run;
	const int64_t now_ns = share->longest.from_ns;
	const double own = sv_counter_at(run, stretch->task, SV_COUNTER_PRIORITY, now_ns),
		     theirs = sv_counter_at(run, slice->who, SV_COUNTER_PRIORITY, now_ns);
	const enum sv_sched_class class = sv_class_at(run, stretch->task, now_ns);

	share->task = slice->who;
	share->job = slice->job;
	/* Whoever ran its timer, it could not have run. */
	if (share->state == SV_STATE_UNWOKEN && theirs < attribution->priority)
		share->waker = SV_NONE;
	if (sv_counter_at(run, slice->who, SV_COUNTER_NON_PREEMPTIVE, now_ns) > 0) {
		share->cause = SV_ROOT_PREEMPTION_OFF;
	} else if (theirs > own && class != SV_CLASS_NORMAL && class != SV_CLASS_UNKNOWN) {
		share->cause = SV_ROOT_PREEMPTION_OFF;
		share->certain =
			sv_count_points(sv_run_task(run, slice->who), SV_POINT_RAN_ON,
					(struct sv_range){ slice->start_ns, slice->stop_ns }) > 0;
	} else if (stretch->depth && theirs > attribution->priority &&
		   slice->who != attribution->job->task) {
		share->cause = SV_ROOT_PRIORITY_INVERSION;
	} else if (theirs >= own && class > SV_CLASS_DEADLINE) {
		share->cause = SV_ROOT_SAME_PRIORITY;
	} else if (is_overrunning(run, slice, share->longest)) {
		share->cause = SV_ROOT_OVERRUN;
	} else {
		share->cause = theirs == own && class == SV_CLASS_UNKNOWN ? SV_ROOT_SAME_PRIORITY
									  : SV_ROOT_PREEMPTED;
	}
}

/* What a processor was doing at some time. */
struct cpu_state {
	uint32_t cpu; /* it may be SV_NONE, which does nothing */
	bool busy, stalled, lost;
	size_t index;               /* of the slice that it was in, or else of its next */
	struct sv_lane_slice slice; /* if it was busy */
	int64_t until_ns;           /* the slice's end; or else the next change of any kind */
};

static struct cpu_state state_of(const struct sv_run *run, uint32_t index, int64_t time_ns)
{
	struct cpu_state state = { index, .slice.start_ns = INT64_MAX, .until_ns = INT64_MAX };

	if (index == SV_NONE)
		return state;

	const struct sv_stored_cpu *cpu = sv_run_cpu(run, index);

	state.index = sv_lane_seek(&cpu->lane, time_ns);
	if (state.index < cpu->lane.slices.count)
		state.slice = sv_lane_slice(&cpu->lane, state.index);
	state.busy = state.slice.start_ns <= time_ns;
	state.stalled = sv_series_at(&cpu->stalled, time_ns) > 0;
	state.lost = sv_series_at(&cpu->lost, time_ns) > 0;
	state.until_ns = state.busy ? state.slice.stop_ns
				    : sv_min(state.slice.start_ns,
					     sv_min(sv_series_next_change(&cpu->stalled, time_ns),
						    sv_series_next_change(&cpu->lost, time_ns)));
	return state;
}

static bool is_asleep(const struct sv_run *run, uint32_t cpu, int64_t time_ns)
{
	return sv_series_at(&sv_run_cpu(run, cpu)->asleep.series, time_ns) > 0;
}

/* The processor that the task was waiting for then: as a rule `next`, the one that it next ran on.
 */
static struct cpu_state find_awaited(const struct sv_run *run, uint32_t task, uint32_t last_cpu,
				     const struct cpu_state *next, int64_t time_ns)
{
	uint32_t found = next->cpu;

	if (next->busy || next->stalled)
		return *next;
	if (run->registry.info.scheduler.has_run_queues) {
		const struct cpu_state last = state_of(run, last_cpu, time_ns);

		return last.busy || last.stalled ? last : *next;
	}
	if (found != SV_NONE && !is_asleep(run, found, time_ns))
		return *next;

	const int64_t affinity = sv_run_affinity(run, task, time_ns);

	for (uint32_t cpu = sv_next_allowed_cpu(run, affinity, 0); cpu != SV_NONE;
	     cpu = sv_next_allowed_cpu(run, affinity, cpu + 1)) {
		if (!is_asleep(run, cpu, time_ns))
			return state_of(run, cpu, time_ns);
		found = found == SV_NONE ? cpu : found;
	}
	return state_of(run, found, time_ns);
}

/* Whether more than MOST_WALKED of the processor's slices stop from then until that time. */
static bool has_many_slices(const struct sv_run *run, const struct cpu_state *state, int64_t to_ns)
{
	const struct sv_lane *lane =
		state->cpu == SV_NONE ? NULL : &sv_run_cpu(run, state->cpu)->lane;

	return lane && state->index + MOST_WALKED < lane->slices.count &&
	       sv_lane_slice(lane, state->index + MOST_WALKED).stop_ns <= to_ns;
}

static void attribute_piece(const struct sv_attribution *attribution,
			    const struct sv_task_stretch *stretch, const struct cpu_state *state,
			    struct sv_range piece)
{
	const struct sv_run *run = attribution->run;
	const uint32_t cpu = state->cpu;
	const struct sv_lane_slice *slice = state->busy ? &state->slice : NULL;
	const bool stalled = state->stalled;
	struct sv_share share = begin_share(stretch, SV_ROOT_UNKNOWN, piece, cpu);

	if (cpu == SV_NONE || state->lost) {
		sv_add_share(attribution->shares, &share);
		return;
	}
	/* Handlers that run while a task may not are none of its delay. */
	if (!stalled && (sv_blame_budget(attribution, stretch, slice, &share) ||
			 sv_blame_rt_throttling(run, stretch->task, slice, &share))) {
		sv_add_share(attribution->shares, &share);
		return;
	}
	if (slice && slice->who != stretch->task) {
		blame_holder(attribution, stretch, slice, &share);
	} else if (stalled || is_asleep(run, cpu, piece.from_ns) ||
		   run->registry.info.scheduler.has_run_queues) {
		share.cause = SV_ROOT_STALLED;
		share.certain = !run->registry.info.scheduler.has_run_queues;
	}

	const int64_t handlers_ns = sv_attribute_beside_handlers(attribution, share);

	if (stretch->depth)
		return;
	*(slice ? &attribution->shares->interrupted_busy_ns
		: &attribution->shares->interrupted_idle_ns) += handlers_ns;
	attribution->shares->stalled_ns += stalled ? sv_range_length(piece) : 0;
}

void sv_attribute_wait(const struct sv_attribution *attribution,
		       const struct sv_task_stretch *stretch)
{
	const struct sv_run *run = attribution->run;
	const struct sv_range wait = stretch->range;
	const struct neighbours cpus = find_neighbours(run, stretch->task, wait.from_ns);
	struct sv_range piece = { .to_ns = wait.from_ns };
	const enum sv_likelihood quota =
		cpus.to == SV_NONE ? SV_UNLIKELY
				   : sv_is_quota_wait(run, stretch->task, wait, cpus.from, cpus.to);
	int64_t least_ns = 0;

	if (quota) {
		struct sv_share share = begin_share(stretch, SV_ROOT_CPU_QUOTA, wait, cpus.to);

		share.certain = quota == SV_CERTAIN;
		sv_add_share(attribution->shares, &share);
		return;
	}
	for (size_t walked = 0; piece.to_ns < wait.to_ns; walked++) {
		const struct cpu_state next = state_of(run, cpus.to, piece.to_ns),
				       awaited = find_awaited(run, stretch->task, cpus.from, &next,
							      piece.to_ns);

		if (!least_ns && (walked == MOST_WALKED ||
				  (!walked && has_many_slices(run, &awaited, wait.to_ns)))) {
			least_ns = (wait.to_ns - piece.to_ns) / SAMPLES + 1;
			attribution->shares->sampled = true;
		}
		piece.from_ns = piece.to_ns;
		piece.to_ns = sv_min(awaited.until_ns, next.until_ns);
		piece.to_ns = sv_min(wait.to_ns, sv_max(piece.to_ns, piece.from_ns + least_ns));
		attribute_piece(attribution, stretch, &awaited, piece);
	}
}

void sv_attribute_late_timer(const struct sv_attribution *attribution,
			     const struct sv_task_stretch *stretch)
{
	const struct sv_range late = stretch->range;
	/* A timer fires on the processor that started it. */
	const uint32_t cpu = find_neighbours(attribution->run, stretch->task, late.from_ns).from;
	struct sv_share share = begin_share(stretch, SV_ROOT_UNKNOWN, late, cpu);

	share.state = SV_STATE_UNWOKEN;
	share.waker = SV_NONE;
	if (cpu == SV_NONE || sv_series_any(&sv_run_cpu(attribution->run, cpu)->lost, late)) {
		sv_add_share(attribution->shares, &share);
		return;
	}

	/* Interrupts are on at a switch, so only the time since the last can have had them off. */
	const struct sv_lane *lane = &sv_run_cpu(attribution->run, cpu)->lane;
	const struct sv_lane_slice *slice =
		sv_lane_at(lane, late.to_ns - 1, SV_LOCAL(sv_lane_slice));
	const size_t before = sv_lane_seek(lane, late.to_ns - 1);
	const int64_t switched_ns =
		sv_max(late.from_ns, slice    ? slice->start_ns
				     : before ? sv_lane_slice(lane, before - 1).stop_ns
					      : INT64_MIN);

	share.longest.to_ns = switched_ns;
	share.cost_ns = sv_range_length(share.longest);
	sv_attribute_beside_handlers(attribution, share);
	share.longest = (struct sv_range){ switched_ns, late.to_ns };
	share.cost_ns = sv_range_length(share.longest);
	share.cause = slice ? SV_ROOT_INTERRUPTS_OFF : SV_ROOT_STALLED;
	share.task = slice ? slice->who : SV_NONE;
	share.certain = false;
	sv_attribute_beside_handlers(attribution, share);
}
