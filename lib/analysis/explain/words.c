#include "analysis/explain/words.h"

#include <inttypes.h>

struct sv_figure sv_job_instant(const struct sv_evidence *evidence, int64_t time_ns)
{
	const struct sv_job *job = evidence->job;

	return sv_instant(time_ns, sv_run_clock(evidence->run, job->end_ns - job->release_ns));
}

void sv_begin_sentence(struct sv_text *text)
{
	if (text->bytes.count)
		sv_text_add(text, " ");
}

/* A median of the job alone says nothing about it. */
bool sv_has_peers(const struct sv_evidence *evidence)
{
	return evidence->finished_jobs > (evidence->job->status == SV_JOB_FINISHED);
}

void sv_add_budget(struct sv_text *text, const struct sv_evidence *evidence)
{
	const struct sv_wait_analysis *waits = evidence->waits;

	sv_begin_sentence(text);
	if (waits->pieces.exhaustions == 1)
		sv_text_format(text, "Its budget ran out at %s",
			       sv_job_instant(evidence, waits->pieces.first_exhaustion_ns).text);
	else if (waits->pieces.exhaustions == 2)
		sv_text_format(text, "Its budget ran out twice, first at %s",
			       sv_job_instant(evidence, waits->pieces.first_exhaustion_ns).text);
	else
		sv_text_format(text, "Its budget ran out %" PRId64 " times, first at %s",
			       waits->pieces.exhaustions,
			       sv_job_instant(evidence, waits->pieces.first_exhaustion_ns).text);
	if (waits->first_server_deadline_ns != SV_UNKNOWN &&
	    waits->last_server_deadline_ns > waits->first_server_deadline_ns)
		sv_text_format(text, ", moving its server deadline from %s to %s",
			       sv_job_instant(evidence, waits->first_server_deadline_ns).text,
			       sv_job_instant(evidence, waits->last_server_deadline_ns).text);
	if (evidence->figures->throttled_ns > 0)
		sv_text_format(text, "; that brought about %s of the wait",
			       sv_duration(waits->throttled_ns).text);
	sv_text_add(text, ".");
}
