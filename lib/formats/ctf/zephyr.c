#include "formats/ctf/zephyr.h"

#include "formats/span_deadlines.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum role {
	NO_ROLE,
	SWITCHED_IN,
	SWITCHED_OUT,
	READY,
	PENDS,
	ABORTS,
	PRIORITY,
	NAMES, /* it only names a thread */
	WAITS_FOR_LOCK,
	ISR_ENTER,
	ISR_EXIT,
	IDLES,
	INSTANT,
};

#define THREAD "thread_id", "?name"

static const struct sv_ctf_rule rules[] = {
	{ "thread_switched_in", SWITCHED_IN, { THREAD } },
	{ "thread_switched_out", SWITCHED_OUT, { THREAD } },
	{ "thread_ready", READY, { THREAD } },
	{ "thread_sched_ready", READY, { THREAD } },
	{ "thread_pending", PENDS, { THREAD } },
	{ "thread_sched_pend", PENDS, { THREAD } },
	{ "thread_suspend", PENDS, { THREAD } },
	{ "thread_sched_suspend", PENDS, { THREAD } },
	{ "thread_abort", ABORTS, { THREAD } },
	{ "thread_sched_abort", ABORTS, { THREAD } },
	{ "thread_*priority_set", PRIORITY, { THREAD, "prio" } },
	{ "thread_name_set", NAMES, { THREAD } },
	{ "mutex_lock_blocking", WAITS_FOR_LOCK, { "id" } },
	{ "isr_enter", ISR_ENTER, { NULL } },
	{ "isr_exit*", ISR_EXIT, { NULL } },
	{ "idle", IDLES, { NULL } },
	{ "named_event", INSTANT, { "name" } },
};

enum state {
	UNSEEN,
	RUNNABLE,
	RUNNING,
	PENDING, /* it runs, and is about to sleep */
	/* It has left with no reason given. Some versions trace no k_sleep(), so it was preempted
	 * only if it comes back without a wake-up. */
	AWAY,
	ASLEEP,
	EXITING,
	DEAD,
};

struct sv_zephyr_thread {
	enum state state;
	bool is_named, asked, lacks_events;
	uint32_t lock; /* the name of the mutex that it waits for, plus one; or 0 */
	int64_t left_ns;
	uint32_t jobs;
	uint32_t track; /* of its instants, plus one; 0 until it has any */
	struct sv_inference inference;
};

bool sv_is_zephyr(const struct sv_ctf_types *types)
{
	const struct sv_ctf_type *type = sv_ctf_find_type(types, "thread_switched_in");

	return type && sv_ctf_find_field(type, "thread_id") != SV_NONE;
}

bool sv_zephyr_start(struct sv_zephyr *zephyr, struct sv_error *error)
{
	struct sv_registry *registry = zephyr->tracker->registry;

	zephyr->running = zephyr->last_out = SV_NONE;
	zephyr->output.tracker = zephyr->tracker;
	zephyr->bindings = sv_ctf_bind(zephyr->types, rules, SV_COUNT(rules));
	zephyr->handler_name = sv_names_add(&zephyr->tracker->track_store->names, "ISR", 3);
	zephyr->processor = sv_registry_processor(registry, 0, error);
	registry->info.scheduler = (struct sv_scheduler_traits){ .interrupts_wake = true,
								 .lacks_job_deadlines = true,
								 .has_run_queues = true };
	registry->info.dispatch_record = "thread_switched_in";
	registry->info.hides_waits = registry->info.hides_jobs = !zephyr->traits->has_wakeups;
	return zephyr->processor != SV_NONE &&
	       ((zephyr->bindings && zephyr->handler_name != SV_NONE) || sv_fail_memory(error));
}

void sv_zephyr_free(struct sv_zephyr *zephyr)
{
	for (size_t i = 0; i < zephyr->threads.count; i++)
		sv_inference_free(&zephyr->threads.items[i].inference);
	free(zephyr->threads.items);
	free(zephyr->bindings);
	free(zephyr->output.jobs.items);
	free(zephyr->output.responses.items);
	*zephyr = (struct sv_zephyr){ 0 };
}

static struct sv_task *task_of(const struct sv_zephyr *zephyr, uint32_t index)
{
	return &zephyr->tracker->registry->tasks.items[index];
}

