/* Puts a finding into one sentence. */
#ifndef SV_ANALYSIS_FINDINGS_SENTENCE_H
#define SV_ANALYSIS_FINDINGS_SENTENCE_H

#include "analysis/findings/occurrences.h"
#include "base/text.h"

/* Occurrences of one symptom that make one finding. */
struct sv_group {
	int64_t count;
	int64_t dropped;                   /* jobs */
	int64_t late_starts;               /* those whose cause came before their first dispatch */
	int64_t start_delay_ns;            /* the longest, from a release to its first dispatch */
	const struct sv_occurrence *worst; /* NULL if it is not stored */
	struct sv_root root;               /* of that one */
	bool mixed;                        /* the others' causes were not looked at */
};

/* False when memory runs out. */
bool sv_write_finding(struct sv_text *text, struct sv_run *run, const struct sv_symptom *symptom,
		      const struct sv_occurrences *all, const struct sv_group *group);

#endif
