#include "formats/litmus/ledger.h"

#include <stdlib.h>

bool sv_litmus_note(struct sv_litmus_ledger *ledger, uint32_t task, uint32_t job, uint8_t flag)
{
	uint8_t *flags = sv_litmus_flags_at(ledger, task, job);

	if (!flags) {
		const size_t page = ledger->pages.count;

		if (page == SV_NONE || !SV_EXTEND(ledger->pages, page + 1) ||
		    !sv_idmap_put(&ledger->page_ids, sv_litmus_page_id(task, job), (uint32_t)page))
			return false;
		flags = &ledger->pages.items[page].flags[job % SV_LITMUS_PAGE_JOBS];
	}
	*flags |= flag;
	return true;
}

void sv_litmus_ledger_free(struct sv_litmus_ledger *ledger)
{
	free(ledger->pages.items);
	sv_idmap_free(&ledger->page_ids);
	*ledger = (struct sv_litmus_ledger){ 0 };
}
