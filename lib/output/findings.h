/* The findings that a report for people leads with. */
#ifndef SV_OUTPUT_FINDINGS_H
#define SV_OUTPUT_FINDINGS_H

#include "analysis/findings/findings.h"
#include "base/text.h"

/* The verdict on deadlines where there is one, and whether anything stands out. The findings may be
 * NULL, if they were not looked for. */
void sv_add_headline(struct sv_text *text, const struct sv_metrics *metrics,
		     const struct sv_findings *findings);
/* Wrapped, as an item of a list. */
void sv_add_finding(struct sv_text *text, const struct sv_finding *finding);
/* A title for its worst occurrence, which is of a thread: "ctl took 11.4 ms, the worst of 7". */
void sv_describe_occurrence(struct sv_text *text, const struct sv_run *run,
			    const struct sv_finding *finding);

#endif
