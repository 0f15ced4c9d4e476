#include "jobs/inference.h"

#include <math.h>
#include <stdlib.h>

enum {
	FEWEST_RELEASES = 3,   /* that show what releases a thread */
	FEWEST_IRREGULAR = 40, /* timed sleeps that show that there is no rhythm to find */
	EVENTS_DROPPED_AT_ONCE = 64,
};

/* A thread's last stretch of work may be its clean-up, so it is called late only after this long.
 */
#define EXIT_GRACE_NS INT64_C(1000000000)

/* Gives the job tracker the thread's events, up to the one with that number. */
static void replay(struct sv_inference *inference, uint64_t end)
{
	const uint64_t first = inference->finder.events - inference->events.count;

	for (; first + inference->replayed < end; inference->replayed++)
		if (inference->tracker)
			sv_job_tracker_take(inference->tracker,
					    &inference->events.items[inference->replayed]);
}

static bool is_over(int64_t deadline_ns, int64_t release_ns, int64_t end_ns)
{
	return deadline_ns != SV_UNKNOWN && end_ns - release_ns > deadline_ns;
}

/* The deadline that decides whether a second reading matters. */
static int64_t strictest_deadline_ns(const struct sv_inference *inference)
{
	const int64_t chain_ns = inference->request.chain_deadline_ns;

	return chain_ns == SV_UNKNOWN                 ? inference->deadline_ns
	       : inference->deadline_ns == SV_UNKNOWN ? chain_ns
						      : sv_min(chain_ns, inference->deadline_ns);
}

static void note_ambiguity(struct sv_inference *inference, enum sv_ambiguity ambiguity,
			   int64_t time_ns)
{
	if (!inference->ambiguity) {
		inference->ambiguity = ambiguity;
		inference->ambiguous_ns = time_ns;
	}
}

static void close_job(struct sv_inference *inference, int64_t end_ns, enum sv_job_status status)
{
	const struct sv_inferred_job *job = &inference->job;
	const bool late = job->extent >= SV_PARTIAL_JOB &&
			  is_over(inference->deadline_ns, job->release_ns, end_ns);
	const bool counts = late || job->extent == SV_WHOLE_JOB;

	if (job->ambiguity && !late &&
	    is_over(strictest_deadline_ns(inference), job->earliest_ns, end_ns))
		note_ambiguity(inference, job->ambiguity, job->release_ns);
	if (counts)
		inference->last_release_ns = job->release_ns;
	if (inference->tracker)
		sv_job_tracker_close(inference->tracker, end_ns, status, counts);
	inference->job = (struct sv_inferred_job){ .extent = SV_NO_JOB_OPEN };
}

static void open_job(struct sv_inference *inference, struct sv_inferred_job job)
{
	const struct sv_job_request *request = &inference->request;
	const double period_ns = inference->lookahead.rhythm.grid.period_ns;

	if (!request->wanted || (request->implicit && period_ns == 0)) {
		inference->had_unwanted_jobs |= !request->wanted && job.extent == SV_WHOLE_JOB;
		return;
	}
	/* Jobs are in order of release, and none is from before the trace. */
	if (job.release_ns < inference->last_release_ns)
		job = (struct sv_inferred_job){ job.extent, inference->last_release_ns, false,
						SV_AMBIGUOUS_WAKEUP, job.release_ns };
	inference->job = job;
	inference->deadline_ns = request->implicit ? llround(period_ns) : request->deadline_ns;
	inference->has_recorded_releases |= job.recorded;
	if (job.extent >= SV_PARTIAL_JOB)
		sv_job_tracker_open(inference->tracker, job.release_ns, inference->deadline_ns,
				    !job.recorded);
	if (inference->lookahead.rhythm.wait_kind == SV_WAIT_RUNNABLE &&
	    strictest_deadline_ns(inference) != SV_UNKNOWN)
		note_ambiguity(inference, SV_AMBIGUOUS_YIELD, job.release_ns);
}

/* The user has said that wake-ups are the releases. What a timer's rhythm shows is the second
 * reading. */
