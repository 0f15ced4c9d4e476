/* A job's waiting for a processor: with one free, behind other tasks, and with its budget spent. */
#include "analysis/explain/words.h"

#include "analysis/causes/attribution.h"
#include "analysis/causes/throttling.h"

#include <inttypes.h>
#include <math.h>

static void add_interferers(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_interferers *all = evidence->interferers;

	sv_text_add(text, "The processors it could use were held by ");
	for (size_t i = 0; i < all->count && i < SV_NAMED_HOLDERS; i++) {
		const struct sv_interferer *interferer = &all->list.items[i];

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
			sv_add_priority(text, evidence->run, interferer->task, interferer->priority,
					interferer->boosted);
	}
	if (all->count > SV_NAMED_HOLDERS)
		sv_text_format(text, ", and %" PRId64 " more",
			       (int64_t)all->count - SV_NAMED_HOLDERS);
	sv_text_add(text, ".");
}

static void add_own_server_deadline(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;
	const int64_t deadline_ns = evidence->waits->first_server_deadline_ns;
	const bool pushed = sv_was_postponed(evidence->run, job, job->release_ns + job->backlog_ns);

	sv_text_format(text,
		       pushed ? " Earlier jobs had pushed its own server deadline out to %s."
			      : " Its own server deadline was %s.",
		       sv_job_instant(evidence, deadline_ns).text);
}

static void add_own_priority(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;
	const struct sv_task *task = &evidence->run->registry.tasks.items[job->task];
	const double priority = sv_job_priority(evidence->run, job);

	if (task->priority_name && !isnan(priority))
		sv_text_format(text, " Its own priority was %s.",
			       task->priority_name(priority).text);
}

void sv_write_waiting(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_explanation *figures = evidence->figures;
	const struct sv_wait_analysis *waits = evidence->waits;

	if (evidence->interferers->count) {
		add_interferers(text, evidence);
		if (!waits->pieces.exhaustions && waits->first_server_deadline_ns != SV_UNKNOWN)
			add_own_server_deadline(text, evidence);
		add_own_priority(text, evidence);
	}
	if (figures->job.waiting_ns != SV_UNKNOWN &&
	    evidence->interrupted_ns - evidence->excess.work.interrupted_ns >
		    figures->job.waiting_ns / 10) {
		sv_begin_sentence(text);
		sv_text_format(
			text, "Interrupt handlers held its processor for %s.",
			sv_duration(evidence->interrupted_ns - evidence->excess.work.interrupted_ns)
				.text);
	}
	if (evidence->stalled_ns > 0) {
		sv_begin_sentence(text);
		sv_text_format(text, "Its processor was changing its state for %s.",
			       sv_duration(evidence->stalled_ns).text);
	}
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
	if (waits->pieces.exhaustions && figures->job.waiting_ns > 0)
		sv_add_budget(text, evidence);
}
