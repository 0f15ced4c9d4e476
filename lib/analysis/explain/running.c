/* A job's running: against its task's other jobs, and at what frequency. */
#include "analysis/explain/words.h"

#include <math.h>
#include <string.h>

/* Whether a platform file or a recorder gave that frequency as a cluster's highest. */
static bool is_stated_top(const struct sv_registry *registry, double mhz)
{
	for (size_t i = 0; i < registry->clusters.count; i++)
		if (registry->clusters.items[i].top_mhz == mhz)
			return true;
	return false;
}

static void add_speed(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_explanation *figures = evidence->figures;
	const struct sv_job *job = evidence->job;
	const int64_t sooner_ns = job->running_ns - figures->running_at_top_ns;
	const char *top = is_stated_top(&evidence->run->registry, figures->top_mhz)
				  ? "the cluster's highest"
				  : "the highest seen";
	/* A faster clock would have shortened its waits too, by how much the trace cannot say. */
	const char *still_late = job->running_ns == job->end_ns - job->release_ns
					 ? ", and would still have been late"
					 : ", and after the same waits would still have been late";

	sv_begin_sentence(text);
	sv_text_format(text, "It ran at %s", sv_mhz(figures->lowest_mhz).text);
	if (figures->lowest_mhz < figures->highest_mhz)
		sv_text_format(text, " to %s", sv_mhz(figures->highest_mhz).text);
	if (!evidence->excess.work.slowed_ns) {
		sv_text_format(text, " MHz, %s.", top);
		return;
	}
	sv_text_format(text, " MHz. At %s, %s MHz, the same cycles take %s", top,
		       sv_mhz(figures->top_mhz).text, sv_duration(figures->running_at_top_ns).text);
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
		sv_times_as_long(figures->job.running_ns, figures->median_running_ns);

	sv_text_add(text, figures->job.status == SV_JOB_FINISHED ? "That time is "
								 : "Unfinished, that time is ");
	if (strcmp(ratio.text, "1") != 0)
		sv_text_format(text, "%s times ", ratio.text);
	else if (figures->job.running_ns != figures->median_running_ns)
		sv_text_add(text, "about ");
	sv_text_format(text, "the task's median of %s",
		       sv_duration(figures->median_running_ns).text);
}

void sv_write_running(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_explanation *figures = evidence->figures;

	if (figures->job.running_ns <= 0)
		return;
	if (sv_has_peers(evidence) && figures->median_running_ns > 0)
		add_against_median(text, figures);
	else if (!sv_has_peers(evidence) && evidence->job->number != SV_NO_JOB)
		sv_text_add(text, "No other job of the task finished");
	if (figures->wcet_ns != SV_UNKNOWN)
		sv_text_format(text, "%s WCET%s is %s%s", text->bytes.count ? "; its" : "Its",
			       isnan(figures->mean_mhz) ? "" : " at full speed",
			       sv_duration(figures->wcet_ns).text,
			       evidence->excess.wcet_ns == SV_UNKNOWN ? "" : ", which it exceeded");
	if (text->bytes.count)
		sv_text_add(text, ".");
	if (evidence->excess.work.interrupted_ns > figures->job.running_ns / 100) {
		sv_begin_sentence(text);
		sv_text_format(text, "Interrupt handlers took %s of it.",
			       sv_duration(evidence->excess.work.interrupted_ns).text);
	}
	if (evidence->excess.work.spun_ns) {
		sv_begin_sentence(text);
		sv_text_format(text, "It spun on a lock for %s of it.",
			       sv_duration(evidence->excess.work.spun_ns).text);
	}
	if (figures->running_at_top_ns != SV_UNKNOWN)
		add_speed(text, evidence);
	if (figures->budget_exhaustions && figures->job.waiting_ns == 0)
		sv_add_budget(text, evidence);
}
