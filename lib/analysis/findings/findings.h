/* A run's findings: its symptoms, parted by root cause and culprit, ranked and put into words. */
#ifndef SV_ANALYSIS_FINDINGS_FINDINGS_H
#define SV_ANALYSIS_FINDINGS_FINDINGS_H

#include "analysis/findings/occurrences.h"

enum sv_extent {
	SV_ALL_FINDINGS,
	/* Enough to lead a screen with, found quickly enough to keep no key waiting. A symptom with
	 * very many occurrences is one finding, with the cause of its worst. */
	SV_LEADING_FINDINGS,
};

struct sv_finding {
	struct sv_finding_info info; /* its strings are the findings' own */
	struct sv_diagnosis diagnosis;
	struct sv_occurrence worst; /* if it has a diagnosis */
	struct sv_span_ref typical; /* for slow spans: one of the usual length */

	enum sv_concern concern;
	double weight;
	size_t order; /* in which it was found */
};

/* The start of an occurrence that is no miss. */
struct sv_outlier_mark {
	int64_t time_ns;
	uint32_t task; /* SV_NONE for a span */
};

struct sv_findings {
	SV_ARRAY(struct sv_finding) list;       /* most important first */
	SV_ARRAY(struct sv_outlier_mark) marks; /* by time */
	enum sv_extent extent;
	size_t symptoms_left_out;
	struct sv_names strings;
};

/* They last until the run is refreshed. NULL when memory runs out, as for the next. */
const struct sv_findings *sv_run_findings(struct sv_run *run, enum sv_extent extent);
/* The run may be another reading of the symptoms' trace, and have all of it stored, part or none.
 */
struct sv_findings *sv_explain_symptoms(struct sv_run *run, const struct sv_symptoms *symptoms,
					enum sv_extent extent);
void sv_findings_free(struct sv_findings *findings);

#endif
