#include "analysis/spans/stages.h"

/* The stages are on the track after their chains', and have their chain's position. */
const struct sv_span *sv_next_stage(const struct sv_run *run, struct sv_span_ref chain,
				    const struct sv_span *after)
{
	const struct sv_track_store *store = &run->track_store;
	const struct sv_track *track = &store->tracks.items[chain.track];
	const struct sv_span *whole = sv_track_store_span(store, chain);

	if (track->kind != SV_TRACK_CHAINS || chain.track + 1 == store->tracks.count ||
	    (++track)->kind != SV_TRACK_REQUESTS || !track->uncounted)
		return NULL;
	for (size_t at = after ? (size_t)(after - track->spans.items) + 1
			       : SV_COUNT_BELOW(track->spans, start_ns, whole->start_ns);
	     at < track->spans.count &&
	     track->spans.items[at].start_ns <= sv_span_end(whole, run->registry.info.end_ns);
	     at++)
		if (track->spans.items[at].position == whole->position)
			return &track->spans.items[at];
	return NULL;
}

static struct sv_thread_stretch stretch_of(const struct sv_run *run, uint32_t task,
					   const struct sv_span *span)
{
	return (struct sv_thread_stretch){
		task, { span->start_ns, sv_span_end(span, run->registry.info.end_ns) }
	};
}

static struct sv_thread_stretch on_own_thread(const struct sv_run *run,
					      const struct sv_span_ref *span)
{
	const struct sv_track *track = span ? &run->track_store.tracks.items[span->track] : NULL;

	return track && track->kind == SV_TRACK_THREAD
		       ? stretch_of(run, track->owner, &track->spans.items[span->span])
		       : (struct sv_thread_stretch){ .task = SV_NONE };
}

static bool shows_running(const struct sv_run *run, uint32_t task)
{
	return task != SV_NONE && run->store && !sv_run_hides_running(run, task) &&
	       sv_run_task(run, task)->lane.slices.count;
}

bool sv_find_grown_stretch(const struct sv_run *run, struct sv_span_ref span,
			   const struct sv_span_ref *typical, struct sv_thread_stretch *grown,
			   struct sv_thread_stretch *usual)
{
	const struct sv_span *peer = typical ? sv_next_stage(run, *typical, NULL) : NULL;
	int64_t most_ns = INT64_MIN;

	*grown = on_own_thread(run, &span);
	*usual = on_own_thread(run, typical);
	for (const struct sv_span *stage = NULL; (stage = sv_next_stage(run, span, stage));) {
		const struct sv_thread_stretch own = stretch_of(run, stage->number, stage),
					       other = peer ? stretch_of(run, peer->number, peer)
							    : (struct sv_thread_stretch){
								      .task = SV_NONE
							      };

		if (sv_range_length(own.range) - sv_range_length(other.range) > most_ns) {
			most_ns = sv_range_length(own.range) - sv_range_length(other.range);
			*grown = own;
			*usual = other;
		}
		peer = peer ? sv_next_stage(run, *typical, peer) : NULL;
	}
	if (!shows_running(run, usual->task))
		usual->task = SV_NONE;
	return shows_running(run, grown->task);
}
