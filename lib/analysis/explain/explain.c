#include "analysis/explain/explain.h"

#include "analysis/causes/timer_wait.h"
#include "analysis/explain/causes.h"
#include "analysis/explain/span_growth.h"
#include "analysis/explain/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum part {
	SUMMARY,
	RUNNING,
	BACKLOG,
	WAITING,
	BLOCKED,
	PART_COUNT,
};

struct owned_explanation {
	struct sv_explanation public;
	struct sv_diagnosis diagnosis;
	struct sv_text texts[PART_COUNT];
	SV_ARRAY(struct sv_holder) holders;
};

const struct sv_explanation sv_unknown_explanation = {
	.median_running_ns = SV_UNKNOWN,
	.wcet_ns = SV_UNKNOWN,
	.lowest_mhz = NAN,
	.mean_mhz = NAN,
	.highest_mhz = NAN,
	.top_mhz = NAN,
	.running_at_top_ns = SV_UNKNOWN,
	.would_fit_at_top = SV_UNKNOWN,
	.behind_job = SV_UNKNOWN,
	.first_job = SV_UNKNOWN,
	.idle_ns = SV_UNKNOWN,
	.asleep_ns = SV_UNKNOWN,
	.budget_exhaustions = SV_UNKNOWN,
	.throttled_ns = SV_UNKNOWN,
	.interrupted_ns = SV_UNKNOWN,
	.release_delay_ns = SV_UNKNOWN,
	.effective_preemptions = SV_UNKNOWN,
};

void sv_describe_outcome(struct sv_text *text, const struct sv_run *run, const struct sv_job *job)
{
	const struct sv_verdict verdict = sv_run_judge(run, job);
	const char *about = job->estimated ? "~" : "";

	if (job->status == SV_JOB_ABORTED)
		sv_text_add(text, verdict.missed ? "missed, and was dropped" : "was dropped");
	else if (job->status == SV_JOB_PENDING && verdict.missed && job->end_ns > verdict.miss_ns)
		sv_text_format(text, "missed by over %s%s, unfinished", about,
			       sv_duration(job->end_ns - verdict.miss_ns).text);
	else if (job->status == SV_JOB_PENDING)
		sv_text_add(text, verdict.missed ? "missed, unfinished"
						 : "was unfinished when the trace ended");
	else if (verdict.lateness_ns > 0)
		sv_text_format(text, "missed by %s%s", about,
			       sv_duration(verdict.lateness_ns).text);
	else if (verdict.missed && verdict.deadline_ns == SV_UNKNOWN &&
		 job->end_ns > verdict.miss_ns)
		sv_text_format(text, "missed by at least %s",
			       sv_duration(job->end_ns - verdict.miss_ns).text);
	else if (verdict.missed)
		sv_text_add(text, "missed, as the trace reports");
	else if (verdict.lateness_ns == 0)
		sv_text_add(text, "finished exactly on its deadline");
	else if (verdict.lateness_ns != SV_UNKNOWN)
		sv_text_format(text, "finished with %s%s to spare", about,
			       sv_duration(-verdict.lateness_ns).text);
	else
		sv_text_format(text, "finished in %s%s", about,
			       sv_duration(job->end_ns - job->release_ns).text);
	if (job->forced)
		sv_text_add(text, " (forced)");
}

void sv_describe_miss(struct sv_text *text, const struct sv_run *run, const struct sv_miss *miss)
{
	const struct sv_job *job = sv_job_of_miss(run, miss, SV_LOCAL(sv_job));

	sv_text_add(text, sv_run_label(run, miss->task));
	if (job) {
		sv_text_format(text, " job %" PRIu32 " ", job->number);
		sv_describe_outcome(text, run, job);
	} else {
		sv_text_format(text, " missed at %s, in a job whose release is not in the trace",
			       sv_instant(miss->time_ns, sv_run_clock(run, 0)).text);
	}
}

void sv_describe_times(struct sv_text *text, const struct sv_run *run, const struct sv_job *job,
		       const char *gap)
{
	static const char *const endings[] = { [SV_JOB_FINISHED] = "finished",
					       [SV_JOB_ABORTED] = "dropped",
					       [SV_JOB_PENDING] = "trace ends" };
	const struct sv_clock clock = sv_run_clock(run, job->end_ns - job->release_ns);
	const int64_t deadline_ns = sv_run_judge(run, job).deadline_ns;
	const char *about = job->estimated ? "~" : "";

	sv_text_format(text, "released %s%s", about, sv_instant(job->release_ns, clock).text);
	if (deadline_ns != SV_UNKNOWN)
		sv_text_format(text, "%sdeadline %s%s", gap, about,
			       sv_instant(deadline_ns, clock).text);
	else if (job->reported_ns != SV_UNKNOWN)
		sv_text_format(text, "%s%s %s", gap,
			       job->miss_inferred ? "already late at" : "reported late",
			       sv_instant(job->reported_ns, clock).text);
	sv_text_format(text, "%s%s %s", gap, endings[job->status],
		       sv_instant(job->end_ns, clock).text);
}

