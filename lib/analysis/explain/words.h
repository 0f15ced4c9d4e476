/* The sentences of an explanation. They claim only what the evidence shows. */
#ifndef SV_ANALYSIS_EXPLAIN_WORDS_H
#define SV_ANALYSIS_EXPLAIN_WORDS_H

#include "analysis/causes/words.h"
#include "analysis/explain/evidence.h"

void sv_write_summary(struct sv_text *text, const struct sv_evidence *evidence,
		      const struct sv_root *root);
/* The details of each part of a job's time. Each is in the file of that name. */
void sv_write_running(struct sv_text *text, const struct sv_evidence *evidence);
void sv_write_waiting(struct sv_text *text, const struct sv_evidence *evidence);
void sv_write_blocked(struct sv_text *text, const struct sv_evidence *evidence);
/* `first_cause` is the phrase for the cause of the backlog's first job, or NULL. */
void sv_write_backlog(struct sv_text *text, const struct sv_evidence *evidence,
		      const char *first_cause);

/* "ui (nice 0) ran for 2 ms at 600 of 1800 MHz, and ...". False when memory runs out. */
bool sv_add_thread_time(struct sv_text *text, const struct sv_run *run, uint32_t task,
			struct sv_range range);

/* What those files share. */
void sv_begin_sentence(struct sv_text *text);
/* A time, as finely as the job's length calls for. */
struct sv_figure sv_job_instant(const struct sv_evidence *evidence, int64_t time_ns);
bool sv_has_peers(const struct sv_evidence *evidence);
/* "It queued 5 ms behind its own job 4" */
void sv_add_backlog(struct sv_text *text, const struct sv_evidence *evidence);
/* A sentence on when the job's budget ran out. */
void sv_add_budget(struct sv_text *text, const struct sv_evidence *evidence);

#endif
