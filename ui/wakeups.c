#include "ui/wakeups.h"

#include "analysis/metrics.h"

void sv_find_wakeups(const struct sv_run *run, struct sv_wakeups *wakeups)
{
	struct sv_job *worst = wakeups->worst;

	if (run->metrics->totals.deadline_misses != SV_UNKNOWN) {
		wakeups->count = wakeups->amounts_seen = 0;
		return;
	}
	while (wakeups->amounts_seen < run->store->amounts.count) {
		const struct sv_amount *amount =
			&run->store->amounts.items[wakeups->amounts_seen++];
		size_t at = wakeups->count;

		if (amount->kind != SV_AMOUNT_WAKEUP_LATENCY ||
		    !sv_chosen(&run->scope.tasks, amount->owner))
			continue;
		for (; at > 0 &&
		       worst[at - 1].end_ns - worst[at - 1].release_ns < amount->duration_ns;
		     at--)
			if (at < SV_MOST_WAKEUPS)
				worst[at] = worst[at - 1];
		if (at == SV_MOST_WAKEUPS)
			continue;
		worst[at] = (struct sv_job){
			.release_ns = amount->time_ns - amount->duration_ns,
			.end_ns = amount->time_ns,
			.deadline_ns = SV_UNKNOWN,
			.start_ns = amount->time_ns,
			.reported_ns = SV_UNKNOWN,
			.task = amount->owner,
		};
		wakeups->count += wakeups->count < SV_MOST_WAKEUPS;
	}
}
