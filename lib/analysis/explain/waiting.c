/* A job's waiting for a processor: with one free, behind other tasks, and with its budget spent. */
#include "analysis/explain/words.h"

#include <inttypes.h>
#include <math.h>

enum {
	NAMED_IN_SUMMARY = 3,
	NAMED_IN_DETAIL = 4
};

static int64_t undispatched_cost(const struct sv_evidence *evidence)
{
	return sv_job_waiting_ns(evidence->job) - evidence->waits->throttled_ns -
	       evidence->waits->behind_ns;
}

static void add_undispatched(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_waits *waits = evidence->waits;
	const int64_t cost_ns = undispatched_cost(evidence);
	const char *why = "with a processor it could use standing free";

	if (!waits->idle_ns && !waits->asleep_ns)
		why = "to be dispatched";
	else if (!waits->idle_ns)
		why = "while every processor it could use was asleep";
	else if (!waits->asleep_ns || (waits->idle_ns == cost_ns && !waits->exhaustions))
		why = "although a processor it could use was idle";
	sv_text_format(text, "waited %s %s", sv_duration(cost_ns).text, why);
}

const struct sv_cause_rule sv_undispatched_cause = {
	.name = "undispatched",
	.phrase = "was not dispatched",
	.cost_ns = undispatched_cost,
	.add_clause = add_undispatched,
};

static int64_t interference_cost(const struct sv_evidence *evidence)
{
	return evidence->waits->behind_ns;
}

static void add_holder_names(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_waits *waits = evidence->waits;
	/* "and 1 other" would be no shorter than its name. */
	const size_t count = waits->interferers.count,
		     named = count > NAMED_IN_SUMMARY + 1 ? NAMED_IN_SUMMARY : count;

	if (evidence->depth != SV_WITH_INTERFERERS)
		sv_text_add(text, "other tasks");
	for (size_t i = 0; i < named; i++)
		sv_text_format(text, "%s%s",
			       i == 0           ? ""
			       : i + 1 == count ? " and "
						: ", ",
			       sv_run_label(evidence->run, waits->interferers.items[i].task));
	if (named < count)
		sv_text_format(text, " and %zu others", count - named);
}

/* The holders are those of the whole wait, so it is the whole wait that is given with them. */
static void add_interference(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_waits *waits = evidence->waits;
	const int64_t waiting_ns = evidence->figures->job.waiting_ns;

	sv_text_format(text, "waited %s%s%s behind ", sv_duration(waiting_ns).text,
		       evidence->cause == SV_CAUSE_THROTTLED ? " in all" : "",
		       waits->idle_ns || undispatched_cost(evidence) ? ", partly" : "");
	add_holder_names(text, evidence);
	if (waits->asleep_ns - undispatched_cost(evidence) > waiting_ns / 2)
		sv_text_add(text, " while another processor slept");
}

const struct sv_cause_rule sv_interference_cause = {
	.name = "interference",
	.phrase = "waited behind others",
	.cost_ns = interference_cost,
	.add_clause = add_interference,
};

static int64_t throttled_cost(const struct sv_evidence *evidence)
{
	return evidence->waits->throttled_ns;
}

static void add_throttling(struct sv_text *text, const struct sv_evidence *evidence)
{
	sv_text_format(text, "was throttled for %s when ",
		       sv_duration(throttled_cost(evidence)).text);
	if (evidence->overran && evidence->cause != SV_CAUSE_OVERRUN) {
		sv_text_add(text, "it overran ");
		if (evidence->past_wcet)
			sv_text_format(text, "its WCET of %s ",
				       sv_duration(evidence->figures->wcet_ns).text);
		sv_text_add(text, "and ");
	}
	sv_text_add(text, !evidence->overran && evidence->job->backlog_ns
				  ? "the budget left by its earlier job ran out"
				  : "its budget ran out");
}

const struct sv_cause_rule sv_throttled_cause = {
	.name = "throttled",
	.phrase = "throttled by budget",
	.cost_ns = throttled_cost,
	.add_clause = add_throttling,
	.passive = true,
};

static void add_interferers(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_waits *waits = evidence->waits;

	sv_text_add(text, "The processors it could use were held by ");
	for (size_t i = 0; i < waits->interferers.count && i < NAMED_IN_DETAIL; i++) {
		const struct sv_interferer *interferer = &waits->interferers.items[i];

		sv_text_format(text, "%s%s for %s", i ? ", " : "",
			       sv_run_label(evidence->run, interferer->task),
			       sv_duration(interferer->held_ns).text);
		if (interferer->server_deadline_ns != SV_UNKNOWN)
			sv_text_format(
				text, " (%s%s %s)", i ? "" : "server ",
				interferer->deadline_moved ? "deadlines from" : "deadline",
				sv_job_instant(evidence, interferer->server_deadline_ns).text);
		else if (interferer->job_deadline_ns != SV_UNKNOWN)
			sv_text_format(text, " (deadline %s%s)",
				       sv_job_instant(evidence, interferer->job_deadline_ns).text,
				       interferer->non_preemptive ? ", non-preemptive" : "");
		else
			sv_add_priority(text, evidence->run, interferer->priority,
					interferer->boosted);
	}
	if (waits->interferers.count > NAMED_IN_DETAIL)
		sv_text_format(text, ", and %zu more", waits->interferers.count - NAMED_IN_DETAIL);
	sv_text_add(text, ".");
}

static void add_own_server_deadline(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;
	const int64_t deadline_ns = evidence->waits->first_server_deadline_ns,
		      period_ns = evidence->run->params.items[job->task].period_ns;
	/* The margin is for a release and a deadline that were each rounded. */
	const bool pushed =
		period_ns != SV_UNKNOWN && deadline_ns - 2 > job->release_ns + period_ns;

	sv_text_format(text,
		       pushed ? " Earlier jobs had pushed its own server deadline out to %s."
			      : " Its own server deadline was %s.",
		       sv_job_instant(evidence, deadline_ns).text);
}

static void add_own_priority(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;
	const struct sv_trace_info *info = &evidence->run->registry.info;
	const double priority =
		sv_series_at(&sv_run_task(evidence->run, job->task)->counters[SV_COUNTER_PRIORITY],
			     job->release_ns);

	if (info->priority_name && !isnan(priority))
		sv_text_format(text, " Its own priority was %s.",
			       info->priority_name(priority).text);
}

void sv_write_waiting(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_explanation *figures = evidence->figures;
	const struct sv_waits *waits = evidence->waits;

	if (evidence->depth != SV_WITH_INTERFERERS)
		sv_text_format(text,
			       "--explain=%" PRId64 ":%" PRId64 " names who held the processors.",
			       figures->job.task, figures->job.job);
	if (waits->interferers.count)
		add_interferers(text, evidence);
	if (waits->interferers.count && !waits->exhaustions &&
	    waits->first_server_deadline_ns != SV_UNKNOWN)
		add_own_server_deadline(text, evidence);
	if (waits->interferers.count)
		add_own_priority(text, evidence);
	if (figures->idle_ns > 0) {
		sv_begin_sentence(text);
		sv_text_format(text, "A processor it could use was idle for %s.",
			       sv_duration(figures->idle_ns).text);
	}
	if (figures->asleep_ns > 0) {
		sv_begin_sentence(text);
		sv_text_format(text, "A processor it could use was asleep for %s%s.",
			       figures->idle_ns > 0 ? "another " : "",
			       sv_duration(figures->asleep_ns).text);
	}
	if (waits->exhaustions && figures->job.waiting_ns > 0)
		sv_add_budget(text, evidence);
}
