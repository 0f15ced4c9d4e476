#include "formats/chrome/flows.h"

#include "base/time_sort.h"

#include <stdlib.h>

/* Points are taken in time order, so each track is swept once. */
struct sweep {
	SV_ARRAY(uint32_t) begun; /* the closed spans that may still hold a point */
	uint32_t next_to_begin, next_to_follow;
};

/* The latest point of a key. */
struct sv_flow_anchor {
	struct sv_span_link_end end; /* its track is SV_NONE if it lies on no span */
	int64_t point_ns;
	bool used, in_flight;
	bool waits; /* in this round, for a span that has yet to close */
};

struct joiner {
	struct sv_chrome_flows *flows;
	struct sv_track_store *track_store;
	int64_t origin_ns;
	struct sweep *sweeps;        /* by track */
	struct sv_idmap by_position; /* the span of each point that has a "bind_id", plus one */
	bool out_of_memory;
};

static uint32_t span_around(struct joiner *joiner, uint32_t track, int64_t time_ns)
{
	const struct sv_track *own = &joiner->track_store->tracks.items[track];
	struct sweep *sweep = &joiner->sweeps[track];

	for (; sweep->next_to_begin < own->spans.count &&
	       sv_track_span(own, sweep->next_to_begin).start_ns <= time_ns;
	     sweep->next_to_begin++) {
		const int64_t stop_ns = sv_track_span(own, sweep->next_to_begin).stop_ns;

		if (stop_ns != SV_UNKNOWN && stop_ns >= time_ns)
			joiner->out_of_memory |= !SV_APPEND(sweep->begun, sweep->next_to_begin);
	}
	while (sweep->begun.count &&
	       sv_track_span(own, sweep->begun.items[sweep->begun.count - 1]).stop_ns < time_ns)
		sweep->begun.count--;
	return sweep->begun.count ? sweep->begun.items[sweep->begun.count - 1] : SV_NONE;
}

static uint32_t span_after(struct joiner *joiner, uint32_t track, int64_t time_ns)
{
	const struct sv_track *own = &joiner->track_store->tracks.items[track];
	uint32_t *next = &joiner->sweeps[track].next_to_follow;

	while (*next < own->spans.count && (sv_track_span(own, *next).start_ns < time_ns ||
					    sv_track_span(own, *next).stop_ns == SV_UNKNOWN))
		++*next;
	return *next < own->spans.count ? *next : SV_NONE;
}

static struct sv_span_link_end bind(struct joiner *joiner, const struct sv_flow_point *point,
				    uint32_t track)
{
	const int64_t time_ns = point->time_ns - joiner->origin_ns;
	const bool before = point->role == SV_FLOW_FINISH_BEFORE;
	const uint32_t index =
		track == SV_NONE ? SV_NONE
		: point->role >= SV_FLOW_IN
			? sv_idmap_find(&joiner->by_position, point->position) - 1
			: (before ? span_after : span_around)(joiner, track, time_ns);

	if (index == SV_NONE)
		return (struct sv_span_link_end){ .track = SV_NONE };

	const struct sv_span span = sv_track_span(&joiner->track_store->tracks.items[track], index);

	return sv_link_end_shifted(
		(struct sv_span_link_end){ span, before ? span.start_ns : time_ns, track, index },
		joiner->origin_ns);
}

static bool starts(const struct sv_flow_point *point)
{
	return point->role == SV_FLOW_START || point->role == SV_FLOW_OUT;
}

static void take_point(struct joiner *joiner, const struct sv_flow_point *point,
		       struct sv_span_link_end here, struct sv_flow_anchor *last)
{
	joiner->flows->unsure |= last->used && point->time_ns < last->point_ns;
	last->used = true;
	last->point_ns = point->time_ns;
	if (!starts(point) && last->in_flight && last->end.track != SV_NONE &&
	    here.track != SV_NONE)
		joiner->out_of_memory |= !sv_track_store_link(
			joiner->track_store,
			&(struct sv_span_link){ sv_link_end_shifted(last->end, -joiner->origin_ns),
						sv_link_end_shifted(here, -joiner->origin_ns),
						point->name });
	if (starts(point) || point->role == SV_FLOW_STEP)
		last->end = here;
	if (point->role != SV_FLOW_STEP && point->role != SV_FLOW_IN)
		last->in_flight = starts(point);
}

/* False if the point must wait. */
static bool offer_point(struct joiner *joiner, const struct sv_flow_point *point,
			struct sv_chrome_thread *thread, bool final)
{
	struct sv_flow_anchor *last = &joiner->flows->anchors.items[point->key];
	const struct sv_span_link_end here = bind(joiner, point, thread->track);
	const bool matters = starts(point) || last->in_flight;

	last->waits |= !final && (here.track == SV_NONE || !matters);
	if (last->waits)
		return false;
	if (here.track == SV_NONE && matters)
		thread->unbound_ns =
			sv_max(thread->unbound_ns,
			       point->role == SV_FLOW_FINISH_BEFORE ? INT64_MAX : point->time_ns);
	take_point(joiner, point, here, last);
	return true;
}

