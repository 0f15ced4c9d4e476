/* An explanation's first sentence, which names the root cause. */
#include "analysis/explain/words.h"

#include <inttypes.h>
#include <stdio.h>

static const char forced_words[] = "the scheduler forced its completion";

static void add_response_alone(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_job *job = evidence->job;

	if (job->status == SV_JOB_FINISHED && sv_has_peers(evidence) && evidence->median_ns > 0)
		sv_text_format(text, "It took %s against a median of %s, but the",
			       sv_duration(job->end_ns - job->release_ns).text,
			       sv_duration(evidence->median_ns).text);
	else
		sv_text_add(text, "The");
	sv_text_add(text, " trace records no dispatches, so it cannot tell running from waiting");
}

static void add_inherited(struct sv_text *text, const struct sv_evidence *evidence,
			  const struct sv_root *root)
{
	struct sv_figure origin = { "an earlier one" };

	if (root->origin.number != SV_NO_JOB)
		snprintf(origin.text, sizeof(origin.text), "job %" PRIu32, root->origin.number);
	sv_add_backlog(text, evidence);
	sv_text_add(text, root->origin.number == evidence->figures->behind_job ? ", " : ", since ");
	sv_add_root_clause(text, evidence->run, root,
			   root->origin.number == evidence->figures->behind_job ? "which"
										: origin.text);
}

void sv_write_summary(struct sv_text *text, const struct sv_evidence *evidence,
		      const struct sv_root *root)
{
	const struct sv_job *job = evidence->job;
	const bool hidden = evidence->run->registry.info.hides_running;

	if (hidden && evidence->figures->cause == SV_CAUSE_BACKLOG)
		sv_add_backlog(text, evidence);
	else if (hidden)
		add_response_alone(text, evidence);
	else if (root->inherited)
		add_inherited(text, evidence, root);
	else
		sv_add_root_clause(text, evidence->run, root, "It");
	if (job->forced)
		sv_text_format(text, "; %s", forced_words);
	else if (!hidden && job->running_ns == job->end_ns - job->release_ns &&
		 root->share.cause <= SV_ROOT_OWN_WORK && !root->second.cost_ns)
		sv_text_add(text, "; it never waited");
	sv_text_add(text, ".");
}
