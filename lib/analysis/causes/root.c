#include "analysis/causes/root.h"

#include "analysis/causes/history.h"
#include "analysis/causes/job_walk.h"
#include "analysis/causes/timer_wait.h"
#include "analysis/metrics/stats.h"
#include "analysis/spans/jobs.h"
#include "analysis/spans/stages.h"

#include <stdlib.h>

enum {
	/* No minor page fault takes longer, so fewer faults than this suggests explain no extra
	 * work. */
	LONGEST_FAULT_NS = 100000,
	/* A delay of less than this part of a response is no cause, unless it made the job late. */
	SMALL_PART = 20,
	SECOND_PART = 4, /* a second cause is named if it cost this part of the first */
};

/* Which jobs of a history have another's delay, as far as that has been asked. */
struct sv_backlogs {
	/* The last origin that was judged, which all the jobs of its backlog share. */
	uint32_t judged;
	struct sv_root root;
	/* By index: the job whose own delay this one has, which may be itself. */
	uint32_t origins[]; /* these and `judged` are one more than an index, or 0 */
};

int64_t sv_allowed_ns(const struct sv_run *run, const struct sv_job *job)
{
	const int64_t deadline_ns = sv_run_judge(run, job).deadline_ns,
		      limit_ns = deadline_ns != SV_UNKNOWN ? deadline_ns : job->reported_ns;

	return limit_ns == SV_UNKNOWN ? SV_UNKNOWN : sv_max(0, limit_ns - job->release_ns);
}

static struct sv_share own_share(const struct sv_job *job, enum sv_root_cause cause,
				 int64_t cost_ns)
{
	struct sv_share share = sv_share_of(
		cause, SV_STATE_RUNNING, (struct sv_range){ job->end_ns - cost_ns, job->end_ns });

	if (cause == SV_ROOT_OVERRUN) {
		share.task = job->task;
		share.job = job->number;
	}
	return share;
}

static void add_own(struct sv_shares *shares, const struct sv_job *job, enum sv_root_cause cause,
		    int64_t cost_ns)
{
	const struct sv_share share = own_share(job, cause, cost_ns);

	sv_add_share(shares, &share);
}

static void attribute_work(const struct sv_attribution *attribution)
{
	const struct sv_excess *excess = attribution->excess;
	const struct sv_work *work = &excess->work;
	const bool faulted = excess->usual.count && work->faults - excess->usual.faults >
							    excess->extra_ns / 2 / LONGEST_FAULT_NS;

	add_own(attribution->shares, attribution->job,
		!excess->overran ? SV_ROOT_OWN_WORK
		: faulted        ? SV_ROOT_PAGE_FAULTS
				 : SV_ROOT_OVERRUN,
		excess->extra_ns);
	add_own(attribution->shares, attribution->job, SV_ROOT_LOW_FREQUENCY,
		work->work_ns + work->slowed_ns - excess->extra_ns - excess->due_ns);
}

static void share_out(const struct sv_run *run, const struct sv_history *history,
		      const struct sv_job *job, const struct sv_excess *excess,
		      struct sv_shares *shares)
{
	const struct sv_attribution attribution = {
		.run = run,
		.job = job,
		.history = history,
		.excess = excess,
		.overran_at_ns =
			excess->overran ? sv_time_of_work(run, job, excess->due_ns) : INT64_MAX,
		.priority = sv_job_priority(run, job),
		.shares = shares,
	};

	*shares = (struct sv_shares){ .count = 0 };
	sv_attribute_delays(&attribution);
	attribute_work(&attribution);
}

/* The sleeps that every job has are like its usual work: only what is more counts. */
static void discount_usual_sleep(struct sv_shares *shares, const struct sv_excess *excess)
{
	const int64_t asleep_ns = excess->work.asleep_ns,
		      usual_ns = sv_min(asleep_ns, excess->usual.asleep_ns);

	for (size_t i = 0; usual_ns > 0 && i < shares->count; i++)
		if (shares->list[i].state == SV_STATE_BLOCKED &&
		    (shares->list[i].cause == SV_ROOT_BLOCKED ||
		     shares->list[i].cause == SV_ROOT_IO))
			shares->by_cause_ns[shares->list[i].cause] -=
				(int64_t)((double)shares->list[i].cost_ns * (double)usual_ns /
					  (double)asleep_ns);
}

