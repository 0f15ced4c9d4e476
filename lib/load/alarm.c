#include "load/alarm.h"

#include "analysis/span_jobs.h"

struct check {
	struct sv_alarm *alarm;
	const struct sv_run *run;
	const struct sv_reader *reader;
	struct sv_outlook outlook;
	/* A file may show further on that it is out of order, so misses wait for all that is there,
	 * or for the limit. */
	bool due;
	bool rehearsing;
	struct sv_idmap earlier_spans; /* that were given before the last cut */
	struct sv_idmap held_spans;    /* their places in the endings */
};

static bool is_of_span(const struct sv_run *run, const struct sv_job *job)
{
	return run->roster.tasks.items[job->task].of_spans;
}

static bool is_selected_miss(const struct sv_run *run, const struct sv_job *job)
{
	return sv_chosen(&run->scope.tasks, job->task) &&
	       sv_range_holds(run->scope.window, job->release_ns) && sv_run_judge(run, job).missed;
}

/* An earlier origin would bring the end of the window forward with it. */
static bool may_leave_window(const struct check *check)
{
	const struct sv_selection *selection = check->run->selection;

	return check->outlook.origin_may_move && !selection->absolute &&
	       selection->window.to_ns != INT64_MAX;
}

/* Whether the job has ended, and no later record can change it. */
static bool is_settled(const struct check *check, const struct sv_job *job)
{
	const struct sv_format *format = check->reader->format;

	return check->due && job->status != SV_JOB_PENDING && !may_leave_window(check) &&
	       (is_of_span(check->run, job) ||
		(!check->rehearsing && job->end_ns < check->outlook.settled_ns) ||
		(format->settles && format->settles(check->reader->state, job)));
}

/* Whether the whole trace will show a miss for this one, whatever becomes of the job. */
static bool is_certain(const struct check *check, const struct sv_job *job)
{
	/* A miss record always counts, though it may turn out to be of another of its task's jobs.
	 */
	if (job->reported_ns != SV_UNKNOWN && !sv_is_windowed(check->run->scope.window))
		return true;
	if (job->status == SV_JOB_PENDING)
		return check->due && check->outlook.streams &&
		       sv_run_judge(check->run, job).miss_ns < check->outlook.settled_ns;
	return is_settled(check, job) ||
	       (check->due && check->outlook.completions_hold && job->status == SV_JOB_FINISHED &&
		!job->estimated && !job->forced);
}

static void ring(struct sv_alarm *alarm, uint32_t task, uint32_t job)
{
	if (alarm->rung)
		return;
	alarm->rung = true;
	alarm->task = task;
	alarm->job = job;
}

static void ring_if_certain(const struct sv_job *job, void *context)
{
	const struct check *check = context;

	if (is_selected_miss(check->run, job) && is_certain(check, job))
		ring(check->alarm, job->task, job->number);
}

static void ring_for_unfinished(struct check *check, const struct sv_tracker *tracker)
{
	const struct sv_run *run = check->run;

	sv_tracker_walk_open(tracker, ring_if_certain, check);
	if (!check->due)
		return;
	sv_walk_open_span_jobs(run, ring_if_certain, check);
	for (uint32_t task = 0;
	     !sv_is_windowed(run->scope.window) && task < run->roster.tasks.count; task++)
		if (run->roster.tasks.items[task].will_miss && sv_chosen(&run->scope.tasks, task))
			ring(check->alarm, task, SV_NO_JOB);
}

static void hand_over(struct sv_alarm *alarm, const struct sv_run *run, const struct sv_job *job)
{
	const struct sv_miss miss = { sv_run_judge(run, job).miss_ns,
				      job->number == SV_NO_JOB ? NULL : job, job->task, SV_NONE };

	alarm->refused = !alarm->take(run, &miss, alarm->context);
}

/* Spans end in any order, and are told of again whenever an earlier one has come. */
static bool give_span(struct check *check, const struct sv_ending *ending)
{
	struct sv_alarm *alarm = check->alarm;
	const int64_t origin_ns = check->run->roster.facts.origin_ns;
	uint32_t number = sv_idmap_find(&alarm->spans, ending->place);

	if (number == SV_NONE)
		number = sv_idmap_find(&check->earlier_spans, ending->place);
	if (number != SV_NONE) {
		alarm->outdated |= number != ending->job.number || origin_ns != alarm->origin_ns;
	} else if (!alarm->rereads_forgotten || ending->place > alarm->last_place) {
		alarm->origin_ns = origin_ns;
		alarm->last_place = sv_max(alarm->last_place, ending->place);
		hand_over(alarm, check->run, &ending->job);
	}
	return sv_idmap_put(&alarm->spans, ending->place, ending->job.number);
}

/* A task's jobs end in order, and each pass or rehearsal goes over those of the last. */
static bool give(struct check *check, const struct sv_ending *ending)
{
	struct sv_alarm *alarm = check->alarm;
	const struct sv_job *job = &ending->job;
	struct sv_idmap *given = job->number == SV_NO_JOB ? &alarm->last_lone : &alarm->last_job;
	const int64_t task = check->run->roster.tasks.items[job->task].id;
	const uint32_t last = sv_idmap_find(given, task);

	if (!alarm->take || alarm->refused)
		return true;
	if (is_of_span(check->run, job))
		return give_span(check, ending);
	if (last != SV_NONE && ending->ordinal <= last && job->status != SV_JOB_PENDING)
		return true;
	hand_over(alarm, check->run, job);
	return job->status == SV_JOB_PENDING || sv_idmap_put(given, task, ending->ordinal);
}

