#include "load/alarm.h"

struct check {
	struct sv_alarm *alarm;
	const struct sv_run *run;
	struct sv_outlook outlook;
	/* A file may show further on that it is out of order, so misses wait for all that is there.
	 */
	bool caught_up;
};

static bool is_selected_miss(const struct sv_run *run, const struct sv_job *job)
{
	return sv_chosen(&run->scope.tasks, job->task) &&
	       sv_range_holds(run->scope.window, job->release_ns) && sv_run_judge(run, job).missed;
}

/* Whether the whole trace will show a miss for this one, whatever becomes of the job. */
static bool is_certain(const struct check *check, const struct sv_job *job)
{
	/* A miss record always counts, though it may turn out to be of another of its task's jobs.
	 */
	if (job->reported_ns != SV_UNKNOWN && !sv_is_windowed(check->run->scope.window))
		return true;
	if (!check->caught_up)
		return false;
	if (job->end_ns < check->outlook.settled_ns)
		return job->status != SV_JOB_PENDING || check->outlook.streams;
	return check->outlook.completions_hold && job->status == SV_JOB_FINISHED &&
	       !job->estimated && !job->forced;
}

static void ring_if_certain(const struct sv_job *job, void *context)
{
	const struct check *check = context;
	struct sv_alarm *alarm = check->alarm;

	if (!alarm->rung && is_selected_miss(check->run, job) && is_certain(check, job)) {
		alarm->rung = true;
		alarm->task = job->task;
		alarm->job = job->number;
	}
}

/* A task's jobs end in order, and each pass goes over those of the last. */
static bool give(struct sv_alarm *alarm, const struct sv_run *run, const struct sv_ending *ending)
{
	const struct sv_job *job = &ending->job;
	const bool lone = job->number == SV_NO_JOB;
	struct sv_idmap *given = lone ? &alarm->last_lone : &alarm->last_job;
	const int64_t task = run->roster.tasks.items[job->task].id;
	const uint32_t last = sv_idmap_find(given, task);
	const struct sv_miss miss = { sv_run_judge(run, job).miss_ns, lone ? NULL : job, job->task,
				      SV_NONE };

	if (!alarm->take || alarm->refused ||
	    (last != SV_NONE && ending->ordinal <= last && job->status != SV_JOB_PENDING))
		return true;
	alarm->refused = !alarm->take(run, &miss, alarm->context);
	return job->status == SV_JOB_PENDING || sv_idmap_put(given, task, ending->ordinal);
}

/* Leaves only the misses that have yet to be given. False when memory runs out. */
static bool sift(struct check *check, struct sv_trace *trace, bool last)
{
	struct sv_alarm *alarm = check->alarm;
	size_t kept = check->caught_up || last ? 0 : trace->endings_seen;
	bool sound = true;

	alarm->holds = NULL;
	for (size_t i = kept; i < trace->endings.count; i++) {
		const struct sv_ending ending = trace->endings.items[i];
		const bool due = check->caught_up && ending.job.status != SV_JOB_PENDING;

		if (!is_selected_miss(check->run, &ending.job))
			continue;
		ring_if_certain(&ending.job, check);
		if (last || (due && ending.job.end_ns < check->outlook.settled_ns)) {
			sound = sound && give(alarm, check->run, &ending);
			continue;
		}
		trace->endings.items[kept++] = ending;
		if (due)
			alarm->holds = check->outlook.unsettled;
	}
	trace->endings.count = trace->endings_seen = kept;
	return sound;
}

static bool refuse(const struct sv_trace *trace, struct sv_error *error)
{
	sv_error_locate(error, trace->run.name);
	return false;
}

bool sv_alarm_check(struct sv_alarm *alarm, const struct sv_follower *follower,
		    struct sv_trace *trace, bool last, struct sv_error *error)
{
	const struct sv_reader *reader = trace->reader;
	struct check check = { alarm, &trace->run, sv_reader_outlook(reader), follower->caught_up };

	if (reader->state && !reader->format->settles_misses) {
		sv_error_set(
			error, SV_ERROR_ARGUMENT,
			"the jobs of a %s trace are worked out from all of it, so no miss is certain until it ends; drop --follow, or watch it in the viewer",
			reader->format->name);
		return refuse(trace, error);
	}
	if (alarm->reruns != follower->reruns) {
		if (!check.caught_up && follower->reading != trace)
			return true;
		sv_alarm_free(alarm);
		alarm->reruns = follower->reruns;
	}
	if (check.outlook.out_of_order && (alarm->last_job.count || alarm->last_lone.count)) {
		sv_error_set(
			error, SV_ERROR_INPUT,
			"its times step back, so the misses printed so far may be wrong; list them without --follow");
		return refuse(trace, error);
	}
	if (!sv_run_resolve(&trace->run, &trace->options->timing, false, error))
		return refuse(trace, error);
	if (!alarm->rung)
		sv_tracker_walk_open(&trace->tracker, ring_if_certain, &check);
	return sift(&check, trace, last) || sv_fail_memory(error);
}

void sv_alarm_free(struct sv_alarm *alarm)
{
	sv_idmap_free(&alarm->last_job);
	sv_idmap_free(&alarm->last_lone);
}