/* Whether the job would have been in time, had it ended on doing that much work. */
static bool would_have_fitted(const struct sv_run *run, const struct sv_job *job, int64_t work_ns,
			      int64_t allowed_ns)
{
	return sv_time_of_work(run, job, work_ns) <= job->release_ns + allowed_ns;
}

/* Whether a delay is too small to be why the job took as long as it did. */
static bool is_negligible(const struct sv_job *job, const struct sv_shares *shares, int64_t cost_ns,
			  int64_t lateness_ns)
{
	const int64_t small_ns = (job->end_ns - job->release_ns) / SMALL_PART;

	if (lateness_ns <= 0)
		return job->running_ns && cost_ns <= small_ns;
	return cost_ns < lateness_ns &&
	       cost_ns < sv_max(small_ns, shares->by_cause_ns[SV_ROOT_OWN_WORK]);
}

static struct sv_share find_second(const struct sv_job *job, const struct sv_shares *shares,
				   const struct sv_share *first)
{
	struct sv_share second = sv_largest_share(shares, sv_costliest_cause(shares, first->cause));

	if (second.cause == SV_ROOT_UNKNOWN ||
	    second.cost_ns < sv_max(first->cost_ns / SECOND_PART,
				    (job->end_ns - job->release_ns) / SMALL_PART))
		second.cost_ns = 0;
	return second;
}

/* Fills in the root of a job's own time, and returns what that cause cost in all. INT64_MAX means
 * that it decided the miss, whatever else delayed the job. */
static int64_t judge_own_time(const struct sv_run *run, const struct sv_history *history,
			      const struct sv_job *job, struct sv_usual usual, int64_t allowed_ns,
			      struct sv_root *root)
{
	const struct sv_excess excess = sv_measure_excess(run, job, usual);
	const int64_t response_ns = job->end_ns - job->release_ns;
	const bool late = allowed_ns != SV_UNKNOWN &&
			  (response_ns > allowed_ns || job->reported_ns != SV_UNKNOWN);
	struct sv_shares shares;

	share_out(run, history, job, &excess, &shares);
	if (!late || usual.work_ns + usual.asleep_ns <= allowed_ns)
		discount_usual_sleep(&shares, &excess);

	const enum sv_root_cause cause = sv_costliest_cause(&shares, SV_ROOT_OWN_WORK);
	int64_t cost_ns = INT64_MAX;

	*root = (struct sv_root){ *job, false, excess, allowed_ns, .sampled = shares.sampled };
	if (late && excess.due_ns > allowed_ns) {
		root->share = own_share(job, SV_ROOT_OWN_WORK, excess.due_ns - allowed_ns);
	} else if (late && excess.wcet_ns != SV_UNKNOWN &&
		   would_have_fitted(run, job, excess.wcet_ns, allowed_ns)) {
		root->share = own_share(job, SV_ROOT_OVERRUN, excess.extra_ns);
	} else if (is_negligible(job, &shares, shares.by_cause_ns[cause],
				 late ? response_ns - job->backlog_ns - allowed_ns : 0)) {
		cost_ns = shares.by_cause_ns[SV_ROOT_OWN_WORK];
		root->share = own_share(job, SV_ROOT_OWN_WORK, cost_ns);
	} else {
		cost_ns = shares.by_cause_ns[cause];
		root->share = sv_largest_share(&shares, cause);
	}
	root->second = find_second(job, &shares, &root->share);
	return cost_ns;
}

/* Whether the job's backlog cost it more than any cause in its own time. If not, it has its root.
 */
