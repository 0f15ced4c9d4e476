#include "formats/linux/agenda.h"

static int64_t next_release_ns(const struct sv_linux_thread *thread)
{
	return thread->now.released < thread->plan.jobs.count
		       ? thread->plan.jobs.items[thread->now.released].release_ns
		       : INT64_MAX;
}

static int64_t next_end_ns(const struct sv_linux_thread *thread)
{
	return thread->now.ended < thread->now.released
		       ? thread->plan.jobs.items[thread->now.ended].end_ns
		       : INT64_MAX;
}

static void sink(struct sv_linux_agenda *agenda, size_t at)
{
	struct sv_linux_due *heap = agenda->heap.items;
	const struct sv_linux_due due = heap[at];

	for (size_t child; (child = 2 * at + 1) < agenda->heap.count; at = child) {
		child += child + 1 < agenda->heap.count &&
			 heap[child + 1].time_ns < heap[child].time_ns;
		if (due.time_ns <= heap[child].time_ns)
			break;
		heap[at] = heap[child];
	}
	heap[at] = due;
}

bool sv_linux_agenda_fill(struct sv_linux_agenda *agenda, const struct sv_linux_machine *machine)
{
	for (uint32_t i = 0; i < machine->threads.count; i++) {
		const struct sv_linux_due due = { next_release_ns(&machine->threads.items[i]), i };

		if (due.time_ns != INT64_MAX && !SV_APPEND(agenda->heap, due))
			return false;
	}
	for (size_t i = agenda->heap.count / 2; i-- > 0;)
		sink(agenda, i);
	return true;
}

static void take_step(struct sv_tracker *tracker, struct sv_linux_thread *thread)
{
	struct sv_linux_thread_state *now = &thread->now;
	bool moves_on;

	if (next_end_ns(thread) <= next_release_ns(thread)) {
		moves_on = thread->plan.jobs.items[now->ended++].ends_running;
		sv_track_end(tracker, now->task, (uint32_t)now->ended, SV_JOB_FINISHED, false);
	} else {
		const struct sv_release release = { next_release_ns(thread), SV_UNKNOWN,
						    (uint32_t)now->released + 1, true };

		moves_on = now->released++ == now->ended;
		sv_track_release(tracker, now->task, &release);
	}
	if (moves_on)
		sv_track_run_on(tracker, now->task, sv_linux_current_job(thread));
}

void sv_linux_agenda_advance(struct sv_linux_agenda *agenda, struct sv_linux_machine *machine,
			     int64_t time_ns)
{
	while (agenda->heap.count && agenda->heap.items[0].time_ns <= time_ns) {
		struct sv_linux_due *due = &agenda->heap.items[0];
		struct sv_linux_thread *thread = &machine->threads.items[due->thread];

		sv_track_time(machine->tracker, sv_max(due->time_ns, machine->start_ns));
		take_step(machine->tracker, thread);
		due->time_ns = sv_min(next_release_ns(thread), next_end_ns(thread));
		sink(agenda, 0);
	}
}
