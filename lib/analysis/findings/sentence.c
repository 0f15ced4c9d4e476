#include "analysis/findings/sentence.h"

#include "analysis/causes/attribution.h"
#include "analysis/causes/timer_wait.h"
#include "analysis/causes/words.h"
#include "analysis/explain/span_growth.h"
#include "analysis/spans/jobs.h"

#include <math.h>

/* "ctl (FIFO 80, every 20 ms)" */
static void add_task(struct sv_text *text, const struct sv_run *run,
		     const struct sv_symptom *symptom, const struct sv_group *group)
{
	const struct sv_job *job = group->worst ? &group->worst->job : NULL;
	const struct sv_task *task =
		job && job->task != SV_NONE ? &run->registry.tasks.items[job->task] : NULL;
	const double priority = task && task->priority_name ? sv_job_priority(run, job) : NAN;
	const bool periodic =
		symptom->task->figures.period_ns > 0 && symptom->kind != SV_FINDING_LATENCY;

	sv_text_add(text, symptom->task->label);
	if (task && task->priority_name && !isnan(priority))
		sv_text_format(text, " (%s%s", task->priority_name(priority).text,
			       periodic ? ", " : ")");
	if (periodic)
		sv_text_format(text, "%severy %s)", isnan(priority) ? " (" : "",
			       sv_duration(symptom->task->figures.period_ns).text);
}

static const char *up_to(const struct sv_group *group)
{
	return group->count > 1 ? "up to " : "";
}

static void add_times(struct sv_text *text, const struct sv_group *group)
{
	if (group->count > 2)
		sv_text_format(text, ", %s times", sv_count(group->count).text);
	else
		sv_text_add(text, group->count == 1 ? ", once" : ", twice");
}

static void add_lateness(struct sv_text *text, const struct sv_run *run,
			 const struct sv_group *group, int64_t cost_ns)
{
	const struct sv_job *job = group->worst ? &group->worst->job : NULL;
	const bool is_bound = job && sv_run_judge(run, job).lateness_ns == SV_UNKNOWN;

	sv_text_format(text, "%s%s%s",
		       !is_bound          ? (group->count > 1 ? " by up to " : " by ")
		       : group->count > 1 ? ", the worst by at least "
					  : " by at least ",
		       job && job->estimated ? "~" : "", sv_duration(cost_ns).text);
}

/* Those of the task's misses that have other causes have findings of their own. */
static void add_misses(struct sv_text *text, const struct sv_run *run,
		       const struct sv_symptom *symptom, const struct sv_group *group)
{
	const bool is_part = group->count < symptom->count;
	const int64_t cost_ns = group->worst ? group->worst->cost_ns : symptom->cost_ns;
	const char *const were = sv_plural(group->count, "was", "were");

	if (is_part && !group->worst) {
		sv_text_format(text, " missed %s other %s", sv_count(group->count).text,
			       sv_plural(group->count, "deadline", "deadlines"));
		return;
	}
	sv_text_format(text, " missed %s %s", sv_count(symptom->count).text,
		       sv_plural(symptom->count, "deadline", "deadlines"));
	if (group->dropped == group->count && is_part) {
		sv_text_format(text, ", and %s of the jobs %s dropped", sv_count(group->count).text,
			       were);
	} else if (group->dropped == group->count) {
		sv_text_format(text, ", and the %s %s dropped",
			       sv_plural(group->count, "job", "jobs"), were);
	} else {
		if (is_part)
			sv_text_format(text, ", %s of them%s", sv_count(group->count).text,
				       cost_ns > 0 ? "" : " so");
		if (cost_ns > 0)
			add_lateness(text, run, group, cost_ns);
	}
}

static void add_length(struct sv_text *text, const struct sv_group *group, int64_t length_ns,
		       int64_t usual_ns)
{
	sv_text_format(text, " took %s%s%s", up_to(group), sv_duration(length_ns).text,
		       group->worst && group->worst->job.status == SV_JOB_PENDING ? " or more"
										  : "");
	if (usual_ns != SV_UNKNOWN)
		sv_text_format(text, " against a usual %s", sv_duration(usual_ns).text);
	add_times(text, group);
}

static void add_symptom(struct sv_text *text, const struct sv_run *run,
			const struct sv_symptom *symptom, const struct sv_occurrences *all,
			const struct sv_group *group)
{
	const struct sv_occurrence *worst = group->worst;
	const int64_t length_ns =
		worst ? worst->job.end_ns - worst->job.release_ns : symptom->length_ns;
	const struct sv_figure count = sv_count(group->count);

	switch (symptom->kind) {
	case SV_FINDING_MISS:
		add_misses(text, run, symptom, group);
		break;
	case SV_FINDING_LATE:
		if (group->late_starts == group->count) {
			sv_text_format(text, " started %s%s late", up_to(group),
				       sv_duration(group->start_delay_ns).text);
			add_times(text, group);
			break;
		}
		/* fall through */
	case SV_FINDING_SLOW_SPAN:
		add_length(text, group, length_ns, all->usual_ns);
		break;
	case SV_FINDING_LATENCY:
		sv_text_format(text, " waited %s%s to run after it was woken", up_to(group),
			       sv_duration(length_ns).text);
		add_times(text, group);
		break;
	case SV_FINDING_REJECTED:
		sv_text_format(text, " had %s %s refused by admission control", count.text,
			       sv_plural(group->count, "arrival", "arrivals"));
		break;
	case SV_FINDING_LOST:
		sv_text_format(
			text,
			"The tracer lost %s %s, so a delay may have gone unseen; give it a larger buffer",
			count.text, sv_plural(group->count, "event", "events"));
		break;
	case SV_FINDING_STUCK:
		sv_text_format(text, " did not run in the last %s of the trace",
			       sv_duration(length_ns).text);
		break;
	}
}

bool sv_write_finding(struct sv_text *text, struct sv_run *run, const struct sv_symptom *symptom,
		      const struct sv_occurrences *all, const struct sv_group *group)
{
	const char *const in_worst = group->count > 1 ? "; in the worst, " : ": ";
	bool ok = true;

	if (symptom->task)
		add_task(text, run, symptom, group);
	else if (symptom->spans)
		sv_text_add(text, symptom->spans->name);
	add_symptom(text, run, symptom, all, group);
	if (group->worst && group->root.origin.task == SV_NONE) {
		ok = sv_add_grown_children(text, run, group->worst->span, all->typical, in_worst);
	} else if (group->worst && group->root.origin.task == group->worst->job.task &&
		   sv_is_recorded_job(run, &group->worst->job) &&
		   !sv_is_behind_span(&group->root.share)) {
		sv_text_add(text, in_worst);
		ok = sv_add_grown_stage(text, run,
					sv_run_job(run, group->worst->job.task,
						   group->worst->job.number, SV_LOCAL(sv_job)));
	} else if (group->worst) {
		sv_text_add(text, group->mixed ? in_worst : ": ");
		if (group->root.origin.task != group->worst->job.task)
			sv_text_format(text, "on %s, ", sv_run_label(run, group->root.origin.task));
		sv_add_root_reason(text, run, &group->root);
	}
	sv_text_add(text, ".");
	return ok && !text->failed;
}
