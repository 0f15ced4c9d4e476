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

static void add_waiting(struct sv_text *text, const struct sv_run *run,
			const struct sv_blame_link *link)
{
	sv_text_format(text, "waited %s", sv_duration(link->waiting_ns).text);
	for (size_t i = 0; i < link->interferer_count; i++) {
		sv_text_format(text, "%s%s",
			       i == 0                            ? " behind "
			       : i + 1 == link->interferer_count ? " and "
								 : ", ",
			       sv_run_label(run, link->interferers[i].task));
		sv_add_priority(text, run, link->interferers[i].task, link->interferers[i].priority,
				link->interferers[i].boosted);
	}
}

/* `speed` may be NULL. Returns whether the task could be followed. */
static bool add_states(struct sv_text *text, const struct sv_run *run,
		       const struct sv_blame_link *link, const struct sv_speed *speed)
{
	sv_text_add(text, sv_run_label(run, link->task));
	sv_add_priority(text, run, link->task, link->priority, link->boosted);
	if (link->unseen) {
		sv_text_add(text, " cannot be followed, since events were lost");
		return false;
	}
	sv_text_format(text, " ran for %s", sv_duration(link->running_ns).text);
	if (speed && !isnan(speed->mean_mhz))
		sv_text_format(text, " at %s%s of %s MHz",
			       speed->lowest_mhz < speed->highest_mhz ? "a mean " : "",
			       sv_mhz(speed->mean_mhz).text, sv_mhz(speed->top_mhz).text);
	if (link->waiting_ns > 0) {
		sv_text_add(text, link->blocked_ns > 0 ? ", " : " and ");
		add_waiting(text, run, link);
	}
	if (link->blocked_ns > 0)
		sv_text_format(text, " and was blocked for %s", sv_duration(link->blocked_ns).text);
	return true;
}

static void add_link(struct sv_text *text, const struct sv_evidence *evidence,
		     const struct sv_blame_link *link)
{
	sv_text_add(text, " Meanwhile ");
	if (add_states(text, evidence->run, link, NULL) && link->sleep.woken) {
		sv_text_add(text, "; it was woken");
		add_wakeup(text, evidence, &link->sleep);
	}
	sv_text_add(text, ".");
}

bool sv_add_thread_time(struct sv_text *text, const struct sv_run *run, uint32_t task,
			struct sv_range range)
{
	const struct sv_job job = sv_job_of_stretch(run, task, range, range.from_ns);
	const struct sv_work work = sv_measure_work(run, &job);
	struct sv_interferers scratch = { 0 };
	struct sv_blame_link link;
	const bool ok = sv_follow_task(run, task, range, &scratch, &link);

	if (ok && add_states(text, run, &link, &work.speed) && link.sleep.woken)
		sv_text_format(text, ", %suntil %s woke it",
			       sv_range_length(link.sleep.range) < link.blocked_ns ? "longest "
										   : "",
			       link.sleep.waker == SV_NONE ? "an interrupt"
							   : sv_run_label(run, link.sleep.waker));
	sv_interferers_free(&scratch);
	return ok;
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
