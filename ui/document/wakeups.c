#include "ui/document/wakeups.h"

#include "analysis/metrics/metrics.h"

void sv_find_wakeups(const struct sv_run *run, struct sv_wakeups *wakeups)
{
	struct sv_job *worst = wakeups->worst;

	if (run->metrics->totals.deadline_misses != SV_UNKNOWN) {
		wakeups->count = wakeups->samples_seen = 0;
		return;
	}
	while (wakeups->samples_seen < run->store->samples.count) {
		const struct sv_sample sample = sv_stored_sample(run->store, wakeups->samples_seen);
		size_t at = wakeups->count;

		if (sample.time_ns > run->judged_until_ns)
			break;
		wakeups->samples_seen++;

		if (sample.kind != SV_SAMPLE_WAKEUP_LATENCY ||
		    !sv_chosen(&run->scope.tasks, sample.owner))
			continue;
		for (;
		     at > 0 && worst[at - 1].end_ns - worst[at - 1].release_ns < sample.duration_ns;
		     at--)
			if (at < SV_MOST_WAKEUPS)
				worst[at] = worst[at - 1];
		if (at == SV_MOST_WAKEUPS)
			continue;
		worst[at] = (struct sv_job){
			.release_ns = sample.time_ns - sample.duration_ns,
			.end_ns = sample.time_ns,
			.deadline_ns = SV_UNKNOWN,
			.start_ns = sample.time_ns,
			.reported_ns = SV_UNKNOWN,
			.task = sample.owner,
		};
		wakeups->count += wakeups->count < SV_MOST_WAKEUPS;
	}
}
