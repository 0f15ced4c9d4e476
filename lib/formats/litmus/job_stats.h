/* The listing of st-job-stats: a row for every job that has a release and a completion. */
#ifndef SV_LITMUS_JOB_STATS_H
#define SV_LITMUS_JOB_STATS_H

#include "formats/format.h"
#include "formats/litmus/prescan.h"

/* Reads the files of a whole prescan once more. */
bool sv_litmus_write_job_stats(struct sv_litmus_prescan *prescan,
			       const struct sv_listing_filter *filter, FILE *out,
			       struct sv_error *error);

#endif
