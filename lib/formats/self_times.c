#include "formats/self_times.h"

#include <stdlib.h>

/* A span that ended while a later one of its key was open. If that one ends at the same time, it
 * is a child all the same. */
struct ended_span {
	struct sv_span_ref ref;
	int64_t position, start_ns, stop_ns, covered_to_ns;
};

/* The open spans of one key that began at one time. The first of them to end is the innermost. */
struct sv_async_nest {
	int64_t start_ns;
	int64_t covered_ns, covered_to_ns; /* by the children so far */
	uint32_t open, outer, inner;
	struct ended_span ended; /* its stop is SV_UNKNOWN if there is none */
};

static struct sv_async_nest *at(const struct sv_self_times *times, uint32_t link)
{
	return &times->nests.items[link - 1];
}

bool sv_self_times_begin(struct sv_self_times *times, uint32_t span, uint32_t outer,
			 int64_t start_ns)
{
	const uint32_t outer_link = outer == SV_NONE ? 0 : times->nest_of_span.items[outer];
	uint32_t link = outer_link;

	if (!SV_EXTEND(times->nest_of_span, (size_t)span + 1))
		return false;
	if (!link || at(times, link)->start_ns != start_ns) {
		link = times->unused ? times->unused : (uint32_t)times->nests.count + 1;
		if (!SV_EXTEND(times->nests, link))
			return false;
		times->unused = at(times, link)->outer;
		*at(times, link) =
			(struct sv_async_nest){ start_ns, .covered_to_ns = start_ns,
						.outer = outer_link, .ended.stop_ns = SV_UNKNOWN };
		if (outer_link)
			at(times, outer_link)->inner = link;
	}
	at(times, link)->open++;
	times->nest_of_span.items[span] = link;
	return true;
}

/* The track may have been arranged since. NULL if the span has been folded. */
static struct sv_span *find(struct sv_track_store *track_store, int64_t origin_ns,
			    const struct ended_span *ended)
{
	struct sv_track *track = &track_store->tracks.items[ended->ref.track];
	const int64_t start_ns = ended->start_ns - origin_ns;

	if (ended->ref.span < track->spans.count &&
	    sv_track_span(track, ended->ref.span).position == ended->position)
		return sv_unsealed_span(track, ended->ref.span);
	for (size_t i = sv_packed_search(&track->spans, &sv_span_packing, track->seen_spans,
					 start_ns - 1);
	     i < track->seen_spans && sv_track_span(track, i).start_ns == start_ns; i++)
		if (sv_track_span(track, i).position == ended->position)
			return sv_unsealed_span(track, i);
	return NULL;
}

/* Children may overlap. Returns what a child adds to those before it. */
static int64_t cover(int64_t *covered_to_ns, int64_t start_ns, int64_t stop_ns)
{
	const int64_t added_ns = stop_ns - sv_max(start_ns, *covered_to_ns);

	*covered_to_ns = stop_ns;
	return added_ns;
}

static void remove_nest(struct sv_self_times *times, uint32_t link)
{
	struct sv_async_nest *nest = at(times, link);

	if (nest->outer)
		at(times, nest->outer)->inner = nest->inner;
	if (nest->inner)
		at(times, nest->inner)->outer = nest->outer;
	nest->outer = times->unused;
	times->unused = link;
}

int64_t sv_self_times_end(struct sv_self_times *times, struct sv_track_store *track_store,
			  int64_t origin_ns, uint32_t span, int64_t stop_ns)
{
	const uint32_t link = times->nest_of_span.items[span];
	struct sv_async_nest *nest = at(times, link);
	const int64_t start_ns = nest->start_ns, self_ns = stop_ns - start_ns - nest->covered_ns;

	if (nest->inner && at(times, nest->inner)->ended.stop_ns != stop_ns)
		at(times, nest->inner)->ended =
			(struct ended_span){ track_store->begun.items[span],
					     sv_track_store_begun(track_store, span)->position,
					     start_ns, stop_ns, nest->covered_to_ns };
	nest->covered_ns = stop_ns - start_ns;
	nest->covered_to_ns = stop_ns;
	if (--nest->open)
		return self_ns;
	if (nest->ended.stop_ns == stop_ns) {
		struct sv_span *parent = find(track_store, origin_ns, &nest->ended);

		if (parent)
			parent->self_ns -= cover(&nest->ended.covered_to_ns, start_ns, stop_ns);
	} else if (nest->outer) {
		struct sv_async_nest *parent = at(times, nest->outer);

		parent->covered_ns += cover(&parent->covered_to_ns, start_ns, stop_ns);
	}
	remove_nest(times, link);
	return self_ns;
}

void sv_self_times_free(struct sv_self_times *times)
{
	free(times->nests.items);
	free(times->nest_of_span.items);
}