static int64_t would_fit_at_top(const struct sv_job_info *job, int64_t at_top_ns)
{
	if (at_top_ns == SV_UNKNOWN || job->deadline_ns == SV_UNKNOWN)
		return SV_UNKNOWN;
	if (job->end_ns - (job->running_ns - at_top_ns) > job->deadline_ns)
		return 0;
	/* An unfinished job had more to do, and the trace does not say how much. */
	return job->status == SV_JOB_FINISHED ? 1 : SV_UNKNOWN;
}

static void take_figures(struct sv_explanation *explanation, const struct sv_run *run,
			 const struct sv_evidence *evidence)
{
	const struct sv_wait_analysis *waits = evidence->waits;
	const bool hidden = run->registry.info.hides_running;
	const struct sv_work *work = &evidence->excess.work;

	explanation->job = sv_run_job_info(run, evidence->job);
	explanation->cause = sv_largest_cause(evidence);
	explanation->median_running_ns = hidden ? SV_UNKNOWN : evidence->median_ns;
	explanation->wcet_ns = run->params.items[evidence->job->task].wcet_ns;
	explanation->lowest_mhz = work->speed.lowest_mhz;
	explanation->mean_mhz = work->speed.mean_mhz;
	explanation->highest_mhz = work->speed.highest_mhz;
	explanation->top_mhz = work->speed.top_mhz;
	explanation->running_at_top_ns = isnan(work->speed.mean_mhz)
						 ? SV_UNKNOWN
						 : evidence->job->running_ns - work->slowed_ns;
	explanation->would_fit_at_top =
		would_fit_at_top(&explanation->job, explanation->running_at_top_ns);
	explanation->interrupted_ns =
		hidden || !evidence->has_handlers ? SV_UNKNOWN : evidence->interrupted_ns;
	explanation->release_delay_ns = hidden ? SV_UNKNOWN : evidence->release_delay_ns;
	explanation->effective_preemptions =
		hidden ? SV_UNKNOWN : evidence->job->effective_preemptions;
	explanation->idle_ns = hidden ? SV_UNKNOWN : evidence->idle_ns;
	explanation->asleep_ns = hidden ? SV_UNKNOWN : waits->asleep_ns;
	explanation->budget_exhaustions = waits->pieces.exhaustions;
	explanation->throttled_ns = hidden ? SV_UNKNOWN : waits->throttled_ns;
}

static bool take_holders(struct owned_explanation *owned, const struct sv_run *run,
			 const struct sv_interferers *interferers)
{
	owned->public.holder_count = interferers->count;
	if (interferers->list.count < interferers->count || !interferers->count)
		return true;
	if (!SV_RESERVE(owned->holders, interferers->count))
		return false;
	for (size_t i = 0; i < interferers->count; i++) {
		const struct sv_interferer *interferer = &interferers->list.items[i];
		const struct sv_task *task = &run->registry.tasks.items[interferer->task];

		owned->holders.items[i] =
			(struct sv_holder){ task->id, task->name, interferer->held_ns,
					    interferer->server_deadline_ns };
	}
	owned->public.holders = owned->holders.items;
	return true;
}

static bool follow_backlog(struct sv_run *run, const struct sv_job *job,
			   struct sv_explanation *explanation)
{
	struct sv_job first;

	if (!job->backlog_ns || job->number == SV_NO_JOB || sv_run_job_index(run, job) == 0)
		return true;
	if (!sv_find_first_in_backlog(run, job, &first) ||
	    !sv_find_largest_cause(run, &first, &explanation->first_cause))
		return false;
	explanation->behind_job =
		sv_stored_job(sv_run_task(run, job->task), sv_run_job_index(run, job) - 1).number;
	explanation->first_job = first.number;
	return true;
}

static void write_texts(struct owned_explanation *owned, const struct sv_evidence *evidence,
			const struct sv_root *root)
{
	struct sv_explanation *explanation = &owned->public;
	const enum sv_cause first_cause = explanation->first_cause;

	sv_write_summary(&owned->texts[SUMMARY], evidence, root);
	sv_write_running(&owned->texts[RUNNING], evidence);
	sv_write_backlog(&owned->texts[BACKLOG], evidence,
			 first_cause == SV_CAUSE_UNKNOWN ? NULL : sv_cause_phrase(first_cause));
	sv_write_waiting(&owned->texts[WAITING], evidence);
	sv_write_blocked(&owned->texts[BLOCKED], evidence);
}

