#include "formats/ctf/ros2_timer.h"

enum {
	MOST_HELD = 256,
	FEW_CALLS = 8,
	/* A callback is on time within this part of a period, or this long if that is more. */
	PERIOD_PART = 10,
	PROMPT_NS = 500000,
};

static int64_t tolerance_of(const struct sv_ros2_timer *timer)
{
	return sv_min(sv_max(timer->period_ns / PERIOD_PART, PROMPT_NS), timer->period_ns / 2);
}

/* The last time on the grid that is not after the other. */
static int64_t round_down(const struct sv_ros2_timer *timer, int64_t on_grid_ns, int64_t time_ns)
{
	const int64_t phase_ns = (time_ns - on_grid_ns) % timer->period_ns;

	return time_ns - (phase_ns < 0 ? phase_ns + timer->period_ns : phase_ns);
}

/* Whether the call is on time, or was seen to be kept waiting. */
static bool is_explained(const struct sv_ros2_timer *timer, const struct sv_ros2_call *call)
{
	const int64_t tolerance_ns = tolerance_of(timer), start_ns = call->start_ns;

	return start_ns - timer->due_ns <= tolerance_ns ||
	       (call->busy_until_ns != SV_UNKNOWN &&
		start_ns - call->busy_until_ns <= tolerance_ns) ||
	       (call->woken_ns != SV_UNKNOWN && call->woken_ns - timer->due_ns <= tolerance_ns);
}

/* Whether a held call is on time on the present grid, as the one after the call before it. */
static bool confirms_grid(const struct sv_ros2_timer *timer, size_t index)
{
	const struct sv_ros2_call *call = &timer->held.items[index];
	const int64_t late_ns = call->start_ns - timer->period_ns -
				round_down(timer, timer->due_ns, call[-1].start_ns);

	return late_ns >= 0 && late_ns <= tolerance_of(timer);
}

static bool give(struct sv_ros2_timer *timer, const struct sv_ros2_call *call,
		 struct sv_track_store *track_store)
{
	const struct sv_stage stages[] = { { "the wait to start", call->thread, timer->due_ns },
					   { "callback", call->thread, call->start_ns } };
	const struct sv_recorded_job job = { timer->due_ns,    call->start_ns,
					     call->stop_ns,    SV_UNKNOWN,
					     call->position,   .estimated = timer->moves > 0,
					     .stages = stages, .stage_count = SV_COUNT(stages) };

	const int64_t passed_ns = round_down(timer, timer->due_ns, call->start_ns);

	timer->has_fired = true;
	timer->may_be_due =
		passed_ns > timer->due_ns && call->start_ns - passed_ns <= tolerance_of(timer);
	timer->due_ns = passed_ns + timer->period_ns;
	return sv_add_recorded_job(track_store, timer->track, &job);
}

static void move_grid(struct sv_ros2_timer *timer, int64_t start_ns)
{
	if (!timer->moves++)
		timer->first_move_ns = start_ns;
	timer->due_ns = start_ns;
}

/* Brings the due time to that of a call which cannot have had the expected one. */
static void adjust_due(struct sv_ros2_timer *timer, const struct sv_ros2_call *call)
{
	const int64_t start_ns = call->start_ns, tolerance_ns = tolerance_of(timer);

	/* A timer waits unserved until its node begins to spin, which is no miss. */
	if (!timer->has_fired || call->after_loss)
		timer->due_ns = sv_max(timer->due_ns, round_down(timer, timer->due_ns, start_ns));
	if (start_ns >= timer->due_ns)
		return;
	/* rcl reads the clock a moment before each event: the grid may be a little earlier than it
	 * seemed, and the last call may have been just before a time that it seemed to be after. */
	if (timer->due_ns - start_ns <= tolerance_ns)
		timer->due_ns = start_ns;
	else if (timer->may_be_due)
		timer->due_ns -= timer->period_ns;
	else
		move_grid(timer, start_ns);
}

static bool is_confirmed_after(const struct sv_ros2_timer *timer, size_t index)
{
	while (++index < timer->held.count)
		if (confirms_grid(timer, index))
			return true;
	return false;
}

/* Gives the held calls whose releases are settled. With `all`, no more calls will come. */
static bool settle(struct sv_ros2_timer *timer, bool all, struct sv_track_store *track_store)
{
	size_t next = 0;
	bool ok = true;

	for (; ok && next < timer->held.count; next++) {
		const struct sv_ros2_call *call = &timer->held.items[next];
		const size_t left = timer->held.count - next;

		adjust_due(timer, call);
		if (!is_explained(timer, call) && !is_confirmed_after(timer, next)) {
			if (!all && left < MOST_HELD)
				break;
			/* The last few calls of a trace may well all be a little late. */
			if (left > FEW_CALLS || call->start_ns - timer->due_ns >= timer->period_ns)
				move_grid(timer, call->start_ns);
		}
		ok = give(timer, call, track_store);
	}
	SV_DROP_FIRST(timer->held, next);
	return ok;
}

bool sv_ros2_timer_add(struct sv_ros2_timer *timer, const struct sv_ros2_call *call,
		       struct sv_track_store *track_store)
{
	return SV_APPEND(timer->held, *call) && settle(timer, false, track_store);
}

bool sv_ros2_timer_flush(struct sv_ros2_timer *timer, struct sv_track_store *track_store)
{
	return settle(timer, true, track_store);
}
