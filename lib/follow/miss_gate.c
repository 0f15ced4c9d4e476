#include "follow/miss_gate.h"

#include "analysis/spans/jobs.h"
#include "follow/trial_flush.h"

#include <stdlib.h>

struct check {
	struct sv_miss_gate *gate;
	const struct sv_run *run;
	const struct sv_stream_status *stream;
	enum sv_gate_moment moment;
	struct sv_idmap held_spans; /* their indices in the candidates, by position */
	bool out_of_memory;
};

static bool note_span_job(void *self, const struct sv_job *job, int64_t position)
{
	struct sv_miss_gate *gate = self;

	return SV_APPEND(gate->candidates, (struct sv_miss_candidate){ *job, position });
}

static bool note_job(void *self, const struct sv_job *job)
{
	return note_span_job(self, job, 0);
}

static bool note_lone_miss(void *self, const struct sv_point_event *point)
{
	struct sv_miss_gate *gate = self;
	const struct sv_job job = { .release_ns = point->time_ns,
				    .end_ns = point->time_ns,
				    .deadline_ns = SV_UNKNOWN,
				    .reported_ns = point->time_ns,
				    .task = point->task,
				    .status = SV_JOB_ABORTED };

	return point->kind != SV_POINT_LONE_MISS ||
	       SV_APPEND(gate->candidates, (struct sv_miss_candidate){ job, ++gate->lone_misses });
}

struct sv_sink sv_miss_gate_sink(struct sv_miss_gate *gate)
{
	return (struct sv_sink){ gate, .job = note_job, .point = note_lone_miss,
				 .span_job = note_span_job };
}

static bool is_span(const struct check *check, const struct sv_job *job)
{
	return check->run->registry.tasks.items[job->task].jobs_are_spans;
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

	return check->stream->origin_may_move && !selection->absolute &&
	       selection->window.to_ns != INT64_MAX;
}

/* Before this time, the job's task is as the whole trace will show it. */
static int64_t known_to_ns(const struct check *check, const struct sv_job *job)
{
	const struct sv_stream_status *stream = check->stream;

	if (check->moment == SV_GATE_BEHIND || may_leave_window(check))
		return INT64_MIN;
	if (is_span(check, job) && job->status != SV_JOB_PENDING)
		return INT64_MAX;
	if (stream->needs_whole_input)
		return INT64_MIN;
	return stream->provisional ? sv_max(stream->known_to_ns,
					    check->run->registry.tasks.items[job->task].known_to_ns)
				   : INT64_MAX;
}

static const char *why_provisional(const struct check *check)
{
	if (may_leave_window(check))
		return "--to counts from the earliest event, which may be yet to come; with --absolute it does not";
	return check->stream->provisional ? check->stream->provisional
					  : "this trace can only be read whole";
}

/* Whether the job has ended, and no later record can change it. */
static bool is_final(const struct check *check, const struct sv_job *job)
{
	return job->status != SV_JOB_PENDING && job->end_ns < known_to_ns(check, job);
}

/* Whether it stays a miss, whatever else becomes of the job. */
static bool is_certain(const struct check *check, const struct sv_job *job)
{
	/* A miss record always counts, though it may prove to be of another job of its task. */
	if (job->reported_ns != SV_UNKNOWN && !sv_is_windowed(check->run->scope.window))
		return true;
	if (job->status == SV_JOB_PENDING)
		return sv_run_judge(check->run, job).miss_ns < known_to_ns(check, job);
	return is_final(check, job) ||
	       (check->moment != SV_GATE_BEHIND && check->stream->completions_hold &&
		job->status == SV_JOB_FINISHED && !job->estimated && !job->forced);
}

static void trip(struct sv_miss_gate *gate, uint32_t task, uint32_t job)
{
	if (gate->tripped)
		return;
	gate->tripped = true;
	gate->task = task;
	gate->job = job;
}

static void list(struct check *check, const struct sv_miss_candidate *candidate)
{
	if (!sv_miss_list_offer(&check->gate->list, check->run, candidate))
		check->out_of_memory = true;
}

/* Trips the gate and lists the job, as far as that is safe. True for a miss that has to wait. */
static bool examine(struct check *check, const struct sv_miss_candidate *candidate)
{
	const struct sv_job *job = &candidate->job;

	if (!is_selected_miss(check->run, job))
		return false;
	if (is_certain(check, job))
		trip(check->gate, job->task, job->number);
	if (check->moment == SV_GATE_BEHIND || check->moment == SV_GATE_LAST)
		return true;
	if (is_final(check, job)) {
		list(check, candidate);
		return false;
	}
	if (job->status != SV_JOB_PENDING)
		check->gate->held_back = why_provisional(check);
	return true;
}

