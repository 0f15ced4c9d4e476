/* A job's queueing behind earlier jobs of its own task. */
#include "analysis/explain/words.h"

#include <inttypes.h>

static bool was_late(const struct sv_evidence *evidence, int64_t number)
{
	const struct sv_job *job =
		sv_run_job(evidence->run, evidence->job->task, number, SV_LOCAL(sv_job));

	return job && sv_run_judge(evidence->run, job).missed;
}

void sv_add_backlog(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_explanation *figures = evidence->figures;

	sv_text_format(text, "It queued %s%s behind its own ", figures->job.estimated ? "~" : "",
		       sv_duration(figures->job.backlog_ns).text);
	if (figures->behind_job == SV_UNKNOWN)
		sv_text_add(text, "earlier job");
	else
		sv_text_format(text, "%sjob %" PRId64,
			       was_late(evidence, figures->behind_job) ? "late " : "",
			       figures->behind_job);
}

void sv_write_backlog(struct sv_text *text, const struct sv_evidence *evidence,
		      const char *first_cause)
{
	const struct sv_explanation *figures = evidence->figures;

	if (figures->behind_job == SV_UNKNOWN)
		return;
	sv_text_format(text, "Behind job %" PRId64, figures->behind_job);
	if (figures->first_job != figures->behind_job)
		sv_text_format(text, ". The %s job %" PRId64,
			       was_late(evidence, figures->first_job)
				       ? "first late job of this backlog was"
				       : "backlog began with",
			       figures->first_job);
	if (first_cause)
		sv_text_format(text, ", which %s", first_cause);
	sv_text_add(text, ".");
}