static void ask_for_jobs(struct sv_zephyr *zephyr, uint32_t index)
{
	const struct sv_task *task = task_of(zephyr, index);
	struct sv_task_params given, if_periodic;
	struct sv_error error;

	if (!sv_find_task_params(zephyr->settings, task->id, task->name, SV_UNKNOWN, &given,
				 &error) ||
	    !sv_find_task_params(zephyr->settings, task->id, task->name, 1, &if_periodic, &error)) {
		zephyr->tracker->out_of_memory = true;
		return;
	}

	const bool is_given = given.period_ns != SV_UNKNOWN || given.deadline_ns != SV_UNKNOWN,
		   implicit = !is_given && if_periodic.deadline_ns != SV_UNKNOWN;

	sv_inference_request(&zephyr->threads.items[index].inference,
			     (struct sv_job_request){ is_given || implicit, implicit,
						      given.period_ns, given.deadline_ns,
						      SV_UNKNOWN, is_given || implicit });
}

/* Passes on what the thread's inference has put out. */
static void collect(struct sv_zephyr *zephyr, uint32_t index)
{
	struct sv_zephyr_thread *thread = &zephyr->threads.items[index];
	struct sv_job_output *output = &zephyr->output;

	for (size_t i = 0; i < output->responses.count && !thread->lacks_events; i++)
		sv_tracker_sample(
			zephyr->tracker,
			&(struct sv_sample){
				output->responses.items[i].to_ns, SV_SAMPLE_RESPONSE, index,
				.duration_ns = sv_range_length(output->responses.items[i]) });
	for (size_t i = 0; i < output->jobs.count; i++) {
		output->jobs.items[i].number = ++thread->jobs;
		sv_tracker_whole_job(zephyr->tracker, &output->jobs.items[i]);
	}
	output->responses.count = output->jobs.count = 0;
}

static void infer(struct sv_zephyr *zephyr, uint32_t index, struct sv_thread_event event)
{
	struct sv_zephyr_thread *thread = &zephyr->threads.items[index];

	if (!thread->asked)
		ask_for_jobs(zephyr, index);
	thread->asked = true;
	if (zephyr->traits->has_wakeups)
		sv_inference_add(&thread->inference, &event);
	collect(zephyr, index);
}

static void infer_now(struct sv_zephyr *zephyr, uint32_t index, enum sv_thread_event_kind kind)
{
	infer(zephyr, index,
	      (struct sv_thread_event){ zephyr->tracker->now_ns, kind,
					.cpu = kind == SV_THREAD_RUNS ? zephyr->processor : 0 });
}

/* A wait for a mutex is within a job, whatever its rhythm. */
static void fall_asleep(struct sv_zephyr *zephyr, uint32_t index, int64_t since_ns)
{
	struct sv_zephyr_thread *thread = &zephyr->threads.items[index];

	if (since_ns < zephyr->tracker->now_ns)
		sv_tracker_counter_since(zephyr->tracker, since_ns, SV_COUNTER_BLOCKED, index,
					 SV_BLOCKED);
	sv_tracker_block(zephyr->tracker, index, SV_BLOCKED);
	if (thread->state != UNSEEN)
		infer(zephyr, index,
		      (struct sv_thread_event){ since_ns, .kind = thread->lock
									  ? SV_THREAD_BLOCKS
									  : SV_THREAD_SLEEPS });
	thread->state = ASLEEP;
}

static void find_preempted(struct sv_zephyr *zephyr, uint32_t index)
{
	struct sv_zephyr_thread *thread = &zephyr->threads.items[index];

	sv_tracker_preempted_since(zephyr->tracker, index, thread->left_ns);
	infer(zephyr, index,
	      (struct sv_thread_event){ thread->left_ns, .kind = SV_THREAD_PREEMPTED });
	thread->state = RUNNABLE;
}

static void die(struct sv_zephyr *zephyr, uint32_t index)
{
	struct sv_zephyr_thread *thread = &zephyr->threads.items[index];

	sv_tracker_block(zephyr->tracker, index, SV_BLOCKED);
	sv_inference_exit(&thread->inference, zephyr->tracker->now_ns);
	collect(zephyr, index);
	thread->state = DEAD;
}

static void switch_out(struct sv_zephyr *zephyr, uint32_t index)
{
	struct sv_zephyr_thread *thread = &zephyr->threads.items[index];

	sv_tracker_stop(zephyr->tracker, index, SV_STOP_OTHER);
	zephyr->running = SV_NONE;
	thread->left_ns = zephyr->tracker->now_ns;
	if (thread->state == EXITING)
		die(zephyr, index);
	else if (thread->state == PENDING || !zephyr->traits->has_wakeups)
		fall_asleep(zephyr, index, thread->left_ns);
	else
		thread->state = AWAY;
}

