/* The report of `--explain`. */
#ifndef SV_OUTPUT_EXPLANATIONS_H
#define SV_OUTPUT_EXPLANATIONS_H

#include "tables/runs.h"

/* Explains that job, or with NULL each missed one, worst first. */
bool sv_write_explanations(struct sv_run *run, const struct sv_job *job, enum sv_form form,
			   FILE *out, struct sv_error *error);
/* Each run's report in turn, as text; otherwise the rows of `explanations`, with their `run`. */
bool sv_write_explanations_of_runs(const struct sv_runs *runs, enum sv_form form, FILE *out,
				   struct sv_error *error);

#endif