static struct sv_inferred_job at_wakeup(const struct sv_inference *inference,
					const struct sv_wait *wait, bool parts_jobs)
{
	const struct sv_inferred_job *by_rhythm = &inference->splitter.job;
	struct sv_inferred_job job = { SV_WHOLE_JOB, .release_ns = wait->to_ns };

	if (parts_jobs) {
		job.ambiguity = SV_AMBIGUOUS_TIMER;
		job.earliest_ns = by_rhythm->release_ns;
	}
	return job;
}

/* A thread that changed its rhythm looks just like one whose timers were late from then on. */
static void compare_with_former(struct sv_inference *inference, const struct sv_wait *wait,
				struct sv_inferred_job *job)
{
	if (inference->lookahead.former.rule == SV_RULE_NONE || !sv_wait_is_timed(wait))
		return;
	if (inference->lookahead.former.rule != SV_RULE_WAKEUP && !wait->recorded &&
	    inference->lookahead.rhythm.rule != SV_RULE_RELATIVE_SLEEP) {
		job->ambiguity = SV_AMBIGUOUS_TIMER;
		job->earliest_ns =
			sv_expected_release_ns(&inference->lookahead.former, wait->from_ns);
	}
	inference->lookahead.former.rule = SV_RULE_NONE;
}

/* A thread has responses whatever the user asks, for as long as it has a period. */
static void report_response(const struct sv_inference *inference, const struct sv_inferred_job *job,
			    int64_t end_ns)
{
	if (job->extent == SV_WHOLE_JOB && inference->lookahead.rhythm.grid.period_ns > 0 &&
	    end_ns > job->release_ns && job->release_ns >= inference->start_ns &&
	    !SV_APPEND(inference->output->responses, (struct sv_range){ job->release_ns, end_ns }))
		inference->output->tracker->out_of_memory = true;
}

static void split_wait(struct sv_inference *inference, const struct sv_wait *wait,
		       const struct sv_wait *next)
{
	const struct sv_waits later = { wait + 1, inference->lookahead.waits.count -
							  inference->lookahead.split - 1 };
	const struct sv_inferred_job before = inference->splitter.job;
	const bool parts_jobs =
		sv_split(&inference->splitter, &inference->lookahead.rhythm, wait, next, later);
	struct sv_inferred_job job = inference->splitter.job;

	if (parts_jobs && wait->kind != SV_WAIT_LOSS)
		report_response(inference, &before, wait->from_ns);
	if (inference->request.period_ns == 0 && sv_may_end_job(&inference->lookahead.rhythm, wait))
		job = at_wakeup(inference, wait, parts_jobs);
	else if (parts_jobs)
		compare_with_former(inference, wait, &job);
	else
		return;
	replay(inference, wait->event);
	/* A job that was under way when events were lost is left out. */
	if (wait->kind == SV_WAIT_LOSS && !sv_wait_length(wait))
		inference->job = (struct sv_inferred_job){ .extent = SV_NO_JOB_OPEN };
	close_job(inference, wait->from_ns, SV_JOB_FINISHED);
	open_job(inference, job);
}

/* Splits the held waits before that index. `last` stands for what follows them all, or is NULL. */
static void split_until(struct sv_inference *inference, size_t end, const struct sv_wait *last)
{
	const struct sv_wait *const waits = inference->lookahead.waits.items;
	const size_t count = inference->lookahead.waits.count;

	for (size_t next = 0; inference->lookahead.split < end; inference->lookahead.split++) {
		for (next = next > inference->lookahead.split ? next
							      : inference->lookahead.split + 1;
		     next < count && !sv_may_end_job(&inference->lookahead.rhythm, &waits[next]);)
			next++;
		split_wait(inference, &waits[inference->lookahead.split],
			   next < count ? &waits[next] : last);
	}
}

static void drain(struct sv_inference *inference)
{
	while (sv_lookahead_drain(&inference->lookahead))
		split_until(inference, inference->lookahead.ready, NULL);
}