/* Puts it after the *kept endings, or over what was told of the same span before. */
static bool hold(struct check *check, struct sv_trace *trace, const struct sv_ending *ending,
		 size_t *kept)
{
	const bool of_span = is_of_span(check->run, &ending->job);
	const uint32_t held = of_span ? sv_idmap_find(&check->held_spans, ending->place) : SV_NONE;
	const size_t index = held != SV_NONE ? held : (*kept)++;

	trace->endings.items[index] = *ending;
	return !of_span || sv_idmap_put(&check->held_spans, ending->place, (uint32_t)index);
}

/* Leaves only the misses that have yet to be given. False when memory runs out. */
static bool sift(struct check *check, struct sv_trace *trace, bool last)
{
	size_t kept = check->due ? 0 : trace->endings_seen;
	bool sound = true;

	for (size_t i = kept; i < trace->endings.count; i++) {
		const struct sv_ending ending = trace->endings.items[i];

		if (!is_selected_miss(check->run, &ending.job))
			continue;
		ring_if_certain(&ending.job, check);
		if (!last && is_settled(check, &ending.job)) {
			sound = sound && give(check, &ending);
			continue;
		}
		sound = sound && hold(check, trace, &ending, &kept);
		if (check->due && ending.job.status != SV_JOB_PENDING)
			check->alarm->holds = check->outlook.unsettled;
	}
	trace->endings.count = trace->endings_seen = kept;
	return sound;
}

static bool give_held(struct check *check, struct sv_trace *trace)
{
	check->alarm->holds = NULL;
	for (size_t i = 0; i < trace->endings.count; i++) {
		check->alarm->unsettled |= !is_settled(check, &trace->endings.items[i].job);
		if (!give(check, &trace->endings.items[i]))
			return false;
	}
	trace->endings.count = trace->endings_seen = 0;
	return true;
}

static bool take_rehearsed(void *context, const struct sv_job *job)
{
	struct check *check = context;

	if (job->status == SV_JOB_PENDING || !is_selected_miss(check->run, job))
		return true;
	ring_if_certain(job, check);
	if (is_settled(check, job))
		return give(check, &(struct sv_ending){ *job, .ordinal = job->number });
	check->alarm->holds = check->outlook.unsettled;
	return true;
}

static void give_open_span(const struct sv_job *job, void *context)
{
	const struct check *check = context;

	if (!is_selected_miss(check->run, job))
		return;
	check->alarm->unsettled = true;
	if (check->alarm->take && !check->alarm->refused)
		hand_over(check->alarm, check->run, job);
}

static bool pick_misses(struct check *check, const struct sv_follower *follower,
			struct sv_trace *trace, bool last)
{
	struct sv_alarm *alarm = check->alarm;

	if (alarm->pass != follower->traces + trace->restarts)
		alarm->rereads_forgotten = alarm->cuts > 0 || alarm->rereads_forgotten;
	alarm->pass = follower->traces + trace->restarts;
	/* After a cut the spans that are left are told of again, and the rest never will be. */
	if (alarm->cuts != follower->keeping.cuts) {
		check->earlier_spans = alarm->spans;
		alarm->spans = (struct sv_idmap){ 0 };
	}
	alarm->cuts = follower->keeping.cuts;
	alarm->holds = NULL;
	if (!sift(check, trace, last) || (last && !give_held(check, trace)))
		return false;
	alarm->rereads_forgotten &= !follower->caught_up;
	if (last)
		sv_walk_open_span_jobs(check->run, give_open_span, check);
	if (!alarm->rung)
		ring_for_unfinished(check, &trace->tracker);
	check->rehearsing = true;
	return !follower->caught_up || trace->ended || !check->reader->format->settles ||
	       sv_rehearse_ending(check->reader, &trace->tracker,
				  &(struct sv_sink){ check, .job = take_rehearsed });
}

static bool refuse(const struct sv_trace *trace, struct sv_error *error)
{
	sv_error_locate(error, trace->run.name);
	return false;
}

bool sv_alarm_check(struct sv_alarm *alarm, const struct sv_follower *follower,
		    struct sv_trace *trace, bool last, struct sv_error *error)
{
	struct check check = { alarm, &trace->run, trace->reader,
			       .due = last || follower->caught_up ||
				      (follower->keeping.cuts && follower->reading == trace) };

	if (!trace->reader->state)
		return true;
	if (alarm->reruns != follower->reruns) {
		if (!follower->caught_up && follower->reading != trace)
			return true;
		sv_alarm_free(alarm);
		alarm->reruns = follower->reruns;
		alarm->rereads_forgotten = false;
		alarm->cuts = 0;
		alarm->last_place = 0;
	}
	if ((check.due && !sv_trace_update_book(trace, error)) ||
	    !sv_run_resolve(&trace->run, &trace->options->timing, false, error))
		return refuse(trace, error);
	check.outlook = sv_reader_outlook(trace->reader);
	if (check.outlook.out_of_order &&
	    (alarm->last_job.count || alarm->last_lone.count || alarm->spans.count)) {
		sv_error_set(
			error, SV_ERROR_INPUT,
			"a late record changes earlier ones, so the misses printed so far may be wrong; list them without --follow");
		return refuse(trace, error);
	}

	const bool sound = pick_misses(&check, follower, trace, last);

	sv_idmap_free(&check.earlier_spans);
	sv_idmap_free(&check.held_spans);
	return sound || sv_fail_memory(error);
}

void sv_alarm_free(struct sv_alarm *alarm)
{
	sv_idmap_free(&alarm->last_job);
	sv_idmap_free(&alarm->last_lone);
	sv_idmap_free(&alarm->spans);
}
