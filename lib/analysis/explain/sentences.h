/* The words of an explanation. They claim only what the findings hold. */
#ifndef SV_ANALYSIS_EXPLAIN_SENTENCES_H
#define SV_ANALYSIS_EXPLAIN_SENTENCES_H

#include "analysis/explain/causes.h"
#include "base/text.h"

struct sv_story {
	const struct sv_run *run;
	const struct sv_findings *findings;
	const struct sv_explanation *data; /* all but its texts */
};

void sv_write_summary(struct sv_text *text, const struct sv_story *story);
void sv_write_running(struct sv_text *text, const struct sv_story *story);
void sv_write_backlog(struct sv_text *text, const struct sv_story *story);
void sv_write_waiting(struct sv_text *text, const struct sv_story *story);
void sv_write_blocked(struct sv_text *text, const struct sv_story *story);

/* What the writers share. */
struct sv_figure sv_story_instant(const struct sv_story *story, int64_t time_ns);
/* " (FIFO 80)", or nothing if it is unknown. */
void sv_add_priority(struct sv_text *text, const struct sv_run *run, double priority, bool boosted);
/* It follows "It". */
void sv_add_blocked_clause(struct sv_text *text, const struct sv_story *story);

#endif