/* A thread that is preempted again and again has many events and few waits. Those before the wait
 * that it is in are in the open job, whatever follows. */
static void limit_events(struct sv_inference *inference)
{
	struct sv_lookahead *lookahead = &inference->lookahead;
	const struct sv_wait_finder *finder = &inference->finder;

	if (inference->events.count - inference->replayed >= SV_MOST_HELD) {
		if (lookahead->split < lookahead->waits.count)
			drain(inference);
		lookahead->ready = lookahead->waits.count;
		lookahead->held_sleeps = 0;
		split_until(inference, lookahead->ready, NULL);
		replay(inference,
		       finder->phase == SV_WAIT_AWAKE ? finder->events : finder->open.event);
	}
	if (inference->replayed >= EVENTS_DROPPED_AT_ONCE &&
	    inference->replayed >= inference->events.count / 2) {
		SV_DROP_FIRST(inference->events, inference->replayed);
		inference->replayed = 0;
	}
}

/* A wake-up may begin while its thread is still on the way to sleep. */
static struct sv_thread_event postponed(struct sv_thread_event event, int64_t time_ns)
{
	if (event.kind == SV_THREAD_WOKEN)
		event.delay_ns -= (uint32_t)sv_min(event.delay_ns, time_ns - event.time_ns);
	event.time_ns = time_ns;
	return event;
}

void sv_inference_add(struct sv_inference *inference, const struct sv_thread_event *event)
{
	struct sv_wait_finder *finder = &inference->finder;
	struct sv_lookahead *lookahead = &inference->lookahead;
	struct sv_thread_event later;
	struct sv_wait wait;

	if (event->time_ns < finder->latest_ns) {
		later = postponed(*event, finder->latest_ns);
		event = &later;
	}
	lookahead->has_slept |=
		event->kind == SV_THREAD_SLEEPS || event->kind == SV_THREAD_CALLS_YIELD;
	lookahead->starting_up = inference->splitter.is_new;
	if ((inference->keeps_events && !SV_APPEND(inference->events, *event)) ||
	    (sv_find_wait(finder, event, &wait) && !sv_lookahead_add(lookahead, &wait))) {
		inference->output->tracker->out_of_memory = true;
		return;
	}
	if (lookahead->split < lookahead->ready)
		split_until(inference, lookahead->ready, NULL);
	if (inference->keeps_events)
		limit_events(inference);
}

/* The wait that the thread is in, or else one of no length, at that time. */
static struct sv_wait last_wait(const struct sv_inference *inference, int64_t time_ns)
{
	const struct sv_wait_finder *finder = &inference->finder;
	const int64_t since_ns = sv_work_since_wait(finder, time_ns);
	struct sv_wait wait = { time_ns, .work_ns = finder->open.work_ns + since_ns,
				.event = finder->events, .kind = SV_WAIT_LOSS };

	if (finder->phase > SV_WAIT_AWAKE && since_ns < SV_BRIEF_WAIT_NS)
		wait = finder->open;
	wait.to_ns = wait.due_ns = time_ns;
	wait.waker = (struct sv_waker){ SV_WAKER_THREAD, SV_NONE };
	return wait;
}

