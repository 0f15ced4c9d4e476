/* The report of `--explain`. */
#ifndef SV_OUTPUT_EXPLANATIONS_H
#define SV_OUTPUT_EXPLANATIONS_H

#include "analysis/run.h"
#include "tables/value.h"

/* Explains that job, or with NULL each missed one, worst first. */
bool sv_write_explanations(struct sv_run *run, const struct sv_job *job, enum sv_form form,
			   FILE *out, struct sv_error *error);

#endif
