#include "follow/miss_gate.h"

#include "analysis/spans/jobs.h"

struct check {
	struct sv_miss_gate *miss_gate;
	const struct sv_run *run;
	const struct sv_reader *reader;
	struct sv_stream_status stream_status;
	/* A file may show further on that it is out of order, so misses wait for all that is there,
	 * or for the limit. */
	bool due;
	bool in_trial_flush;
	struct sv_idmap earlier_spans; /* that were given before the last cut */
	struct sv_idmap held_spans;    /* their places in the endings */
};

static bool is_of_span(const struct sv_run *run, const struct sv_job *job)
{
	return run->registry.tasks.items[job->task].jobs_are_spans;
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

	return check->stream_status.origin_may_move && !selection->absolute &&
	       selection->window.to_ns != INT64_MAX;
}

/* Whether the job has ended, and no later record can change it. */
static bool is_final(const struct check *check, const struct sv_job *job)
{
	const struct sv_format *format = check->reader->format;

	return check->due && job->status != SV_JOB_PENDING && !may_leave_window(check) &&
	       (is_of_span(check->run, job) ||
		(!check->in_trial_flush && job->end_ns < check->stream_status.final_ns) ||
		(format->is_final && format->is_final(check->reader->state, job)));
}

/* Whether the whole trace will show a miss for this one, whatever becomes of the job. */
static bool is_certain(const struct check *check, const struct sv_job *job)
{
	/* A miss record always counts, though it may turn out to be of another of its task's jobs.
	 */
	if (job->reported_ns != SV_UNKNOWN && !sv_is_windowed(check->run->scope.window))
		return true;
	if (job->status == SV_JOB_PENDING)
		return check->due && check->stream_status.streams &&
		       sv_run_judge(check->run, job).miss_ns < check->stream_status.final_ns;
	return is_final(check, job) ||
	       (check->due && check->stream_status.completions_hold &&
		job->status == SV_JOB_FINISHED && !job->estimated && !job->forced);
}

static void ring(struct sv_miss_gate *miss_gate, uint32_t task, uint32_t job)
{
	if (miss_gate->rung)
		return;
	miss_gate->rung = true;
	miss_gate->task = task;
	miss_gate->job = job;
}

static void ring_if_certain(const struct sv_job *job, void *context)
{
	const struct check *check = context;

	if (is_selected_miss(check->run, job) && is_certain(check, job))
		ring(check->miss_gate, job->task, job->number);
}

static void ring_for_unfinished(struct check *check, const struct sv_tracker *tracker)
{
	const struct sv_run *run = check->run;

	sv_tracker_walk_open(tracker, ring_if_certain, check);
	if (!check->due)
		return;
	sv_walk_open_span_jobs(run, ring_if_certain, check);
	for (uint32_t task = 0;
	     !sv_is_windowed(run->scope.window) && task < run->registry.tasks.count; task++)
		if (run->registry.tasks.items[task].will_miss && sv_chosen(&run->scope.tasks, task))
			ring(check->miss_gate, task, SV_NO_JOB);
}

static void hand_over(struct sv_miss_gate *miss_gate, const struct sv_run *run,
		      const struct sv_job *job)
{
	const struct sv_miss miss = { sv_run_judge(run, job).miss_ns,
				      job->number == SV_NO_JOB ? NULL : job, job->task, SV_NONE };

	miss_gate->refused = !miss_gate->take(run, &miss, miss_gate->context);
}

/* Spans end in any order, and are told of again whenever an earlier one has come. */
static bool give_span(struct check *check, const struct sv_ending *ending)
{
	struct sv_miss_gate *miss_gate = check->miss_gate;
	const int64_t origin_ns = check->run->registry.info.origin_ns;
	uint32_t number = sv_idmap_find(&miss_gate->spans, ending->position);

	if (number == SV_NONE)
		number = sv_idmap_find(&check->earlier_spans, ending->position);
	if (number != SV_NONE) {
		miss_gate->outdated |=
			number != ending->job.number || origin_ns != miss_gate->origin_ns;
	} else if (!miss_gate->rereads_forgotten || ending->position > miss_gate->last_position) {
		miss_gate->origin_ns = origin_ns;
		miss_gate->last_position = sv_max(miss_gate->last_position, ending->position);
		hand_over(miss_gate, check->run, &ending->job);
	}
	return sv_idmap_put(&miss_gate->spans, ending->position, ending->job.number);
}

/* A task's jobs end in order, and each pass or trial flush goes over those of the last. */
static bool give(struct check *check, const struct sv_ending *ending)
{
	struct sv_miss_gate *miss_gate = check->miss_gate;
	const struct sv_job *job = &ending->job;
	struct sv_idmap *given =
		job->number == SV_NO_JOB ? &miss_gate->last_lone : &miss_gate->last_job;
	const int64_t task = check->run->registry.tasks.items[job->task].id;
	const uint32_t last = sv_idmap_find(given, task);

	if (!miss_gate->take || miss_gate->refused)
		return true;
	if (is_of_span(check->run, job))
		return give_span(check, ending);
	if (last != SV_NONE && ending->ordinal <= last && job->status != SV_JOB_PENDING)
		return true;
	hand_over(miss_gate, check->run, job);
	return job->status == SV_JOB_PENDING || sv_idmap_put(given, task, ending->ordinal);
}