/* Leaves only the misses that have to wait, and of a span only what was told last. */
static void sift(struct check *check)
{
	struct sv_miss_gate *gate = check->gate;
	size_t kept = check->moment == SV_GATE_BEHIND ? gate->sifted : 0;

	for (size_t i = kept; i < gate->candidates.count; i++) {
		const struct sv_miss_candidate candidate = gate->candidates.items[i];

		if (!examine(check, &candidate))
			continue;

		const bool of_span = is_span(check, &candidate.job);
		const uint32_t held =
			of_span ? sv_idmap_find(&check->held_spans, candidate.key) : SV_NONE;
		const size_t index = held != SV_NONE ? held : kept++;

		gate->candidates.items[index] = candidate;
		if (of_span && !sv_idmap_put(&check->held_spans, candidate.key, (uint32_t)index))
			check->out_of_memory = true;
	}
	gate->candidates.count = gate->sifted = kept;
}

static void list_the_rest(struct check *check)
{
	struct sv_miss_gate *gate = check->gate;

	for (size_t i = 0; i < gate->candidates.count; i++) {
		gate->provisional_rows += !is_final(check, &gate->candidates.items[i].job);
		list(check, &gate->candidates.items[i]);
	}
	gate->candidates.count = gate->sifted = 0;
}

static void examine_open_job(const struct sv_job *job, void *check)
{
	examine(check, &(struct sv_miss_candidate){ .job = *job });
}

static void examine_open_span(const struct sv_job *job, int64_t thread_ns, void *context)
{
	struct check *check = context;
	const struct sv_miss_candidate candidate = { .job = *job };

	if (!examine(check, &candidate))
		return;
	/* However the threads are interleaved, each one's own events are in order. */
	if (!check->stream->needs_whole_input && !may_leave_window(check) &&
	    sv_run_judge(check->run, job).miss_ns < thread_ns)
		trip(check->gate, job->task, job->number);
	if (check->moment == SV_GATE_LAST) {
		check->gate->provisional_rows++;
		list(check, &candidate);
	}
}

/* A reader may know of a miss before it knows the job, and so whether that is in the window. */
static void examine_tasks(struct check *check)
{
	const struct sv_run *run = check->run;

	for (uint32_t task = 0; task < run->registry.tasks.count; task++)
		if (run->registry.tasks.items[task].will_miss &&
		    sv_chosen(&run->scope.tasks, task) && !sv_is_windowed(run->scope.window))
			trip(check->gate, task, SV_NO_JOB);
}

/* The tracker will give these jobs again, so none is kept. They are examined only after the flush,
 * since that may tell how far each task is known. */
static void examine_trial_jobs(struct check *check, struct sv_trace *trace)
{
	struct sv_miss_gate *gate = check->gate;

	if (!sv_trial_flush_to(trace, &(struct sv_sink){ gate, .job = note_job }))
		check->out_of_memory = true;
	for (size_t i = gate->sifted; i < gate->candidates.count; i++)
		examine(check, &gate->candidates.items[i]);
	gate->candidates.count = gate->sifted;
}

static bool examine_all(struct sv_miss_gate *gate, struct sv_trace *trace,
			enum sv_gate_moment moment)
{
	struct check check = { gate, &trace->run, &trace->run.registry.info.stream,
			       .moment = moment };

	gate->held_back = NULL;
	sift(&check);
	if (moment == SV_GATE_LAST)
		list_the_rest(&check);
	if (moment == SV_GATE_CAUGHT_UP && check.stream->provisional && !trace->ended &&
	    trace->reader->format->trial_flush)
		examine_trial_jobs(&check, trace);
	if (!gate->tripped)
		sv_tracker_walk_open(&trace->tracker, examine_open_job, &check);
	if (moment != SV_GATE_BEHIND) {
		sv_walk_open_span_jobs(check.run, examine_open_span, &check);
		examine_tasks(&check);
	}
	if (moment >= SV_GATE_CAUGHT_UP)
		sv_miss_list_set_rereading(&gate->list, false);
	sv_idmap_free(&check.held_spans);
	return !check.out_of_memory;
}

static bool rows_hold(const struct sv_miss_gate *gate, const struct sv_trace *trace,
		      struct sv_error *error)
{
	return !trace->run.registry.info.stream.out_of_order || !gate->list.taken ||
	       sv_fail(error, SV_ERROR_INPUT,
		       "a late record changes earlier ones, so the misses printed so far may be wrong; list them without --follow");
}

bool sv_miss_gate_check(struct sv_miss_gate *gate, struct sv_trace *trace,
			enum sv_gate_moment moment, struct sv_error *error)
{
	const bool ok = !trace->reader->state ||
			((moment == SV_GATE_BEHIND || sv_trace_update_tracks(trace, error)) &&
			 sv_run_resolve(&trace->run, &trace->options->timing, false, error) &&
			 rows_hold(gate, trace, error) &&
			 (examine_all(gate, trace, moment) || sv_fail_memory(error)));

	if (!ok)
		sv_error_locate(error, trace->run.name);
	return ok;
}

void sv_miss_gate_restart(struct sv_miss_gate *gate)
{
	gate->tripped = false;
	gate->candidates.count = gate->sifted = 0;
	gate->lone_misses = 0;
	sv_miss_list_set_rereading(&gate->list, true);
}

void sv_miss_gate_free(struct sv_miss_gate *gate)
{
	sv_miss_list_clear(&gate->list);
	free(gate->candidates.items);
}
