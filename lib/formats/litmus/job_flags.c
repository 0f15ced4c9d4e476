#include "formats/litmus/job_flags.h"

#include <stdlib.h>
#include <string.h>

static int64_t page_id(uint32_t task, uint32_t number)
{
	return (int64_t)task << 32 | number;
}

bool sv_litmus_job_flags_add_task(struct sv_litmus_job_flags *job_flags)
{
	return SV_APPEND(job_flags->tasks, (struct sv_litmus_task_pages){ .page = SV_NONE });
}

static bool append_page(struct sv_litmus_job_flags *job_flags, const struct sv_litmus_page *page)
{
	const size_t index = job_flags->pages.count;

	return index < SV_NONE && SV_APPEND(job_flags->pages, *page) &&
	       sv_idmap_put(&job_flags->page_ids, page_id(page->task, page->number),
			    (uint32_t)index);
}

bool sv_litmus_job_flags_add_page(struct sv_litmus_job_flags *job_flags, uint32_t task,
				  uint32_t job)
{
	return append_page(job_flags, &(struct sv_litmus_page){
					      .task = task, .number = job / SV_LITMUS_PAGE_JOBS });
}

bool sv_litmus_job_flags_turn_to(struct sv_litmus_job_flags *job_flags, uint32_t task, uint32_t job)
{
	struct sv_litmus_task_pages *own = &job_flags->tasks.items[task];
	const uint32_t number = job / SV_LITMUS_PAGE_JOBS,
		       last = own->first_job / SV_LITMUS_PAGE_JOBS;
	uint32_t unlinked = 0;
	/* The map of a long recording fits in no cache. */
	uint32_t *link = own->page != SV_NONE && (number == last + 1 || number + 1 == last)
				 ? &job_flags->pages.items[own->page].neighbours[number > last]
				 : &unlinked;

	if (!*link)
		*link = sv_idmap_find(&job_flags->page_ids, page_id(task, number)) + 1;
	if (!*link)
		return false;
	own->first_job = number * SV_LITMUS_PAGE_JOBS;
	own->page = *link - 1;
	return true;
}

static const struct sv_litmus_page *find_page(const struct sv_litmus_job_flags *job_flags,
					      uint32_t task, uint32_t number)
{
	const uint32_t index = sv_idmap_find(&job_flags->page_ids, page_id(task, number));

	return index == SV_NONE ? NULL : &job_flags->pages.items[index];
}

static bool is_finished(const struct sv_litmus_page *page)
{
	for (size_t i = 0; page && i < SV_LITMUS_PAGE_JOBS; i++) {
		const unsigned flags = page->flags[i];

		if ((flags && !(flags & SV_LITMUS_DONE)) ||
		    (flags & SV_LITMUS_HAS_RELEASE && !(flags & SV_LITMUS_ADMITTED)))
			return false;
	}
	return true;
}

/* A job's flags are also read for its two neighbours. */
static bool is_needed(const struct sv_litmus_job_flags *job_flags,
		      const struct sv_litmus_page *page)
{
	const struct sv_litmus_page *next = find_page(job_flags, page->task, page->number + 1);

	return !next || !(next->flags[0] & SV_LITMUS_DONE) || !is_finished(page) ||
	       !is_finished(find_page(job_flags, page->task, page->number - 1));
}

bool sv_litmus_job_flags_forget(struct sv_litmus_job_flags *job_flags)
{
	if (job_flags->pages.count <= 2 * job_flags->kept_pages)
		return true;

	struct sv_litmus_job_flags kept = { 0 };
	bool ok = SV_COPY(kept.tasks, job_flags->tasks);

	for (size_t i = 0; ok && i < job_flags->pages.count; i++) {
		struct sv_litmus_page *page = &job_flags->pages.items[i];
		struct sv_litmus_task_pages *own = &kept.tasks.items[page->task];

		own->page = SV_NONE;
		page->neighbours[0] = page->neighbours[1] = 0;
		if (is_needed(job_flags, page))
			ok = append_page(&kept, page);
		else
			own->forgotten_below =
				(uint32_t)sv_max(own->forgotten_below,
						 (page->number + 1) * (int64_t)SV_LITMUS_PAGE_JOBS);
	}
	kept.kept_pages = kept.pages.count;
	sv_litmus_job_flags_free(ok ? job_flags : &kept);
	if (ok)
		*job_flags = kept;
	return ok;
}

size_t sv_litmus_job_flags_checkpoint(struct sv_litmus_job_flags *job_flags)
{
	job_flags->checkpoints++;
	return job_flags->undo_log.count;
}

void sv_litmus_job_flags_log_page(struct sv_litmus_job_flags *job_flags, uint32_t index)
{
	struct sv_litmus_page *page = &job_flags->pages.items[index];
	struct sv_litmus_old_page old = { .index = index };

	memcpy(old.flags, page->flags, sizeof(old.flags));
	job_flags->undo_failed |= !SV_APPEND(job_flags->undo_log, old);
	page->checkpoint = job_flags->checkpoints;
}

bool sv_litmus_job_flags_rollback(struct sv_litmus_job_flags *job_flags, size_t checkpoint)
{
	while (job_flags->undo_log.count > checkpoint) {
		const struct sv_litmus_old_page *old =
			&job_flags->undo_log.items[--job_flags->undo_log.count];

		memcpy(job_flags->pages.items[old->index].flags, old->flags, sizeof(old->flags));
	}
	return !job_flags->undo_failed;
}

void sv_litmus_job_flags_untranslate(struct sv_litmus_job_flags *job_flags)
{
	for (size_t i = 0; i < job_flags->pages.count; i++) {
		uint8_t *const flags = job_flags->pages.items[i].flags;

		for (size_t job = 0; job < SV_LITMUS_PAGE_JOBS; job++)
			flags[job] &= SV_LITMUS_ADMITTED - 1;
	}
}

void sv_litmus_job_flags_free(struct sv_litmus_job_flags *job_flags)
{
	free(job_flags->undo_log.items);
	free(job_flags->pages.items);
	free(job_flags->tasks.items);
	sv_idmap_free(&job_flags->page_ids);
	*job_flags = (struct sv_litmus_job_flags){ 0 };
}
