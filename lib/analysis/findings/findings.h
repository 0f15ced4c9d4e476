/* A run's findings: its symptoms, parted by root cause and culprit, ranked and put into words. */
#ifndef SV_ANALYSIS_FINDINGS_FINDINGS_H
#define SV_ANALYSIS_FINDINGS_FINDINGS_H

#include "analysis/findings/list.h"

/* They last until the run is refreshed. NULL when memory runs out, as for the next. */
const struct sv_findings *sv_run_findings(struct sv_run *run, enum sv_extent extent);
/* The run may be another reading of the symptoms' trace, and have all of it stored, part or none.
 */
struct sv_findings *sv_explain_symptoms(struct sv_run *run, const struct sv_symptoms *symptoms,
					enum sv_extent extent);

#endif