void sv_inference_end(struct sv_inference *inference, int64_t time_ns)
{
	const struct sv_wait last =
		last_wait(inference, sv_max(time_ns, inference->finder.latest_ns));

	drain(inference);
	split_until(inference, inference->lookahead.waits.count, &last);

	const struct sv_rhythm *rhythm = &inference->lookahead.rhythm;
	const bool between_jobs = last.kind != SV_WAIT_LOSS && sv_may_end_job(rhythm, &last);
	const int64_t expected_ns = sv_expected_release_ns(rhythm, last.from_ns);

	if (between_jobs && inference->job.extent == SV_WHOLE_JOB && expected_ns != SV_UNKNOWN &&
	    is_over(strictest_deadline_ns(inference), expected_ns, last.to_ns))
		note_ambiguity(inference, SV_AMBIGUOUS_END, last.from_ns);
	if (inference->job.extent && rhythm->rule == SV_RULE_WAKEUP &&
	    rhythm->evidence <
		    (sv_is_irregular_timer(rhythm) ? FEWEST_IRREGULAR : FEWEST_RELEASES) &&
	    inference->request.period_ns != 0 && strictest_deadline_ns(inference) != SV_UNKNOWN)
		note_ambiguity(inference, SV_AMBIGUOUS_WAKEUP, inference->job.release_ns);
	report_response(inference, &inference->splitter.job,
			between_jobs ? last.from_ns : last.to_ns);
	replay(inference, between_jobs ? last.event : inference->finder.events);
	close_job(inference, between_jobs ? last.from_ns : last.to_ns,
		  between_jobs ? SV_JOB_FINISHED : SV_JOB_PENDING);
	replay(inference, inference->finder.events);
	close_job(inference, last.to_ns, SV_JOB_PENDING);
}

/* A timer is never early, so such a wake-up is near the grid only by chance. */
static bool is_early(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	return rhythm->rule == SV_RULE_GRID && !wait->cut &&
	       sv_grid_lateness_ns(rhythm->grid, wait->to_ns) < -rhythm->jitter_ns;
}

/* The index of the wait after which the thread only cleaned up: a last burst of work that is off
 * its rhythm, and any bursts of under half its usual work. It is the count if there is none. */
static size_t find_clean_up(const struct sv_inference *inference, const struct sv_wait *exit)
{
	const struct sv_rhythm *rhythm = &inference->lookahead.rhythm;
	const struct sv_wait *following = exit;
	size_t first = inference->lookahead.waits.count;

	for (size_t i = inference->lookahead.waits.count; i-- > inference->lookahead.split;) {
		const struct sv_wait *wait = &inference->lookahead.waits.items[i];

		if (!sv_may_end_job(rhythm, wait) ||
		    (following != exit && sv_is_usual_nap(rhythm, wait)))
			continue;

		const bool is_release =
			(sv_is_on_rhythm(rhythm, wait) && !is_early(rhythm, wait)) ||
			(sv_is_brief(rhythm, wait) && sv_is_from_releaser(rhythm, wait));

		if (following->work_ns - wait->work_ns >= rhythm->work_ns / 2 &&
		    (following != exit || is_release))
			break;
		first = i;
		following = wait;
	}
	return first;
}

void sv_inference_exit(struct sv_inference *inference, int64_t time_ns)
{
	const struct sv_wait exit =
		last_wait(inference, sv_max(time_ns, inference->finder.latest_ns));

	drain(inference);

	const size_t clean_up = find_clean_up(inference, &exit);
	const struct sv_wait end = clean_up < inference->lookahead.waits.count
					   ? inference->lookahead.waits.items[clean_up]
					   : exit;

	inference->lookahead.waits.count = clean_up;
	split_until(inference, clean_up, &end);
	if (end.work_ns - inference->splitter.work_ns < inference->lookahead.rhythm.work_ns / 2)
		inference->job = (struct sv_inferred_job){ .extent = SV_NO_JOB_OPEN };
	else if (end.kind != SV_WAIT_LOSS)
		report_response(inference, &inference->splitter.job, end.from_ns);
	replay(inference, end.event);
	close_job(inference, end.from_ns, SV_JOB_FINISHED);
	replay(inference, inference->finder.events);
	sv_lookahead_clear(&inference->lookahead);
	free(inference->events.items);
	inference->events = (typeof(inference->events)){ 0 };
	inference->replayed = 0;
	inference->splitter = (struct sv_splitter){ .is_new = true };
	inference->finder.phase = SV_WAIT_AWAKE;
}

struct sv_range sv_inference_time_allowed(const struct sv_inference *inference)
{
	const struct sv_wait_finder *finder = &inference->finder;
	const struct sv_rhythm *rhythm = &inference->lookahead.rhythm;
	const struct sv_range any = { 0, INT64_MAX };
	const bool at_work =
		finder->phase == SV_WAIT_AWAKE ||
		(finder->phase == SV_WAIT_FOR_WAKEUP && finder->open.kind == SV_WAIT_BLOCKED &&
		 inference->lookahead.has_slept);
	const int64_t deadline_ns = inference->request.implicit ? inference->deadline_ns
								: inference->request.deadline_ns;
	size_t last = inference->lookahead.waits.count;

