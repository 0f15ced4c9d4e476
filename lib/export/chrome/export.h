/* Any run as Trace Event JSON, which Perfetto opens. */
#ifndef SV_OUTPUT_CHROME_H
#define SV_OUTPUT_CHROME_H

#include "analysis/run.h"

#include <stdio.h>

/* Of the scope. The run must have kept its records. */
bool sv_write_chrome(struct sv_run *run, FILE *out, struct sv_error *error);

#endif
