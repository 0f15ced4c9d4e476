#include "analysis/explain/causes.h"

#include "analysis/explain/span_growth.h"
#include "analysis/explain/words.h"

static const struct sv_cause_rule unknown = { .name = "unknown", .phrase = "cause not recorded" };

/* Of causes that cost the same, the earlier wins. */
static const struct sv_cause_rule *const causes[] = {
	[SV_CAUSE_UNKNOWN] = &unknown,
	[SV_CAUSE_OWN_WORK] = &sv_own_work_cause,
	[SV_CAUSE_OVERRUN] = &sv_overrun_cause,
	[SV_CAUSE_LOW_FREQUENCY] = &sv_low_frequency_cause,
	[SV_CAUSE_INTERFERENCE] = &sv_interference_cause,
	[SV_CAUSE_THROTTLED] = &sv_throttled_cause,
	[SV_CAUSE_UNDISPATCHED] = &sv_undispatched_cause,
	[SV_CAUSE_BACKLOG] = &sv_backlog_cause,
	[SV_CAUSE_BLOCKED] = &sv_blocked_cause,
};

_Static_assert(SV_COUNT(causes) <= SV_MOST_CAUSES, "raise SV_MOST_CAUSES");

const char *sv_cause_name(enum sv_cause cause)
{
	return causes[(unsigned)cause < SV_COUNT(causes) ? cause : SV_CAUSE_UNKNOWN]->name;
}

const char *sv_cause_phrase(enum sv_cause cause)
{
	return causes[cause]->phrase;
}

/* `except` has a bit for each cause to leave out. */
static enum sv_cause costliest(const int64_t *cost_ns, unsigned except)
{
	enum sv_cause best = SV_CAUSE_UNKNOWN;

	for (enum sv_cause cause = 0; cause < SV_COUNT(causes); cause++)
		if (!(except >> cause & 1) && cost_ns[cause] > cost_ns[best])
			best = cause;
	return best;
}

void sv_rank_causes(struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;
	int64_t *cost_ns = evidence->cost_ns;

	if (evidence->run->registry.info.hides_running) {
		if (job->backlog_ns > job->end_ns - job->release_ns - job->backlog_ns)
			evidence->cause = SV_CAUSE_BACKLOG;
		return;
	}
	for (size_t cause = SV_CAUSE_UNKNOWN + 1; cause < SV_COUNT(causes); cause++)
		cost_ns[cause] = causes[cause]->cost_ns(evidence);

	enum sv_cause first = costliest(cost_ns, 0);

	/* An overrun is what spent the budget, so the two count as one against the rest. */
	if (evidence->overran &&
	    cost_ns[SV_CAUSE_OVERRUN] + cost_ns[SV_CAUSE_THROTTLED] > cost_ns[first])
		first = cost_ns[SV_CAUSE_THROTTLED] > cost_ns[SV_CAUSE_OVERRUN] ? SV_CAUSE_THROTTLED
										: SV_CAUSE_OVERRUN;

	/* The words for throttling name the overrun behind it. */
	const enum sv_cause second = costliest(
		cost_ns, 1U << first | (first == SV_CAUSE_THROTTLED ? 1U << SV_CAUSE_OVERRUN : 0));
	const bool never_fits =
		evidence->allowed_ns != SV_UNKNOWN && evidence->work_ns > evidence->allowed_ns;

	evidence->cause = first == SV_CAUSE_UNKNOWN ? SV_CAUSE_OWN_WORK : first;
	/* Ordinary work is worth a mention only where it could never have fitted. */
	if (second == SV_CAUSE_OWN_WORK ? never_fits : cost_ns[second] >= cost_ns[first] / 4)
		evidence->second_cause = second;
}

static bool find_cause(struct sv_run *run, const struct sv_job *job, enum sv_cause *cause)
{
	struct sv_evidence evidence;
	int64_t median_ns;

	if (run->registry.tasks.items[job->task].jobs_are_spans)
		return sv_find_span_cause(run, job, cause, &median_ns);
	if (!sv_gather_evidence(run, job, SV_CAUSES_ONLY, &evidence))
		return false;
	sv_rank_causes(&evidence);
	*cause = evidence.cause;
	return true;
}

bool sv_find_largest_cause(struct sv_run *run, const struct sv_job *job, enum sv_cause *cause)
{
	uint8_t *cached = sv_cached_cause(run, job);

	*cause = cached && *cached ? (enum sv_cause)(*cached - 1) : SV_CAUSE_UNKNOWN;
	if (!cached || (!*cached && !find_cause(run, job, cause)))
		return false;
	*cached = (uint8_t)(*cause + 1);
	return true;
}

static const char *link_to_second(const struct sv_evidence *evidence)
{
	if (causes[evidence->second_cause]->passive)
		return ", and ";
	/* The throttled time is a part of that wait, not an addition to it. */
	if (evidence->second_cause == SV_CAUSE_INTERFERENCE &&
	    evidence->cause == SV_CAUSE_THROTTLED)
		return "; it ";
	return "; it also ";
}

static const char forced_words[] = "the scheduler forced its completion";

static void add_response_alone(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;
	const int64_t response_ns = job->end_ns - job->release_ns;

	if (job->status == SV_JOB_FINISHED && sv_has_peers(evidence) &&
	    evidence->median_response_ns > 0)
		sv_text_format(text, "It took %s against a median of %s, but the",
			       sv_duration(response_ns).text,
			       sv_duration(evidence->median_response_ns).text);
	else
		sv_text_add(text, "The");
	sv_text_add(text, " trace records no dispatches, so it cannot tell running from waiting");
	sv_text_format(text, "%s%s.", job->forced ? "; " : "", job->forced ? forced_words : "");
}

void sv_write_summary(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;

	if (evidence->cause == SV_CAUSE_UNKNOWN) {
		add_response_alone(text, evidence);
		return;
	}
	sv_text_add(text, "It ");
	causes[evidence->cause]->add_clause(text, evidence);
	if (evidence->second_cause != SV_CAUSE_UNKNOWN) {
		sv_text_add(text, link_to_second(evidence));
		causes[evidence->second_cause]->add_clause(text, evidence);
	} else if (job->running_ns == job->end_ns - job->release_ns && !job->forced) {
		sv_text_add(text, "; it never waited");
	} else if (job->running_ns == 0 && !evidence->run->registry.info.hides_running) {
		sv_text_add(text, ", and never ran");
	}
	if (job->forced)
		sv_text_format(text, "; %s", forced_words);
	sv_text_add(text, ".");
}