/* A full buffer drops events, and leaves no mark. */
static void lose_track(struct sv_zephyr *zephyr, uint32_t index)
{
	sv_tracker_stop(zephyr->tracker, index, SV_STOP_OTHER);
	infer_now(zephyr, index, SV_THREAD_LOST);
	zephyr->threads.items[index].lacks_events = true;
	zephyr->threads.items[index].state = RUNNABLE;
	zephyr->running = SV_NONE;
	zephyr->unexpected_switches++;
}

/* The index is SV_NONE for the idle thread, which is no task. */
static void switch_in(struct sv_zephyr *zephyr, uint32_t index)
{
	struct sv_tracker *tracker = zephyr->tracker;

	if (zephyr->running != SV_NONE && zephyr->running != index)
		lose_track(zephyr, zephyr->running);
	zephyr->has_switched = true;
	if (index == SV_NONE) {
		if (zephyr->last_out != SV_NONE)
			sv_tracker_point_event(tracker, SV_POINT_DISPATCH, zephyr->last_out,
					       zephyr->processor);
		return;
	}

	struct sv_zephyr_thread *thread = &zephyr->threads.items[index];

	if (thread->state == AWAY)
		find_preempted(zephyr, index);
	if (thread->state == ASLEEP && zephyr->traits->has_wakeups)
		lose_track(zephyr, index);
	sv_tracker_run(tracker, index, zephyr->processor, SV_NO_JOB);
	thread->state = RUNNING;
	zephyr->running = index;
	infer_now(zephyr, index, SV_THREAD_RUNS);
}

static void make_ready(struct sv_zephyr *zephyr, uint32_t index)
{
	struct sv_tracker *tracker = zephyr->tracker;
	struct sv_zephyr_thread *thread = &zephyr->threads.items[index];
	const uint32_t waker =
		sv_tracker_in_interrupt(tracker, zephyr->processor) ? SV_NONE : zephyr->running;
	const enum state state = thread->state;
	const uint32_t lock = thread->lock;

	if (state == RUNNABLE || state == RUNNING || state == EXITING)
		return;
	if (state == AWAY || state == UNSEEN)
		fall_asleep(zephyr, index, thread->left_ns);
	thread->state = state == PENDING ? RUNNING : RUNNABLE;
	thread->lock = 0;
	if (state == DEAD || (state == UNSEEN && waker != SV_NONE)) {
		sv_tracker_ready(tracker, index);
		sv_inference_start_up(&thread->inference);
		return;
	}
	/* A job may end here although the thread runs on, so its slice does. */
	if (state == PENDING)
		sv_tracker_run_on(tracker, index, SV_NO_JOB);
	sv_tracker_wake(tracker, index, zephyr->has_interrupts || lock ? waker : SV_NONE);
	if (lock)
		sv_tracker_point_event(tracker, SV_POINT_AWAITED_LOCK, index, lock - 1);
	infer(zephyr, index,
	      (struct sv_thread_event){ tracker->now_ns, SV_THREAD_WOKEN,
					.waker = { waker == SV_NONE         ? SV_WAKER_TIMER
						   : zephyr->has_interrupts ? SV_WAKER_THREAD
									    : SV_WAKER_UNKNOWN,
						   zephyr->has_interrupts ? waker : SV_NONE },
					.expiry_ns = SV_UNKNOWN });
}

/* A thread may suspend or abort another. */
static void stop(struct sv_zephyr *zephyr, uint32_t index, bool for_good)
{
	struct sv_zephyr_thread *thread = &zephyr->threads.items[index];

	if (thread->state == AWAY)
		find_preempted(zephyr, index);
	if (index == zephyr->running)
		thread->state = for_good || thread->state == EXITING ? EXITING : PENDING;
	else if (for_good && thread->state != DEAD)
		die(zephyr, index);
	else if (thread->state == RUNNABLE || thread->state == UNSEEN)
		fall_asleep(zephyr, index, zephyr->tracker->now_ns);
}

static void await_lock(struct sv_zephyr *zephyr, int64_t address)
{
	struct sv_zephyr_thread *thread = &zephyr->threads.items[zephyr->running];
	char name[32];

	snprintf(name, sizeof(name), "0x%" PRIx64, (uint64_t)address);
	thread->lock = sv_names_add(&zephyr->tracker->track_store->names, name, strlen(name)) + 1;
	zephyr->tracker->out_of_memory |= !thread->lock;
}

static bool add_instant(struct sv_zephyr *zephyr, const struct sv_record_note *note,
			struct sv_ctf_value name, struct sv_error *error)
{
	struct sv_track_store *store = zephyr->tracker->track_store;
	const struct sv_task *task = note->task == SV_NONE ? NULL : task_of(zephyr, note->task);
	uint32_t *known = task ? &zephyr->threads.items[note->task].track : &zephyr->other_track;
	const struct sv_instant instant = { note->time_ns, note->position,
					    sv_names_add(&store->names, name.text, name.length) };

