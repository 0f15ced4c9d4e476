#include "formats/linux/ledger.h"

enum {
	ONLY_TASK = 0
};

static bool take_job(void *self, const struct sv_job *job)
{
	struct sv_linux_ledger *ledger = self;
	struct sv_job found = *job;

	if (ledger->spoilt)
		return true;
	found.task = ledger->task;
	ledger->slept_through += ledger->skipped;
	if (job->deadline_ns != SV_UNKNOWN && job->end_ns <= job->deadline_ns)
		ledger->margin_ns = sv_min(ledger->margin_ns, job->deadline_ns - job->end_ns +
								      ledger->moved_before_ns);
	return SV_APPEND(ledger->outlet->jobs, found);
}

static bool take_mark(void *self, const struct sv_point_event *mark)
{
	const struct sv_linux_ledger *ledger = self;

	if (mark->kind == SV_POINT_MIGRATION && mark->time_ns >= ledger->counts_from_ns)
		sv_tracker_point_event_since(ledger->outlet->tracker, mark->time_ns, mark->kind,
					     ledger->task, mark->where);
	return true;
}

static struct sv_sink sink_of(struct sv_linux_ledger *ledger)
{
	return (struct sv_sink){ ledger, .job = take_job, .point = take_mark };
}

void sv_linux_ledger_start(struct sv_linux_ledger *ledger, struct sv_linux_outlet *outlet,
			   uint32_t task)
{
	*ledger = (struct sv_linux_ledger){
		.tracker = { .sinks = { sink_of(ledger) }, .sink_count = 1, .now_ns = INT64_MIN },
		.outlet = outlet,
		.task = task,
		.counts_from_ns = outlet->tracker->now_ns,
		.latest.time_ns = INT64_MIN,
		.margin_ns = INT64_MAX,
	};
	sv_tracker_expect_whole_jobs(outlet->tracker, task);
}

bool sv_linux_ledger_copy(struct sv_linux_ledger *copy, const struct sv_linux_ledger *ledger,
			  struct sv_linux_outlet *outlet)
{
	const struct sv_sink sink = sink_of(copy);

	*copy = *ledger;
	copy->outlet = outlet;
	return sv_tracker_copy(&copy->tracker, &ledger->tracker, &sink);
}

static void pass_time(struct sv_linux_ledger *ledger, int64_t time_ns)
{
	struct sv_tracker *tracker = &ledger->tracker;

	if (ledger->due && ledger->latest.time_ns <= sv_max(time_ns, tracker->now_ns)) {
		tracker->now_ns = sv_max(tracker->now_ns, ledger->latest.time_ns);
		sv_tracker_release(tracker, ONLY_TASK, &ledger->latest);
		sv_tracker_run_on(tracker, ONLY_TASK, ledger->opened);
		ledger->due = false;
	}
	tracker->now_ns = sv_max(tracker->now_ns, time_ns);
}

void sv_linux_ledger_take(struct sv_linux_ledger *ledger, const struct sv_linux_act *act)
{
	struct sv_tracker *tracker = &ledger->tracker;

	pass_time(ledger, act->time_ns);
	switch (act->kind) {
	case SV_LINUX_WOKEN:
		if (ledger->asleep)
			pass_time(ledger, act->time_ns + act->delay_ns);
		sv_tracker_ready(tracker, ONLY_TASK);
		break;
	case SV_LINUX_RAN:
		sv_tracker_run(tracker, ONLY_TASK, act->processor,
			       ledger->open && !ledger->due ? ledger->opened : SV_NO_JOB);
		break;
	case SV_LINUX_SLEPT:
	case SV_LINUX_STALLED:
		sv_tracker_stop(tracker, ONLY_TASK, SV_STOP_OTHER);
		sv_tracker_block(tracker, ONLY_TASK);
		break;
	case SV_LINUX_LEFT:
	case SV_LINUX_YIELDED:
		sv_tracker_stop(tracker, ONLY_TASK, SV_STOP_PREEMPTED);
		break;
	case SV_LINUX_VANISHED:
		sv_tracker_stop(tracker, ONLY_TASK, SV_STOP_OTHER);
		sv_tracker_ready(tracker, ONLY_TASK);
		ledger->spoilt = true;
		break;
	case SV_LINUX_CALLED:
		break;
	}
	ledger->asleep = sv_linux_is_sleep(act);
	ledger->outlet->tracker->out_of_memory |= tracker->out_of_memory;
}

void sv_linux_ledger_open(struct sv_linux_ledger *ledger, int64_t release_ns, int64_t deadline_ns)
{
	release_ns = sv_max(release_ns, ledger->latest.time_ns);
	ledger->latest = (struct sv_release){ release_ns,
					      deadline_ns == SV_UNKNOWN ? SV_UNKNOWN
									: release_ns + deadline_ns,
					      ++ledger->opened, true };
	ledger->open = ledger->due = true;
	ledger->spoilt = false;
	ledger->skipped = 0;
	ledger->moved_before_ns = ledger->moved_ns;
}

void sv_linux_ledger_close(struct sv_linux_ledger *ledger, int64_t time_ns)
{
	if (!ledger->open)
		return;
	pass_time(ledger, sv_max(time_ns, ledger->latest.time_ns));
	sv_tracker_end(&ledger->tracker, ONLY_TASK, ledger->opened, SV_JOB_FINISHED, false);
	sv_tracker_run_on(&ledger->tracker, ONLY_TASK, SV_NO_JOB);
	ledger->open = false;
	ledger->outlet->tracker->out_of_memory |= ledger->tracker.out_of_memory;
}

void sv_linux_ledger_drop(struct sv_linux_ledger *ledger)
{
	ledger->spoilt = true;
	if (ledger->due)
		ledger->open = ledger->due = false;
	sv_linux_ledger_close(ledger, INT64_MIN);
}

void sv_linux_ledger_end(struct sv_linux_ledger *ledger, int64_t end_ns)
{
	pass_time(ledger, end_ns);
	sv_tracker_finish(&ledger->tracker);
	ledger->open = ledger->due = false;
	ledger->outlet->tracker->out_of_memory |= ledger->tracker.out_of_memory;
}
