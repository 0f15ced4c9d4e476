#include "analysis/explain/causes.h"

#include "analysis/explain/span_growth.h"

static const struct {
	const char *name, *phrase;
} causes[] = {
	[SV_CAUSE_UNKNOWN] = { "unknown", "has no recorded cause" },
	[SV_CAUSE_OWN_WORK] = { "own_work", "did its usual work" },
	[SV_CAUSE_OVERRUN] = { "overrun", "overran" },
	[SV_CAUSE_LOW_FREQUENCY] = { "low_frequency", "ran at low frequency" },
	[SV_CAUSE_INTERFERENCE] = { "interference", "waited behind others" },
	[SV_CAUSE_THROTTLED] = { "throttled", "ran out of budget" },
	[SV_CAUSE_UNDISPATCHED] = { "undispatched", "was not dispatched" },
	[SV_CAUSE_BACKLOG] = { "backlog", "queued behind an earlier job" },
	[SV_CAUSE_BLOCKED] = { "blocked", "was blocked" },
	[SV_CAUSE_INTERRUPTS] = { "interrupts", "was held up by interrupts" },
	[SV_CAUSE_LATE_RELEASE] = { "late_release", "was woken late" },
	[SV_CAUSE_STALLED] = { "stalled", "waited for a stalled processor" },
};

const char *sv_cause_name(enum sv_cause cause)
{
	return causes[(unsigned)cause < SV_COUNT(causes) ? cause : SV_CAUSE_UNKNOWN].name;
}

const char *sv_cause_phrase(enum sv_cause cause)
{
	return causes[cause].phrase;
}

enum sv_cause sv_largest_cause(const struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;
	const struct sv_excess *excess = &evidence->excess;
	const int64_t throttled_ns = evidence->waits->throttled_ns,
		      interrupted_waiting_ns =
			      evidence->interrupted_ns - excess->work.interrupted_ns;
	const int64_t cost_ns[SV_COUNT(causes)] = {
		[SV_CAUSE_OWN_WORK] = (excess->overran ? 0 : excess->extra_ns) +
				      (evidence->allowed_ns == SV_UNKNOWN
					       ? 0
					       : sv_max(0, excess->due_ns - evidence->allowed_ns)),
		[SV_CAUSE_OVERRUN] = excess->overran ? excess->extra_ns : 0,
		[SV_CAUSE_LOW_FREQUENCY] = excess->work.slowed_ns,
		[SV_CAUSE_INTERFERENCE] = evidence->behind_ns,
		[SV_CAUSE_THROTTLED] = throttled_ns,
		[SV_CAUSE_UNDISPATCHED] = sv_job_waiting_ns(job) - throttled_ns -
					  evidence->behind_ns - interrupted_waiting_ns -
					  evidence->stalled_ns,
		[SV_CAUSE_BACKLOG] = job->backlog_ns,
		[SV_CAUSE_BLOCKED] =
			job->blocked_ns - evidence->release_delay_ns + excess->work.spun_ns,
		[SV_CAUSE_INTERRUPTS] = evidence->interrupted_ns,
		[SV_CAUSE_LATE_RELEASE] = evidence->release_delay_ns,
		[SV_CAUSE_STALLED] = evidence->stalled_ns,
	};
	enum sv_cause largest = SV_CAUSE_OWN_WORK;

	if (evidence->run->registry.info.hides_running)
		return job->backlog_ns > job->end_ns - job->release_ns - job->backlog_ns
			       ? SV_CAUSE_BACKLOG
			       : SV_CAUSE_UNKNOWN;
	for (enum sv_cause cause = largest; cause < SV_COUNT(causes); cause++)
		largest = cost_ns[cause] > cost_ns[largest] ? cause : largest;
	/* An overrun is what spent the budget, so the two count as one against the rest. */
	if (excess->overran && cost_ns[SV_CAUSE_OVERRUN] + throttled_ns > cost_ns[largest])
		return throttled_ns > cost_ns[SV_CAUSE_OVERRUN] ? SV_CAUSE_THROTTLED
								: SV_CAUSE_OVERRUN;
	return largest;
}

static bool find_cause(struct sv_run *run, const struct sv_job *job, enum sv_cause *cause)
{
	struct sv_evidence evidence;
	int64_t median_ns;

	if (run->registry.tasks.items[job->task].jobs_are_spans)
		return sv_find_span_cause(run, job, cause, &median_ns);
	if (!sv_gather_evidence(run, job, &evidence))
		return false;
	*cause = sv_largest_cause(&evidence);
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