	if (!*known) {
		*known = sv_track_store_track(store, SV_NONE, SV_TRACK_THREAD,
					      sv_plain_integer(task ? task->id : 0).text, error) +
			 1;
		if (!*known || !sv_heading_rename(&store->tracks.items[*known - 1].heading,
						  task ? task->name : "interrupts", error))
			return false;
		store->tracks.items[*known - 1].owner = note->task;
	}
	zephyr->tracker->registry->info.has_spans = true;
	return (instant.name != SV_NONE &&
		sv_track_add_instant(&store->tracks.items[*known - 1], instant)) ||
	       sv_fail_memory(error);
}

static bool is_idle(struct sv_zephyr *zephyr, const struct sv_ctf_value *values)
{
	const char *name = values[1].text;
	const bool by_name = strncmp(name, "idle", 4) == 0 &&
			     (!name[4] || (name[4] == ' ' && sv_is_digit(name[5])));

	zephyr->has_named_idle |= by_name;
	return by_name ||
	       (zephyr->traits->has_unnamed_idle && values->number == zephyr->traits->idle_id);
}

/* Finds or adds the thread with that id and name, which is "unknown" until it is set. Until then
 * it goes by its address. SV_NONE on failure. */
static uint32_t find_thread(struct sv_zephyr *zephyr, const struct sv_ctf_value *values,
			    struct sv_error *error)
{
	struct sv_registry *registry = zephyr->tracker->registry;
	const uint32_t index = sv_registry_task(registry, values->number, error);
	const bool is_new = index == zephyr->threads.count;
	const bool is_named = values[1].length && strcmp(values[1].text, "unknown") != 0;
	char address[32];

	if (index == SV_NONE)
		return SV_NONE;
	if (is_new &&
	    !SV_APPEND(zephyr->threads,
		       (struct sv_zephyr_thread){
			       .inference = sv_inference_begin(&zephyr->output, index, 0,
							       zephyr->settings->find_params) })) {
		sv_fail_memory(error);
		return SV_NONE;
	}
	if (!is_new && (!is_named || strcmp(task_of(zephyr, index)->name, values[1].text) == 0))
		return index;
	snprintf(address, sizeof(address), "0x%" PRIx64, (uint64_t)values->number);
	task_of(zephyr, index)->kind = SV_TASK_REAL_TIME;
	zephyr->threads.items[index].is_named = is_named;
	zephyr->threads.items[index].asked = false;
	return sv_registry_name_task(registry, index, is_named ? values[1].text : address, error)
		       ? index
		       : SV_NONE;
}

static void take_thread_event(struct sv_zephyr *zephyr, enum role role, uint32_t index,
			      const struct sv_ctf_value *values)
{
	if (role == SWITCHED_IN) {
		switch_in(zephyr, index);
	} else if (role == SWITCHED_OUT) {
		sv_tracker_leave_interrupts(zephyr->tracker, zephyr->processor,
					    zephyr->tracker->now_ns);
		if (index != zephyr->running && zephyr->running != SV_NONE)
			lose_track(zephyr, zephyr->running);
		else if (index != zephyr->running && zephyr->has_switched)
			lose_track(zephyr, index);
		else if (index == zephyr->running && index != SV_NONE)
			switch_out(zephyr, index);
		zephyr->last_out = index == SV_NONE ? zephyr->last_out : index;
	} else if (index == SV_NONE) {
		return;
	} else if (role == READY) {
		make_ready(zephyr, index);
	} else if (role == PENDS || role == ABORTS) {
		stop(zephyr, index, role == ABORTS);
	} else if (role == PRIORITY) {
		sv_tracker_counter(zephyr->tracker, SV_COUNTER_PRIORITY, index,
				   (double)values[2].number);
	}
}

/* Whether the event shows a trait that the events before it were read without. */
static bool learn(struct sv_zephyr *zephyr, enum role role)
{
	struct sv_zephyr_traits *traits = zephyr->traits;

	if (role == READY && !traits->has_wakeups) {
		traits->has_wakeups = true;
		return true;
	}
	if (role != IDLES || zephyr->running == SV_NONE || zephyr->has_named_idle ||
	    traits->has_unnamed_idle || zephyr->threads.items[zephyr->running].is_named)
		return false;
	traits->idle_id = task_of(zephyr, zephyr->running)->id;
	return traits->has_unnamed_idle = true;
}

