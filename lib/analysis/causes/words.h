/* The words for root causes. They claim only what the trace shows, or else say "probably". */
#ifndef SV_ANALYSIS_CAUSES_WORDS_H
#define SV_ANALYSIS_CAUSES_WORDS_H

#include "analysis/causes/root.h"
#include "base/text.h"

/* For a list: "interrupts off". */
const char *sv_root_cause_phrase(enum sv_root_cause cause);
/* Its names are the run's. */
struct sv_diagnosis sv_diagnose(const struct sv_run *run, const struct sv_root *root);

/* What happened to the root's origin, which the subject stands for, and why: "It waited 11 ms: hog
 * (FIFO 90) outranked it". */
void sv_add_root_clause(struct sv_text *text, const struct sv_run *run, const struct sv_root *root,
			const char *subject);
/* Only why, in words that hold for any delay of the task with that cause and culprit. */
void sv_add_root_reason(struct sv_text *text, const struct sv_run *run, const struct sv_root *root);

/* " (FIFO 80)", or nothing if it is unknown. */
void sv_add_priority(struct sv_text *text, const struct sv_run *run, uint32_t task, double priority,
		     bool boosted);
/* "2.6", for a time that is 2.6 times another. */
struct sv_figure sv_times_as_long(int64_t part_ns, int64_t whole_ns);
struct sv_figure sv_mhz(double value);

#endif
