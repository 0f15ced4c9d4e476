/* A byte of flags for each job, found by task and number. A job's records are spread over the
 * files, and what one of them means depends on which of the others exist. */
#ifndef SV_FORMATS_LITMUS_JOB_FLAGS_H
#define SV_FORMATS_LITMUS_JOB_FLAGS_H

#include "base/idmap.h"

enum sv_litmus_flag {
	/* The prescan sets these. */
	SV_LITMUS_HAS_RELEASE = 1,
	SV_LITMUS_HAS_COMPLETION = 2,
	SV_LITMUS_RUNS_ON = 4, /* it takes over the processor from the job before, with no switch */
	/* And translation these. */
	SV_LITMUS_ADMITTED = 8, /* its release has been taken, or estimated */
	SV_LITMUS_TRACKED = 16, /* and the tracker was told, since it is a job */
	SV_LITMUS_DONE = 32,
	SV_LITMUS_DONE_BY_FORCE = 64,
};

enum {
	SV_LITMUS_PAGE_JOBS = 64,
	SV_LITMUS_GROUP_PAGES = 16,
};

struct sv_litmus_page {
	uint32_t task, number;
	uint32_t checkpoint; /* the last for which it is in the undo log */
	uint8_t flags[SV_LITMUS_PAGE_JOBS];
};

/* Pages are looked up by runs of numbers, so that the map of a long recording stays in the cache
 * and is quick to grow. */
struct sv_litmus_page_group {
	uint32_t pages[SV_LITMUS_GROUP_PAGES]; /* one more than the index of each, or 0 */
};

struct sv_litmus_old_page {
	uint32_t index;
	uint8_t flags[SV_LITMUS_PAGE_JOBS];
};

struct sv_litmus_task_pages {
	uint32_t first_job, page; /* that was last used; SV_NONE for the page if none was */
	uint32_t forgotten_below; /* a job number */
};

/* Zeroed, it has no tasks. */
struct sv_litmus_job_flags {
	SV_ARRAY(struct sv_litmus_page) pages;
	SV_ARRAY(struct sv_litmus_task_pages) tasks; /* by task */
	SV_ARRAY(struct sv_litmus_page_group) groups;
	struct sv_idmap group_ids;
	size_t kept_pages; /* at the last forgetting */

	uint32_t checkpoints; /* so far */
	SV_ARRAY(struct sv_litmus_old_page) undo_log;
	bool undo_failed; /* for lack of memory */
};

/* These return false when memory runs out. */
bool sv_litmus_job_flags_add_task(struct sv_litmus_job_flags *job_flags);
bool sv_litmus_job_flags_add_page(struct sv_litmus_job_flags *job_flags, uint32_t task,
				  uint32_t job);
/* Drops the jobs that translation is done with, if the pages have doubled since it last did. */
bool sv_litmus_job_flags_forget(struct sv_litmus_job_flags *job_flags);
void sv_litmus_job_flags_free(struct sv_litmus_job_flags *job_flags);

/* Rolling back undoes what translation has set since a checkpoint, and makes later ones useless. No
 * page may be added or forgotten in between. It returns false if memory ran out. */
size_t sv_litmus_job_flags_checkpoint(struct sv_litmus_job_flags *job_flags);
bool sv_litmus_job_flags_rollback(struct sv_litmus_job_flags *job_flags, size_t checkpoint);
/* Leaves only what the prescan set. */
void sv_litmus_job_flags_untranslate(struct sv_litmus_job_flags *job_flags);

void sv_litmus_job_flags_log_page(struct sv_litmus_job_flags *job_flags, uint32_t index);
/* Makes the job's page the last used, if there is one. */
bool sv_litmus_job_flags_turn_to(struct sv_litmus_job_flags *job_flags, uint32_t task,
				 uint32_t job);

/* NULL if nothing was noted near that job. */
static inline uint8_t *sv_litmus_flags_at(struct sv_litmus_job_flags *job_flags, uint32_t task,
					  uint32_t job)
{
	const struct sv_litmus_task_pages *own = &job_flags->tasks.items[task];
	const bool at_hand = job - own->first_job < SV_LITMUS_PAGE_JOBS && own->page != SV_NONE;

	return at_hand || sv_litmus_job_flags_turn_to(job_flags, task, job)
		       ? &job_flags->pages.items[own->page].flags[job % SV_LITMUS_PAGE_JOBS]
		       : NULL;
}

/* The same, for translation to set them. */
static inline uint8_t *sv_litmus_flags_to_set(struct sv_litmus_job_flags *job_flags, uint32_t task,
					      uint32_t job)
{
	uint8_t *const flags = sv_litmus_flags_at(job_flags, task, job);
	const uint32_t page = job_flags->tasks.items[task].page;

	if (flags && job_flags->pages.items[page].checkpoint != job_flags->checkpoints)
		sv_litmus_job_flags_log_page(job_flags, page);
	return flags;
}

/* There are no flags beyond the ends of the numbers. */
static inline unsigned sv_litmus_flags(struct sv_litmus_job_flags *job_flags, uint32_t task,
				       int64_t job)
{
	const uint8_t *flags =
		job == (uint32_t)job ? sv_litmus_flags_at(job_flags, task, (uint32_t)job) : NULL;

	return flags ? *flags : 0;
}

static inline bool sv_litmus_lacks_release(unsigned flags)
{
	return (flags & (SV_LITMUS_HAS_RELEASE | SV_LITMUS_HAS_COMPLETION)) ==
	       SV_LITMUS_HAS_COMPLETION;
}

#endif