enum sv_step sv_zephyr_take(struct sv_zephyr *zephyr, const struct sv_ctf_event *event,
			    struct sv_record_note *note, struct sv_error *error)
{
	const struct sv_ctf_binding *binding = &zephyr->bindings[event->type];
	const enum role role = binding->role;
	struct sv_tracker *tracker = zephyr->tracker;
	struct sv_ctf_value values[SV_CTF_MOST_BOUND];
	uint32_t subject = SV_NONE;

	if (learn(zephyr, role))
		return SV_STEP_RESTART;
	sv_ctf_get_values(&zephyr->types->list.items[event->type], binding, event, values);
	if (role && role <= NAMES && !is_idle(zephyr, values) &&
	    (subject = find_thread(zephyr, values, error)) == SV_NONE)
		return SV_STEP_FAILED;
	note->cpu = zephyr->processor;
	note->task = role == SWITCHED_IN || role == SWITCHED_OUT ? subject : zephyr->running;
	note->about = subject != SV_NONE && subject != note->task && values->number <= UINT32_MAX
			      ? (uint32_t)values->number
			      : 0;
	sv_tracker_record(tracker, note);
	switch (role) {
	case WAITS_FOR_LOCK:
		if (zephyr->running != SV_NONE)
			await_lock(zephyr, values->number);
		break;
	case ISR_ENTER:
		zephyr->has_interrupts = true;
		sv_tracker_enter_interrupt(tracker, zephyr->processor, zephyr->handler_name,
					   event->position);
		break;
	case ISR_EXIT:
		sv_tracker_leave_interrupt(tracker, zephyr->processor);
		break;
	case INSTANT:
		return sv_step_of(add_instant(zephyr, note, *values, error));
	default:
		take_thread_event(zephyr, role, subject, values);
		break;
	}
	return SV_STEP_MORE;
}

static void warn_of_jobs(const struct sv_zephyr *zephyr, uint32_t index)
{
	static const char *const reasons[] = {
		"has no jobs, since the recording has no thread_ready events; record with a version of Zephyr that traces them",
		"has no jobs: the recording shows no wake-up that releases one; record it for longer",
		"lacks some of its switches or wake-ups; raise CONFIG_TRACING_BUFFER_SIZE",
		"was at work under another name; choose it by its id",
		"has a wait that may be within a job or between two, and missed its deadline on one reading; record more of its jobs",
		"slept to the end, past a release and its deadline, and may be deadlocked",
	};
	const struct sv_zephyr_thread *thread = &zephyr->threads.items[index];
	const struct sv_inference *inference = &thread->inference;
	const bool holds[] = { !zephyr->traits->has_wakeups,
			       !thread->jobs,
			       thread->lacks_events,
			       inference->had_unwanted_jobs,
			       inference->ambiguity && inference->ambiguity != SV_AMBIGUOUS_END,
			       inference->ambiguity == SV_AMBIGUOUS_END };
	unsigned reason = 0;

	while (reason < SV_COUNT(holds) && !holds[reason])
		reason++;
	if (reason == SV_COUNT(holds) || !inference->request.wanted ||
	    (inference->request.implicit && !thread->jobs))
		return;

	struct sv_warning *warning = sv_warn(zephyr->settings->warnings, SV_WARN_INCONCLUSIVE,
					     "misses may go unseen: %s %s",
					     task_of(zephyr, index)->name, reasons[reason]);

	warning->task = index;
	warning->reason = reason;
}

void sv_zephyr_finish(struct sv_zephyr *zephyr)
{
	sv_tracker_idle(zephyr->tracker, zephyr->processor);
	for (uint32_t index = 0; index < zephyr->threads.count; index++) {
		struct sv_zephyr_thread *thread = &zephyr->threads.items[index];
		struct sv_inference *inference = &thread->inference;

		if (thread->state == AWAY)
			find_preempted(zephyr, index);
		if (!thread->asked)
			ask_for_jobs(zephyr, index);
		if (thread->state != DEAD)
			sv_inference_end(inference, zephyr->tracker->now_ns);
		collect(zephyr, index);

		const double period_ns = inference->lookahead.rhythm.grid.period_ns;

		task_of(zephyr, index)->period_ns = period_ns > 0 ? llround(period_ns) : SV_UNKNOWN;
		task_of(zephyr, index)->job_rule =
			thread->jobs ? sv_inference_rule_words(inference) : NULL;
		warn_of_jobs(zephyr, index);
	}
	if (zephyr->unexpected_switches)
		sv_warn(zephyr->settings->warnings, SV_WARN_NOTE,
			"%s %s not follow from the events before: some were dropped, so run times may be wrong",
			sv_count(zephyr->unexpected_switches).text,
			sv_plural(zephyr->unexpected_switches, "switch does", "switches do"));
}
