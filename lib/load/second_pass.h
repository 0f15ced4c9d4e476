/* Gives a trace that was only streamed its findings, by reading it again where it has any. */
#ifndef SV_LOAD_SECOND_PASS_H
#define SV_LOAD_SECOND_PASS_H

#include "analysis/findings/findings.h"
#include "load/trace.h"

/* The leading findings, for the caller to free. A short trace is stored whole. Of a long one, only
 * the stretch around the worst occurrence is, and reading ends there. Afterwards, all that is left
 * to use of the run is its name and its metrics. */
struct sv_findings *sv_find_in_second_pass(struct sv_trace *trace, struct sv_error *error);

#endif