static bool explain_span(struct owned_explanation *owned, struct sv_run *run,
			 const struct sv_job *job, const struct sv_root *root)
{
	struct sv_explanation *explanation = &owned->public;
	struct sv_text *summary = &owned->texts[SUMMARY];

	explanation->job = sv_run_job_info(run, job);
	if (!sv_find_span_cause(run, job, &explanation->cause, &explanation->median_running_ns) ||
	    !sv_write_span_growth(run, job, summary, &owned->texts[RUNNING]))
		return false;
	if (sv_is_behind_span(&root->share)) {
		sv_text_add(summary, "; ");
		sv_add_root_reason(summary, run, root);
	} else if (root->origin.task != job->task) {
		sv_text_add(summary, root->inherited ? "; in that job, " : "; ");
		sv_add_root_clause(summary, run, root, sv_run_label(run, root->origin.task));
	}
	sv_text_add(summary, ".");
	return true;
}

static bool explain_job(struct owned_explanation *owned, struct sv_run *run,
			const struct sv_job *job, const struct sv_root *root,
			struct sv_interferer_request request)
{
	struct sv_evidence evidence;

	if (!follow_backlog(run, job, &owned->public) || !sv_gather_evidence(run, job, &evidence) ||
	    !sv_gather_details(run, request, &evidence) ||
	    !take_holders(owned, run, evidence.interferers))
		return false;
	take_figures(&owned->public, run, &evidence);
	evidence.figures = &owned->public;
	write_texts(owned, &evidence, root);
	return true;
}

static bool take_texts(struct owned_explanation *owned)
{
	struct sv_explanation *explanation = &owned->public;
	const char **const texts[PART_COUNT] = {
		&explanation->summary,      &explanation->running_text, &explanation->backlog_text,
		&explanation->waiting_text, &explanation->blocked_text,
	};

	for (size_t part = 0; part < PART_COUNT; part++) {
		if (owned->texts[part].failed)
			return false;
		*texts[part] = sv_text_string(&owned->texts[part]);
	}
	return true;
}

static bool explain(struct sv_run *run, const struct sv_job *job, const struct sv_root *root,
		    struct sv_interferer_request request, struct sv_explanation **explanation)
{
	struct owned_explanation *owned =
		*explanation ? (struct owned_explanation *)*explanation : calloc(1, sizeof(*owned));

	if (!owned)
		return false;
	*explanation = &owned->public;
	owned->public = sv_unknown_explanation;
	for (size_t part = 0; part < PART_COUNT; part++)
		sv_text_clear(&owned->texts[part]);
	if (!(run->registry.tasks.items[job->task].jobs_are_spans
		      ? explain_span(owned, run, job, root)
		      : explain_job(owned, run, job, root, request)))
		return false;
	owned->diagnosis = sv_diagnose(run, root);
	owned->public.diagnosis = &owned->diagnosis;
	return take_texts(owned);
}

bool sv_explain_again(struct sv_run *run, const struct sv_job *job,
		      struct sv_interferer_request request, struct sv_explanation **explanation,
		      struct sv_error *error)
{
	struct sv_root root;

	return (sv_find_root(run, job, &root) && explain(run, job, &root, request, explanation)) ||
	       sv_fail_memory(error);
}

struct sv_explanation *sv_explain(struct sv_run *run, const struct sv_job *job,
				  struct sv_error *error)
{
	struct sv_explanation *explanation = NULL;

	if (sv_explain_again(run, job, SV_ALL_INTERFERERS, &explanation, error))
		return explanation;
	sv_explanation_free(explanation);
	return NULL;
}

struct sv_explanation *sv_explain_from_root(struct sv_run *run, const struct sv_job *job,
					    const struct sv_root *root, struct sv_error *error)
{
	struct sv_explanation *explanation = NULL;

	if (explain(run, job, root, SV_NAMED_INTERFERERS, &explanation))
		return explanation;
	sv_explanation_free(explanation);
	sv_fail_memory(error);
	return NULL;
}

void sv_explanation_free(struct sv_explanation *explanation)
{
	struct owned_explanation *owned = (struct owned_explanation *)explanation;

	if (!owned)
		return;
	for (size_t part = 0; part < PART_COUNT; part++)
		sv_text_free(&owned->texts[part]);
	free(owned->holders.items);
	free(owned);
}