	while (last > 0 && inference->lookahead.waits.items[last - 1].kind == SV_WAIT_BLOCKED &&
	       inference->lookahead.has_slept)
		last--;
	if (!at_work || !last || !inference->request.wanted || deadline_ns == SV_UNKNOWN ||
	    (inference->splitter.is_new && inference->lookahead.held_sleeps < FEWEST_RELEASES))
		return any;

	const struct sv_wait *wait = &inference->lookahead.waits.items[last - 1];
	const bool may_be_clean_up = rhythm->rule != SV_RULE_NONE &&
				     !sv_is_on_rhythm(rhythm, wait) && !sv_is_brief(rhythm, wait);

	return (struct sv_range){ wait->to_ns, wait->to_ns + deadline_ns +
						       (may_be_clean_up ? EXIT_GRACE_NS : 0) };
}

const char *sv_inference_rule_words(const struct sv_inference *inference)
{
	const struct sv_rhythm *rhythm = &inference->lookahead.rhythm;

	if (!inference->request.wanted || rhythm->rule == SV_RULE_NONE ||
	    (inference->request.implicit && rhythm->grid.period_ns == 0))
		return NULL;
	if (inference->has_recorded_releases)
		return "its recorded timers";
	if (rhythm->rule == SV_RULE_WAKEUP || inference->request.period_ns == 0)
		return "its wake-ups";
	if (rhythm->rule == SV_RULE_RELATIVE_SLEEP)
		return "a relative sleep";
	return rhythm->wait_kind == SV_WAIT_RUNNABLE ? "a grid, as a yield loop"
						     : "a grid of releases";
}

void sv_inference_start_up(struct sv_inference *inference)
{
	inference->splitter.is_new |= !inference->splitter.in_loop;
}

void sv_inference_request(struct sv_inference *inference, struct sv_job_request request)
{
	if (request.wanted && !inference->tracker)
		inference->tracker = sv_job_tracker_new(inference->output, inference->task);
	if (request.wanted && !inference->tracker) {
		inference->output->tracker->out_of_memory = true;
		return;
	}
	inference->request = request;
	inference->lookahead.wanted = request.wanted;
	inference->lookahead.given_ns = sv_max(request.period_ns, 0);
}

struct sv_inference sv_inference_begin(struct sv_job_output *output, uint32_t task,
				       int64_t start_ns, bool keeps_events)
{
	return (struct sv_inference){
		.output = output,
		.task = task,
		.start_ns = start_ns,
		.keeps_events = keeps_events,
		.request = { .period_ns = SV_UNKNOWN,
			     .deadline_ns = SV_UNKNOWN,
			     .chain_deadline_ns = SV_UNKNOWN },
		.finder = { .open.from_ns = start_ns, .latest_ns = start_ns },
		.deadline_ns = SV_UNKNOWN,
		.last_release_ns = start_ns,
	};
}

bool sv_inference_copy(struct sv_inference *copy, const struct sv_inference *inference,
		       struct sv_job_output *output)
{
	*copy = *inference;
	copy->output = output;
	copy->lookahead.waits = (typeof(copy->lookahead.waits)){ 0 };
	copy->events = (typeof(copy->events)){ 0 };
	copy->tracker = inference->tracker ? sv_job_tracker_copy(inference->tracker, output) : NULL;
	return (copy->tracker || !inference->tracker) &&
	       SV_COPY(copy->lookahead.waits, inference->lookahead.waits) &&
	       SV_COPY(copy->events, inference->events);
}

void sv_inference_free(struct sv_inference *inference)
{
	sv_job_tracker_free(inference->tracker);
	free(inference->lookahead.waits.items);
	free(inference->events.items);
}