static bool inherits(const struct sv_history *history, size_t index, struct sv_root *root)
{
	const struct sv_job job = sv_history_job(history, index);
	const int64_t allowed_ns =
		history->of_jobs ? sv_allowed_ns(history->run, &job) : SV_UNKNOWN;

	/* In a long backlog this spares the walk of every job. */
	if (index && job.backlog_ns > job.end_ns - job.release_ns - job.backlog_ns &&
	    (allowed_ns == SV_UNKNOWN || job.backlog_ns >= allowed_ns))
		return true;
	if (judge_own_time(history->run, history, &job, history->usual, allowed_ns, root) >=
	    job.backlog_ns)
		return false;
	/* The jobs that it queued behind are not in the trace, or no longer kept. */
	if (!index) {
		root->share = own_share(&job, SV_ROOT_UNKNOWN, job.backlog_ns);
		root->share.state = SV_STATE_WAITING;
		root->second.cost_ns = 0;
	}
	return index > 0;
}

static bool follow_backlog(struct sv_history *history, size_t index, struct sv_root *root)
{
	if (!inherits(history, index, root))
		return true;
	if (!history->backlogs)
		history->backlogs =
			calloc(1, sizeof(*history->backlogs) +
					  history->count * sizeof(*history->backlogs->origins));

	struct sv_backlogs *const backlogs = history->backlogs;
	size_t at = index - 1;

	if (!backlogs)
		return false;
	while (!backlogs->origins[at] && inherits(history, at, root))
		at--;

	const uint32_t origin = backlogs->origins[at] ? backlogs->origins[at] : (uint32_t)at + 1;

	for (; at <= index; at++)
		backlogs->origins[at] = origin;
	if (backlogs->judged != origin)
		inherits(history, origin - 1, &backlogs->root);
	backlogs->judged = origin;
	*root = backlogs->root;
	root->inherited = true;
	return true;
}

/* Where the trace does not show when a job ran, its length is all that there is to go by. */
static struct sv_root root_by_length(const struct sv_job *job, enum sv_root_cause cause,
				     int64_t allowed_ns)
{
	struct sv_root root = { *job, .excess.wcet_ns = SV_UNKNOWN, .allowed_ns = allowed_ns,
				.share = own_share(job, cause, 0) };

	root.share.certain = false;
	return root;
}

void sv_find_root_of_span(struct sv_run *run, struct sv_span_ref span,
			  const struct sv_span_ref *typical, int64_t allowed_ns,
			  struct sv_root *root)
{
	const struct sv_job_timing *timing = sv_timing_of_span(run, span);
	struct sv_thread_stretch slow, usual;

	if (!sv_find_grown_stretch(run, span, typical, &slow, &usual)) {
		const struct sv_span own = sv_track_store_span(&run->track_store, span),
				     *other = typical ? SV_COPIED(sv_track_store_span(
								&run->track_store, *typical))
						      : NULL;
		const struct sv_job job = { own.start_ns,
					    sv_span_end(&own, run->registry.info.end_ns),
					    .task = SV_NONE };
		const bool overran =
			other &&
			(double)(job.end_ns - job.release_ns) >
				SV_USUAL_VARIATION * (double)(other->stop_ns - other->start_ns);

		/* Beside a schedule, a stage that is no thread's is not known to be work. */
		*root = root_by_length(&job,
				       timing && !run->registry.info.hides_running ? SV_ROOT_UNKNOWN
				       : overran                                   ? SV_ROOT_OVERRUN
				       : own.stop_ns != SV_UNKNOWN ? SV_ROOT_OWN_WORK
								   : SV_ROOT_UNKNOWN,
				       allowed_ns);
		return;
	}

	const struct sv_job job = sv_job_of_thread_stretch(run, slow);
	const int64_t release_ns = sv_span_extent(run, span).from_ns;
	/* A typical job that lacks the wait to start did no work in it. */
	struct sv_usual medians = { .count = timing && typical &&
					     slow.range.to_ns - release_ns == timing->start_ns };

