/* A byte of flags for each job, found by task and number. A job's records are spread over the
 * files, and what one of them means depends on which of the others exist. */
#ifndef SV_LITMUS_LEDGER_H
#define SV_LITMUS_LEDGER_H

#include "base/idmap.h"

enum sv_litmus_flag {
	/* The survey sets these. */
	SV_LITMUS_HAS_RELEASE = 1,
	SV_LITMUS_HAS_COMPLETION = 2,
	SV_LITMUS_RUNS_ON = 4, /* it takes over the processor from the job before, with no switch */
	/* And translation these. */
	SV_LITMUS_OPEN = 8,
	SV_LITMUS_DONE = 16,
	SV_LITMUS_DONE_BY_FORCE = 32,
};

enum {
	SV_LITMUS_PAGE_JOBS = 128
};

struct sv_litmus_page {
	uint8_t flags[SV_LITMUS_PAGE_JOBS];
};

/* A zeroed ledger is empty. */
struct sv_litmus_ledger {
	SV_ARRAY(struct sv_litmus_page) pages;
	struct sv_idmap page_ids;
};

static inline int64_t sv_litmus_page_id(uint32_t task, uint32_t job)
{
	return (int64_t)task << 32 | job / SV_LITMUS_PAGE_JOBS;
}

/* NULL if nothing was noted near that job. */
static inline uint8_t *sv_litmus_flags_at(const struct sv_litmus_ledger *ledger, uint32_t task,
					  uint32_t job)
{
	const uint32_t page = sv_idmap_find(&ledger->page_ids, sv_litmus_page_id(task, job));

	return page == SV_NONE ? NULL : &ledger->pages.items[page].flags[job % SV_LITMUS_PAGE_JOBS];
}

static inline unsigned sv_litmus_flags(const struct sv_litmus_ledger *ledger, uint32_t task,
				       uint32_t job)
{
	const uint8_t *flags = sv_litmus_flags_at(ledger, task, job);

	return flags ? *flags : 0;
}

/* False when memory runs out. */
bool sv_litmus_note(struct sv_litmus_ledger *ledger, uint32_t task, uint32_t job, uint8_t flag);
void sv_litmus_ledger_free(struct sv_litmus_ledger *ledger);

#endif
