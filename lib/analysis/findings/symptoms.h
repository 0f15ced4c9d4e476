/* A symptom is what stands out about one task or span name, before its causes are known. Finding
 * the symptoms needs no store. docs/guide/findings.md gives the thresholds. */
#ifndef SV_ANALYSIS_FINDINGS_SYMPTOMS_H
#define SV_ANALYSIS_FINDINGS_SYMPTOMS_H

#include "analysis/metrics/metrics.h"

/* What users care for, most first. */
enum sv_concern {
	SV_CONCERN_MISSES,
	SV_CONCERN_REAL_TIME,
	SV_CONCERN_PERIODIC,
	SV_CONCERN_OTHER,
};

struct sv_symptom {
	enum sv_finding_kind kind;
	enum sv_concern concern;
	/* These are rows of the run's metrics. One or both are NULL. */
	const struct sv_task_row *task;
	const struct sv_span_row *spans;

	int64_t count;
	int64_t least_ns; /* a response, wake-up or span of this long stands out */
	int64_t scale_ns; /* what a cost is weighed against: the period, as a rule */
	/* Of the worst occurrence. Each time may be SV_UNKNOWN. */
	int64_t time_ns, length_ns, cost_ns;
};

struct sv_symptoms {
	SV_ARRAY(struct sv_symptom) list; /* most important first */
};

/* Into zeroed symptoms, whose list is to be freed even when memory runs out. */
bool sv_find_symptoms(const struct sv_run *run, struct sv_symptoms *symptoms);
/* How bad an occurrence of that cost is. A miss of no known lateness, such as a dropped job, weighs
 * as much as one of a whole period. */
double sv_weight_of(const struct sv_symptom *symptom, int64_t cost_ns);

#endif
