/* A job's sleeping, and the tasks that woke it. */
#include "analysis/explain/words.h"

#include <inttypes.h>
#include <math.h>

static struct sv_figure length_of(const struct sv_sleep *sleep)
{
	return sv_duration(sleep->range.to_ns - sleep->range.from_ns);
}

static const char *label(const struct sv_evidence *evidence, uint32_t task)
{
	return sv_run_label(evidence->run, task);
}

static bool by_interrupt(const struct sv_evidence *evidence, const struct sv_sleep *sleep)
{
	return sleep->woken && sleep->waker == SV_NONE &&
	       evidence->run->registry.info.scheduler.interrupts_wake;
}

/* Follows "woken". */
static void add_wakeup(struct sv_text *text, const struct sv_evidence *evidence,
		       const struct sv_sleep *sleep)
{
	sv_text_format(text, " at %s", sv_job_instant(evidence, sleep->range.to_ns).text);
	if (by_interrupt(evidence, sleep))
		sv_text_add(text, " by a timer or other interrupt");
	else if (sleep->waker != SV_NONE)
		sv_text_format(text, " by %s", label(evidence, sleep->waker));
}

static void add_waiting(struct sv_text *text, const struct sv_evidence *evidence,
			const struct sv_blame_link *link)
{
	sv_text_format(text, "waited %s", sv_duration(link->waiting_ns).text);
	for (size_t i = 0; i < link->interferer_count; i++) {
		sv_text_format(text, "%s%s",
			       i == 0                            ? " behind "
			       : i + 1 == link->interferer_count ? " and "
								 : ", ",
			       label(evidence, link->interferers[i].task));
		sv_add_priority(text, evidence->run, link->interferers[i].priority,
				link->interferers[i].boosted);
	}
}

static void add_link(struct sv_text *text, const struct sv_evidence *evidence,
		     const struct sv_blame_link *link)
{
	sv_text_format(text, " Meanwhile %s", label(evidence, link->task));
	sv_add_priority(text, evidence->run, link->priority, link->boosted);
	if (link->unseen) {
		sv_text_add(text, " cannot be followed, since events were lost.");
		return;
	}
	sv_text_format(text, " ran for %s", sv_duration(link->running_ns).text);
	if (link->waiting_ns > 0) {
		sv_text_add(text, link->blocked_ns > 0 ? ", " : " and ");
		add_waiting(text, evidence, link);
	}
	if (link->blocked_ns > 0)
		sv_text_format(text, " and was blocked for %s", sv_duration(link->blocked_ns).text);
	if (link->sleep.woken) {
		sv_text_add(text, "; it was woken");
		add_wakeup(text, evidence, &link->sleep);
	}
	sv_text_add(text, ".");
}

void sv_write_blocked(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;
	const struct sv_blame *blame = evidence->blame;

	if (evidence->figures->job.blocked_ns <= 0)
		return;
	if (!blame->sleep.woken) {
		sv_text_add(text,
			    job->status == SV_JOB_PENDING && blame->sleep.range.to_ns == job->end_ns
				    ? "It was still blocked when the trace ended."
				    : "The trace does not show it being woken.");
		return;
	}
	if (blame->at_release)
		sv_text_format(text, "It slept on for %s%s after its release",
			       job->estimated ? "~" : "", length_of(&blame->sleep).text);
	else
		sv_text_format(text, "It slept for %s", length_of(&blame->sleep).text);
	if (blame->sleeps > 1)
		sv_text_format(text, " (the %s of %" PRId64 " sleeps)",
			       blame->sleeps == 2 ? "longer" : "longest", blame->sleeps);
	sv_text_add(text, ", and was woken");
	add_wakeup(text, evidence, &blame->sleep);
	sv_text_add(text, ".");
	for (size_t i = 0; i < blame->link_count; i++)
		add_link(text, evidence, &blame->links[i]);
}
