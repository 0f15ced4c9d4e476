/* Why a span was long: which of its children grew, against the median span of its name. */
#ifndef SV_ANALYSIS_EXPLAIN_SPAN_GROWTH_H
#define SV_ANALYSIS_EXPLAIN_SPAN_GROWTH_H

#include "analysis/run.h"
#include "base/text.h"

/* For a job that stands for a span. They return false when memory runs out. */
bool sv_find_span_cause(struct sv_run *run, const struct sv_job *job, enum sv_cause *cause,
			int64_t *median_ns);
/* The first sentence without its full stop, and the figures behind it. */
bool sv_write_span_growth(struct sv_run *run, const struct sv_job *job, struct sv_text *summary,
			  struct sv_text *details);
/* "Layout grew by 20 ms", after `before`; or nothing, for a span without children. */
bool sv_add_grown_children(struct sv_text *text, const struct sv_run *run, struct sv_span_ref span,
			   struct sv_span_ref typical, const char *before);
/* Of a recorded job: "layout grew by 9 ms, of which 7 ms in measure". */
bool sv_add_grown_stage(struct sv_text *text, struct sv_run *run, const struct sv_job *job);

#endif
