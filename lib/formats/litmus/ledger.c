#include "formats/litmus/ledger.h"

#include <stdlib.h>

static int64_t page_id(uint32_t task, uint32_t number)
{
	return (int64_t)task << 32 | number;
}

bool sv_litmus_ledger_add_task(struct sv_litmus_ledger *ledger)
{
	return SV_APPEND(ledger->accounts, (struct sv_litmus_account){ .page = SV_NONE });
}

static bool append_page(struct sv_litmus_ledger *ledger, const struct sv_litmus_page *page)
{
	const size_t index = ledger->pages.count;

	return index < SV_NONE && SV_APPEND(ledger->pages, *page) &&
	       sv_idmap_put(&ledger->page_ids, page_id(page->task, page->number), (uint32_t)index);
}

bool sv_litmus_ledger_add_page(struct sv_litmus_ledger *ledger, uint32_t task, uint32_t job)
{
	return append_page(ledger, &(struct sv_litmus_page){ .task = task,
							     .number = job / SV_LITMUS_PAGE_JOBS });
}

bool sv_litmus_ledger_turn_to(struct sv_litmus_ledger *ledger, uint32_t task, uint32_t job)
{
	struct sv_litmus_account *account = &ledger->accounts.items[task];
	const uint32_t number = job / SV_LITMUS_PAGE_JOBS,
		       last = account->first_job / SV_LITMUS_PAGE_JOBS;
	uint32_t unlinked = 0;
	/* The map of a long recording fits in no cache. */
	uint32_t *link = account->page != SV_NONE && (number == last + 1 || number + 1 == last)
				 ? &ledger->pages.items[account->page].neighbours[number > last]
				 : &unlinked;

	if (!*link)
		*link = sv_idmap_find(&ledger->page_ids, page_id(task, number)) + 1;
	if (!*link)
		return false;
	account->first_job = number * SV_LITMUS_PAGE_JOBS;
	account->page = *link - 1;
	return true;
}

static const struct sv_litmus_page *find_page(const struct sv_litmus_ledger *ledger, uint32_t task,
					      uint32_t number)
{
	const uint32_t index = sv_idmap_find(&ledger->page_ids, page_id(task, number));

	return index == SV_NONE ? NULL : &ledger->pages.items[index];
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
static bool is_needed(const struct sv_litmus_ledger *ledger, const struct sv_litmus_page *page)
{
	const struct sv_litmus_page *next = find_page(ledger, page->task, page->number + 1);

	return !next || !(next->flags[0] & SV_LITMUS_DONE) || !is_finished(page) ||
	       !is_finished(find_page(ledger, page->task, page->number - 1));
}

bool sv_litmus_ledger_forget(struct sv_litmus_ledger *ledger)
{
	if (ledger->pages.count <= 2 * ledger->kept_pages)
		return true;

	struct sv_litmus_ledger kept = { 0 };
	bool sound = SV_COPY(kept.accounts, ledger->accounts);

	for (size_t i = 0; sound && i < ledger->pages.count; i++) {
		struct sv_litmus_page *page = &ledger->pages.items[i];
		struct sv_litmus_account *account = &kept.accounts.items[page->task];

		account->page = SV_NONE;
		page->neighbours[0] = page->neighbours[1] = 0;
		if (is_needed(ledger, page))
			sound = append_page(&kept, page);
		else
			account->forgotten_below =
				(uint32_t)sv_max(account->forgotten_below,
						 (page->number + 1) * (int64_t)SV_LITMUS_PAGE_JOBS);
	}
	kept.kept_pages = kept.pages.count;
	sv_litmus_ledger_free(sound ? ledger : &kept);
	if (sound)
		*ledger = kept;
	return sound;
}

void sv_litmus_ledger_free(struct sv_litmus_ledger *ledger)
{
	free(ledger->pages.items);
	free(ledger->accounts.items);
	sv_idmap_free(&ledger->page_ids);
	*ledger = (struct sv_litmus_ledger){ 0 };
}
