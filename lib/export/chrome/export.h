/* Any run as Trace Event JSON, which Perfetto opens. */
#ifndef SV_EXPORT_CHROME_EXPORT_H
#define SV_EXPORT_CHROME_EXPORT_H

#include "analysis/run.h"

#include <stdio.h>

/* Of the scope. Spans have their arguments only if the run has kept its records. */
bool sv_write_chrome(struct sv_run *run, FILE *out, struct sv_error *error);
bool sv_chrome_holds_schedule(const struct sv_run *run);
/* Whether a file that starts and ends so has the very layout that sv_write_chrome() gives. */
bool sv_is_chrome_export(const char *head, const char *tail);

#endif