/* Puts it after the *kept endings, or over what was told of the same span before. */
static bool hold(struct check *check, struct sv_trace *trace, const struct sv_ending *ending,
		 size_t *kept)
{
	const bool of_span = is_of_span(check->run, &ending->job);
	const uint32_t held =
		of_span ? sv_idmap_find(&check->held_spans, ending->position) : SV_NONE;
	const size_t index = held != SV_NONE ? held : (*kept)++;

	trace->endings.items[index] = *ending;
	return !of_span || sv_idmap_put(&check->held_spans, ending->position, (uint32_t)index);
}

/* Leaves only the misses that have yet to be given. False when memory runs out. */
static bool sift(struct check *check, struct sv_trace *trace, bool last)
{
	size_t kept = check->due ? 0 : trace->endings_seen;
	bool ok = true;

	for (size_t i = kept; i < trace->endings.count; i++) {
		const struct sv_ending ending = trace->endings.items[i];

		if (!is_selected_miss(check->run, &ending.job))
			continue;
		ring_if_certain(&ending.job, check);
		if (!last && is_final(check, &ending.job)) {
			ok = ok && give(check, &ending);
			continue;
		}
		ok = ok && hold(check, trace, &ending, &kept);
		if (check->due && ending.job.status != SV_JOB_PENDING)
			check->miss_gate->holds = check->stream_status.provisional;
	}
	trace->endings.count = trace->endings_seen = kept;
	return ok;
}

static bool give_held(struct check *check, struct sv_trace *trace)
{
	check->miss_gate->holds = NULL;
	for (size_t i = 0; i < trace->endings.count; i++) {
		check->miss_gate->provisional |= !is_final(check, &trace->endings.items[i].job);
		if (!give(check, &trace->endings.items[i]))
			return false;
	}
	trace->endings.count = trace->endings_seen = 0;
	return true;
}

static bool take_trial_job(void *context, const struct sv_job *job)
{
	struct check *check = context;

	if (job->status == SV_JOB_PENDING || !is_selected_miss(check->run, job))
		return true;
	ring_if_certain(job, check);
	if (is_final(check, job))
		return give(check, &(struct sv_ending){ *job, .ordinal = job->number });
	check->miss_gate->holds = check->stream_status.provisional;
	return true;
}

static void give_open_span(const struct sv_job *job, void *context)
{
	const struct check *check = context;

	if (!is_selected_miss(check->run, job))
		return;
	check->miss_gate->provisional = true;
	if (check->miss_gate->take && !check->miss_gate->refused)
		hand_over(check->miss_gate, check->run, job);
}

static bool pick_misses(struct check *check, const struct sv_follower *follower,
			struct sv_trace *trace, bool last)
{
	struct sv_miss_gate *miss_gate = check->miss_gate;

	if (miss_gate->pass != follower->traces + trace->restarts)
		miss_gate->rereads_forgotten = miss_gate->cuts > 0 || miss_gate->rereads_forgotten;
	miss_gate->pass = follower->traces + trace->restarts;
	/* After a cut the spans that are left are told of again, and the rest never will be. */
	if (miss_gate->cuts != follower->retention.cuts) {
		check->earlier_spans = miss_gate->spans;
		miss_gate->spans = (struct sv_idmap){ 0 };
	}
	miss_gate->cuts = follower->retention.cuts;
	miss_gate->holds = NULL;
	if (!sift(check, trace, last) || (last && !give_held(check, trace)))
		return false;
	miss_gate->rereads_forgotten &= !follower->caught_up;
	if (last)
		sv_walk_open_span_jobs(check->run, give_open_span, check);
	if (!miss_gate->rung)
		ring_for_unfinished(check, &trace->tracker);
	check->in_trial_flush = true;
	return !follower->caught_up || trace->ended || !check->reader->format->is_final ||
	       sv_trial_flush(check->reader, &trace->tracker,
			      &(struct sv_sink){ check, .job = take_trial_job });
}

static bool refuse(const struct sv_trace *trace, struct sv_error *error)
{
	sv_error_locate(error, trace->run.name);
	return false;
}

bool sv_miss_gate_check(struct sv_miss_gate *miss_gate, const struct sv_follower *follower,
			struct sv_trace *trace, bool last, struct sv_error *error)
{
	struct check check = { miss_gate, &trace->run, trace->reader,
			       .due = last || follower->caught_up ||
				      (follower->retention.cuts && follower->reading == trace) };

	if (!trace->reader->state)
		return true;
	if (miss_gate->reruns != follower->reruns) {
		if (!follower->caught_up && follower->reading != trace)
			return true;
		sv_miss_gate_free(miss_gate);
		miss_gate->reruns = follower->reruns;
		miss_gate->rereads_forgotten = false;
		miss_gate->cuts = 0;
		miss_gate->last_position = 0;
	}
	if ((check.due && !sv_trace_update_tracks(trace, error)) ||
	    !sv_run_resolve(&trace->run, &trace->options->timing, false, error))
		return refuse(trace, error);
	check.stream_status = sv_reader_stream_status(trace->reader);
	if (check.stream_status.out_of_order &&
	    (miss_gate->last_job.count || miss_gate->last_lone.count || miss_gate->spans.count)) {
		sv_error_set(
			error, SV_ERROR_INPUT,
			"a late record changes earlier ones, so the misses printed so far may be wrong; list them without --follow");
		return refuse(trace, error);
	}

	const bool ok = pick_misses(&check, follower, trace, last);

	sv_idmap_free(&check.earlier_spans);
	sv_idmap_free(&check.held_spans);
	return ok || sv_fail_memory(error);
}

void sv_miss_gate_free(struct sv_miss_gate *miss_gate)
{
	sv_idmap_free(&miss_gate->last_job);
	sv_idmap_free(&miss_gate->last_lone);
	sv_idmap_free(&miss_gate->spans);
}
