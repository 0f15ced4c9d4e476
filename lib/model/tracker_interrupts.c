/* The tracker's events for interrupt handlers. */
#include "model/tracker.h"

static bool add_track(struct sv_tracker *tracker, uint32_t cpu)
{
	struct sv_error error;
	const uint32_t index = sv_track_store_track(
		tracker->track_store, SV_NONE, SV_TRACK_INTERRUPTS,
		sv_plain_integer(tracker->registry->processors.items[cpu].id).text, &error);

	if (index == SV_NONE)
		return false;
	tracker->track_store->tracks.items[index].owner = cpu;
	tracker->track_store->tracks.items[index].uncounted = true;
	tracker->registry->processors.items[cpu].interrupt_track = index;
	return true;
}

void sv_tracker_enter_interrupt(struct sv_tracker *tracker, uint32_t cpu, uint32_t name,
				int64_t position)
{
	tracker->out_of_memory |= !SV_EXTEND(tracker->interrupts, (size_t)cpu + 1);
	if (tracker->out_of_memory)
		return;

	struct sv_interrupt_stack *stack = &tracker->interrupts.items[cpu];
	const struct sv_span span = { .start_ns = tracker->now_ns,
				      .position = position,
				      .name = name };
	uint32_t handle = SV_NONE;

	if (stack->depth == SV_MOST_NESTED_INTERRUPTS)
		return;
	if (tracker->keeps_interrupts && tracker->now_ns >= tracker->interrupts_from_ns) {
		const uint32_t *track = &tracker->registry->processors.items[cpu].interrupt_track;

		if (*track != SV_NONE || add_track(tracker, cpu))
			handle = sv_track_store_begin(tracker->track_store, *track, span);
		tracker->out_of_memory = handle == SV_NONE;
	}
	stack->starts_ns[stack->depth] = tracker->now_ns;
	stack->names[stack->depth] = name;
	stack->spans[stack->depth++] = handle;
}

bool sv_tracker_in_interrupt(const struct sv_tracker *tracker, uint32_t cpu)
{
	return cpu < tracker->interrupts.count && tracker->interrupts.items[cpu].depth;
}

uint32_t sv_tracker_interrupt(const struct sv_tracker *tracker, uint32_t cpu)
{
	const struct sv_interrupt_stack *stacks = tracker->interrupts.items;

	return sv_tracker_in_interrupt(tracker, cpu) ? stacks[cpu].names[stacks[cpu].depth - 1]
						     : SV_NONE;
}

static void leave(struct sv_tracker *tracker, uint32_t cpu, int64_t time_ns)
{
	struct sv_interrupt_stack *stack = &tracker->interrupts.items[cpu];
	const uint32_t handle = stack->spans[--stack->depth];
	const struct sv_interrupt interrupt = { stack->starts_ns[stack->depth], time_ns, cpu,
						stack->names[stack->depth] };

	SV_TELL_SINKS(tracker, interrupt, &interrupt);
	if (handle != SV_NONE)
		sv_track_store_end(tracker->track_store, handle, time_ns);
}

void sv_tracker_leave_interrupt(struct sv_tracker *tracker, uint32_t cpu)
{
	if (sv_tracker_in_interrupt(tracker, cpu))
		leave(tracker, cpu, tracker->now_ns);
}

void sv_tracker_leave_interrupts(struct sv_tracker *tracker, uint32_t cpu, int64_t time_ns)
{
	while (sv_tracker_in_interrupt(tracker, cpu))
		leave(tracker, cpu, time_ns);
}
