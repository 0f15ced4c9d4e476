#include "formats/litmus/job_flags.h"

#include <stdlib.h>
#include <string.h>

static int64_t group_id(uint32_t task, uint32_t number)
{
	return (int64_t)task << 32 | number / SV_LITMUS_GROUP_PAGES;
}

/* SV_NONE if there is no such page. */
static uint32_t page_index(const struct sv_litmus_job_flags *job_flags, uint32_t task,
			   uint32_t number)
{
	const uint32_t group = sv_idmap_find(&job_flags->group_ids, group_id(task, number));

	return group == SV_NONE
		       ? SV_NONE
		       : job_flags->groups.items[group].pages[number % SV_LITMUS_GROUP_PAGES] - 1;
}

bool sv_litmus_job_flags_add_task(struct sv_litmus_job_flags *job_flags)
{
	return SV_APPEND(job_flags->tasks, (struct sv_litmus_task_pages){ .page = SV_NONE });
}

static bool append_page(struct sv_litmus_job_flags *job_flags, const struct sv_litmus_page *page)
{
	const int64_t id = group_id(page->task, page->number);
	uint32_t group = sv_idmap_find(&job_flags->group_ids, id);

	if (group == SV_NONE) {
		group = (uint32_t)job_flags->groups.count;
		if (!SV_EXTEND(job_flags->groups, (size_t)group + 1) ||
		    !sv_idmap_put(&job_flags->group_ids, id, group))
			return false;
	}
	if (job_flags->pages.count == SV_NONE || !SV_APPEND(job_flags->pages, *page))
		return false;
	job_flags->groups.items[group].pages[page->number % SV_LITMUS_GROUP_PAGES] =
		(uint32_t)job_flags->pages.count;
	return true;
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
		       page = page_index(job_flags, task, number);

	if (page == SV_NONE)
		return false;
	own->first_job = number * SV_LITMUS_PAGE_JOBS;
	own->page = page;
	return true;
}

static const struct sv_litmus_page *find_page(const struct sv_litmus_job_flags *job_flags,
					      uint32_t task, uint32_t number)
{
	const uint32_t index = page_index(job_flags, task, number);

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
		const struct sv_litmus_page *page = &job_flags->pages.items[i];
		struct sv_litmus_task_pages *own = &kept.tasks.items[page->task];

		own->page = SV_NONE;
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
	free(job_flags->groups.items);
	sv_idmap_free(&job_flags->group_ids);
	*job_flags = (struct sv_litmus_job_flags){ 0 };
}
