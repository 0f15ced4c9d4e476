/* The work that needs events in time order: closing spans, then chains and flows. */
#include "formats/chrome/collect.h"
#include "formats/chrome/pairing.h"
#include "model/time_sort.h"

#include <stdlib.h>

enum {
	ENDS_A_STEP = 4096
};

static bool close_span(struct sv_chrome_collector *collector, struct sv_pairing *pairing,
		       uint32_t key, const struct sv_chrome_end *end)
{
	struct sv_span_ref ref;

	if (!sv_pairing_end(pairing, key, end->name, &ref))
		return true;

	struct sv_span *span = &collector->book.tracks.items[ref.track].spans.items[ref.span];

	span->stop_ns = end->time_ns;
	if (end->name == SV_NONE)
		sv_chain_search_amend(&collector->chains, end->place,
				      sv_symbol(span->name, SV_EVENT_END));
	if (!end->has_args || !collector->keeps_end_places)
		return true;
	span->place += SV_CHROME_WITH_END;
	return sv_idmap_put(&collector->end_of_begin, span->place,
			    (uint32_t)collector->end_places.count) &&
	       SV_APPEND(collector->end_places, end->place);
}

static int compare_span_places(const void *left, const void *right)
{
	return sv_compare(((const struct sv_span *)left)->place,
			  ((const struct sv_span *)right)->place);
}

static bool begins_before(const struct sv_span *span, const struct sv_chrome_end *end)
{
	return span->start_ns != end->time_ns ? span->start_ns < end->time_ns
					      : span->place < end->place;
}

static bool pair_thread(struct sv_chrome_collector *collector, struct sv_chrome_thread *thread)
{
	struct sv_track *track = &collector->book.tracks.items[thread->track];
	struct sv_pairing pairing = { 0 };
	uint32_t next = 0;
	bool sound = true;

	SV_TIME_SORT(track->spans, compare_span_places);
	SV_TIME_SORT(thread->ends, sv_compare_places);
	for (size_t i = 0; sound && i < thread->ends.count; i++) {
		const struct sv_chrome_end *end = &thread->ends.items[i];

		for (; sound && next < track->spans.count &&
		       begins_before(&track->spans.items[next], end);
		     next++)
			sound = track->spans.items[next].self_ns != SV_CHROME_AWAITS_END ||
				sv_pairing_begin(&pairing, 0, track->spans.items[next].name,
						 (struct sv_span_ref){ thread->track, next });
		sound = sound && close_span(collector, &pairing, 0, end);
	}
	sv_pairing_free(&pairing);
	free(thread->ends.items);
	thread->ends = (typeof(thread->ends)){ 0 };
	return sound;
}

static bool pair_some_threads(struct sv_chrome_collector *collector)
{
	for (size_t done = 0;
	     done < ENDS_A_STEP && collector->threads_paired < collector->threads.list.count;) {
		struct sv_chrome_thread *thread =
			&collector->threads.list.items[collector->threads_paired++];

		done += thread->ends.count;
		if (thread->ends.count && thread->track != SV_NONE &&
		    !pair_thread(collector, thread))
			return false;
	}
	return true;
}

static bool pair_async(struct sv_chrome_collector *collector)
{
	struct sv_pairing pairing = { 0 };
	bool sound = true;

	SV_TIME_SORT(collector->async_edges, sv_compare_places);
	for (size_t i = 0; sound && i < collector->async_edges.count; i++) {
		const struct sv_async_edge *edge = &collector->async_edges.items[i];

		sound = edge->begun.track == SV_NONE
				? close_span(collector, &pairing, edge->key, &edge->event)
				: sv_pairing_begin(
					  &pairing, edge->key,
					  sv_book_span(&collector->book, edge->begun)->name,
					  edge->begun);
	}
	sv_pairing_free(&pairing);
	return sound;
}

static bool finish(struct sv_chrome_collector *collector, struct sv_error *error)
{
	if (!pair_async(collector))
		return sv_fail_memory(error);
	return sv_chrome_name_tracks(&collector->threads, error) &&
	       sv_chain_search_run(&collector->chains, &collector->book, error) &&
	       ((sv_book_arrange(&collector->book) &&
		 sv_chrome_join_flows(&collector->flow_points, &collector->threads)) ||
		sv_fail_memory(error));
}

enum sv_step sv_chrome_assemble(struct sv_chrome_collector *collector, struct sv_error *error)
{
	if (collector->threads_paired < collector->threads.list.count)
		return pair_some_threads(collector) || sv_fail_memory(error) ? SV_STEP_MORE
									     : SV_STEP_FAILED;

	const bool sound = finish(collector, error);

	sv_chrome_collector_trim(collector);
	return sound ? SV_STEP_END : SV_STEP_FAILED;
}
