/* The columns that give a diagnosis, in the tables `findings` and `explanations`. */
#ifndef SV_TABLES_FINDINGS_H
#define SV_TABLES_FINDINGS_H

#include "schedview.h"

struct sv_diagnosis_row {
	const char *root_cause, *culprit, *remedy;
	int64_t culprit_job, certain;
};

/* With NULL, all of it is unknown. */
struct sv_diagnosis_row sv_diagnosis_row(const struct sv_diagnosis *diagnosis);

#endif