static bool find_own_spans(struct joiner *joiner)
{
	const struct sv_chrome_flows *flows = joiner->flows;
	struct sv_idmap *by_position = &joiner->by_position;

	for (size_t i = 0; i < flows->points.count; i++)
		if (flows->points.items[i].role >= SV_FLOW_IN &&
		    !sv_idmap_put(by_position, flows->points.items[i].position, 0))
			return false;
	for (size_t track = 0; by_position->count && track < joiner->track_store->tracks.count;
	     track++) {
		const struct sv_track *own = &joiner->track_store->tracks.items[track];

		for (uint32_t i = 0; own->kind == SV_TRACK_THREAD && i < own->spans.count; i++) {
			struct sv_idmap_slot *slot = sv_idmap_probe(
				by_position, sv_track_span(own, i).position & ~SV_CHROME_WITH_END);

			if (slot->index != SV_NONE && sv_track_span(own, i).stop_ns != SV_UNKNOWN)
				slot->index = i + 1;
		}
	}
	return true;
}

/* Whether a span has closed since, to which a point that was given up would have been bound. */
static bool gave_up_too_soon(const struct joiner *joiner, const struct sv_chrome_thread *thread)
{
	const struct sv_track *own =
		thread->track == SV_NONE ? NULL : &joiner->track_store->tracks.items[thread->track];

	for (size_t i = 0; own && i < own->spans.count &&
			   sv_track_span(own, i).start_ns + joiner->origin_ns <= thread->unbound_ns;
	     i++)
		if (sv_track_span(own, i).stop_ns != SV_UNKNOWN &&
		    sv_track_span(own, i).stop_ns + joiner->origin_ns >= joiner->flows->final_ns)
			return true;
	return false;
}

/* A span takes its arrow in before it sends one out. */
static int compare_ties(const void *left, const void *right)
{
	const struct sv_flow_point *a = left, *b = right;

	return a->position != b->position ? sv_compare(a->position, b->position)
					  : sv_compare(a->role, b->role);
}

static void offer_points(struct joiner *joiner, struct sv_chrome_threads *threads, int64_t final_ns,
			 bool eager)
{
	struct sv_chrome_flows *flows = joiner->flows;
	size_t kept = 0;

	SV_TIME_SORT(flows->points, compare_ties);
	for (size_t i = 0; i < threads->list.count; i++)
		flows->unsure = flows->unsure || gave_up_too_soon(joiner, &threads->list.items[i]);
	for (size_t i = 0; i < flows->points.count; i++) {
		const struct sv_flow_point *point = &flows->points.items[i];
		const bool final = point->time_ns < final_ns;

		flows->unsure |= point->time_ns < flows->final_ns;
		if (!(final || eager) ||
		    !offer_point(joiner, point, &threads->list.items[point->thread], final))
			flows->points.items[kept++] = *point;
	}
	flows->joined_early |= kept < flows->points.count && final_ns != INT64_MAX;
	flows->points.count = kept;
	for (size_t i = 0; i < kept; i++)
		flows->anchors.items[flows->points.items[i].key].waits = false;
}

/* Keeps the keys that are in flight, or that have a point at or after `final_ns`. */
static bool prune_keys(struct sv_chrome_flows *flows)
{
	const size_t count = flows->anchors.count;
	uint32_t *renumbered = calloc(count + 1, sizeof(*renumbered));

	if (!renumbered)
		return false;
	for (size_t key = 0; key < count; key++)
		if (!flows->anchors.items[key].in_flight &&
		    flows->anchors.items[key].point_ns < flows->final_ns)
			renumbered[key] = SV_NONE;
	for (size_t i = 0; i < flows->points.count; i++)
		renumbered[flows->points.items[i].key] = 0;

	const bool ok = sv_names_prune(&flows->keys.names, renumbered);

	for (size_t key = 0; ok && key < count; key++)
		if (renumbered[key] != SV_NONE)
			flows->anchors.items[renumbered[key]] = flows->anchors.items[key];
	for (size_t i = 0; ok && i < flows->points.count; i++)
		flows->points.items[i].key = renumbered[flows->points.items[i].key];
	flows->anchors.count = flows->keys.names.list.count;
	free(renumbered);
	return ok;
}

bool sv_chrome_join_flows(struct sv_chrome_flows *flows, struct sv_chrome_threads *threads,
			  int64_t origin_ns, int64_t final_ns, bool eager)
{
	struct joiner joiner = { flows, threads->track_store, .origin_ns = origin_ns };
	const bool moves_on = final_ns > flows->final_ns;

	if ((flows->points.count || flows->joined_early) && (moves_on || eager)) {
		joiner.sweeps =
			calloc(joiner.track_store->tracks.count + 1, sizeof(*joiner.sweeps));
		joiner.out_of_memory = !joiner.sweeps ||
				       !SV_EXTEND(flows->anchors, flows->keys.names.list.count) ||
				       !sv_track_store_arrange(joiner.track_store) ||
				       !find_own_spans(&joiner);
		if (!joiner.out_of_memory)
			offer_points(&joiner, threads, final_ns, eager);
	}
	for (size_t track = 0; joiner.sweeps && track < joiner.track_store->tracks.count; track++)
		free(joiner.sweeps[track].begun.items);
	free(joiner.sweeps);
	sv_idmap_free(&joiner.by_position);
	flows->final_ns = sv_max(flows->final_ns, final_ns);
	return !joiner.out_of_memory && (!moves_on || final_ns == INT64_MAX || prune_keys(flows));
}

void sv_chrome_flows_free(struct sv_chrome_flows *flows)
{
	free(flows->points.items);
	free(flows->anchors.items);
	sv_chrome_keys_free(&flows->keys);
	*flows = (struct sv_chrome_flows){ 0 };
}
