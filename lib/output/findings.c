#include "output/findings.h"

#include "output/prose.h"
#include "output/verdict.h"

void sv_add_headline(struct sv_text *text, const struct sv_metrics *metrics,
		     const struct sv_findings *findings)
{
	const struct sv_totals *totals = &metrics->totals;
	const bool judged = totals->deadline_misses != SV_UNKNOWN;
	const bool can_tell =
		findings && (metrics->schedules ? totals->context_switches != SV_UNKNOWN
						: metrics->spans.count > 0);

	if (!can_tell || judged || !metrics->schedules) {
		sv_add_verdict(text, metrics);
		if (can_tell && !findings->list.count && totals->complete &&
		    (!judged || sv_metrics_prove_no_miss(metrics)))
			sv_text_add(text, "; nothing stands out");
		return;
	}
	if (findings->list.count)
		sv_add_counted(text, findings->symptoms_left_out ? "at least " : "",
			       (int64_t)(findings->list.count + findings->symptoms_left_out),
			       "thing stands out", "things stand out");
	else
		sv_text_add(text, "nothing stands out");
	sv_text_add(text, totals->complete ? "; no deadlines are known"
					   : " in the part that could be read");
}

void sv_add_finding(struct sv_text *text, const struct sv_finding *finding)
{
	sv_text_add(text, "- ");
	sv_text_add_wrapped(text, finding->info.summary, 2);
}

void sv_describe_occurrence(struct sv_text *text, const struct sv_run *run,
			    const struct sv_finding *finding)
{
	const struct sv_job *job = &finding->worst.job;

	sv_text_format(text, "%s %s %s", sv_run_label(run, job->task),
		       finding->info.kind == SV_FINDING_LATE
			       ? (job->status == SV_JOB_FINISHED ? "took" : "was unfinished after")
		       : finding->info.kind == SV_FINDING_STUCK ? "did not run for"
								: "waited to run for",
		       sv_duration(job->end_ns - job->release_ns).text);
	if (finding->info.count > 1)
		sv_text_format(text, ", the worst of %s", sv_count(finding->info.count).text);
}
