/* A job's running: its own work, an overrun, and a low frequency. */
#include "analysis/explain/words.h"

#include <math.h>
#include <string.h>

static struct sv_figure times_as_long(int64_t part_ns, int64_t whole_ns)
{
	const double ratio = (double)part_ns / (double)whole_ns;

	return sv_real(ratio < 100 ? ratio : round(ratio), fabs(ratio - 1) < 0.1 ? 3
							   : ratio < 10          ? 2
							   : ratio < 100         ? 3
										 : 15);
}

static struct sv_figure mhz(double value)
{
	return sv_real(value >= 100 ? round(value) : value, 6);
}

static bool slowed(const struct sv_evidence *evidence)
{
	return evidence->work_ns < evidence->job->running_ns;
}

static int64_t own_work_cost(const struct sv_evidence *evidence)
{
	return (evidence->overran ? 0 : evidence->extra_ns) +
	       (evidence->allowed_ns == SV_UNKNOWN
			? 0
			: sv_max(0, evidence->usual_work_ns - evidence->allowed_ns));
}

static void add_own_work(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_job_info *job = &evidence->figures->job;

	sv_text_format(text, "ran for %s", sv_duration(job->running_ns).text);
	if (job->status == SV_JOB_FINISHED && sv_has_peers(evidence) && !evidence->overran)
		sv_text_add(text, ", with no unusual amount of work");
	if (evidence->allowed_ns != SV_UNKNOWN && job->running_ns > evidence->allowed_ns)
		sv_text_format(text, ", but its deadline allows %s %s",
			       job->deadline_ns == SV_UNKNOWN ? "at most" : "only",
			       sv_duration(evidence->allowed_ns).text);
}

const struct sv_cause_rule sv_own_work_cause = {
	.name = "own_work",
	.phrase = "did its usual work",
	.cost_ns = own_work_cost,
	.add_clause = add_own_work,
};

static int64_t overrun_cost(const struct sv_evidence *evidence)
{
	return evidence->overran ? evidence->extra_ns : 0;
}

/* A WCET is stated for a speed that the trace need not show, so it gets no ratio. */
static void add_overrun(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_figure running = sv_duration(evidence->job->running_ns);
	const bool finished = evidence->job->status == SV_JOB_FINISHED;

	if (evidence->past_wcet)
		sv_text_format(text, "overran its WCET of %s, running %s%s",
			       sv_duration(evidence->figures->wcet_ns).text, running.text,
			       finished ? "" : " without finishing");
	else if (evidence->median_work_ns > 0)
		sv_text_format(text, "overran, doing %s times its usual work in %s%s",
			       times_as_long(evidence->work_ns, evidence->median_work_ns).text,
			       running.text, finished ? "" : " without finishing");
	else
		sv_text_format(text, "overran, running %s where it usually takes no time",
			       running.text);
}

const struct sv_cause_rule sv_overrun_cause = {
	.name = "overrun",
	.phrase = "overran",
	.cost_ns = overrun_cost,
	.add_clause = add_overrun,
};

static int64_t low_frequency_cost(const struct sv_evidence *evidence)
{
	return evidence->job->running_ns - evidence->work_ns;
}

static void add_low_frequency(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_speed *speed = &evidence->speed;

	sv_text_format(text, "ran at a low frequency (%s%s of %s MHz), which cost %s",
		       speed->lowest_mhz < speed->highest_mhz ? "on average " : "",
		       mhz(speed->mean_mhz).text, mhz(speed->top_mhz).text,
		       sv_duration(low_frequency_cost(evidence)).text);
}

const struct sv_cause_rule sv_low_frequency_cause = {
	.name = "low_frequency",
	.phrase = "ran at low frequency",
	.cost_ns = low_frequency_cost,
	.add_clause = add_low_frequency,
};

static void add_speed(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_explanation *figures = evidence->figures;
	const struct sv_job *job = evidence->job;
	const int64_t sooner_ns = job->running_ns - figures->running_at_top_ns;
	const char *top = isnan(evidence->run->registry.clusters.items[0].top_mhz)
				  ? "the highest seen"
				  : "the cluster's highest";
	/* A faster clock would have shortened its waits too, by how much the trace cannot say. */
	const char *still_late = job->running_ns == job->end_ns - job->release_ns
					 ? ", and would still have been late"
					 : ", and after the same waits would still have been late";

	sv_begin_sentence(text);
	sv_text_format(text, "It ran at %s", mhz(figures->lowest_mhz).text);
	if (figures->lowest_mhz < figures->highest_mhz)
		sv_text_format(text, " to %s", mhz(figures->highest_mhz).text);
	if (!slowed(evidence)) {
		sv_text_format(text, " MHz, %s.", top);
		return;
	}
	sv_text_format(text, " MHz. At %s, %s MHz, the same cycles take %s", top,
		       mhz(figures->top_mhz).text, sv_duration(figures->running_at_top_ns).text);
	if (figures->job.missed && figures->would_fit_at_top != SV_UNKNOWN)
		sv_text_add(text,
			    figures->would_fit_at_top ? ", and would have fitted" : still_late);
	else if (figures->job.missed && job->status == SV_JOB_FINISHED)
		sv_text_add(text, job->end_ns - sooner_ns > job->reported_ns
					  ? still_late
					  : ", and would have ended before the miss was reported");
	sv_text_add(text, ".");
}

static void add_against_median(struct sv_text *text, const struct sv_explanation *figures)
{
	const struct sv_figure ratio =
		times_as_long(figures->job.running_ns, figures->median_running_ns);

	sv_text_add(text, figures->job.status == SV_JOB_FINISHED ? "That time is "
								 : "Unfinished, that time is ");
	if (strcmp(ratio.text, "1") != 0)
		sv_text_format(text, "%s times ", ratio.text);
	else if (figures->job.running_ns != figures->median_running_ns)
		sv_text_add(text, "about ");
	sv_text_format(text, "the task's median of %s",
		       sv_duration(figures->median_running_ns).text);
}

static bool summary_names_overrun(const struct sv_evidence *evidence)
{
	return evidence->cause == SV_CAUSE_OVERRUN || evidence->cause == SV_CAUSE_THROTTLED ||
	       evidence->second_cause == SV_CAUSE_OVERRUN ||
	       evidence->second_cause == SV_CAUSE_THROTTLED;
}

void sv_write_running(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_explanation *figures = evidence->figures;

	if (figures->job.running_ns <= 0)
		return;
	if (!sv_has_peers(evidence))
		sv_text_add(text, "No other job of the task finished");
	else if (figures->median_running_ns > 0)
		add_against_median(text, figures);
	if (evidence->past_wcet && !summary_names_overrun(evidence))
		sv_text_format(text, "%s ran past its WCET of %s",
			       text->bytes.count ? "; it" : "It",
			       sv_duration(figures->wcet_ns).text);
	else if (figures->wcet_ns != SV_UNKNOWN)
		sv_text_format(text, "%s WCET is %s", text->bytes.count ? "; its" : "Its",
			       sv_duration(figures->wcet_ns).text);
	if (text->bytes.count)
		sv_text_add(text, ".");
	if (figures->running_at_top_ns != SV_UNKNOWN)
		add_speed(text, evidence);
	if (figures->budget_exhaustions && figures->job.waiting_ns == 0)
		sv_add_budget(text, evidence);
}
