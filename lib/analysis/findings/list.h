/* A list of findings, and their ranking. */
#ifndef SV_ANALYSIS_FINDINGS_LIST_H
#define SV_ANALYSIS_FINDINGS_LIST_H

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

/* These two return false when memory runs out. */
/* Adds a finding, with copies of its strings, unless it only repeats that of a span around it. */
bool sv_keep_finding(struct sv_findings *findings, struct sv_finding finding);
/* Once all are added, sorts them and the marks. */
bool sv_rank_findings(struct sv_findings *findings);
void sv_findings_free(struct sv_findings *findings);

#endif
