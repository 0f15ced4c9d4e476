/* What a trace comes to, in a few words. */
#ifndef SV_OUTPUT_VERDICT_H
#define SV_OUTPUT_VERDICT_H

#include "analysis/metrics/metrics.h"
#include "base/text.h"

/* "4 of 102 jobs missed their deadline (3.9%)" */
void sv_add_verdict(struct sv_text *text, const struct sv_metrics *metrics);

#endif