	if (usual.task != SV_NONE) {
		const struct sv_job peer = sv_job_of_thread_stretch(run, usual);
		const struct sv_work work = sv_measure_work(run, &peer);

		medians = (struct sv_usual){ 1, work.work_ns, work.asleep_ns, work.faults, false };
	}
	/* A stage has the time that the rest of its chain leaves it, unless that was slow too. */
	if (allowed_ns != SV_UNKNOWN && !timing) {
		int64_t rest_ns =
			sv_range_length(sv_span_extent(run, span)) - sv_range_length(slow.range);

		if (usual.task != SV_NONE)
			rest_ns = sv_min(rest_ns, sv_range_length(sv_span_extent(run, *typical)) -
							  sv_range_length(usual.range));
		allowed_ns = sv_max(0, allowed_ns - rest_ns);
	}

	const int64_t cost_ns = judge_own_time(run, NULL, &job, medians, allowed_ns, root);

	/* With nothing to compare a recorded job with, a delay that is less than both the stage's
	 * work and the job's lateness is not why it was late. */
	if (timing && !medians.count && allowed_ns != SV_UNKNOWN && cost_ns < job.running_ns &&
	    cost_ns < sv_range_length(sv_span_extent(run, span)) - allowed_ns) {
		root->second = root->share;
		if (cost_ns < job.running_ns / SECOND_PART)
			root->second.cost_ns = 0;
		root->share = own_share(&job, SV_ROOT_OWN_WORK, job.running_ns);
	}
}

static bool find_root_of_span_job(struct sv_run *run, const struct sv_job *job,
				  struct sv_root *root)
{
	const struct sv_job *typical;

	if (!sv_find_typical_span_job(run, job->task, &typical))
		return false;

	const struct sv_span_ref *usual = sv_typical_span(run, job, typical);
	const struct sv_job *first = sv_first_job_ahead(run, job, usual, SV_LOCAL(sv_job));

	sv_find_root_of_span(run, *sv_span_of_job(run, first), usual, sv_allowed_ns(run, first),
			     root);
	if (root->origin.task == SV_NONE)
		*root = root_by_length(first, root->share.cause, root->allowed_ns);

	/* What a timer's thread does while the job waits for it is not the job's own work. */
	struct sv_share wait;

	if ((root->share.cause == SV_ROOT_UNKNOWN || root->share.state == SV_STATE_RUNNING) &&
	    sv_share_of_timer_wait(run, first, usual, &wait) &&
	    (sv_is_behind_span(&wait) || root->origin.task == first->task)) {
		*root = root_by_length(first, wait.cause, root->allowed_ns);
		root->share = wait;
	}
	root->inherited = first != job;
	return true;
}

bool sv_find_root(struct sv_run *run, const struct sv_job *job, struct sv_root *root)
{
	if (run->registry.tasks.items[job->task].jobs_are_spans)
		return find_root_of_span_job(run, job, root);
	if (sv_run_hides_running(run, job->task)) {
		*root = root_by_length(job, SV_ROOT_UNKNOWN, sv_allowed_ns(run, job));
		return true;
	}

	struct sv_history *history = sv_history_of(run, job->task, job->number != SV_NO_JOB);
	const uint32_t index = history ? sv_history_index(history, job) : SV_NONE;
	struct sv_usual usual;

	if (history && index == SV_NONE) {
		judge_own_time(run, NULL, job, (struct sv_usual){ 0 }, SV_UNKNOWN, root);
		return true;
	}
	return history && sv_history_usual(history, &usual) && follow_backlog(history, index, root);
}

bool sv_find_excess(struct sv_run *run, const struct sv_job *job, struct sv_excess *excess)
{
	struct sv_history *history = sv_history_of(run, job->task, job->number != SV_NO_JOB);
	struct sv_usual usual = { 0 };

	if (!history ||
	    (sv_history_index(history, job) != SV_NONE && !sv_history_usual(history, &usual)))
		return false;
	*excess = sv_measure_excess(run, job, usual);
	return true;
}

bool sv_share_out(struct sv_run *run, const struct sv_job *job, struct sv_excess *excess,
		  struct sv_shares *shares)
{
	if (!sv_find_excess(run, job, excess))
		return false;
	share_out(run, sv_history_of(run, job->task, job->number != SV_NO_JOB), job, excess,
		  shares);
	return true;
}
