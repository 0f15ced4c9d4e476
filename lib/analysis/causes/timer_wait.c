#include "analysis/causes/timer_wait.h"

#include "analysis/spans/jobs.h"
#include "analysis/spans/stages.h"

#include <string.h>

enum {
	MOST_AHEAD = 4096 /* spans that are looked at */
};

/* Sets the share's cost to the time that outermost spans took of the wait, and names the longest.
 */
static void find_spans_ahead(const struct sv_run *run, const struct sv_track *thread,
			     struct sv_range wait, struct sv_share *share)
{
	size_t index = sv_span_seek(thread, wait.to_ns);
	int64_t longest_ns = share->cost_ns = 0;

	for (int seen = 0; index && seen < MOST_AHEAD; seen++) {
		const struct sv_span span = sv_track_span(thread, --index);
		const int64_t held_ns = sv_range_overlap(
			wait, span.start_ns, sv_span_end(&span, run->registry.info.end_ns));

		if (span.depth)
			continue;
		share->cost_ns += held_ns;
		if (held_ns > longest_ns) {
			longest_ns = held_ns;
			share->name = span.name;
		}
		if (span.start_ns <= wait.from_ns)
			break;
	}
}

bool sv_share_of_timer_wait(const struct sv_run *run, const struct sv_job *job,
			    const struct sv_span_ref *typical, struct sv_share *share)
{
	const struct sv_span_ref whole = *sv_span_of_job(run, job);
	const struct sv_track *track = &run->track_store.tracks.items[whole.track];
	const struct sv_span *wait =
		track->kind == SV_TRACK_JOBS && track->period_ns != SV_UNKNOWN
			? sv_grown_stage(run, whole, typical, SV_LOCAL(sv_span))
			: NULL;

	if (!wait || wait->stop_ns != job->start_ns)
		return false;

	const struct sv_range range = { wait->start_ns, wait->stop_ns };
	const struct sv_span *usual = sv_same_stage(run, typical, wait, SV_LOCAL(sv_span));
	const struct sv_track *thread =
		sv_thread_track(&run->track_store, track->group, wait->number);

	*share = sv_share_of(SV_ROOT_BLOCKED, SV_STATE_WAITING, range);
	if (thread)
		find_spans_ahead(run, thread, range, share);
	if (share->name == SV_NONE ||
	    2 * share->cost_ns <=
		    sv_range_length(range) - (usual ? usual->stop_ns - usual->start_ns : 0))
		*share = sv_share_of(SV_ROOT_UNKNOWN, SV_STATE_WAITING, range);
	return true;
}
