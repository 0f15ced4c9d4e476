#include "formats/chrome/flows.h"

#include "model/time_sort.h"

#include <stdlib.h>

/* Points come in time order, so each track is swept once. */
struct sweep {
	SV_ARRAY(uint32_t) begun; /* the closed spans that may still hold a point */
	uint32_t next_to_begin, next_to_follow;
};

/* The latest point of a key. */
struct anchor {
	int64_t time_ns;
	struct sv_span_ref span;
	bool in_flight;
};

struct joiner {
	struct sv_book *book;
	struct sweep *sweeps;     /* by track */
	struct anchor *anchors;   /* by key */
	struct sv_idmap by_place; /* the span of each point that has a "bind_id", plus one */
	bool out_of_memory;
};

static uint32_t span_around(struct joiner *joiner, uint32_t track, int64_t time_ns)
{
	const struct sv_track *own = &joiner->book->tracks.items[track];
	struct sweep *sweep = &joiner->sweeps[track];

	for (; sweep->next_to_begin < own->spans.count &&
	       own->spans.items[sweep->next_to_begin].start_ns <= time_ns;
	     sweep->next_to_begin++) {
		const int64_t stop_ns = own->spans.items[sweep->next_to_begin].stop_ns;

		if (stop_ns != SV_UNKNOWN && stop_ns >= time_ns)
			joiner->out_of_memory |= !SV_APPEND(sweep->begun, sweep->next_to_begin);
	}
	while (sweep->begun.count &&
	       own->spans.items[sweep->begun.items[sweep->begun.count - 1]].stop_ns < time_ns)
		sweep->begun.count--;
	return sweep->begun.count ? sweep->begun.items[sweep->begun.count - 1] : SV_NONE;
}

static uint32_t span_after(struct joiner *joiner, uint32_t track, int64_t time_ns)
{
	const struct sv_track *own = &joiner->book->tracks.items[track];
	uint32_t *next = &joiner->sweeps[track].next_to_follow;

	while (*next < own->spans.count && (own->spans.items[*next].start_ns < time_ns ||
					    own->spans.items[*next].stop_ns == SV_UNKNOWN))
		++*next;
	return *next < own->spans.count ? *next : SV_NONE;
}

static struct anchor bind(struct joiner *joiner, const struct sv_flow_point *point, uint32_t track)
{
	struct anchor anchor = { point->time_ns, { track, SV_NONE }, true };

	if (track == SV_NONE)
		return anchor;
	if (point->role >= SV_FLOW_IN) {
		anchor.span.span = sv_idmap_find(&joiner->by_place, point->place) - 1;
	} else if (point->role != SV_FLOW_FINISH_BEFORE) {
		anchor.span.span = span_around(joiner, track, point->time_ns);
	} else {
		anchor.span.span = span_after(joiner, track, point->time_ns);
		if (anchor.span.span != SV_NONE)
			anchor.time_ns = sv_book_span(joiner->book, anchor.span)->start_ns;
	}
	return anchor;
}

static void take_point(struct joiner *joiner, const struct sv_flow_point *point, uint32_t track)
{
	const struct anchor here = bind(joiner, point, track);
	struct anchor *last = &joiner->anchors[point->key];

	if (point->role == SV_FLOW_START || point->role == SV_FLOW_OUT) {
		*last = here;
		return;
	}
	if (!last->in_flight)
		return;
	if (last->span.span != SV_NONE && here.span.span != SV_NONE)
		joiner->out_of_memory |= !SV_APPEND(
			joiner->book->flows, (struct sv_flow){ last->span, here.span, last->time_ns,
							       here.time_ns, point->name });
	if (point->role == SV_FLOW_STEP)
		*last = here;
	else if (point->role != SV_FLOW_IN)
		last->in_flight = false;
}

static bool find_own_spans(struct joiner *joiner, const struct sv_flow_points *points)
{
	for (size_t i = 0; i < points->list.count; i++)
		if (points->list.items[i].role >= SV_FLOW_IN &&
		    !sv_idmap_put(&joiner->by_place, points->list.items[i].place, 0))
			return false;
	for (size_t track = 0; joiner->by_place.count && track < joiner->book->tracks.count;
	     track++) {
		const struct sv_track *own = &joiner->book->tracks.items[track];

		for (uint32_t i = 0; own->kind == SV_TRACK_THREAD && i < own->spans.count; i++) {
			struct sv_idmap_slot *slot = sv_idmap_probe(
				&joiner->by_place, own->spans.items[i].place & ~SV_CHROME_WITH_END);

			if (slot->index != SV_NONE && own->spans.items[i].stop_ns != SV_UNKNOWN)
				slot->index = i + 1;
		}
	}
	return true;
}

/* A span takes its arrow in before it sends one out. */
static int compare_ties(const void *left, const void *right)
{
	const struct sv_flow_point *a = left, *b = right;

	return a->place != b->place ? sv_compare(a->place, b->place) : sv_compare(a->role, b->role);
}

bool sv_chrome_join_flows(struct sv_flow_points *points, const struct sv_chrome_threads *threads)
{
	struct joiner joiner = { .book = threads->book };

	if (!points->list.count)
		return true;
	joiner.sweeps = calloc(joiner.book->tracks.count + 1, sizeof(*joiner.sweeps));
	joiner.anchors = calloc(points->keys.list.count, sizeof(*joiner.anchors));
	joiner.out_of_memory =
		!joiner.sweeps || !joiner.anchors || !find_own_spans(&joiner, points);
	SV_TIME_SORT(points->list, compare_ties);
	for (size_t i = 0; i < points->list.count && !joiner.out_of_memory; i++)
		take_point(&joiner, &points->list.items[i],
			   threads->list.items[points->list.items[i].thread].track);
	for (size_t track = 0; joiner.sweeps && track < joiner.book->tracks.count; track++)
		free(joiner.sweeps[track].begun.items);
	free(joiner.sweeps);
	free(joiner.anchors);
	sv_idmap_free(&joiner.by_place);
	return !joiner.out_of_memory;
}
